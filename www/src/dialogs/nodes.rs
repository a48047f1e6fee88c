//! Adding nodes, and editing one.

use crate::edit::nodes;
use crate::forms::node::{bind, bind_many, starter};
use crate::state::{Action, Cue, gestures};
use crate::store::Store;
use crate::ui::{Binder, FormDialog, button};
use placeground::scenario::{self, NodeSpec, Relabel, Selector};
use yew::prelude::*;

pub fn add(store: &Store) -> Html {
    let state = store.state.clone();
    let binder = Binder::new(move |form| {
        let like = state.doc().nodes.last().cloned().unwrap_or_else(starter);
        let mut spec = NodeSpec { count: Some(4), cpu: like.cpu, memory: like.memory, ..starter() };
        bind_many(form, &mut spec, &state.run.timeline.words.cpu_unit);
        Action::AddNodes(spec.into(), None)
    });
    html! { <FormDialog key="add-nodes" title="Add nodes" accept="Add" {binder} /> }
}

pub fn edit(store: &Store, name: String) -> Option<Html> {
    let (entry, step) = nodes::entry(store.doc(), &name)?;
    let (like, original) = (entry.count.filter(|&count| count > 1), nodes::alone(store.doc(), &name)?);
    let about = match step {
        None => "Changes hold from the start, and the run is replayed.".into(),
        Some(step) => format!("Changes hold from step {}, which adds it.", step + 1),
    };
    let relabel =
        Relabel { nodes: Selector::Names(vec![name.clone()]), labels: original.labels.clone(), remove: Vec::new() };
    let relabel = gestures::propose(store, scenario::Action::Relabel(relabel));
    let (state, title) = (store.state.clone(), format!("Edit {name}"));
    let binder = Binder::new(move |form| {
        let (mut spec, name, mut all) = (original.clone(), name.clone(), false);
        let field = form.field("Name", &mut spec.name).wide();
        field.refuse_if(
            spec.name != name && nodes::entry(state.doc(), &spec.name).is_some(),
            "another node has this name",
        );
        bind(form, &mut spec, &state.run.timeline.words.cpu_unit);
        form.extra = false;
        if let Some(count) = like {
            form.field(&format!("Change all {count} nodes like this one"), &mut all);
        }
        Action::edit(Cue::Stay, move |doc| {
            if all {
                nodes::change_all_like(doc, &name, &spec);
            }
            nodes::change(doc, &name, |old| *old = spec.clone());
        })
    });
    Some(html! {
        <FormDialog key="edit-node" {title} {about} accept="Save" {binder}>
            if store.insertion() > step.unwrap_or(0) {
                { button("quiet", None, "Relabel part-way…", store.on(relabel)) }
            }
        </FormDialog>
    })
}
