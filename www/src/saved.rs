//! Scenarios that are kept in the browser's database, one record for each that was edited. `www/js/saved.ts` does the
//! storing, and `effects::autosave` decides when.

use crate::browser::fresh_seed;
use crate::state::Unfinished;
use crate::words::clipped;
use js_sys::{Array, JSON, Object, Promise};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// One saved scenario. Every later release must read these records, so a field can be added but never renamed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// Its key in the database. It is empty until the scenario is first edited.
    pub key: String,
    pub title: String,
    /// Its size in words, which helps the user to tell records with the same title apart.
    pub about: String,
    /// When it was last edited, in milliseconds since 1970.
    pub time: f64,
    /// Names one opening of it in one tab. The database uses this to notice that two tabs have edited it.
    pub writer: String,
    /// The `time` that it had when that writer opened it.
    pub opened_version: Option<f64>,
    /// Whether the database refused its latest edits.
    pub unsaved: bool,
    pub text: Rc<str>,
    /// The scenario as JSON, if it has edits that the engine never wrote into `text`.
    pub ahead: Option<Rc<str>>,
    /// Text in the editor that has not been accepted.
    pub draft: Option<Rc<str>>,
    /// The text that the draft began from, unless that is `text`.
    pub draft_base: Option<Rc<str>>,
    /// Its [`Unfinished`] work as JSON.
    pub unfinished: Option<Rc<str>>,
}

impl Saved {
    /// Returns its title, cut to a number of letters.
    pub fn name(&self, letters: usize) -> String {
        clipped(if self.title.is_empty() { "Untitled" } else { &self.title }, letters)
    }

    /// Returns the text of its latest version. JSON is valid YAML, so the engine parses either.
    pub fn latest(&self) -> &Rc<str> {
        self.ahead.as_ref().unwrap_or(&self.text)
    }

    /// Returns its unfinished work. If one kind of work cannot be read, the other kinds are still returned.
    pub fn unfinished_work(&self) -> Unfinished {
        let Some(object) = self.unfinished.as_deref().and_then(|json| JSON::parse(json).ok()) else {
            return Unfinished::default();
        };
        let fields = Object::entries(object.unchecked_ref());
        let readable_fields = fields.filter(&mut |field, _, _| read_unfinished(&Array::of1(&field)).is_some());
        read_unfinished(&readable_fields).unwrap_or_default()
    }

    /// Returns whether the two are versions of one scenario, from the same opening of it.
    pub fn is_same_opening(&self, other: &Self) -> bool {
        !self.writer.is_empty() && self.writer == other.writer
    }

    /// Gives it a new writer, whose edits start from this version. One that the database refused keeps its writer.
    pub fn reopened(self) -> Self {
        if self.unsaved {
            self
        } else {
            Self { writer: unique_name(), opened_version: Some(self.time), ..self }
        }
    }

    /// Gives it the current time, and a key if it has none.
    pub fn stamp(&mut self) {
        // The database orders versions by their times, so these must rise even if the clock is put back.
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

/// Reads unfinished work from an array of `[name, value]` pairs.
fn read_unfinished(fields: &Array) -> Option<Unfinished> {
    serde_wasm_bindgen::from_value(Object::from_entries(fields).ok()?.into()).ok()
}

fn unique_name() -> String {
    format!("{}-{}", js_sys::Date::now() as u64, fresh_seed())
}

#[wasm_bindgen(raw_module = "#saved")]
extern "C" {
    #[wasm_bindgen(js_name = SavedWork)]
    type Database;

    #[wasm_bindgen(constructor, js_class = "SavedWork")]
    fn new() -> Database;

    #[wasm_bindgen(method)]
    fn put(this: &Database, record: JsValue) -> Promise;

    #[wasm_bindgen(method)]
    fn get(this: &Database, key: &str) -> Promise;

    #[wasm_bindgen(method)]
    fn list(this: &Database) -> Promise;

    #[wasm_bindgen(method)]
    fn delete(this: &Database, key: &str) -> Promise;

    #[wasm_bindgen(method)]
    fn leave(this: &Database) -> bool;
}

/// The browser's saved work.
pub struct SavedWork(Option<Database>);

impl SavedWork {
    pub fn open() -> Self {
        Self(Some(Database::new()))
    }

    /// Returns saved work that is always empty. An embed uses it, so it neither shows nor changes its visitor's work.
    pub fn none() -> Self {
        Self(None)
    }

    pub fn is_available(&self) -> bool {
        self.0.is_some()
    }

    /// Starts to write a record at once, without waiting to be polled. The answer is the record's key, which is a new
    /// one if another tab has changed the record meanwhile, or `None` if the database refused it.
    pub fn put(&self, saved: &Saved) -> impl Future<Output = Option<String>> + use<> {
        answer(self.0.as_ref().map(|database| database.put(saved.to_js())))
    }

    pub async fn find(&self, key: &str) -> Option<Saved> {
        answer(self.0.as_ref().map(|database| database.get(key))).await
    }

    /// Returns the records without their texts, the newest first.
    pub async fn list(&self) -> Vec<Saved> {
        answer(self.0.as_ref().map(Database::list)).await.unwrap_or_default()
    }

    pub async fn delete(&self, key: &str) {
        answer::<()>(self.0.as_ref().map(|database| database.delete(key))).await;
    }

    /// Prepares for the end of the page, and returns whether all work will survive it.
    pub fn prepare_to_leave(&self) -> bool {
        self.0.as_ref().is_none_or(Database::leave)
    }
}

async fn answer<T: DeserializeOwned>(promise: Option<Promise>) -> Option<T> {
    let value = JsFuture::from(promise?).await.ok()?;
    serde_wasm_bindgen::from_value(value).ok()
}
