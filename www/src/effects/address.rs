//! The tab's history. Each scenario that is opened gets an entry, so that Back returns to the one before.

use crate::browser::site_address;
use crate::saved::{self, Saved};
use gloo_utils::window;

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Same,
    New,
}

/// Makes an entry stand for this scenario, with no link in its address. Saved work goes by its key alone.
pub fn mark(saved: &Saved, entry: Entry) {
    let by_key = Saved { key: saved.key.clone(), ..Saved::default() };
    let state = serde_wasm_bindgen::to_value(if saved.key.is_empty() { saved } else { &by_key }).unwrap_or_default();
    let (Ok(history), address) = (window().history(), site_address()) else { return };
    if entry == Entry::New {
        drop(history.push_state_with_url(&Default::default(), "", Some(&address)));
    }
    // A browser may refuse a large state, and the link must leave the address all the same.
    if history.replace_state_with_url(&state, "", Some(&address)).is_err() {
        drop(history.replace_state_with_url(&Default::default(), "", Some(&address)));
    }
}

/// What the present entry stands for, or else what this tab had open, or else the latest saved work.
pub fn last_work() -> Option<Saved> {
    let state = window().history().and_then(|history| history.state()).unwrap_or_default();
    let held = saved::in_this_tab();
    let marked = serde_wasm_bindgen::from_value(state).ok().and_then(|mark: Saved| match mark.key.as_str() {
        "" => Some(mark),
        // The tab's own copy may have edits that the store refused.
        key if held.as_ref().is_some_and(|held| held.key == key) => None,
        key => saved::find(key),
    });
    marked.or(held).or_else(|| saved::all().into_iter().next())
}
