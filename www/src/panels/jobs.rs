//! The jobs at the playhead, and what can be done to each.

use crate::forms::source::Language;
use crate::forms::step::new_job;
use crate::state::{Action, Dialog, gestures};
use crate::store::{Store, use_store};
use crate::ui::{Icon, Window, button, hue, icon_button, typed};
use crate::words::{size, thousands};
use placeground::model::JobId;
use placeground::record::{DeploymentStatus, GroupView, JobView, Tally, cpu_asked};
use placeground::scenario::{self, Deploy, Launch, Rebalance, Scale};
use std::ops::Range;
use yew::prelude::*;

/// Up to this many jobs are all shown in full; of more, only the one that was clicked.
const ALL_OPEN: usize = 3;
const SEARCHABLE: usize = 12;
/// On more nodes than this, a card offers to pick out its job.
const LOCATABLE: usize = 24;
/// More jobs than this are listed in a box that scrolls, with the open card below it.
const LISTED: usize = 60;

type Opened = UseStateHandle<Option<JobId>>;

#[component]
pub fn Jobs() -> Html {
    let (store, opened, search) = (use_store(), use_state(|| None::<JobId>), use_state(String::new));
    let (run, open) = (store.run().clone(), opened.setter());
    use_effect_with(store.highlight().cloned(), move |name| {
        let named = name
            .as_deref()
            .and_then(|name| run.end.jobs().iter().find(|job| job.name == name));
        named.into_iter().for_each(|job| open.set(Some(job.id)));
    });
    let picture = store.picture();
    let searchable = picture.jobs().len() > SEARCHABLE;
    // The jobs of a churn are summed up, unless they are searched for.
    let sought = Some(search.trim().to_lowercase()).filter(|sought| searchable && !sought.is_empty());
    let found = picture.jobs().iter().filter(|job| match &sought {
        Some(sought) => job.name.to_lowercase().contains(sought),
        None => job.stream.is_none(),
    });
    let found: Vec<JobId> = found.map(|job| job.id).collect();
    let deploys = |id: &JobId| picture.job(*id).deployment != DeploymentStatus::Idle;
    let list = if found.is_empty() && sought.is_some() {
        html! { <p class="empty">{ "No job has that in its name." }</p> }
    } else if found.len() <= LISTED {
        let card = |&id: &JobId| {
            let folds = found.len() > ALL_OPEN && !deploys(&id);
            card(&store, id, folds.then_some(&opened), !folds || *opened == Some(id))
        };
        html! { <ul>{ for found.iter().map(card) }</ul> }
    } else {
        let shown = opened
            .filter(|id| found.contains(id))
            .or_else(|| found.iter().copied().find(deploys));
        let (count, state, opened) = (found.len(), store.clone(), opened.clone());
        let rows = move |rows: Range<usize>| {
            html! { <ul>{ for found[rows].iter().map(|&id| card(&state, id, Some(&opened), false)) }</ul> }
        };
        html! {
            <>
                <Window label={format!("{} jobs", thousands(count))} class="" {count} {rows} />
                if let Some(id) = shown { <ul>{ card(&store, id, None, true) }</ul> }
            </>
        }
    };
    let searching = search.setter();
    let submit = store.with(|state, _| Some(gestures::propose(state, new_job(state))));
    let none_yet = if store.run().end.jobs().is_empty() {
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
            if sought.is_none() { { super::streams::cards(&store) } }
            { list }
            <div class="bring">
                <p class="muted">{ "Paste or drop a jobspec or manifests anywhere." }</p>
                { button("small", Some(Icon::Grid), "Import a cluster", store.on(Action::open(Dialog::Import))) }
            </div>
        </section>
    }
}

/// With `opened`, its head is a button that opens and closes it.
fn card(store: &Store, id: JobId, opened: Option<&Opened>, open: bool) -> Html {
    let picture = store.picture();
    let (job, running) = (picture.job(id), picture.running_of(id));
    let wanted: u64 = job.groups.iter().map(|group| u64::from(group.count)).sum();
    let figures = match job {
        JobView { stopped: true, .. } => "stopped".into(),
        JobView { on_demand: true, .. } => "on call".into(),
        _ if job.kind.on_every_node() => running.to_string(),
        _ => format!("{running}/{wanted}"),
    };
    let (namespace, short_name) = job.name.split_at(job.name.rfind('/').map_or(0, |slash| slash + 1));
    let head = html! {
        <>
            <i class="swatch" />
            <strong title={job.name.clone()}>
                if !namespace.is_empty() { <span class="namespace">{ namespace }</span> }
                { short_name }
            </strong>
            <span class="muted">{ format!(" v{} ", job.version) }</span>
            <span class="figures" title="Running, and wanted">{ figures }</span>
        </>
    };
    let head = match opened.map(|opened| (opened.setter(), **opened == Some(id))) {
        Some((opened, expanded)) => {
            let onclick = move |_| opened.set((!expanded).then_some(id));
            html! { <button class="head" aria-expanded={expanded.to_string()} {onclick}>{ head }</button> }
        }
        None => html! { <div class="head">{ head }</div> },
    };
    let class = classes!("job", hue(store.run(), id), open.then_some("open"));
    html! {
        <li key={id.0} {class} aria-label={job.name.clone()}>
            { head }
            if open { { details(store, job, picture.tally(id)) } }
        </li>
    }
}

fn details(store: &Store, job: &JobView, tally: &Tally) -> Html {
    let name = || job.name.clone();
    let propose = |label: &str, action| button("small", None, label, store.on(gestures::propose(store, action)));
    let perform = |style, label: &str, action| button(style, None, label, store.on(Action::Perform(action)));
    let several = job.groups.len() > 1;
    let scale = |group: &GroupView| {
        let (count, group) = (group.count.saturating_add(1), several.then(|| group.name.clone()));
        scenario::Action::Scale(Scale { job: name(), group, count })
    };
    let deployment = match job.deployment {
        DeploymentStatus::Idle => None,
        DeploymentStatus::Running => Some(("", "Deploying")),
        DeploymentStatus::AwaitsPromotion => Some(("", "Canaries are healthy")),
        DeploymentStatus::Stuck => Some(("bad", "The deployment is stuck")),
        DeploymentStatus::Failed => Some(("bad", "The deployment failed")),
    };
    let version = |&((version, canary), running): &((u32, bool), usize)| {
        let class = classes!("version", canary.then_some("canary"), (version != job.version).then_some("outgoing"));
        html! { <span {class}>{ format!("{running} × v{version}{}", if canary { " canary" } else { "" }) }</span> }
    };
    let asks = job.groups.iter().map(|group| {
        let cpu = cpu_asked(group.ask.cpu, group.cores, &store.run().timeline.words.cpu_unit);
        let ask = format!("{cpu} · {}", size(group.ask.memory));
        if !several {
            return html! { <p class="muted">{ ask }</p> };
        }
        let (scales, rescale) = (!job.kind.on_every_node(), store.on(gestures::propose(store, scale(group))));
        html! {
            <div class="group">
                <p>
                    <strong>{ &group.name }</strong>
                    if scales { { format!(" × {}", group.count) } }
                    <br />
                    <span class="muted">{ ask }</span>
                </p>
                if scales && !job.stopped { { icon_button(Icon::Sliders, format!("Scale {}", group.name), rescale) } }
            </div>
        }
    });
    let source = store.run().source_of(&job.name, store.insertion_index());
    let edit = source.and_then(|it| Some(propose(&format!("Edit {}", Language::of(&it)?.0.noun()), it)));
    let id = job.id;
    let waiting = store.picture().pending().find(|it| it.0.id == id).map(|it| it.1.id);
    let why = waiting.map(|group| {
        let ask = store.with(move |state, _| gestures::why_waiting(state, id, group, state.playhead().position));
        button("small", None, "Why?", ask)
    });
    let locate = (store.run().end.nodes().len() > LOCATABLE && !tally.is_empty()).then(|| {
        button("small", Some(Icon::Search), "Where it runs", store.on(Action::Highlight(Some(name().into()))))
    });
    let launch = scenario::Action::Launch(Launch { job: name(), times: None });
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
                            { why }
                            { perform("small", "Roll back", scenario::Action::Rollback(name())) }
                        </div>
                    }
                </div>
            }
            if !job.stopped {
                <div class="row wrap">
                    if job.on_demand {
                        { perform("small primary", "Launch", launch) }
                    } else {
                        { propose("Deploy", scenario::Action::Deploy(deploy)) }
                    }
                    if let ([group], false) = (&job.groups[..], job.kind.on_every_node()) {
                        { propose("Scale", scale(group)) }
                    }
                    { perform("small", "Stop", scenario::Action::Stop(name())) }
                    if !job.kind.on_every_node() && !tally.is_empty() {
                        { propose("Rebalance", scenario::Action::Rebalance(Rebalance { job: name(), over: None })) }
                    }
                </div>
            }
            <div class="row wrap">{ edit }{ locate }</div>
        </>
    }
}
