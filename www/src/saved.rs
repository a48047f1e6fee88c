//! Scenarios kept in the browser: one entry for each that was edited, and a note of what each tab has open.

use crate::browser::{fresh_seed, local_storage};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use web_sys::Storage;

const PREFIX: &str = "placeground.scenario.";
const TAB_KEY: &str = "placeground.tab";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// Its key in the store. It is empty until the scenario is first edited.
    pub key: String,
    pub title: String,
    /// When it was written, in milliseconds since 1970.
    pub time: f64,
    pub text: String,
    /// Text in the editor that did not parse.
    pub draft: Option<String>,
}

thread_local! {
    /// Work that the store refused, kept for as long as the page lives.
    static IN_MEMORY: RefCell<Vec<Saved>> = RefCell::default();
}

pub fn keep_in_memory(saved: Saved) {
    let time = js_sys::Date::now();
    IN_MEMORY.with_borrow_mut(|kept| kept.insert(0, Saved { key: format!("memory.{time}"), time, ..saved }));
}

/// The saved scenarios, newest first.
pub fn all() -> Vec<Saved> {
    let mut all = IN_MEMORY.with_borrow(Vec::clone);
    let Some(storage) = local_storage() else { return all };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    all.extend(keys.filter(|key| key.starts_with(PREFIX)).filter_map(|key| read(&storage, &key)));
    all.sort_by(|a, b| b.time.total_cmp(&a.time));
    all
}

/// What this tab had open before it was reloaded.
pub fn in_this_tab() -> Option<Saved> {
    read(&tab_storage()?, TAB_KEY)
}

impl Saved {
    /// Saves new contents, and says whether that worked. If another tab has written the entry meanwhile,
    /// this one goes on under a new key and both are kept.
    pub fn update(&mut self, title: &str, text: &str, draft: Option<&str>) -> bool {
        let storage = local_storage();
        let stored = storage.as_ref().and_then(|storage| read(storage, &self.key));
        let time = js_sys::Date::now();
        let key = match stored {
            Some(stored) if stored.time == self.time => stored.key,
            _ => format!("{PREFIX}{time}-{}", fresh_seed()),
        };
        let mut next = Self { key, title: title.into(), time, text: text.into(), draft: draft.map(Into::into) };
        let written = storage.and_then(|storage| next.write(&storage, &next.key)).is_some();
        if !written {
            (next.key, next.time) = (self.key.clone(), self.time);
        }
        *self = next;
        self.hold_in_this_tab();
        written
    }

    pub fn hold_in_this_tab(&self) {
        if let Some(storage) = tab_storage()
            && self.write(&storage, TAB_KEY).is_none()
        {
            drop(storage.remove_item(TAB_KEY));
        }
    }

    pub fn delete(&self) {
        IN_MEMORY.with_borrow_mut(|kept| kept.retain(|saved| saved.key != self.key));
        local_storage().map(|storage| storage.remove_item(&self.key));
    }

    fn write(&self, storage: &Storage, key: &str) -> Option<()> {
        let json = js_sys::JSON::stringify(&serde_wasm_bindgen::to_value(self).ok()?).ok()?;
        storage.set_item(key, &String::from(json)).ok()
    }
}

fn read(storage: &Storage, key: &str) -> Option<Saved> {
    serde_wasm_bindgen::from_value(js_sys::JSON::parse(&storage.get_item(key).ok()??).ok()?).ok()
}

fn tab_storage() -> Option<Storage> {
    gloo_utils::window().session_storage().ok()?
}
