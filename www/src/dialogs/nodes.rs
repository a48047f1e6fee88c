//! The dialogs that add nodes and edit one node. Their fields come from `forms::node`.

use crate::forms::{Form, node};
use crate::store::Store;
use crate::ui::FormDialog;
use yew::prelude::*;

pub fn add(store: &Store) -> Html {
    let form = Form::fill(store, |form| node::add(form, store));
    html! { <FormDialog key="add-nodes" title="Add nodes" accept="Add" {form} /> }
}

/// Returns `None` if the scenario no longer lists the node.
pub fn edit(store: &Store, name: &str) -> Option<Html> {
    let mut form = Form::new(store.typed());
    let edit = node::edit(&mut form, store, name)?;
    let form = form.finish(store.check(), edit.clone().submission());
    let about = match edit.step {
        None => "Changes hold from the start, and the run is replayed.".into(),
        Some(step) => format!("Changes hold from step {}, which adds it.", step + 1),
    };
    let has_joined = store.insertion_index() > edit.step.unwrap_or(0);
    let relabel = store.with(move |state, _| Some(edit.clone().relabelling(state).into()));
    let has_error = form.submission.is_none();
    Some(html! {
        <FormDialog key="edit-node" title={format!("Edit {name}")} {about} accept="Save" {form}>
            if has_joined {
                <button type="button" class="button quiet" disabled={has_error} onclick={relabel}>
                    { "Relabel part-way…" }
                </button>
            }
        </FormDialog>
    })
}
