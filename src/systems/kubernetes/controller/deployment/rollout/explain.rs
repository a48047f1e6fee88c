//! Puts into words how a Rollout will go, where it has paused, and what keeps its old pods.

use super::{ReplicaSets, State};
use crate::model::Millis;
use crate::record::{DeploymentStatus, count};
use crate::systems::kubernetes::controller::pass::Pass;
use crate::systems::kubernetes::model::{Rollout, RolloutStyle};

/// Says how a new version comes in. The text continues "version 2 …". A canary with no steps is a rolling update.
pub fn describe_rollout(rollout: &Rollout) -> Option<String> {
    let steps = count(rollout.steps.len(), "step");
    Some(match rollout.style {
        RolloutStyle::Canary if rollout.steps.is_empty() => return None,
        RolloutStyle::Canary => format!("is a canary that takes the place of old pods, in {steps}"),
        RolloutStyle::Routed(_) => format!("is a canary that gets pods of its own and routed traffic, in {steps}"),
        RolloutStyle::BlueGreen { preview: Some(pods) } => {
            format!("starts as a preview of {} beside all of the old one", count(pods, "pod"))
        }
        RolloutStyle::BlueGreen { preview: None } => "starts in full beside all of the old one".into(),
    })
}

/// Says what keeps the old pods running, unless that is `maxUnavailable`.
pub fn describe_limit(rollout: &Rollout) -> Option<&'static str> {
    match rollout.style {
        RolloutStyle::Canary => None,
        RolloutStyle::Routed(_) => Some("traffic is routed to a canary only once it has all its pods"),
        RolloutStyle::BlueGreen { .. } => Some("a blue/green update needs room for both versions at once"),
    }
}

impl State {
    /// Says where the Rollout has paused and what ends the pause, unless that has been said.
    pub(super) fn note_pause(&self, pass: &mut Pass, sets: &ReplicaSets) {
        let status = pass.job.deployment.map(|deployment| deployment.status);
        if status == Some(DeploymentStatus::AwaitsPromotion) {
            return;
        }
        let place = match self.rollout.style {
            RolloutStyle::BlueGreen { .. } => "as a preview".into(),
            _ => format!("at step {} of {}", self.step + 1, self.rollout.steps.len()),
        };
        let or_wait = match self.pause.and_then(|pause| pause.until) {
            Some(until) => format!(", or a `wait` of {},", Millis(until.0.saturating_sub(pass.context.now.0))),
            None => String::new(),
        };
        pass.plan.note = Some(format!(
            "{} v{} pauses {place}, with {} beside {} of v{}. A `promote`{or_wait} lets it go on.",
            pass.job.spec.name,
            self.version,
            count(sets.new.size, "pod"),
            self.census(sets).size.stable,
            self.stable.version,
        ));
    }

    /// Says that the new version gets the traffic, if the old one is to keep its pods for a while.
    pub(super) fn note_takeover(&self, pass: &mut Pass, sets: &ReplicaSets) {
        let delay = self.rollout.scale_down_delay;
        if self.rollout.style != RolloutStyle::Canary && self.census(sets).size.stable > 0 && delay > Millis(0) {
            let (name, old) = (&pass.job.spec.name, self.stable.version);
            pass.plan.note =
                Some(format!("{name} v{} gets all the traffic, and v{old} stays for {delay}.", self.version));
        }
    }
}
