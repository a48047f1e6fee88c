//! A whole cluster, small enough for four to stand side by side.

use crate::state::Run;
use crate::ui::hue;
use placeground::model::{NodeId, NodeStatus, Resources};
use placeground::record::{AllocView, NodeView, Picture, whole_percent};
use yew::prelude::*;

/// Up to so many nodes have their names and counts written.
const NAMED: usize = 24;
/// Up to so many nodes have their allocations drawn one by one, if each has at most `BLOCKS`.
const DETAILED: usize = 60;
const BLOCKS: usize = 24;
const DRAWN: usize = 600;

/// Each node fills up by whichever of CPU and memory it has less of left. `landed` has just been chosen.
pub fn view(run: &Run, picture: &Picture, landed: Option<NodeId>) -> Html {
    let nodes = &picture.nodes()[..picture.nodes().len().min(DRAWN)];
    let node = |view: &NodeView| {
        let (capacity, running) = (view.node.capacity, picture.running_on(view.id));
        let shares = |it: Resources| {
            [(it.cpu, capacity.cpu), (it.memory, capacity.memory)].map(|(part, all)| part as f64 / all.max(1) as f64)
        };
        let used = shares(picture.used(view.id));
        let fuller = usize::from(used[1] > used[0]);
        let style = |amount: Resources| format!("--size:{:.4}", shares(amount)[fuller]);
        let block = |alloc: &AllocView| {
            let outgoing = alloc.version != picture.job(alloc.job).version;
            let class = classes!(
                "version",
                hue(run, alloc.job),
                alloc.canary.then_some("canary"),
                outgoing.then_some("outgoing")
            );
            html! { <i {class} style={style(alloc.ask)} /> }
        };
        let (held, status) = (running.len(), (view.status != NodeStatus::Up).then(|| view.status.word()));
        let title = format!(
            "{}: {held} running, {} of CPU, {} of memory{}",
            view.node.name,
            whole_percent(used[0]),
            whole_percent(used[1]),
            status.map(|status| format!(", {status}")).unwrap_or_default(),
        );
        let class = classes!("mini", status.map(|_| "out"), (landed == Some(view.id)).then_some("chosen"));
        html! {
            <div {class} role="img" {title}>
                if nodes.len() <= NAMED {
                    <span class="who"><span>{ &view.node.name }</span><strong>{ held }</strong></span>
                }
                <span class="well">
                    if nodes.len() > DETAILED || held > BLOCKS {
                        if used[fuller] > 0.0 { <i style={style(picture.used(view.id))} /> }
                    } else {
                        if view.node.preloaded != Resources::default() { <i style={style(view.node.preloaded)} /> }
                        { for running.map(block) }
                    }
                    if let Some(status) = status.filter(|_| nodes.len() <= NAMED) { <small>{ status }</small> }
                </span>
            </div>
        }
    };
    let columns = if nodes.len() <= 3 {
        nodes.len().max(1)
    } else {
        (nodes.len() as f64).sqrt().ceil() as usize
    };
    let columns = if nodes.len() <= NAMED { columns.min(4) } else { columns };
    let class = classes!("minis", (nodes.len() > NAMED).then_some("dense"));
    // A lane has a fixed number of rows, and all of this is one of them.
    html! {
        <div>
            <div {class} style={format!("--columns:{columns}")}>
                { for nodes.iter().map(node) }
            </div>
            if picture.nodes().len() > DRAWN {
                <p class="muted">{ format!("The first {DRAWN} of {} nodes.", picture.nodes().len()) }</p>
            }
        </div>
    }
}
