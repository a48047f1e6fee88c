//! The overview's key, which also counts what each of its colours stands for.

use super::Colouring;
use super::load::{self, BANDS};
use crate::state::{Action, State};
use crate::store::{Store, use_store};
use crate::ui::{Icon, icon_button};
use crate::words::thousands;
use placeground::model::NodeStatus;
use yew::prelude::*;

const BAND_NAMES: [&str; BANDS] = ["empty", "≤20%", "≤40%", "≤60%", "≤80%", ">80%"];
const KINDS_LISTED: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// `None` while the nodes are drawn in full.
    pub colouring: Option<Colouring>,
    pub onchange: Callback<Colouring>,
}

#[component]
pub fn Legend(props: &Props) -> Html {
    let store = use_store();
    let choice = |colouring: Colouring, label: &'static str| {
        let pressed = (props.colouring == Some(colouring)).to_string();
        let onclick = props.onchange.reform(move |_| colouring);
        html! { <button class="chip" aria-pressed={pressed} {onclick}>{ label }</button> }
    };
    html! {
        <div class="overview-key" role="group" aria-label="Legend">
            if let Some(name) = store.highlight() {
                <p role="status">{ spotlight(&store, name) }</p>
                { icon_button(Icon::Close, "Show every job", store.on(Action::Highlight(None))) }
            } else {
                if props.colouring.is_some() {
                    <div class="choices" role="group" aria-label="Colour by">
                        { choice(Colouring::Load, "Load") }
                        { choice(Colouring::Job, "Job") }
                    </div>
                }
                <ul tabindex="0" aria-label="Colours">
                    { if props.colouring == Some(Colouring::Load) { loads(&store) } else { kinds(&store) } }
                    if props.colouring.is_some() { { out_of_service(&store) } }
                </ul>
            }
        </div>
    }
}

fn entry(class: Classes, name: &str, count: usize) -> Html {
    html! { <><i {class} /><span>{ name }</span>{ " " }<b>{ thousands(count) }</b></> }
}

fn loads(state: &State) -> Html {
    let (picture, mut counts) = (state.shown(), [0; BANDS]);
    for view in picture.nodes().iter().filter(|view| view.status != NodeStatus::Down) {
        counts[load::band(load::of(&picture, view))] += 1;
    }
    let band = |band: usize| {
        let class = classes!("gauge", format!("band-{band}"));
        html! { <li title="Nodes, by the fuller of CPU and memory">{ entry(class, BAND_NAMES[band], counts[band]) }</li> }
    };
    (0..BANDS).map(band).collect()
}

fn out_of_service(state: &State) -> Html {
    let (mut down, mut closed) = (0, 0);
    for view in state.shown().nodes() {
        down += usize::from(view.status == NodeStatus::Down);
        closed += usize::from(!matches!(view.status, NodeStatus::Up | NodeStatus::Down));
    }
    html! {
        <>
            if down > 0 { <li>{ entry(classes!("gauge", "down"), "down", down) }</li> }
            if closed > 0 {
                <li title="Cordoned, draining or drained">{ entry(classes!("gauge", "closed"), "closed", closed) }</li>
            }
        </>
    }
}

/// The kinds of job that run the most, in the order in which they came.
fn kinds(store: &Store) -> Html {
    let (picture, run) = (store.shown(), store.run());
    let mut counts = vec![0; run.kinds.len()];
    picture
        .jobs()
        .iter()
        .for_each(|job| counts[run.hues[job.id.index()]] += picture.running_of(job.id));
    let unlisted = counts
        .iter()
        .filter(|&&count| count > 0)
        .count()
        .saturating_sub(KINDS_LISTED);
    let mut listed = Vec::new();
    while listed.len() < KINDS_LISTED
        && let Some(kind) = (0..counts.len())
            .rev()
            .filter(|&kind| counts[kind] > 0)
            .max_by_key(|&kind| counts[kind])
    {
        listed.insert(listed.partition_point(|&(other, _)| other < kind), (kind, std::mem::take(&mut counts[kind])));
    }
    let kind = |(kind, count): (usize, usize)| {
        let (name, class) = (&run.kinds[kind], classes!("swatch", format!("hue-{}", kind % 8)));
        let onclick = store.on(Action::Highlight(Some(name.as_str().into())));
        html! { <li><button title="Show only these" {onclick}>{ entry(class, name, count) }</button></li> }
    };
    html! {
        <>
            { for listed.into_iter().map(kind) }
            if unlisted > 0 { <li>{ format!("and {} more, in the same colours", thousands(unlisted)) }</li> }
        </>
    }
}

fn spotlight(state: &State, name: &str) -> Html {
    let (picture, lit) = (state.shown(), state.highlighted_jobs().unwrap_or_default());
    let held = picture
        .nodes()
        .iter()
        .map(|it| picture.running_on(it.id).filter(|it| lit[it.job.index()]).count());
    let (running, nodes) = held.fold((0, 0), |sum, held| (sum.0 + held, sum.1 + usize::from(held > 0)));
    let hue = lit
        .iter()
        .position(|&lit| lit)
        .map(|job| format!("hue-{}", state.run().hues[job] % 8));
    let nodes = format!("{} of {} nodes", thousands(nodes), thousands(picture.nodes().len()));
    html! {
        <>
            <i class={classes!("swatch", hue)} />
            <strong>{ name }</strong>
            { format!(": {} running, on {nodes}", thousands(running)) }
        </>
    }
}
