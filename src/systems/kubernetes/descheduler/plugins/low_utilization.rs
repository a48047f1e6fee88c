//! LowNodeUtilization evens out the load. It evicts from the nodes above their target, for as long as the nodes below
//! the thresholds have room.

use super::usage::{FULL, Usage};
use super::utilization::{Utilization, read_thresholds};
use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::problem::Problem;
use crate::systems::kubernetes::descheduler::policy::{METRICS_SERVER, PROMETHEUS};
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "LowNodeUtilization",
    stage: Stage::Balance,
    help: "Evicts pods from busy nodes while other nodes are nearly idle, to even out the load.",
    read,
};

const TARGETS_KEY: &str = "targetThresholds";
const METRICS_KEY: &str = "metricsUtilization";
/// The only resource that thresholds may list when the use comes from Prometheus.
const PROMETHEUS_RESOURCE: &str = "MetricResource";

struct LowUtilization {
    shared: Utilization,
    targets: Vec<f64>,
    /// The thresholds and the targets are distances from the mean of all the nodes.
    is_relative: bool,
    /// Why it cannot tell how full the nodes are, if it cannot.
    why_blind: Option<&'static str>,
}

fn read(args: &mut Fields, surroundings: &Surroundings) -> ReadResult {
    let mut shared = Utilization::read(args)?;
    let is_relative = args.flag("useDeviationThresholds")?;
    let (resources, targets) = read_thresholds(args, TARGETS_KEY)?;
    if resources != shared.listed() {
        return args.refuse(TARGETS_KEY, "`thresholds` and `targetThresholds` must list the same resources");
    }
    let inverted = (0..targets.len()).find(|index| shared.thresholds[*index] > targets[*index]);
    if let Some(index) = inverted.filter(|_| !is_relative) {
        return args.refuse(TARGETS_KEY, format!("the target for {} is below its threshold", resources[index]));
    }
    let mut limits = args.enter("evictionLimits")?;
    shared.most_per_node = limits.count("node")?;
    args.leave("evictionLimits", limits)?;
    let why_blind = read_metrics(args, &resources, surroundings)?;
    Ok(Rc::new(LowUtilization { shared, targets, is_relative, why_blind }))
}

/// Reads where the plugin gets the nodes' real use from. Returns why it then cannot run, if it cannot.
fn read_metrics(
    args: &mut Fields,
    resources: &[String],
    surroundings: &Surroundings,
) -> Result<Option<&'static str>, Problem> {
    let mut metrics = args.enter(METRICS_KEY)?;
    let has_older_flag = metrics.flag("metricsServer")?;
    let source = metrics.text("source")?;
    let mut prometheus = metrics.enter("prometheus")?;
    let has_query = prometheus.has_private_text("query")?;
    metrics.leave("prometheus", prometheus)?;
    if source == METRICS_SERVER && (has_older_flag || metrics.has("prometheus")) {
        return metrics.refuse("source", "the source KubernetesMetrics cannot go with `metricsServer` or `prometheus`");
    }
    if source == PROMETHEUS && (!has_query || resources != [PROMETHEUS_RESOURCE]) {
        let message = "the source Prometheus needs `prometheus.query`, and thresholds for MetricResource alone";
        return metrics.refuse("source", message);
    }
    args.leave(METRICS_KEY, metrics)?;
    if !args.has(METRICS_KEY) {
        return Ok(None);
    }

    let source = if has_older_flag { METRICS_SERVER } else { source };
    let (warning, why_blind) = if !surroundings.metrics_sources.contains(&source) {
        (
            "`metricsUtilization` names no source in `metricsProviders`, so LowNodeUtilization fails on every pass",
            Some("It has no source of metrics, so the real plugin fails"),
        )
    } else if source == PROMETHEUS {
        (
            "a Prometheus query cannot be answered here, so LowNodeUtilization evicts nothing",
            Some("It goes by a Prometheus query, which cannot be answered here"),
        )
    } else {
        (
            "there are no live metrics here, so LowNodeUtilization takes each pod to use just what it requests",
            None,
        )
    };
    args.warn(METRICS_KEY, warning);
    Ok(why_blind)
}

impl Plugin for LowUtilization {
    fn run(&self, turn: &mut Turn) {
        if let Some(reason) = self.why_blind {
            return turn.report.add_finding(reason);
        }
        let snapshot = turn.snapshot;
        let shared = &self.shared;
        let usages = shared.measure(snapshot);
        let lower = self.bounds(&usages, &shared.thresholds, -1.0);
        let upper = self.bounds(&usages, &self.targets, 1.0);
        let is_under = |usage: &Usage| !snapshot.is_cordoned(usage.node) && usage.excess(&lower) <= 0.0;
        let (under, mut others): (Vec<Usage>, Vec<Usage>) = usages.into_iter().partition(is_under);
        if let Some(reason) = shared.why_too_few(snapshot, under.len(), &lower, &others) {
            return turn.report.add_finding(reason);
        }

        let fullest = others
            .iter()
            .max_by(|first, second| first.excess(&upper).total_cmp(&second.excess(&upper)));
        let Some(fullest) = fullest else {
            return turn
                .report
                .add_finding(format!("Every node is underutilized, with at most {}", shared.describe(&lower)));
        };
        if fullest.excess(&upper) <= 0.0 {
            return turn.report.add_finding(format!(
                "No node is above any of the targets, {}; the nearest, {}, has {}",
                shared.describe(&upper),
                snapshot.cluster.name(fullest.node),
                shared.describe_use(fullest)
            ));
        }
        others.retain(|usage| usage.excess(&upper) > 0.0);
        others.reverse();

        let names = |usages: &[Usage]| snapshot.cluster.node_names(usages.iter().map(|usage| usage.node));
        let idle = names(&under);
        turn.report
            .add_finding(format!("Above a target ({}): {}", shared.describe(&upper), names(&others)));
        turn.report
            .add_finding(format!("Within every threshold ({}): {idle}", shared.describe(&lower)));
        let verb = if under.len() == 1 { "is" } else { "are" };
        shared.evict(turn, others, &under, &upper, &|usage| {
            Some(format!(
                "its node is at {}, while {idle} {verb} underutilized",
                usage.describe_excess(&shared.resources, &upper)?
            ))
        });
    }
}

impl LowUtilization {
    /// Returns the percentages that the `written` ones stand for. `direction` says on which side of the mean they are.
    fn bounds(&self, usages: &[Usage], written: &[f64], direction: f64) -> Vec<f64> {
        if !self.is_relative {
            return written.into();
        }
        let bound = |(resource, distance): (usize, &f64)| {
            let percentages: Vec<f64> = usages.iter().filter_map(|usage| usage.percent(resource)).collect();
            // A resource that no node has gets no bound at all.
            if percentages.is_empty() {
                return FULL;
            }
            let mean = percentages.iter().sum::<f64>() / percentages.len() as f64;
            (mean + direction * distance).clamp(0.0, FULL)
        };
        written.iter().enumerate().map(bound).collect()
    }
}
