//! Scenarios kept in the browser: one entry for each that was edited, and a note of what each tab has open.

use crate::browser::{self, fresh_seed, local_storage};
use crate::words::clipped;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use web_sys::Storage;

const PREFIX: &str = "placeground.scenario.";
const TAB_KEY: &str = "placeground.tab";

/// Every later release must read these entries, so a field can be added but never renamed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// Its key in the store. It is empty until the scenario is first edited.
    pub key: String,
    pub title: String,
    /// Its size in words, which tells entries of one title apart.
    pub about: String,
    /// When the store last took it, in milliseconds since 1970.
    pub time: f64,
    /// When the store refused it, if it has not taken it since.
    pub refused: Option<f64>,
    pub text: String,
    /// The scenario as JSON, if it has edits that the worker never wrote into `text`.
    pub ahead: Option<String>,
    /// Text in the editor that did not parse.
    pub draft: Option<String>,
}

thread_local! {
    /// Work that the store refused, kept for as long as the page lives.
    static IN_MEMORY: RefCell<Vec<Saved>> = RefCell::default();
}

/// Whether closing the page would lose any work.
pub fn at_risk() -> bool {
    IN_MEMORY.with_borrow(|kept| !kept.is_empty())
}

/// The saved scenarios, newest first.
pub fn all() -> Vec<Saved> {
    let stored = local_storage().map(|storage| {
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        keys.filter(|key| key.starts_with(PREFIX) && in_memory(key).is_none()).filter_map(|key| stored(&key)).collect()
    });
    let mut all: Vec<Saved> = stored.unwrap_or_default();
    all.extend(IN_MEMORY.with_borrow(Vec::clone));
    all.sort_by(|a, b| b.edited().total_cmp(&a.edited()));
    all
}

pub fn find(key: &str) -> Option<Saved> {
    in_memory(key).or_else(|| stored(key))
}

/// What this tab had open before it was reloaded.
pub fn in_this_tab() -> Option<Saved> {
    read(&tab_storage()?, TAB_KEY)
}

impl Saved {
    pub fn name(&self, letters: usize) -> String {
        clipped(if self.title.is_empty() { "Untitled" } else { &self.title }, letters)
    }

    pub fn edited(&self) -> f64 {
        self.refused.unwrap_or(self.time)
    }

    /// The text that reads as its latest scenario.
    pub fn latest(&self) -> &str {
        self.ahead.as_deref().unwrap_or(&self.text)
    }

    /// Writes it to the store, or else keeps it in memory. If another tab has written the entry meanwhile,
    /// this one goes on under a new key, so that both are kept.
    pub fn store(&mut self) {
        let (now, before) = (js_sys::Date::now(), self.time);
        self.forget();
        if self.key.is_empty() || stored(&self.key).is_some_and(|theirs| theirs.time != before) {
            self.key = format!("{PREFIX}{now}-{}", fresh_seed());
        }
        (self.time, self.refused) = (now, None);
        if local_storage().and_then(|storage| self.write(&storage, &self.key)).is_none() {
            (self.time, self.refused) = (before, Some(now));
            IN_MEMORY.with_borrow_mut(|kept| kept.push(self.clone()));
        }
        self.hold_in_this_tab();
    }

    pub fn hold_in_this_tab(&self) {
        if let Some(storage) = tab_storage()
            && self.write(&storage, TAB_KEY).is_none()
        {
            drop(storage.remove_item(TAB_KEY));
        }
    }

    pub fn delete(&self) {
        self.forget();
        local_storage().map(|storage| storage.remove_item(&self.key));
    }

    fn forget(&self) {
        IN_MEMORY.with_borrow_mut(|kept| kept.retain(|saved| saved.key != self.key));
    }

    fn write(&self, storage: &Storage, key: &str) -> Option<()> {
        storage.set_item(key, &browser::json(self)?).ok()
    }
}

fn in_memory(key: &str) -> Option<Saved> {
    IN_MEMORY.with_borrow(|kept| kept.iter().find(|saved| saved.key == key).cloned())
}

fn stored(key: &str) -> Option<Saved> {
    read(&local_storage()?, key)
}

fn read(storage: &Storage, key: &str) -> Option<Saved> {
    serde_wasm_bindgen::from_value(js_sys::JSON::parse(&storage.get_item(key).ok()??).ok()?).ok()
}

fn tab_storage() -> Option<Storage> {
    gloo_utils::window().session_storage().ok()?.filter(|_| !crate::teach::embed::is_embedded())
}
