//! The Jobs panel. It lists the jobs at the playhead, each as a card that opens to show what can be done to it.

mod card;
mod details;

use super::churn;
use crate::board::{Heap, heaps};
use crate::edit::policy::{is_at_peak, with_peak_toggled};
use crate::forms::step::new_job;
use crate::state::{Action, Dialog, gestures};
use crate::store::{Store, use_store};
use crate::ui::{Icon, VirtualList, button, typed};
use crate::words::thousands;
use card::Folding;
use placeground::model::JobId;
use placeground::record::{DeploymentStatus, Picture, list};
use placeground::scenario;
use std::ops::Range;
use yew::prelude::*;

/// Up to this many jobs are all shown in full. Of more, only the one that was clicked is.
const MAX_ALWAYS_OPEN: usize = 3;
/// With more jobs than this, there is a search field.
const MAX_WITHOUT_SEARCH: usize = 12;
/// More jobs than this are listed in a box that scrolls, with the open card below it.
const MAX_WITHOUT_SCROLLING: usize = 60;

#[component]
pub fn Jobs() -> Html {
    let store = use_store();
    let open_job = use_state(|| None::<JobId>);
    let search = use_state(String::new);

    // Highlighting a job on the board opens its card.
    let run = store.run().clone();
    let set_open_job = open_job.setter();
    use_effect_with(store.highlight().cloned(), move |name| {
        if let Some(job) = run.end.jobs().iter().find(|job| name.as_deref() == Some(&job.name)) {
            set_open_job.set(Some(job.id));
        }
    });

    let picture = store.picture();
    let has_search = picture.jobs().len() > MAX_WITHOUT_SEARCH;
    let query = if has_search { search.trim().to_lowercase() } else { String::new() };
    let jobs = matching_jobs(&picture, &query);
    let submit = store.with(|state, _| Some(gestures::propose(state, new_job(state))));
    html! {
        <section class="jobs" aria-label="Jobs">
            <div class="row">
                <h2 class="grow">{ "Jobs" }</h2>
                { button("small", Some(Icon::Plus), "Submit a job", submit) }
            </div>
            if picture.jobs().iter().any(|job| job.autoscaler.is_some() && !job.stopped) {
                { peak_offer(&store, &picture) }
            }
            if has_search {
                { search_field(&search) }
            }
            if store.run().end.jobs().is_empty() {
                <p class="empty">{ "No jobs yet. Submit one, and watch where it lands." }</p>
            } else if picture.jobs().is_empty() {
                <p class="empty">{ "No jobs yet at this point of the run." }</p>
            }
            if query.is_empty() {
                { churn::cards(&store) }
            }
            if jobs.is_empty() && !query.is_empty() {
                <p class="empty">{ "No job has that in its name." }</p>
            } else if jobs.len() <= MAX_WITHOUT_SCROLLING {
                { short_list(&store, &picture, &jobs, &open_job) }
            } else {
                { long_list(&store, &picture, jobs, &open_job) }
            }
            <div class="bring">
                <p class="muted">{ "Paste or drop a jobspec or manifests anywhere." }</p>
                { button("small", Some(Icon::Grid), "Import a cluster", store.on(Action::open(Dialog::Import))) }
            </div>
        </section>
    }
}

/// Offers a step that runs every autoscaled job at its maximum, or one that ends that.
fn peak_offer(store: &Store, picture: &Picture) -> Html {
    let policy = store.policy_before(store.insertion_index());
    let toggle = store.on(Action::Perform(scenario::Action::Policy(with_peak_toggled(policy))));
    let (text, label) = if is_at_peak(policy) {
        (format!("Every autoscaler is at its maximum. {}", peak_outcome(store, picture)), "End the peak")
    } else {
        ("An autoscaler may ask for more.".into(), "Does the peak fit?")
    };
    html! { <div class="callout"><p>{ text }</p>{ button("small", None, label, toggle) }</div> }
}

/// Says whether the peak fits, by what is in the board's trays. Part-way through a step it is too soon to say.
fn peak_outcome(store: &Store, picture: &Picture) -> String {
    let is_step_done = store
        .step()
        .is_some_and(|step| picture.position() == store.run().span(step).end);
    if store.is_busy() || !is_step_done {
        return String::new();
    }
    let unplaced = heaps(picture);
    if unplaced.is_empty() {
        return "It fits: nothing is pending.".into();
    }
    format!("Not all work runs: {}.", list(unplaced.iter().map(Heap::title)))
}

/// Returns the jobs to list. The jobs of a churn are listed only if they are searched for.
fn matching_jobs(picture: &Picture, query: &str) -> Vec<JobId> {
    let matching = picture.jobs().iter().filter(|job| {
        if query.is_empty() {
            job.stream.is_none()
        } else {
            job.name.to_lowercase().contains(query)
        }
    });
    matching.map(|job| job.id).collect()
}

fn search_field(search: &UseStateHandle<String>) -> Html {
    let set_search = search.setter();
    html! {
        <input
            type="search"
            aria-label="Find a job"
            placeholder="Find a job"
            value={String::clone(search)}
            oninput={move |event: InputEvent| set_search.set(typed(&event))}
        />
    }
}

fn is_deploying(picture: &Picture, job: JobId) -> bool {
    picture.job(job).deployment != DeploymentStatus::Idle
}

/// Lists cards that open in place. The card of a job that is being deployed is always open.
fn short_list(store: &Store, picture: &Picture, jobs: &[JobId], open_job: &Folding) -> Html {
    let cards = jobs.iter().map(|&job| {
        let can_fold = jobs.len() > MAX_ALWAYS_OPEN && !is_deploying(picture, job);
        let is_open = !can_fold || **open_job == Some(job);
        let details = is_open.then(|| details::view(store, picture, job));
        card::view(store.run(), picture, job, can_fold.then_some(open_job), details)
    });
    html! { <ul>{ for cards }</ul> }
}

/// Lists closed cards in a box that scrolls. The open card, or else the first that is being deployed, is below it.
fn long_list(store: &Store, picture: &Picture, jobs: Vec<JobId>, open_job: &Folding) -> Html {
    let first_deploying = || jobs.iter().copied().find(|&job| is_deploying(picture, job));
    let shown_in_full = open_job.filter(|job| jobs.contains(job)).or_else(first_deploying);
    let count = jobs.len();
    let run = store.run().clone();
    let position = store.playhead().position;
    let open_job = open_job.clone();
    let rows = move |rows: Range<usize>| {
        let picture = run.picture(position);
        let cards = jobs[rows]
            .iter()
            .map(|&job| card::view(&run, &picture, job, Some(&open_job), None));
        html! { <ul>{ for cards }</ul> }
    };
    html! {
        <>
            <VirtualList label={format!("{} jobs", thousands(count))} class="" {count} {rows} />
            if let Some(job) = shown_in_full {
                <ul>{ card::view(store.run(), picture, job, None, Some(details::view(store, picture, job))) }</ul>
            }
        </>
    }
}
