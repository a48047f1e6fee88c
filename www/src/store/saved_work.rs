//! The list of saved work, for the components that show it. It lives in the browser's database, which other tabs also
//! change, so it is fetched when it is needed and is not part of the state.

use super::use_dispatcher;
use crate::saved::Saved;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// Returns the list of saved work, once the database has given it.
#[hook]
pub fn use_saved_work() -> UseStateHandle<Option<Vec<Saved>>> {
    let autosave = use_dispatcher().opener().autosave().clone();
    let list = use_state(|| None);
    let answer = list.setter();
    use_effect_with((), move |()| spawn_local(async move { answer.set(Some(autosave.list().await)) }));
    list
}
