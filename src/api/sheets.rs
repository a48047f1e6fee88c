//! Results as tables, the same from the page and from the command line.

use super::Sheet;
use crate::analysis::{Chart, MEASURES, Odds, Scorecard};
use crate::record::{Explanation, Picture, Timeline};
use serde_json::{Value, json};

pub fn odds(odds: &Odds) -> Sheet {
    let rows = odds.outcomes.iter().map(|it| {
        let [low, high] = it.interval.map_or([None; 2], |bounds| bounds.map(Some));
        let ending = match &it.unfinished {
            Some(halt) => format!("cannot finish (step {})", halt.step),
            None => format!("{:?}", it.layout),
        };
        vec![ending.into(), it.chance.into(), low.into(), high.into(), it.runs.into(), it.seed.into()]
    });
    Sheet::new(["layout", "chance", "low", "high", "runs", "seed"], rows)
}

/// A row for each variant.
pub fn scoreboard(variants: &[(String, Scorecard)]) -> Sheet {
    let rows = variants.iter().map(|(name, card)| {
        let lead = [name.as_str().into(), card.runs.into(), card.held.into()];
        let means = card.means().into_iter().map(Value::from);
        lead.into_iter().chain(means).chain([card.unfinished.into()]).collect()
    });
    let measures = MEASURES.iter().map(|measure| measure.key);
    Sheet::new(
        ["variant", "runs", "held"]
            .into_iter()
            .chain(measures)
            .chain(["unfinished"]),
        rows,
    )
}

pub fn chart(chart: &Chart) -> Sheet {
    let lines = || chart.measures.iter().chain(&chart.job_skews);
    let rows = chart
        .positions
        .iter()
        .zip(&chart.seconds)
        .enumerate()
        .map(|(point, (position, seconds))| {
            [Value::from(*position), (*seconds).into()]
                .into_iter()
                .chain(lines().map(|it| it.values[point].into()))
                .collect()
        });
    let names = chart
        .measures
        .iter()
        .map(|it| it.name.clone())
        .chain(chart.job_skews.iter().map(|it| format!("skew of {}", it.name)));
    Sheet::new(["event", "seconds"].map(String::from).into_iter().chain(names), rows)
}

/// A row for each node: its scores, or why it was rejected.
pub fn scores(picture: &Picture, why: &Explanation) -> Sheet {
    let name = |node| Value::from(picture.node(node).node.name.as_str());
    let candidates = why.candidates.iter().map(|it| {
        let scores = it.scores.iter().map(|score| score.as_ref().map(|score| score.value).into());
        let rest = [it.total.into(), it.reached.is_some().into(), Value::Null];
        [name(it.node)].into_iter().chain(scores).chain(rest).collect()
    });
    let rejected = why.rejected.iter().map(|it| {
        let blank = std::iter::repeat_n(Value::Null, why.columns.len() + 2);
        [name(it.node)]
            .into_iter()
            .chain(blank)
            .chain([format!("{}: {}", it.filter, it.reason).into()])
            .collect()
    });
    let columns = why.columns.iter().map(|column| column.name.as_str());
    Sheet::new(
        ["node"].into_iter().chain(columns).chain(["final", "sampled", "rejected"]),
        candidates.chain(rejected),
    )
}

/// A row for each placement of a run.
pub fn placements(timeline: &Timeline) -> Sheet {
    let mut picture = Picture::at_start(timeline);
    picture.seek(timeline, usize::MAX);
    let rows = timeline.events.iter().filter_map(|event| {
        let it = event.decision()?;
        let (job, group) = (picture.job(it.job).name.as_str(), picture.group(it.job, it.group)?.name.as_str());
        let node = it.landed.map(|(_, node)| picture.node(node).node.name.as_str());
        let (step, number, seconds) = (event.step + 1, it.number + 1, event.time.0 as f64 / 1000.0);
        let row = json!([step, number, seconds, job, group, it.version, it.ask.cpu, it.ask.memory, node, it.examined]);
        row.as_array().cloned()
    });
    Sheet::new(
        ["step", "placement", "seconds", "job", "group", "version", "cpu", "memory", "node", "examined"],
        rows,
    )
}
