//! Remembering which scenario a tab has open, across a reload and across Back and Forward.
//!
//! Each scenario that is opened gets an entry in the tab's history. The entry's state names the scenario, and its
//! address holds no link, since the link would be out of date after the first edit.

use crate::browser::{self, site_address};
use crate::saved::{Saved, SavedWork};
use gloo_utils::window;
use wasm_bindgen::JsValue;

const TAB_KEY: &str = "placeground.tab";

/// Says which entry of the tab's history a scenario is recorded in.
#[derive(Clone, Copy, PartialEq)]
pub enum Navigation {
    /// The current entry is replaced.
    Replace,
    /// A new entry is added, so that Back returns to the scenario before.
    Push,
}

/// Records in the tab's history that this scenario is open, and takes any link out of the address.
pub fn record(saved: &Saved, navigation: Navigation) {
    remember_in_tab(saved);
    let Ok(history) = window().history() else { return };
    let address = site_address();
    if navigation == Navigation::Push {
        history.push_state_with_url(&JsValue::UNDEFINED, "", Some(&address)).ok();
    }
    let outcome = history.replace_state_with_url(&reference_to(saved).to_js(), "", Some(&address));
    // A browser may refuse a large state, and the link must leave the address even then.
    if outcome.is_err() {
        history.replace_state_with_url(&JsValue::UNDEFINED, "", Some(&address)).ok();
    }
}

/// Notes the open scenario in the tab's storage, for when the tab comes back to the site by a new history entry.
pub fn remember_in_tab(saved: &Saved) {
    let Some(storage) = browser::session_storage() else { return };
    let is_stored = browser::json(&reference_to(saved)).is_some_and(|json| storage.set_item(TAB_KEY, &json).is_ok());
    if !is_stored {
        storage.remove_item(TAB_KEY).ok();
    }
}

/// Returns the scenario that the current history entry names. Failing that, it returns the one that this tab last had
/// open, or else the latest saved work.
pub async fn last_work(saved_work: &SavedWork) -> Option<Saved> {
    let in_tab = remembered_in_tab();
    // Browsers ignore changes to the history that come too fast, so the tab's note of the same opening may be newer.
    let is_outdated =
        |saved: &Saved| saved.key.is_empty() && in_tab.as_ref().is_some_and(|tab| tab.is_same_opening(saved));
    let in_history = recorded_in_history().filter(|saved| !is_outdated(saved));
    for reference in in_history.into_iter().chain(in_tab) {
        if reference.key.is_empty() {
            return Some(reference);
        }
        if let Some(saved) = saved_work.find(&reference.key).await {
            return Some(saved);
        }
    }
    let newest_first = saved_work.list().await;
    saved_work.find(&newest_first.first()?.key).await
}

fn recorded_in_history() -> Option<Saved> {
    let state = window().history().and_then(|history| history.state()).ok()?;
    serde_wasm_bindgen::from_value(state).ok()
}

fn remembered_in_tab() -> Option<Saved> {
    let json = browser::session_storage()?.get_item(TAB_KEY).ok()??;
    serde_wasm_bindgen::from_value(js_sys::JSON::parse(&json).ok()?).ok()
}

/// Returns the least that is needed to find a scenario again: its key, or all of it if it has never been saved.
fn reference_to(saved: &Saved) -> Saved {
    if saved.key.is_empty() {
        saved.clone()
    } else {
        Saved { key: saved.key.clone(), writer: saved.writer.clone(), ..Saved::default() }
    }
}
