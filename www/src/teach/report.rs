//! The moment on the board as Markdown, for a forum or a bug report.

use crate::state::State;
use crate::words::{Scale, short_cpu, size, standing, total_name};
use placeground::api::{Sheet, markdown_text};
use placeground::record::{Explanation, NodeView, Picture, count};
use std::collections::BTreeMap;

/// A longer table is cut, and says so.
const ROWS: usize = 40;

pub fn markdown(state: &State, link: &str) -> String {
    let (doc, picture) = (state.doc(), state.picture());
    let title = markdown_text(if doc.title.is_empty() { "A Placeground scenario" } else { &doc.title });
    let when = state.step().map_or("before the first step".into(), |step| format!("at step {}", step + 1));
    let policy = markdown_text(&doc.policy.preset);
    let mut parts =
        vec![format!("**{title}**"), format!("Policy {policy}, seed {}, {when}.", doc.seed), layout(state, &picture)];
    let pending: Vec<String> = picture.pending().map(|(job, _, waiting)| format!("{} × {waiting}", job.name)).collect();
    parts.extend((!pending.is_empty()).then(|| format!("Pending: {}.", markdown_text(&pending.join(", ")))));
    if let Some((at, why)) = state.moment().zip(state.explanation()) {
        parts.push(format!(
            "**Step {}, placement {}.** {}",
            at.step + 1,
            at.placement + 1,
            markdown_text(&why.headline)
        ));
        parts.push(scores(&state.run.end, why));
    }
    parts.push(format!("[Open this run in Placeground](<{link}>)\n"));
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
        picture.running_on(view.id).for_each(|it| *jobs.entry((it.job, it.version)).or_default() += 1);
        let jobs =
            jobs.iter().map(|((job, version), copies)| format!("{copies} × {} v{version}", picture.job(*job).name));
        let (used, all) = (picture.used(view.id), view.node.capacity);
        vec![
            view.node.name.clone(),
            view.status.word().into(),
            jobs.collect::<Vec<_>>().join(", "),
            format!("{} of {}", used.cpu, short_cpu(all.cpu, &state.run.timeline.words)),
            format!("{} of {}", size(used.memory), size(all.memory)),
        ]
    };
    table(vec!["node", "status", "running", "CPU", "memory"], picture.nodes().iter().map(row), picture.nodes().len())
}

fn scores(picture: &Picture, why: &Explanation) -> String {
    let (scale, name) = (Scale::of(why), |node| picture.node(node).node.name.clone());
    let scales: Vec<Scale> = (0..why.columns.len()).map(|column| Scale::of_column(why, column)).collect();
    let scored = why.candidates.iter().map(|it| {
        let scores = it.scores.iter().zip(&scales);
        let scores = scores.map(|(score, scale)| score.as_ref().map(|it| scale.show(it.value)).unwrap_or_default());
        [name(it.node)].into_iter().chain(scores).chain([scale.show(it.total), standing(why, it)]).collect()
    });
    let rejected = why.rejected.iter().map(|it| {
        let blank = vec![String::new(); why.columns.len() + 1];
        [vec![name(it.node)], blank, vec![format!("rejected by {}: {}", it.filter, it.reason)]].concat()
    });
    let columns = why.columns.iter().map(|column| column.name.as_str());
    let head = ["node"].into_iter().chain(columns).chain([total_name(why), "outcome"]).collect();
    table(head, scored.chain(rejected), why.candidates.len() + why.rejected.len())
}
