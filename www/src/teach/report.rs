//! Describes what the board shows: as Markdown for a forum or a bug report, and as the footer of a picture.

use crate::board::{Heap, heaps};
use crate::forms::policy::options_in_words;
use crate::state::State;
use crate::words::{Scale, candidate_outcome, capitalized, short_cpu, size, stranded_count, total_name, volume_facts};
use placeground::api::{Table, markdown_text};
use placeground::catalog::PolicySpec;
use placeground::model::{JobId, NodeId};
use placeground::record::{Explanation, NodeView, Picture, count};
use placeground::scenario::Action;
use std::collections::BTreeMap;

/// A longer table or list is cut, and says so.
const MAX_ROWS: usize = 40;

pub fn title(state: &State) -> &str {
    let title = &state.doc().title;
    if title.is_empty() { "A Placeground scenario" } else { title }
}

/// Says which run the board shows, and when: `Policy balanced (search: all), seed 7, at step 2.`
pub fn describe_run(state: &State) -> String {
    let run = state.run();
    let step = state.past_placement().map(|event| run.step_of(event)).or(state.step());
    let steps_reached = step.map_or(0, |step| step + 1);
    let mut policy = policy_in_words(&run.scenario.policy);
    for (step, number) in run.scenario.steps.iter().zip(1..=steps_reached) {
        if let Action::Policy(new_policy) = &step.action {
            policy = format!("{} since step {number}", policy_in_words(new_policy));
        }
    }
    let when = match step {
        Some(step) => format!("at step {}", step + 1),
        None => "before the first step".into(),
    };
    format!("Policy {policy}, seed {}, {when}.", run.scenario.seed)
}

/// Names a preset, with every option that the scenario gives it.
pub fn policy_in_words(policy: &PolicySpec) -> String {
    let options = options_in_words(policy);
    if options.is_empty() {
        policy.preset.clone()
    } else {
        format!("{} ({})", policy.preset, options.join("; "))
    }
}

/// Returns a text such as `web × 2` for each of a heap's first groups, with the group's job.
pub fn listed(heap: &Heap) -> Vec<(JobId, String)> {
    let items = heap.items.iter().take(MAX_ROWS);
    items.map(|item| (item.job.id, item.name() + &item.detail())).collect()
}

/// Returns the text `and 5 more`, if some of a heap's work is not listed.
pub fn unlisted(heap: &Heap) -> Option<String> {
    let count: u64 = heap.items.iter().skip(MAX_ROWS).map(|item| u64::from(item.count)).sum();
    (count > 0).then(|| format!("and {count} more"))
}

/// Writes the nodes, the pending work, the current placement's scores, and a link to the run.
pub fn markdown(state: &State, link: &str) -> String {
    let picture = state.shown();
    let mut paragraphs = vec![
        format!("**{}**", markdown_text(title(state))),
        markdown_text(&describe_run(state)),
        node_table(state, &picture),
    ];
    for heap in heaps(&picture) {
        let texts: Vec<String> = listed(&heap)
            .into_iter()
            .map(|(_, text)| text)
            .chain(unlisted(&heap))
            .collect();
        paragraphs.push(format!("{}: {}.", capitalized(heap.word), markdown_text(&texts.join(", "))));
    }
    paragraphs.extend(describe_disks(&picture));
    if let Some((moment, why)) = state.moment().zip(state.explanation()) {
        let headline = markdown_text(&why.headline);
        paragraphs.push(format!("**Step {}, placement {}.** {headline}", moment.step + 1, moment.placement + 1));
        paragraphs.extend(why.message.iter().map(|message| format!("> {}", markdown_text(message))));
        paragraphs.push(score_table(&state.run().end, why));
    }
    let linked = if state.shows_attempt() {
        "the lesson, without this attempt,"
    } else {
        "this run"
    };
    paragraphs.push(format!("[Open {linked} in Placeground](<{link}>)\n"));
    paragraphs.join("\n\n")
}

/// Writes a table that has one row for each of `node_count` nodes.
fn table(headers: Vec<&str>, rows: impl Iterator<Item = Vec<String>>, node_count: usize) -> String {
    let rows = rows.take(MAX_ROWS).map(|row| row.into_iter().map(Into::into).collect());
    let mut text = Table::new(headers, rows).markdown().trim_end().to_owned();
    if node_count > MAX_ROWS {
        text += &format!("\n\nAnd {}.", count(node_count - MAX_ROWS, "more node"));
    }
    text
}

fn node_table(state: &State, picture: &Picture) -> String {
    let row = |view: &NodeView| {
        let used = picture.used(view.id);
        let capacity = view.node.capacity;
        vec![
            view.node.name.clone(),
            view.status.word().into(),
            describe_allocs(picture, view.id),
            format!("{} of {}", used.cpu, short_cpu(capacity.cpu, &state.run().timeline.words)),
            format!("{} of {}", size(used.memory), size(capacity.memory)),
        ]
    };
    let headers = vec!["node", "status", "running", "CPU", "memory"];
    table(headers, picture.nodes().iter().map(row), picture.nodes().len())
}

/// Says what runs on a node: `2 × web v1, 1 × web v2`.
fn describe_allocs(picture: &Picture, node: NodeId) -> String {
    let mut counts = BTreeMap::<_, u32>::new();
    for alloc in picture.running_on(node) {
        *counts.entry((alloc.job, alloc.version)).or_default() += 1;
    }
    let texts = counts
        .into_iter()
        .map(|((job, version), count)| format!("{count} × {} v{version}", picture.job(job).name));
    texts.chain(stranded_count(picture, node)).collect::<Vec<_>>().join(", ")
}

fn describe_disks(picture: &Picture) -> Option<String> {
    let described = picture
        .volumes()
        .take(MAX_ROWS)
        .map(|volume| format!("{} ({})", volume.name, volume_facts(volume)));
    let mut texts: Vec<String> = described.collect();
    let unlisted = picture.volumes().count() - texts.len();
    if unlisted > 0 {
        texts.push(format!("and {unlisted} more"));
    }
    (!texts.is_empty()).then(|| format!("Disks: {}.", markdown_text(&texts.join(", "))))
}

fn score_table(picture: &Picture, why: &Explanation) -> String {
    let name_of = |node| picture.node(node).node.name.clone();
    let total_scale = Scale::of(why);
    let scales: Vec<Scale> = (0..why.columns.len()).map(|column| Scale::of_column(why, column)).collect();
    let scored = why.candidates.iter().map(|candidate| {
        let mut row = vec![name_of(candidate.node)];
        for (score, scale) in candidate.scores.iter().zip(&scales) {
            row.push(score.as_ref().map(|score| scale.show(score.value)).unwrap_or_default());
        }
        row.push(total_scale.show(candidate.total));
        row.push(candidate_outcome(why, candidate));
        row
    });
    let rejected = why.rejected.iter().map(|rejection| {
        let mut row = vec![name_of(rejection.node)];
        // A rejected node has no scores and no total.
        row.extend(vec![String::new(); why.columns.len() + 1]);
        row.push(format!("rejected by {}: {}", rejection.filter, rejection.reason));
        row
    });
    let mut headers = vec!["node"];
    headers.extend(why.columns.iter().map(|column| column.name.as_str()));
    headers.extend([total_name(why), "outcome"]);
    table(headers, scored.chain(rejected), why.candidates.len() + why.rejected.len())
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
        assert_eq!(describe_run(&state), earlier);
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
