//! Reads the strategy of an Argo Rollout: its canary steps, or its blue/green settings.

use super::fault::{Fault, fault};
use super::own_schema::{OwnFields, Scale, Step, StrategyFields};
use super::owner::rolling;
use crate::limits;
use crate::model::{Millis, Operand};
use crate::systems::kubernetes::model::{CanaryScale, Rollout, RolloutStep, RolloutStyle, Routing, Share, Strategy};
use crate::systems::kubernetes::model::{Peers, Pod, PodSelector, PodTerm, ROLLOUT_VERSION_LABEL, TermKind};

const DEFAULT_SHARE: Share = Share::Percent(25);
const DEFAULT_FULL_WEIGHT: u32 = 100;
const DEFAULT_SCALE_DOWN_DELAY_SECONDS: u32 = 30;
const DEFAULT_PROGRESS_DEADLINE_SECONDS: u32 = 600;
const HEAVIEST_PREFERENCE: u32 = 100;

/// Returns the limits on surge and unavailability, and all else about how the Rollout updates.
pub fn read(own: &OwnFields) -> Result<(Strategy, Rollout), Fault> {
    let (fields, strategy, style, steps) = match (&own.strategy.canary, &own.strategy.blue_green) {
        (Some(canary), None) => {
            let surge = canary.max_surge.unwrap_or(DEFAULT_SHARE);
            let strategy = rolling(surge, canary.max_unavailable.unwrap_or(DEFAULT_SHARE))?;
            let style = canary_style(canary)?;
            let steps = canary.steps.iter().map(|step| read_step(step, style));
            (canary, strategy, style, steps.collect::<Result<_, _>>()?)
        }
        (None, Some(blue_green)) => {
            let strategy = Strategy::Rolling { surge: Share::Percent(100), unavailable: Share::Count(0) };
            let preview = blue_green.preview_replica_count.map(within_limit).transpose()?;
            (blue_green, strategy, RolloutStyle::BlueGreen { preview }, vec![preview_step(blue_green)])
        }
        _ => return fault("its `strategy` needs either `canary` or `blueGreen`", "strategy"),
    };
    let delay = fields.scale_down_delay_seconds.unwrap_or(DEFAULT_SCALE_DOWN_DELAY_SECONDS);
    let rollout = Rollout {
        style,
        steps,
        scale_down_delay: Millis::seconds(delay.into()),
        most_delayed: fields.scale_down_delay_revision_limit.unwrap_or(u32::MAX),
        rollback_window: own.rollback_window.revisions.unwrap_or(0),
        found_step: own.found_step.unwrap_or(0),
    };
    Ok((strategy, rollout))
}

/// Returns how long an update may make no progress before it is aborted, if it ever is.
pub fn progress_deadline(own: &OwnFields) -> Option<Millis> {
    let seconds = own.progress_deadline_seconds.unwrap_or(DEFAULT_PROGRESS_DEADLINE_SECONDS);
    (own.progress_deadline_abort == Some(true)).then_some(Millis::seconds(seconds.into()))
}

/// Returns the term by which the strategy's `antiAffinity` keeps the versions of this pod on different nodes.
pub fn anti_affinity(own: &OwnFields, pod: &Pod) -> Option<PodTerm> {
    let anti_affinity = strategy_fields(own)?.anti_affinity.as_ref()?;
    let kind = match &anti_affinity.preferred {
        Some(preferred) => TermKind::Preferred(-(preferred.weight.unwrap_or(1).min(HEAVIEST_PREFERENCE) as i32)),
        None => TermKind::Forbidden,
    };
    let selector = PodSelector {
        labels: pod.owner_selector.clone()?,
        different: vec![ROLLOUT_VERSION_LABEL.into()],
        ..PodSelector::default()
    };
    Some(PodTerm {
        peers: Peers::Labelled(selector),
        key: Operand::Meta("kubernetes.io/hostname".into()),
        kind,
    })
}

/// Returns the warnings for a Rollout. Each is written to follow its name.
pub fn warnings(own: &OwnFields) -> Vec<String> {
    let mut warnings = Vec::new();
    let Some(fields) = strategy_fields(own) else { return warnings };
    let analyses = [&fields.analysis, &fields.pre_promotion_analysis, &fields.post_promotion_analysis];
    let has_analysis_step = fields
        .steps
        .iter()
        .any(|step| step.analysis.is_some() || step.plugin.is_some());
    if has_analysis_step || analyses.iter().any(|analysis| analysis.is_some()) {
        warnings.push(
            "has an analysis or a step plugin; it is taken to pass at once, and `rollback` plays a failure".into(),
        );
    }
    if fields.steps.iter().any(|step| step.experiment.is_some()) {
        warnings.push("has an experiment; it is taken to pass at once, and its pods are not placed".into());
    }
    if fields.replica_progress_threshold.is_some() {
        warnings.push("has `replicaProgressThreshold`; it is ignored, so each step waits for all its pods".into());
    }
    if fields.canary_metadata.is_some() || fields.stable_metadata.is_some() {
        warnings.push("labels its pods by their role in an update; selectors do not see those labels here".into());
    }
    warnings
}

fn strategy_fields(own: &OwnFields) -> Option<&StrategyFields> {
    own.strategy.canary.as_ref().or(own.strategy.blue_green.as_ref())
}

fn canary_style(canary: &StrategyFields) -> Result<RolloutStyle, Fault> {
    let shrinks_stable = canary.dynamic_stable_scale == Some(true);
    let Some(routing) = &canary.traffic_routing else {
        if shrinks_stable {
            return fault("`dynamicStableScale` needs `trafficRouting`", "dynamicStableScale");
        }
        return Ok(RolloutStyle::Canary);
    };
    let full_weight = routing.max_traffic_weight.unwrap_or(DEFAULT_FULL_WEIGHT);
    if full_weight == 0 {
        return fault("`maxTrafficWeight` is at least 1", "maxTrafficWeight");
    }
    let fewest_pods = canary.min_pods_per_replica_set.unwrap_or(1);
    Ok(RolloutStyle::Routed(Routing { full_weight, shrinks_stable, fewest_pods }))
}

fn read_step(step: &Step, style: RolloutStyle) -> Result<RolloutStep, Fault> {
    if let Some(pause) = &step.pause {
        let duration = pause.duration.as_deref().map(read_duration).transpose()?;
        Ok(if duration == Some(Millis(0)) {
            RolloutStep::Pass
        } else {
            RolloutStep::Pause(duration)
        })
    } else if let Some(weight) = step.set_weight {
        check_weight(weight, style).map(RolloutStep::SetWeight)
    } else if let Some(scale) = &step.set_canary_scale {
        read_scale(scale, style).map(RolloutStep::SetCanaryScale)
    } else if *step == Step::default() {
        fault("one of its `steps` is empty; a pause with no end is `pause: {}`", "steps")
    } else {
        Ok(RolloutStep::Pass)
    }
}

fn read_scale(scale: &Scale, style: RolloutStyle) -> Result<CanaryScale, Fault> {
    if style == RolloutStyle::Canary {
        return fault("`setCanaryScale` needs `trafficRouting`", "setCanaryScale");
    }
    match (scale.replicas, scale.weight) {
        _ if scale.match_traffic_weight == Some(true) => Ok(CanaryScale::MatchTraffic),
        (Some(replicas), _) => within_limit(replicas).map(CanaryScale::Replicas),
        (None, Some(weight)) => check_weight(weight, style).map(CanaryScale::Weight),
        (None, None) => Ok(CanaryScale::MatchTraffic),
    }
}

fn check_weight(weight: u32, style: RolloutStyle) -> Result<u32, Fault> {
    let full_weight = match style {
        RolloutStyle::Routed(routing) => routing.full_weight,
        _ => DEFAULT_FULL_WEIGHT,
    };
    if weight > full_weight {
        return fault(format!("a weight is at most {full_weight}, and one of its `steps` has {weight}"), "steps");
    }
    Ok(weight)
}

/// These pods are not a part of the job's count, so nothing else holds them to the limit.
fn within_limit(pods: u32) -> Result<u32, Fault> {
    if pods as usize > limits::ALLOCATIONS {
        return fault(format!("{pods} pods is past the limit of {} allocations", limits::ALLOCATIONS), "strategy");
    }
    Ok(pods)
}

/// A number with no unit is in seconds.
fn read_duration(text: &str) -> Result<Millis, Fault> {
    match text.trim().parse::<u32>() {
        Ok(seconds) => Ok(Millis::seconds(seconds.into())),
        Err(_) => text.parse().or_else(|message: String| fault(message, "duration")),
    }
}

/// Returns what follows once the preview of a blue/green update is ready.
fn preview_step(blue_green: &StrategyFields) -> RolloutStep {
    match (blue_green.auto_promotion_enabled, blue_green.auto_promotion_seconds) {
        (Some(false), _) => RolloutStep::Pause(None),
        (_, None | Some(0)) => RolloutStep::Pass,
        (_, Some(seconds)) => RolloutStep::Pause(Some(Millis::seconds(seconds.into()))),
    }
}
