//! Scenarios kept in the browser: one entry for each that was edited. `www/js/saved.ts` stores them.

use crate::state::Unfinished;
use crate::teach::embed::is_embedded;
use crate::words::clipped;
use js_sys::{Array, JSON, Object, Promise};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// Every later release must read these entries, so a field can be added but never renamed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// Its key in the store. It is empty until the scenario is first edited.
    pub key: String,
    pub title: String,
    /// Its size in words, which tells entries of one title apart.
    pub about: String,
    /// When it was last edited, in milliseconds since 1970.
    pub time: f64,
    /// Stands for one opening of it in one tab. The store tells by this that two tabs have edited it.
    pub writer: String,
    /// The `time` that it had when that writer opened it.
    pub opened_version: Option<f64>,
    /// The store refused its latest edits.
    pub unsaved: bool,
    pub text: Rc<str>,
    /// The scenario as JSON, if it has edits that the worker never wrote into `text`.
    pub ahead: Option<Rc<str>>,
    /// Text in the editor that has not been accepted.
    pub draft: Option<Rc<str>>,
    /// The text that the draft began as, unless that is `text`.
    pub draft_base: Option<Rc<str>>,
    /// Its unfinished work as JSON.
    pub unfinished: Option<Rc<str>>,
}

impl Saved {
    pub fn name(&self, letters: usize) -> String {
        clipped(if self.title.is_empty() { "Untitled" } else { &self.title }, letters)
    }

    /// The text that reads as its latest scenario.
    pub fn latest(&self) -> &Rc<str> {
        self.ahead.as_ref().unwrap_or(&self.text)
    }

    /// Its unfinished work. One kind of work that cannot be read does not take the others with it.
    pub fn unfinished_work(&self) -> Rc<Unfinished> {
        let Some(saved) = self.unfinished.as_deref().and_then(|json| JSON::parse(json).ok()) else {
            return Rc::default();
        };
        let read = |fields: &Array| serde_wasm_bindgen::from_value(Object::from_entries(fields).ok()?.into()).ok();
        let fields = Object::entries(saved.unchecked_ref());
        read(&fields.filter(&mut |field, _, _| read(&Array::of1(&field)).is_some())).unwrap_or_default()
    }

    /// Whether the two are versions of one scenario, from one opening of it.
    pub fn is_same_opening(&self, other: &Self) -> bool {
        !self.writer.is_empty() && self.writer == other.writer
    }

    /// Starts a new line of edits from this version. One that the store refused goes on with the line that it has.
    pub fn reopened(self) -> Self {
        if self.unsaved {
            self
        } else {
            Self { writer: unique_name(), opened_version: Some(self.time), ..self }
        }
    }

    /// Gives it the present time, and a key if it has none.
    pub fn stamp(&mut self) {
        // The store orders versions by their times, so these must rise even if the clock is put back.
        self.time = js_sys::Date::now().max(self.time + 1.0);
        if self.key.is_empty() {
            self.key = format!("placeground.scenario.{}", unique_name());
        }
    }

    pub fn to_js(&self) -> JsValue {
        self.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
            .unwrap_or_default()
    }
}

fn unique_name() -> String {
    format!("{}-{}", js_sys::Date::now() as u64, crate::browser::fresh_seed())
}

#[wasm_bindgen(raw_module = "#saved")]
extern "C" {
    #[wasm_bindgen(js_name = SavedWork)]
    type Database;

    #[wasm_bindgen(constructor, js_class = "SavedWork")]
    fn new() -> Database;

    #[wasm_bindgen(method)]
    fn put(this: &Database, entry: JsValue) -> Promise;

    #[wasm_bindgen(method)]
    fn get(this: &Database, key: &str) -> Promise;

    #[wasm_bindgen(method)]
    fn list(this: &Database) -> Promise;

    #[wasm_bindgen(method)]
    fn delete(this: &Database, key: &str) -> Promise;

    #[wasm_bindgen(method)]
    fn leave(this: &Database) -> bool;
}

/// The browser's saved work. An embed has none: it neither shows nor changes what its visitor has saved.
pub struct SavedWork(Option<Database>);

impl SavedWork {
    pub fn open() -> Self {
        Self((!is_embedded()).then(Database::new))
    }

    pub fn is_available(&self) -> bool {
        self.0.is_some()
    }

    /// Hands the entry over at once. The answer is `None` if it was refused, and otherwise its key, which is a new
    /// one if another tab has changed the entry meanwhile.
    pub fn put(&self, saved: &Saved) -> impl Future<Output = Option<String>> + use<> {
        answer(self.0.as_ref().map(|database| database.put(saved.to_js())))
    }

    pub async fn find(&self, key: &str) -> Option<Saved> {
        answer(self.0.as_ref().map(|database| database.get(key))).await
    }

    /// The entries without their texts, newest first.
    pub async fn list(&self) -> Vec<Saved> {
        answer(self.0.as_ref().map(Database::list)).await.unwrap_or_default()
    }

    pub async fn delete(&self, key: &str) {
        answer::<()>(self.0.as_ref().map(|database| database.delete(key))).await;
    }

    /// Prepares for the page's end, and says whether all work will outlast it.
    pub fn leave(&self) -> bool {
        self.0.as_ref().is_none_or(Database::leave)
    }
}

async fn answer<T: DeserializeOwned>(promise: Option<Promise>) -> Option<T> {
    serde_wasm_bindgen::from_value(JsFuture::from(promise?).await.ok()?).ok()
}
