//! Finding a node or a job by its name.

use crate::state::{Action, Run};
use crate::store::{Same, use_store};
use crate::ui::{hue, typed};
use crate::words::thousands;
use placeground::model::{JobId, NodeId};
use web_sys::HtmlElement;
use yew::prelude::*;

const LISTED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Found {
    Job(JobId),
    Node(NodeId),
}

/// The first few with the text in their names, in any letter case, and how many there are in all.
/// A whole name comes before a beginning, and that before any other part.
fn search(run: &Run, text: &str) -> (Vec<Found>, usize) {
    let (text, mut ranks, mut total) = (text.trim().to_ascii_lowercase(), [vec![], vec![], vec![]], 0);
    let jobs = run.end.jobs().iter().map(|it| (Found::Job(it.id), &it.name));
    let nodes = run.end.nodes().iter().map(|it| (Found::Node(it.id), &it.node.name));
    for (found, name) in jobs.chain(nodes).filter(|_| !text.is_empty()) {
        if let Some(at) = name.to_ascii_lowercase().find(&text) {
            ranks[usize::from(name.len() > text.len()) + usize::from(at > 0)].push(found);
            total += 1;
        }
    }
    (ranks.into_iter().flatten().take(LISTED).collect(), total)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Brings a node into sight.
    pub visit: Callback<NodeId>,
}

#[component]
pub fn Finder(props: &Props) -> Html {
    let (store, input, text, marked) = (use_store(), use_node_ref(), use_state(String::new), use_state(|| 0));
    use_effect_with(input.clone(), |input| drop(input.cast::<HtmlElement>().map(|it| it.focus())));
    let results = use_memo((Same(store.run().clone()), (*text).clone()), |(run, text)| search(&run.0, text));
    let (listed, total) = (&results.0, results.1);
    let close = {
        let store = store.clone();
        move || {
            crate::ui::focus(".board [aria-label='Find a node or job']");
            store.dispatcher().send(Action::Find(false));
        }
    };
    let choose = {
        let (store, visit, close) = (store.clone(), props.visit.clone(), close.clone());
        Callback::from(move |found| {
            close();
            match found {
                Found::Node(node) => visit.emit(node),
                Found::Job(job) => store.dispatcher().send(Action::Highlight(Some(store.run().end.job(job).name.as_str().into()))),
            }
        })
    };
    let onkeydown = {
        let (marked, listed, choose) = (marked.clone(), listed.clone(), choose.clone());
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                "ArrowDown" => marked.set((*marked + 1) % listed.len().max(1)),
                "ArrowUp" => marked.set(marked.checked_sub(1).unwrap_or(listed.len().saturating_sub(1))),
                "Enter" => listed.get(*marked).into_iter().for_each(|&found| choose.emit(found)),
                "Escape" => close(),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let oninput = {
        let (text, marked) = (text.clone(), marked.clone());
        move |event: InputEvent| {
            text.set(typed(&event));
            marked.set(0);
        }
    };
    let option = |(index, &found): (usize, &Found)| {
        let (name, kind, hue) = match found {
            Found::Job(job) => (&*store.run().end.job(job).name, "job", Some(hue(store.run(), job))),
            Found::Node(node) => (store.run().node_name(node), "node", None),
        };
        let (selected, onclick) = ((index == *marked).to_string(), choose.reform(move |_| found));
        html! {
            <li id={format!("found-{index}")} role="option" aria-selected={selected} {onclick}>
                <i class={classes!("swatch", hue)} />
                <strong>{ name }</strong>
                { " " }
                <span class="muted">{ kind }</span>
            </li>
        }
    };
    let remark = match total - listed.len() {
        _ if total == 0 && !text.trim().is_empty() => "No node or job has that in its name.".into(),
        0 => String::new(),
        more => format!("And {} more. Type on to narrow them.", thousands(more)),
    };
    html! {
        <div class="finder" role="search">
            <input
                ref={input}
                role="combobox"
                aria-label="Name of a node or job"
                aria-controls="found"
                aria-expanded={(total > 0).to_string()}
                aria-activedescendant={(total > 0).then(|| format!("found-{}", *marked))}
                placeholder="Name of a node or job"
                autocomplete="off"
                spellcheck="false"
                {oninput}
                {onkeydown}
            />
            <ul id="found" role="listbox" aria-label="Found" hidden={total == 0}>
                { for listed.iter().enumerate().map(option) }
            </ul>
            <p class="muted" role="status">{ remark }</p>
        </div>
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
        assert_eq!(search(&run, " DB10").0, [Found::Node(NodeId(10)), Found::Job(JobId(0))]);
        assert_eq!((search(&run, "db").0[0], search(&run, "db").1), (Found::Job(JobId(0)), 22));
        assert_eq!([search(&run, "xd").1, search(&run, "none").1, search(&run, " ").1], [1, 0, 0]);
    }
}
