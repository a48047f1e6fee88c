//! The table of what each job has reserved on a node, and of what is left.

use crate::state::{Run, State};
use crate::ui::hue;
use placeground::model::{JobId, NodeId, Resources};
use placeground::record::Picture;
use placeground::sorting::Sort;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use yew::prelude::*;

const MAX_JOBS_LISTED: usize = 12;

pub fn table(state: &State, node: NodeId) -> Html {
    let picture = state.picture();
    let cpu_unit = &state.run().timeline.words.cpu_unit;
    let headers = ["job", cpu_unit, "MiB"].map(|text| html! { <th scope="col">{ text }</th> });
    html! {
        <>
            if picture.used(node) != Resources::default() {
                <div class="scores" tabindex="0" role="group" aria-label="Reserved by job">
                    <table>
                        <caption>{ "Reservations" }</caption>
                        <thead><tr>{ for headers }</tr></thead>
                        <tbody>
                            { reserved_rows(state.run(), &picture, node) }
                            { free_row(&picture, node) }
                        </tbody>
                    </table>
                </div>
            }
            <p class="muted">
                { "These amounts are reservations. What the work really uses plays no part in placing it." }
            </p>
        </>
    }
}

/// Returns what each job has reserved, with the most memory first.
fn reserved_by_job(picture: &Picture, node: NodeId) -> Vec<(JobId, Resources)> {
    let mut by_job = BTreeMap::<JobId, Resources>::new();
    for alloc in picture.running_on(node).chain(picture.stranded_on(node)) {
        *by_job.entry(alloc.job).or_default() += alloc.ask;
    }
    let mut jobs: Vec<_> = by_job.into_iter().collect();
    jobs.stable_sort_by_key(|(_, reserved)| Reverse(reserved.memory));
    jobs
}

fn reserved_rows(run: &Run, picture: &Picture, node: NodeId) -> Html {
    let mut rows = Vec::new();
    let mut unlisted = Resources::default();
    for (job, reserved) in reserved_by_job(picture, node) {
        if rows.len() < MAX_JOBS_LISTED {
            let name = html! { <><i class={classes!("swatch", hue(run, job))} />{ &picture.job(job).name }</> };
            rows.push(row(name, reserved));
        } else {
            unlisted += reserved;
        }
    }
    for (name, reserved) in [("other jobs", unlisted), ("used from the start", picture.node(node).node.preloaded)] {
        if reserved != Resources::default() {
            rows.push(row(name.into(), reserved));
        }
    }
    rows.into_iter().collect()
}

fn row(name: Html, reserved: Resources) -> Html {
    html! { <tr><th scope="row">{ name }</th><td>{ reserved.cpu }</td><td>{ reserved.memory }</td></tr> }
}

fn free_row(picture: &Picture, node: NodeId) -> Html {
    let capacity = picture.node(node).node.capacity;
    let used = picture.used(node);
    html! {
        <tr>
            <th scope="row">{ "free" }</th>
            <td class="total">{ capacity.cpu.saturating_sub(used.cpu) }</td>
            <td class="total">{ capacity.memory.saturating_sub(used.memory) }</td>
        </tr>
    }
}
