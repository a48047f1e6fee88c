//! What the panel says of the work that a scenario starts with.

use super::heading;
use crate::store::Store;
use yew::prelude::*;

pub fn view(store: &Store) -> Html {
    let (doc, words) = (store.doc(), &store.run().timeline.words);
    let title = if doc.title.is_empty() { "What already runs" } else { &doc.title };
    html! {
        <>
            { heading("Starting state", title) }
            <p class="lead">{ format!("{}.", store.picture().census(words)) }</p>
            <p>{ "This work is there before the first step, so every step has to fit around it." }</p>
            <p class="tip">
                { "Submit a job, drain a node or deploy a new version to see what would happen. \
                   The Text tab has the work under " }<code>{ "start" }</code>{ "." }
            </p>
        </>
    }
}
