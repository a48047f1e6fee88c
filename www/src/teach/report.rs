//! The moment on the board in words: as Markdown for a forum or a bug report, and for the foot of a picture.

use crate::forms::policy::options_in_words;
use crate::state::State;
use crate::words::{Scale, group_name, short_cpu, size, standing, total_name};
use placeground::api::{Sheet, markdown_text};
use placeground::catalog::PolicySpec;
use placeground::model::JobId;
use placeground::record::{Explanation, NodeView, Picture, count};
use placeground::scenario::Action;
use std::collections::BTreeMap;

/// A longer table or list is cut, and says so.
const ROWS: usize = 40;

pub fn title(state: &State) -> &str {
    if state.doc().title.is_empty() {
        "A Placeground scenario"
    } else {
        &state.doc().title
    }
}

/// Which run the board shows, and when: `Policy nomad (algorithm: spread), seed 7, at step 2.`
pub fn circumstances(state: &State) -> String {
    let scenario = &state.run().scenario;
    let step = state.past_placement().map(|event| state.run().step_of(event)).or(state.step());
    let reached = scenario.steps.iter().enumerate().take(step.map_or(0, |step| step + 1));
    let changed = reached.rev().find_map(|(index, step)| match &step.action {
        Action::Policy(policy) => Some(format!("{} since step {}", policy_in_words(policy), index + 1)),
        _ => None,
    });
    let policy = changed.unwrap_or_else(|| policy_in_words(&scenario.policy));
    let when = step.map_or("before the first step".into(), |step| format!("at step {}", step + 1));
    format!("Policy {policy}, seed {}, {when}.", scenario.seed)
}

/// A preset, with every option that the scenario gives it.
pub fn policy_in_words(policy: &PolicySpec) -> String {
    let options = options_in_words(policy);
    if options.is_empty() {
        policy.preset.clone()
    } else {
        format!("{} ({})", policy.preset, options.join("; "))
    }
}

/// The work that waits, as `web × 2` beside its job, and then the words for what is not listed.
pub fn pending(picture: &Picture) -> (Vec<(JobId, String)>, Option<String>) {
    let listed = picture
        .pending()
        .take(ROWS)
        .map(|(job, group, waiting)| (job.id, format!("{} × {waiting}", group_name(job, group))));
    let unlisted: u64 = picture.pending().skip(ROWS).map(|(.., waiting)| u64::from(waiting)).sum();
    (listed.collect(), (unlisted > 0).then(|| format!("and {unlisted} more")))
}

pub fn markdown(state: &State, link: &str) -> String {
    let picture = state.shown();
    let title = format!("**{}**", markdown_text(title(state)));
    let mut parts = vec![title, markdown_text(&circumstances(state)), layout(state, &picture)];
    let (listed, rest) = pending(&picture);
    let waiting: Vec<String> = listed.into_iter().map(|(_, words)| words).chain(rest).collect();
    if !waiting.is_empty() {
        parts.push(format!("Pending: {}.", markdown_text(&waiting.join(", "))));
    }
    if let Some((at, why)) = state.moment().zip(state.explanation()) {
        parts.push(format!(
            "**Step {}, placement {}.** {}",
            at.step + 1,
            at.placement + 1,
            markdown_text(&why.headline)
        ));
        parts.push(scores(&state.run().end, why));
    }
    let opens = if state.shows_attempt() {
        "the lesson, without this attempt,"
    } else {
        "this run"
    };
    parts.push(format!("[Open {opens} in Placeground](<{link}>)\n"));
    parts.join("\n\n")
}

fn table(head: Vec<&str>, rows: impl Iterator<Item = Vec<String>>, all: usize) -> String {
    let rows = rows.take(ROWS).map(|row| row.into_iter().map(Into::into).collect());
    let rest = (all > ROWS).then(|| format!("\n\nAnd {}.", count(all - ROWS, "more node")));
    Sheet::new(head, rows).markdown().trim_end().to_owned() + &rest.unwrap_or_default()
}

fn layout(state: &State, picture: &Picture) -> String {
    let row = |view: &NodeView| {
        let mut jobs = BTreeMap::<_, u32>::new();
        picture
            .running_on(view.id)
            .for_each(|it| *jobs.entry((it.job, it.version)).or_default() += 1);
        let jobs = jobs
            .iter()
            .map(|((job, version), copies)| format!("{copies} × {} v{version}", picture.job(*job).name));
        let (used, all) = (picture.used(view.id), view.node.capacity);
        vec![
            view.node.name.clone(),
            view.status.word().into(),
            jobs.collect::<Vec<_>>().join(", "),
            format!("{} of {}", used.cpu, short_cpu(all.cpu, &state.run().timeline.words)),
            format!("{} of {}", size(used.memory), size(all.memory)),
        ]
    };
    table(
        vec!["node", "status", "running", "CPU", "memory"],
        picture.nodes().iter().map(row),
        picture.nodes().len(),
    )
}

fn scores(picture: &Picture, why: &Explanation) -> String {
    let (scale, name) = (Scale::of(why), |node| picture.node(node).node.name.clone());
    let scales: Vec<Scale> = (0..why.columns.len()).map(|column| Scale::of_column(why, column)).collect();
    let scored = why.candidates.iter().map(|it| {
        let scores = it.scores.iter().zip(&scales);
        let scores = scores.map(|(score, scale)| score.as_ref().map(|it| scale.show(it.value)).unwrap_or_default());
        [name(it.node)]
            .into_iter()
            .chain(scores)
            .chain([scale.show(it.total), standing(why, it)])
            .collect()
    });
    let rejected = why.rejected.iter().map(|it| {
        let blank = vec![String::new(); why.columns.len() + 1];
        [vec![name(it.node)], blank, vec![format!("rejected by {}: {}", it.filter, it.reason)]].concat()
    });
    let columns = why.columns.iter().map(|column| column.name.as_str());
    let head = ["node"]
        .into_iter()
        .chain(columns)
        .chain([total_name(why), "outcome"])
        .collect();
    table(head, scored.chain(rejected), why.candidates.len() + why.rejected.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{blue_green, parse, settle};
    use crate::state::{Action, Cue, Transport, gestures};
    use placeground::catalog::Setting;
    use placeground::model::AllocId;

    const CHANGING: &str = "
policy: {preset: nomad, algorithm: spread, preemption: {batch: true}}
nodes: [{name: n, count: 2, cpu: 1000, memory: 1000}]
steps:
  - submit: {job: web, cpu: 100, memory: 100}
  - policy: {preset: first-fit, scorers: {mine: {formula: 'has(\"a\", \"<b>\")', weight: 2}}}
  - submit: {job: big, count: 2, cpu: 5000, memory: 100}";

    fn at_end(text: &str) -> State {
        let scenario = parse(text);
        let mut state = blue_green(0);
        settle(&mut state, Action::edit(Cue::After(scenario.steps.len()), move |doc| doc.clone_from(&scenario)));
        state
    }

    #[test]
    fn it_names_the_policy_in_force_with_its_options() {
        let mut state = at_end(CHANGING);
        let text = markdown(&state, "link");
        let policy = r#"Policy first-fit (scorers.mine.formula: has("a", "\<b\>"); scorers.mine.weight: 2)"#;
        assert!(text.contains(&format!("{policy} since step 2, seed 1, at step 3.")), "{text}");
        assert!(text.contains("Pending: big × 2."), "{text}");

        state.reduce(Action::Transport(Transport::Seek(state.run().span(0).end)));
        let earlier = "Policy nomad (algorithm: spread; preemption.batch: true), seed 1, at step 1.";
        assert_eq!(circumstances(&state), earlier);
    }

    #[test]
    fn a_look_back_is_reported_as_the_board_shows_it() {
        let mut state = at_end(CHANGING);
        state.reduce(gestures::why_there(&state, AllocId(0)).unwrap());
        let text = markdown(&state, "link");
        assert!(
            text.contains("Policy nomad") && text.contains("at step 1.") && !text.contains("Pending"),
            "{text}"
        );
    }

    #[test]
    fn a_scheduler_s_configuration_is_named_but_not_copied() {
        let mut policy = PolicySpec::preset("kubernetes");
        policy.set("Configuration", Some(Setting::Text("clientConnection: {kubeconfig: hunter2}".into())));
        assert_eq!(policy_in_words(&policy), "kubernetes (with a KubeSchedulerConfiguration)");
    }
}
