//! A node: what it is and holds, or why a placement did not go there.

use super::{allocs, heading, reservations, scores};
use crate::forms::Value;
use crate::state::{Action, gestures};
use crate::store::Store;
use crate::ui::{Icon, button, icon_button, prose};
use crate::words::{capitalized, heard, pairs, size};
use placeground::model::NodeId;
use placeground::record::{Decision, Explanation, Moment};
use yew::prelude::*;

pub fn summary(store: &Store, id: NodeId) -> Html {
    let picture = store.picture();
    let Some(view) = picture.nodes().get(id.index()) else {
        return heading("A later step adds this node", store.run().node_name(id));
    };
    let (node, used, unit) = (&view.node, picture.used(id), &store.run().timeline.words.cpu_unit);
    let facts = [
        ("CPU", format!("{} of {} {unit}", used.cpu, node.capacity.cpu)),
        ("Memory", format!("{} of {}", size(used.memory), size(node.capacity.memory))),
        ("Disk", format!("{} of {}", size(used.disk), size(node.capacity.disk))),
        ("Labels", pairs(&*node.labels)),
        ("Datacenter", node.datacenter.clone()),
        ("Class", node.class.clone()),
        ("Pool", node.pool.to_string()),
        ("Taints", node.taints.join(", ")),
        ("Attributes", pairs(&node.attributes)),
        ("Cores", Some(node.cores).filter(|&cores| cores > 0).show()),
        ("Devices", node.devices.show()),
        (
            "Host volumes",
            node.volumes
                .iter()
                .map(|volume| volume.name.clone())
                .collect::<Vec<_>>()
                .show(),
        ),
        ("Reserved ports", node.reserved_ports.show()),
        ("Scheduler's view", heard(view, store.time(), &store.run().timeline.words).unwrap_or_default()),
    ];
    let facts = facts.into_iter().filter(|fact| !fact.1.is_empty());
    let running: Vec<_> = picture.running_on(id).map(|alloc| alloc.id).collect();
    html! {
        <>
            { heading(&format!("Node, {}", view.status.word()), &node.name) }
            <dl class="facts">{ for facts.map(|(name, value)| html! { <><dt>{name}</dt><dd>{value}</dd></> }) }</dl>
            { reservations::table(store, id) }
            { allocs(store, "Running", &running) }
            <p class="tip">{ "To ask “why not here?”, click something that was placed, then this node." }</p>
        </>
    }
}

pub fn why_not(store: &Store, at: Moment, decision: &Decision, why: &Explanation, node: NodeId) -> Html {
    let name = store.run().node_name(node);
    let candidate = why.candidates.iter().find(|it| it.node == node);
    let body = match (candidate, why.rejected.iter().find(|it| it.node == node)) {
        (Some(candidate), _) => {
            let instead = decision
                .pin_slot
                .map(|_| store.with(move |state, _| gestures::place_instead(state, at, node)));
            html! {
                <>
                    <p>{ prose(&candidate.verdict) }</p>
                    { allocs(store, "Would evict", &candidate.victims) }
                    <div class="row">
                        { for instead.map(|it| button("small", Some(Icon::Pin), "Place it here instead", it)) }
                    </div>
                    { scores::working(why, candidate) }
                </>
            }
        }
        (None, Some(rejection)) => html! {
            <>
                <p>
                    <span class="tag bad">{ &rejection.filter }</span>
                    { " " }
                    { prose(&capitalized(&rejection.reason)) }
                </p>
                { allocs(store, "In the way", &rejection.blockers) }
            </>
        },
        (None, None) => html! { <p>{ "It had not yet joined the cluster." }</p> },
    };
    html! {
        <section class="why-not" aria-label={format!("Why not {name}?")}>
            <div class="row">
                <h3 class="grow">{ format!("Why not {name}?") }</h3>
                { icon_button(Icon::Close, "Back to the chosen node", store.on(Action::Focus(None))) }
            </div>
            { body }
        </section>
    }
}
