//! The moves that a rebalance would make, shown before the step is added.

use super::controls::{self, LISTED, use_labels};
use super::task::{Setup, Status, Task, use_task};
use crate::edit::steps;
use crate::state::{Action, Cue, Dialog};
use crate::store::{Same, Store, use_store};
use crate::ui::{Icon, Modal, button, hue};
use placeground::problem::Problem;
use placeground::record::{JobView, Picture, count};
use placeground::run::Move;
use placeground::scenario::{self, Rebalance};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use yew::prelude::*;

const NODES_DRAWN: usize = 8;
const MOVES_LISTED: usize = 100;
/// Up to so many allocations on a node are drawn one by one.
const BLOCKS: usize = 12;

fn movable(job: &&JobView) -> bool {
    !job.stopped && !job.kind.on_every_node()
}

/// Whether a rebalance of this name moves the job. A churn's jobs all go by the churn's name.
fn includes(name: &str, job: &JobView) -> bool {
    movable(&job) && (name == Rebalance::ALL_JOBS || name == job.line())
}

/// What to preview first. A job with one allocation cannot be uneven by itself, only together with others.
fn first_choice(before: &Picture, asked: &str) -> String {
    let job = before
        .jobs()
        .iter()
        .filter(movable)
        .find(|job| job.name == asked || job.line() == asked);
    let name = job.map_or(Rebalance::ALL_JOBS, JobView::line);
    let mut allocs = before.running().filter(|alloc| includes(name, before.job(alloc.job)));
    if allocs.nth(1).is_some() {
        name.into()
    } else {
        Rebalance::ALL_JOBS.into()
    }
}

/// After a step that gives the cluster more room, which no scheduler uses for work that is running.
pub fn rebalance_offer(store: &Store, index: usize) -> Html {
    let action = store.run().scenario.steps.get(index).map(|step| &step.action);
    if !matches!(action, Some(scenario::Action::Add(_) | scenario::Action::Recover(_))) {
        return Html::default();
    }
    let picture = store.picture();
    let lines: BTreeSet<&str> = picture
        .running()
        .map(|alloc| picture.job(alloc.job))
        .filter(movable)
        .map(JobView::line)
        .collect();
    let job = match lines.first() {
        None => return Html::default(),
        Some(only) if lines.len() == 1 => *only,
        Some(_) => Rebalance::ALL_JOBS,
    };
    let step = scenario::Action::Rebalance(Rebalance { job: job.into(), over: None });
    let preview = store.on(Action::open(Dialog::NewStep(index + 1, step.into())));
    html! {
        <div class="follow-ups">
            <p>{ "What would it take to even things out?" }</p>
            <div class="row">{ button("small", Some(Icon::Move), "Preview a rebalance", preview) }</div>
        </div>
    }
}

async fn work((setup, _, index, it): (Setup, u64, usize, Rebalance), task: Rc<Task<Vec<Move>>>) -> Result<(), Problem> {
    let mut scenario = setup.scenario();
    scenario.steps.truncate(index);
    scenario.steps.push(scenario::Action::Rebalance(it).into());
    let moves = task.pool.moves(scenario).await?;
    task.report(|found| *found = moves);
    Ok(())
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Where the step would go.
    pub index: usize,
    pub rebalance: Rebalance,
}

#[component]
pub fn RebalancePreview(props: &Props) -> Html {
    let (store, index) = (use_store(), props.index);
    let before = use_memo((Same(store.run().clone()), index), |(run, index)| {
        let mut picture = Picture::at_start(&run.0.timeline);
        picture.seek(&run.0.timeline, run.0.span(*index).start);
        picture
    });
    let chosen = use_state(|| first_choice(&before, &props.rebalance.job));
    let over = use_state(|| props.rebalance.over.clone());
    let lines: BTreeSet<&str> = before.jobs().iter().filter(movable).map(JobView::line).collect();
    let job = before.jobs().iter().find(|job| includes(&chosen, job));
    let is_all = *chosen == Rebalance::ALL_JOBS;
    let subject = if is_all { "all work" } else { chosen.as_str() };
    let rebalance = Rebalance { job: (*chosen).clone(), over: (*over).clone() };
    let question = (Setup(store.doc().clone()), store.doc().seed, index, rebalance.clone());
    let (task, labels) = (use_task(question, job.is_some(), work), use_labels(store.run()));
    let (moves, ready) = (task.found(), task.status() == Status::Done);

    let listed = lines
        .iter()
        .enumerate()
        .filter(|(at, line)| *at < LISTED || **line == *chosen);
    let listed = listed.map(|(_, line)| (line.to_string(), line.to_string()));
    let names = [(Rebalance::ALL_JOBS.into(), "All jobs together".into())]
        .into_iter()
        .chain(listed)
        .collect();
    let try_all = chosen.setter();
    let try_all = Callback::from(move |_| try_all.set(Rebalance::ALL_JOBS.into()));
    let (choose, group) = (chosen.setter(), over.setter());
    let group = Callback::from(move |label| group.set(label));
    let said = match moves.len() {
        _ if job.is_none() => "No job that can be moved is running at this point.".into(),
        _ if task.is_running() => "Working out the moves…".into(),
        _ if !ready => String::new(),
        0 => format!("Nothing would move: {subject} is as even as its rules and the free room allow."),
        moves => {
            format!(
                "{} would even out {subject}, as far as its rules and the free room allow.",
                count(moves, "move")
            )
        }
    };
    let entry = |it: &Move| {
        html! { <li><code>{ &it.alloc }</code>{ format!(" from {} to ", it.from) }<strong>{ &it.to }</strong></li> }
    };
    let step = scenario::Action::Rebalance(rebalance.clone());
    let add = Action::edit(Cue::PlayStep(index), move |doc| steps::insert(doc, index, step.clone().into()));
    html! {
        <Modal title="Rebalance">
            <p class="callout">
                <strong>{ "This step is Placeground's own. " }</strong>
                { "No real scheduler moves running work to even it out unless it is told to." }
            </p>
            if job.is_some() {
                <div class="row wrap">
                    { controls::menu("Job", &rebalance.job, names, Callback::from(move |job| choose.set(job))) }
                    { controls::name_menu("Even per", "node", &labels, over.as_ref(), group) }
                </div>
            }
            <p role="status">{ said }</p>
            if ready && moves.is_empty() && !is_all && lines.len() > 1 {
                <div class="row">{ button("small", None, "Even out all jobs together", try_all) }</div>
            }
            { controls::failure(&task) }
            if let Some(job) = job.filter(|_| !moves.is_empty()) {
                { picture(&before, &chosen, hue(store.run(), job.id), &moves) }
                <ol class="moves" aria-label="Moves" tabindex="0">
                    { for moves.iter().take(MOVES_LISTED).map(entry) }
                    if moves.len() > MOVES_LISTED { <li>{ format!("And {} more.", moves.len() - MOVES_LISTED) }</li> }
                </ol>
            }
            <footer>
                { button("", None, "Cancel", store.on(Action::Dialog(None))) }
                <button class="button primary" disabled={!ready} onclick={store.on(Action::Dialog(None).then(add))}>
                    { format!("Add as step {}", index + 1) }
                </button>
            </footer>
        </Modal>
    }
}

/// The allocations that may move, on the nodes that lose or gain some.
fn picture(before: &Picture, name: &str, hue: String, moves: &[Move]) -> Html {
    let mut changes = BTreeMap::<&str, [usize; 2]>::new();
    for it in moves {
        changes.entry(&it.from).or_default()[0] += 1;
        changes.entry(&it.to).or_default()[1] += 1;
    }
    let nodes = before.nodes().iter().filter_map(|view| {
        let [leave, arrive] = *changes.get(view.node.name.as_str())?;
        let held = before
            .running_on(view.id)
            .filter(|alloc| includes(name, before.job(alloc.job)))
            .count();
        Some((&view.node.name, held, leave, arrive))
    });
    let nodes: Vec<_> = nodes.collect();
    if nodes.len() > NODES_DRAWN {
        return Html::default();
    }
    let room = nodes.iter().map(|(_, held, _, arrive)| held + arrive).fold(3, usize::max);
    let blocks = |class: &'static str, many: usize| match room {
        ..=BLOCKS => (0..many).map(|_| html! { <i {class} /> }).collect(),
        _ => html! { if many > 0 { <i {class} style={format!("--size:{many}")} /> } },
    };
    let column = |&(name, held, leave, arrive): &(&String, usize, usize, usize)| {
        let stay = held.saturating_sub(leave);
        html! {
            <span>
                <span class="well">{ blocks("", stay) }{ blocks("leaves", leave) }{ blocks("arrives", arrive) }</span>
                <strong>{ name }</strong>
                <small>{ format!("{held} → {}", stay + arrive) }</small>
            </span>
        }
    };
    html! {
        <div class={classes!("stacks", "named", hue)} style={format!("--room:{room}")} aria-hidden="true">
            { for nodes.iter().map(column) }
        </div>
    }
}
