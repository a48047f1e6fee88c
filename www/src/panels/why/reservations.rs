//! What each job has reserved on a node, and what is left.

use crate::state::State;
use crate::ui::hue;
use placeground::model::{JobId, NodeId, Resources};
use std::collections::BTreeMap;
use yew::prelude::*;

const JOBS_LISTED: usize = 12;

pub fn table(state: &State, id: NodeId) -> Html {
    let picture = state.picture();
    let (node, used) = (&picture.node(id).node, picture.used(id));
    let mut jobs = BTreeMap::<JobId, Resources>::new();
    picture
        .running_on(id)
        .for_each(|alloc| *jobs.entry(alloc.job).or_default() += alloc.ask);
    let mut jobs: Vec<_> = jobs.into_iter().collect();
    jobs.sort_by_key(|(_, ask)| std::cmp::Reverse(ask.memory));
    let others = jobs
        .iter()
        .skip(JOBS_LISTED)
        .fold(Resources::default(), |all, job| all + job.1);
    let row = |name: Html, it: Resources| {
        html! { <tr><th scope="row">{ name }</th><td>{ it.cpu }</td><td>{ it.memory }</td></tr> }
    };
    let job = |&(job, ask): &(JobId, Resources)| {
        row(
            html! { <><i class={classes!("swatch", hue(state.run(), job))} />{ &picture.job(job).name }</> },
            ask,
        )
    };
    let rest = [("other jobs", others), ("used from the start", node.preloaded)];
    let rest = rest
        .into_iter()
        .filter(|it| it.1 != Resources::default())
        .map(|(name, it)| row(name.into(), it));
    let free = [(node.capacity.cpu, used.cpu), (node.capacity.memory, used.memory)]
        .map(|(all, used)| all.saturating_sub(used));
    let heads = ["job", &state.run().timeline.words.cpu_unit, "MiB"].map(|head| html! { <th scope="col">{ head }</th> });
    html! {
        <>
            if used != Resources::default() {
                <div class="scores" tabindex="0" role="group" aria-label="Reserved by job">
                    <table>
                        <caption>{ "Reservations" }</caption>
                        <thead><tr>{ for heads }</tr></thead>
                        <tbody>
                            { for jobs.iter().take(JOBS_LISTED).map(job) }
                            { for rest }
                            <tr>
                                <th scope="row">{ "free" }</th>
                                { for free.map(|free| html! { <td class="total">{ free }</td> }) }
                            </tr>
                        </tbody>
                    </table>
                </div>
            }
            <p
                class="muted"
            >
                { "These amounts are reservations. What the work really uses plays no part in placing it." }
            </p>
        </>
    }
}
