//! What the tab has open. Each scenario that is opened gets an entry in its history, so that Back returns to the one
//! before.

use crate::browser::{self, site_address};
use crate::saved::{Saved, SavedWork};
use gloo_utils::window;

const TAB_KEY: &str = "placeground.tab";

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Same,
    New,
}

/// Makes an entry stand for this scenario, with no link in its address.
pub fn mark(saved: &Saved, entry: Entry) {
    hold_in_this_tab(saved);
    let (Ok(history), address) = (window().history(), site_address()) else {
        return;
    };
    if entry == Entry::New {
        drop(history.push_state_with_url(&Default::default(), "", Some(&address)));
    }
    // A browser may refuse a large state, and the link must leave the address all the same.
    if history
        .replace_state_with_url(&shortest(saved).to_js(), "", Some(&address))
        .is_err()
    {
        drop(history.replace_state_with_url(&Default::default(), "", Some(&address)));
    }
}

/// Notes what this tab has open, for when it comes to the site again by an entry that stands for nothing.
pub fn hold_in_this_tab(saved: &Saved) {
    let Some(storage) = browser::session_storage() else { return };
    if browser::json(&shortest(saved)).is_none_or(|json| storage.set_item(TAB_KEY, &json).is_err()) {
        drop(storage.remove_item(TAB_KEY));
    }
}

fn in_this_tab() -> Option<Saved> {
    let json = browser::session_storage()?.get_item(TAB_KEY).ok()??;
    serde_wasm_bindgen::from_value(js_sys::JSON::parse(&json).ok()?).ok()
}

/// What the present entry stands for, or else what this tab had open, or else the latest saved work.
pub async fn last_work(store: &SavedWork) -> Option<Saved> {
    let state = window().history().and_then(|history| history.state()).unwrap_or_default();
    let marked: Option<Saved> = serde_wasm_bindgen::from_value(state).ok();
    let held = in_this_tab();
    // Browsers ignore changes to the history that come too fast, so the tab's note of the same opening may be newer.
    let is_outdated =
        |marked: &Saved| marked.key.is_empty() && held.as_ref().is_some_and(|held| held.is_same_opening(marked));
    let marked = marked.filter(|marked| !is_outdated(marked));
    for note in marked.into_iter().chain(held) {
        let found = if note.key.is_empty() {
            Some(note)
        } else {
            store.find(&note.key).await
        };
        if found.is_some() {
            return found;
        }
    }
    store.find(&store.list().await.first()?.key).await
}

/// Saved work goes by its key. A scenario that has none is noted whole.
fn shortest(saved: &Saved) -> Saved {
    match saved.key.is_empty() {
        true => saved.clone(),
        false => Saved { key: saved.key.clone(), writer: saved.writer.clone(), ..Saved::default() },
    }
}
