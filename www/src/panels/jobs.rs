//! The jobs at the playhead, and what can be done to each.

use crate::forms::step::new_job;
use crate::state::{Action, gestures};
use crate::store::{Store, use_store};
use crate::ui::{Icon, button, hue, typed};
use crate::words::size;
use placeground::domain::JobId;
use placeground::record::{DeploymentStatus, JobView};
use placeground::scenario::{self, Deploy, Launch, Scale};
use std::collections::BTreeMap;
use yew::prelude::*;

/// Up to this many jobs are all shown in full; of more, only the one that was clicked.
const ALL_OPEN: usize = 3;
const SEARCHABLE: usize = 12;
const LISTED: usize = 100;

/// A job's running allocations, by version and whether they are canaries.
type Tally = BTreeMap<(u32, bool), usize>;

#[component]
pub fn Jobs() -> Html {
    let (store, opened, search) = (use_store(), use_state(|| None::<JobId>), use_state(String::new));
    let picture = store.picture();
    let searchable = picture.jobs().len() > SEARCHABLE;
    let found = picture.jobs().iter().filter(|job| !searchable || job.name.contains(search.trim()));
    let mut tallies: BTreeMap<JobId, Tally> = found.clone().take(LISTED).map(|job| (job.id, Tally::new())).collect();
    for alloc in picture.running() {
        if let Some(tally) = tallies.get_mut(&alloc.job) {
            *tally.entry((alloc.version, alloc.canary)).or_default() += 1;
        }
    }
    let card = |(&id, tally): (&JobId, &Tally)| {
        let (job, opened) = (picture.job(id), opened.clone());
        let folds = picture.jobs().len() > ALL_OPEN && job.deployment == DeploymentStatus::Idle;
        let open = !folds || *opened == Some(id);
        let running: usize = tally.values().sum();
        let wanted: u64 = job.groups.iter().map(|group| u64::from(group.count)).sum();
        let figures = match job {
            JobView { stopped: true, .. } => "stopped".into(),
            _ if job.kind.on_every_node() || job.on_demand => running.to_string(),
            _ => format!("{running}/{wanted}"),
        };
        let head = html! {
            <>
                <i class="swatch" />
                <strong>{ &job.name }</strong>
                <span class="muted">{ format!(" v{} ", job.version) }</span>
                <span class="figures" title="Running, and wanted">{ figures }</span>
            </>
        };
        html! {
            <li key={id.0} class={classes!("job", hue(id), open.then_some("open"))} aria-label={job.name.clone()}>
                if folds {
                    <button
                        class="head"
                        aria-expanded={open.to_string()}
                        onclick={move |_| opened.set((!open).then_some(id))}
                    >
                        { head }
                    </button>
                } else {
                    <div class="head">{ head }</div>
                }
                if open { { details(&store, job, tally) } }
            </li>
        }
    };
    let (unlisted, searching) = (found.count() - tallies.len(), search.setter());
    let submit = store.with(|state, _| Some(gestures::propose(state, new_job(state))));
    let none_yet = if store.run.end.jobs().is_empty() {
        "No jobs yet. Submit one, and watch where it lands."
    } else {
        "No jobs yet at this point of the run."
    };
    html! {
        <section class="jobs" aria-label="Jobs">
            <div class="row">
                <h2 class="grow">{ "Jobs" }</h2>
                { button("small", Some(Icon::Plus), "Submit a job", submit) }
            </div>
            if searchable {
                <input
                    type="search"
                    aria-label="Find a job"
                    placeholder="Find a job"
                    value={(*search).clone()}
                    oninput={move |event: InputEvent| searching.set(typed(&event))}
                />
            }
            if picture.jobs().is_empty() {
                <p class="empty">{ none_yet }</p>
            }
            <ul>{ for tallies.iter().map(card) }</ul>
            if unlisted > 0 { <p class="muted">{ format!("And {unlisted} more.") }</p> }
        </section>
    }
}

fn details(store: &Store, job: &JobView, tally: &Tally) -> Html {
    let name = || job.name.clone();
    let propose = |label: &str, action| button("small", None, label, store.on(gestures::propose(store, action)));
    let perform = |style, label: &str, action| button(style, None, label, store.on(Action::Perform(action)));
    let first = job.groups.first();
    let group = first.filter(|_| job.groups.len() > 1).map(|group| group.name.clone());
    let scale = Scale { job: name(), group, count: first.map_or(1, |group| group.count.saturating_add(1)) };
    let deployment = match job.deployment {
        DeploymentStatus::Idle => None,
        DeploymentStatus::Running => Some(("", "Deploying")),
        DeploymentStatus::AwaitsPromotion => Some(("", "Canaries are healthy")),
        DeploymentStatus::Stuck => Some(("bad", "The deployment is stuck")),
        DeploymentStatus::Failed => Some(("bad", "The deployment failed")),
    };
    let version = |(&(version, canary), running): (&(u32, bool), &usize)| {
        let class = classes!("version", canary.then_some("canary"), (version != job.version).then_some("outgoing"));
        html! { <span {class}>{ format!("{running} × v{version}{}", if canary { " canary" } else { "" }) }</span> }
    };
    let asks = job.groups.iter().map(|group| {
        let title = (job.groups.len() > 1).then(|| format!("{} × {}: ", group.name, group.count));
        let unit = &store.run.timeline.words.cpu_unit;
        html! { <p class="muted">{ title }{ format!("{} {unit} · {}", group.ask.cpu, size(group.ask.memory)) }</p> }
    });
    let deploy = Deploy { job: name(), canary: Some(1), healthy: None };
    html! {
        <>
            { for asks }
            if !tally.is_empty() { <div class="row wrap">{ for tally.iter().map(version) }</div> }
            if let Some((tone, status)) = deployment {
                <div class={classes!("callout", tone)}>
                    <p>{ format!("{status} (v{})", job.version) }</p>
                    if job.deployment != DeploymentStatus::Running {
                        <div class="row wrap">
                            if job.deployment == DeploymentStatus::AwaitsPromotion {
                                { perform("small primary", "Promote", scenario::Action::Promote(name())) }
                            }
                            { perform("small", "Roll back", scenario::Action::Rollback(name())) }
                        </div>
                    }
                </div>
            }
            if !job.stopped {
                <div class="row wrap">
                    if job.on_demand {
                        { perform("small", "Launch", scenario::Action::Launch(Launch { job: name(), times: None })) }
                    }
                    { propose("Deploy", scenario::Action::Deploy(deploy)) }
                    if !job.kind.on_every_node() {
                        { propose("Scale", scenario::Action::Scale(scale)) }
                    }
                    { perform("small", "Stop", scenario::Action::Stop(name())) }
                </div>
            }
        </>
    }
}
