//! Short labels for steps and amounts.

use placeground::model::Millis;
use placeground::record::{
    Candidate, Explanation, GroupView, JobView, NodeReport, NodeView, Words, count, decimal, list,
};
use placeground::scenario::{Action, Expect, NodeSpec, Rebalance, Scenario, Selector, Submit};

/// `512 MiB`, or `8 GiB` where that is exact.
pub fn size(mebibytes: u64) -> String {
    match mebibytes >= 1024 && mebibytes.is_multiple_of(512) {
        true => format!("{} GiB", mebibytes as f64 / 1024.0),
        false => format!("{mebibytes} MiB"),
    }
}

/// `shop.web`, or just the job's name where the group has that too.
pub fn group_name(job: &JobView, group: &GroupView) -> String {
    if group.name == job.name {
        job.name.clone()
    } else {
        format!("{}.{}", job.name, group.name)
    }
}

/// `4 nodes` and `3 steps`.
pub fn extent(doc: &Scenario) -> [String; 2] {
    let nodes: u64 = doc.nodes.iter().map(|spec| u64::from(spec.count.unwrap_or(1))).sum();
    [count(nodes, "node"), count(doc.steps.len(), "step")]
}

/// `12,500`.
pub fn thousands(number: impl TryInto<u64>) -> String {
    let number = number.try_into().unwrap_or(0);
    match number / 1000 {
        0 => number.to_string(),
        above => format!("{},{:03}", thousands(above), number % 1000),
    }
}

/// What became of a candidate.
pub fn standing(why: &Explanation, candidate: &Candidate) -> String {
    let words = match (candidate.reached.is_some(), candidate.better, candidate.tied) {
        _ if why.node == Some(candidate.node) && why.own_choice != why.node => "pinned",
        _ if why.node == Some(candidate.node) => "chosen",
        _ if let Some(preference) = &candidate.dropped_by => return format!("dropped by {preference}"),
        (_, true, _) if candidate.away => "offer away, would win",
        _ if candidate.away => "offer away",
        (true, ..) if why.drawn => "in the draw",
        (true, true, _) => "scored better",
        (true, _, true) => "tied",
        (true, ..) => "searched",
        (false, true, _) => "not reached, would win",
        (false, _, true) => "not reached, would tie",
        (false, ..) => "not reached",
    };
    words.into()
}

pub fn total_name(why: &Explanation) -> &'static str {
    if why.drawn { "chance" } else { "final" }
}

/// How one explanation's scores are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Fractions,
    Whole,
    Chances,
}

impl Scale {
    /// For the totals.
    pub fn of(why: &Explanation) -> Self {
        match why.drawn {
            true => Self::Chances,
            false => Self::suiting(why.candidates.iter().map(|it| it.total), why.lowest_wins),
        }
    }

    pub fn of_column(why: &Explanation, column: usize) -> Self {
        let values = why
            .candidates
            .iter()
            .filter_map(|it| Some(it.scores[column].as_ref()?.value));
        Self::suiting(values, why.columns[column].preference || Self::of(why) != Self::Fractions || why.lowest_wins)
    }

    /// Values that are all 0 or ±1 are fractions that happen to be round, unless they are likely to be `counts`.
    fn suiting(mut values: impl Iterator<Item = f64> + Clone, counts: bool) -> Self {
        match values.clone().all(|value| value.fract() == 0.0) && (counts || values.any(|value| value.abs() > 1.0)) {
            true => Self::Whole,
            false => Self::Fractions,
        }
    }

    pub fn show(self, value: f64) -> String {
        let text = decimal(value);
        match self {
            Self::Chances if value > 0.0 && value < 0.01 => "<1%".into(),
            Self::Chances => format!("{:.0}%", 100.0 * value),
            Self::Whole => text.strip_suffix(".000").unwrap_or(&text).into(),
            Self::Fractions => text,
        }
    }
}

/// `2.5 nodes examined per placement`.
pub fn examined(mean: f64) -> String {
    format!("{} examined per placement", nodes(mean))
}

/// `1 node`, `2.5 nodes`.
pub fn nodes(mean: f64) -> String {
    let rounded = (mean * 10.0).round() / 10.0;
    format!("{rounded} node{}", if rounded == 1.0 { "" } else { "s" })
}

/// How long ago a node reported its load. All report together, at fixed intervals.
pub fn report_age(view: &NodeView, now: Millis) -> Millis {
    match view.heard {
        Some(NodeReport::Load { every, .. }) => Millis::seconds(now.0 % every.0.max(1) / 1000),
        _ => Millis(0),
    }
}

/// `6600 MHz`, or `6600m` as Kubernetes writes millicores.
pub fn short_cpu(amount: u64, words: &Words) -> String {
    match words.cpu_unit.as_str() {
        "millicores" => format!("{amount}m"),
        unit => format!("{amount} {unit}"),
    }
}

/// What the scheduler holds about a node at this time, in a line.
pub fn heard(view: &NodeView, now: Millis, words: &Words) -> Option<String> {
    view.heard.as_ref().map(|heard| match heard {
        NodeReport::Offer { away_until: Some(back), .. } => format!("offer away until {back}"),
        NodeReport::Offer { keys, .. } => {
            format!("on offer, rank {}", decimal(keys.last().copied().unwrap_or_default()))
        }
        NodeReport::Load { allocs, .. } => {
            format!("reported {}, {} ago", count(*allocs, &words.alloc), report_age(view, now))
        }
    })
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// At most `most` characters, the last of them an ellipsis if some were cut.
pub fn clipped(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.into(),
    }
}

/// `rack=a, zone=b`.
pub fn pairs<'a, V: std::fmt::Display + 'a>(pairs: impl IntoIterator<Item = (&'a String, &'a V)>) -> String {
    pairs
        .into_iter()
        .map(|(key, value)| format!("{key}={value}"))
        .collect::<Vec<_>>()
        .join(", ")
}

/// `Deploy`, `Roll back`.
pub fn verb(action: &Action) -> String {
    match action {
        Action::Rollback(_) => "Roll back".into(),
        other => capitalized(other.key()),
    }
}

/// What a step acts on: `web, 3 canaries`.
pub fn object(action: &Action) -> String {
    match action {
        Action::Submit(submit) => submitted(submit),
        Action::Deploy(deploy) => match deploy.canary {
            Some(canaries @ 1..) => format!("{}, {}", deploy.job, count(canaries, "canary")),
            _ => format!("{}, rolling", deploy.job),
        },
        Action::Promote(job) | Action::Rollback(job) | Action::Stop(job) => job.clone(),
        Action::Scale(scale) => format!("{} to {}", scale.job, scale.count),
        Action::Rebalance(rebalance) if rebalance.job == Rebalance::ALL_JOBS => "all jobs".into(),
        Action::Rebalance(rebalance) => rebalance.job.clone(),
        Action::Launch(launch) => launch.job.clone(),
        Action::Crash(alloc) | Action::Evict(alloc) => format!("{} on {}", alloc.job, alloc.node),
        Action::Add(specs) => list(specs.iter().flat_map(NodeSpec::names).take(placeground::limits::NODES)),
        Action::Fail(nodes) | Action::Recover(nodes) | Action::Drain(nodes) | Action::Cordon(nodes) => selected(nodes),
        Action::Relabel(relabel) => selected(&relabel.nodes),
        Action::Policy(policy) => policy.preset.clone(),
        Action::Churn(churn) => format!("{} for {}", churn.job, churn.duration),
        Action::Wait(time) => time.to_string(),
        Action::Expect(expect) => expected(expect),
    }
}

pub fn selected(nodes: &Selector) -> String {
    match nodes {
        Selector::Names(names) => list(names),
        Selector::Labels(labels) => pairs(labels),
    }
}

fn submitted(submit: &Submit) -> String {
    match (&submit.job, submit.copies, submit.count) {
        (None, ..) if submit.kubernetes.is_some() => "manifests".into(),
        (None, ..) => "a jobspec".into(),
        (Some(job), Some(copies), _) => format!("{job}1 to {job}{copies}"),
        (Some(job), None, Some(count)) => format!("{job} × {count}"),
        (Some(job), None, None) => job.clone(),
    }
}

fn expected(expect: &Expect) -> String {
    let over = expect
        .over
        .as_ref()
        .map(|label| format!(" over {label}"))
        .unwrap_or_default();
    let parts = [
        expect.running.map(|running| format!("{running} running")),
        expect.pending.map(|pending| format!("{pending} pending")),
        expect.max_per_node.map(|most| format!("at most {most} per node")),
        expect.max_skew.map(|most| format!("skew of at most {most}{over}")),
    ];
    let version = expect.version.map(|version| format!(" of v{version}"));
    let node = expect.node.as_ref().map(|node| format!(" on {node}"));
    let share = expect.in_runs.map(|share| format!(", in {share} of runs"));
    [Some(list(parts.into_iter().flatten())), version, node, share]
        .into_iter()
        .flatten()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expected_skew_names_its_label() {
        let expect = Expect { max_skew: Some(1), over: Some("rack".into()), ..Expect::default() };
        assert_eq!(expected(&expect), "skew of at most 1 over rack");
    }

    #[test]
    fn sizes_are_never_rounded() {
        assert_eq!([512, 1536, 8000, 8192].map(size), ["512 MiB", "1.5 GiB", "8000 MiB", "8 GiB"]);
    }

    #[test]
    fn thousands_are_set_apart() {
        assert_eq!([0, 999, 1000, 1_020_003].map(thousands), ["0", "999", "1,000", "1,020,003"]);
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!([clipped("größer", 6), clipped("größer", 4)], ["größer", "grö…"]);
    }
}
