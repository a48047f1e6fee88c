//! The search box that finds a node or a job by its name.

use super::surface::Message;
use crate::state::{Action, Run};
use crate::store::{Dispatcher, Same, use_store};
use crate::ui::{self, hue, typed};
use crate::words::thousands;
use placeground::model::{JobId, NodeId};
use std::rc::Rc;
use yew::prelude::*;

/// The label of the button that opens the search box.
pub const FIND_LABEL: &str = "Find a node or job";
const MAX_LISTED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Found {
    Job(JobId),
    Node(NodeId),
}

#[derive(Default)]
struct Results {
    /// The best few matches.
    listed: Vec<Found>,
    total: usize,
}

/// Finds the names that contain a text, in any letter case. A whole name comes first, then a beginning, then the rest.
fn search(run: &Run, text: &str) -> Results {
    let text = text.trim().to_ascii_lowercase();
    if text.is_empty() {
        return Results::default();
    }
    let jobs = run.end.jobs().iter().map(|job| (Found::Job(job.id), &job.name));
    let nodes = run.nodes().map(|view| (Found::Node(view.id), &view.node.name));
    let mut whole_names = Vec::new();
    let mut beginnings = Vec::new();
    let mut others = Vec::new();
    for (found, name) in jobs.chain(nodes) {
        match name.to_ascii_lowercase().find(&text) {
            Some(0) if name.len() == text.len() => whole_names.push(found),
            Some(0) => beginnings.push(found),
            Some(_) => others.push(found),
            None => {}
        }
    }
    let mut listed = [whole_names, beginnings, others].concat();
    let total = listed.len();
    listed.truncate(MAX_LISTED);
    Results { listed, total }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub send: Callback<Message>,
}

#[component]
pub fn Finder(props: &Props) -> Html {
    let store = use_store();
    let input = use_node_ref();
    let text = use_state(String::new);
    // The index of the result that Enter chooses.
    let active = use_state(|| 0);
    use_effect_with(input.clone(), ui::focus_ref);
    let results = use_memo((Same(store.run().clone()), String::clone(&text)), |(run, text)| search(&run.0, text));

    let finish = finish_search(store.dispatcher().clone(), props.send.clone());
    let onkeydown = handle_keys(results.clone(), active.clone(), finish.clone());
    let oninput = {
        let text = text.setter();
        let active = active.setter();
        move |event: InputEvent| {
            text.set(typed(&event));
            active.set(0);
        }
    };
    let options = results.listed.iter().enumerate().map(|(index, &found)| {
        let is_active = index == *active;
        let onclick = finish.reform(move |_| Some(found));
        html! {
            <li id={format!("found-{index}")} role="option" aria-selected={is_active.to_string()} {onclick}>
                { describe(store.run(), found) }
            </li>
        }
    });
    let has_results = results.total > 0;
    html! {
        <div class="finder" role="search">
            <input
                ref={input}
                role="combobox"
                aria-label="Name of a node or job"
                aria-controls="found"
                aria-expanded={has_results.to_string()}
                aria-activedescendant={has_results.then(|| format!("found-{}", *active))}
                placeholder="Name of a node or job"
                autocomplete="off"
                spellcheck="false"
                {oninput}
                {onkeydown}
            />
            <ul id="found" role="listbox" aria-label="Found" hidden={!has_results}>{ for options }</ul>
            <p class="muted" role="status">{ remark(&results, &text) }</p>
        </div>
    }
}

/// Returns a handler that closes the search box, and shows what was chosen if anything was.
fn finish_search(dispatcher: Dispatcher, send: Callback<Message>) -> Callback<Option<Found>> {
    Callback::from(move |chosen| {
        ui::focus(&format!(".board [aria-label='{FIND_LABEL}']"));
        dispatcher.send(Action::Find(false));
        match chosen {
            Some(Found::Node(node)) => send.emit(Message::Visit(node)),
            Some(Found::Job(job)) => {
                let name = dispatcher.current().run().end.job(job).name.as_str().into();
                dispatcher.send(Action::Highlight(Some(name)));
            }
            None => {}
        }
    })
}

fn handle_keys(
    results: Rc<Results>,
    active: UseStateHandle<usize>,
    finish: Callback<Option<Found>>,
) -> Callback<KeyboardEvent> {
    Callback::from(move |event: KeyboardEvent| {
        let last = results.listed.len().saturating_sub(1);
        match event.key().as_str() {
            "ArrowDown" => active.set((*active + 1) % (last + 1)),
            "ArrowUp" => active.set(active.checked_sub(1).unwrap_or(last)),
            "Enter" => {
                if let Some(&found) = results.listed.get(*active) {
                    finish.emit(Some(found));
                }
            }
            "Escape" => finish.emit(None),
            _ => return,
        }
        event.prevent_default();
    })
}

fn describe(run: &Run, found: Found) -> Html {
    let row = |name: &str, kind: &str, hue: Option<String>| {
        html! {
            <>
                <i class={classes!("swatch", hue)} />
                <strong>{ name }</strong>
                { " " }
                <span class="muted">{ kind }</span>
            </>
        }
    };
    match found {
        Found::Job(job) => row(&run.end.job(job).name, "job", Some(hue(run, job))),
        Found::Node(node) => row(run.node_name(node), "node", None),
    }
}

fn remark(results: &Results, text: &str) -> String {
    let unlisted = results.total - results.listed.len();
    if results.total == 0 && !text.trim().is_empty() {
        "No node or job has that in its name.".into()
    } else if unlisted > 0 {
        format!("And {} more. Type on to narrow them.", thousands(unlisted))
    } else {
        String::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{parse, run};

    #[test]
    fn a_whole_name_comes_first_and_a_middle_last() {
        let text = "nodes: [{name: xDb, cpu: 900, memory: 900}, {name: db, count: 20, cpu: 900, memory: 900}]
steps: [submit: {job: db10x}]";
        let run = run(&parse(text).into());
        assert_eq!(search(&run, " DB10").listed, [Found::Node(NodeId(10)), Found::Job(JobId(0))]);
        assert_eq!(search(&run, "db").listed[0], Found::Job(JobId(0)));
        assert_eq!(["db", "xd", "none", " "].map(|text| search(&run, text).total), [22, 1, 0, 0]);
    }
}
