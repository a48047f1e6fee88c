//! The controller of Argo's Rollout.
//!
//! A Rollout has a ReplicaSet for each version, as a Deployment does. One version is *stable*. A new one goes through the
//! Rollout's steps beside it, and then becomes stable itself. Each pass resizes one set or ends one step.

mod canary;
mod explain;

pub(in crate::systems::kubernetes::controller) use explain::{describe_limit, describe_rollout};

use super::replica_sets::ReplicaSet;
use super::{Goal, ReplicaSets, request_missing_pods, stop_surplus_pods, take_stock};
use crate::model::Millis;
use crate::random::Rng;
use crate::record::DeploymentStatus;
use crate::systems::kubernetes::controller::pass::{Pass, Template};
use crate::systems::kubernetes::model::{CanaryScale, Rollout, RolloutStep, RolloutStyle};
use canary::{Census, FULL_WEIGHT, Split, Weights};
use std::rc::Rc;

/// What a real Rollout keeps in its status.
#[derive(Clone)]
pub struct State {
    /// The version and the settings that `step` refers to.
    version: u32,
    rollout: Rc<Rollout>,
    stable: Template,
    /// The index of the step under way. It is past the last one once they are all done.
    step: usize,
    weights: Weights,
    pause: Option<Pause>,
    /// The versions that get no more traffic, each with the time until which it keeps its pods.
    retiring: Vec<(u32, Millis)>,
    replicas: u32,
}

/// A pause that has begun.
#[derive(Clone, Copy)]
struct Pause {
    until: Option<Millis>,
    has_run_out: bool,
}

/// Makes a Rollout's next move.
pub(in crate::systems::kubernetes::controller) fn plan(
    pass: &mut Pass,
    sets: &mut ReplicaSets,
    state: &mut Option<State>,
    (rollout, goal): (&Rc<Rollout>, Goal),
    rng: &mut Rng,
) -> DeploymentStatus {
    let pods = take_stock(pass, sets, goal);
    let state = state.get_or_insert_with(|| State::found(pass, sets, rollout));
    state.follow_spec(pass, sets, rollout);
    let is_scaling = std::mem::replace(&mut state.replicas, goal.replicas) != goal.replicas;

    let has_moved = state.end_pause(pass, goal) || state.resize(pass, sets, goal) || state.end_step(pass, sets, goal);
    if stop_surplus_pods(pass, sets, &pods, is_scaling, rng) {
        return DeploymentStatus::Running;
    }
    request_missing_pods(pass, sets, &pods);
    pass.plan.again |= has_moved;

    if has_moved {
        DeploymentStatus::Running
    } else if state.pause.is_some() && !goal.paused {
        state.note_pause(pass, sets);
        DeploymentStatus::AwaitsPromotion
    } else if state.is_updating() || sets.new.available < goal.replicas {
        DeploymentStatus::Running
    } else {
        DeploymentStatus::Idle
    }
}

impl State {
    /// Returns the state of a Rollout that is new, or was found running. Its oldest pods are taken to be the stable ones.
    fn found(pass: &Pass, sets: &ReplicaSets, rollout: &Rc<Rollout>) -> Self {
        let oldest = sets.old.iter().min_by_key(|set| set.version);
        let mut state = Self {
            version: pass.job.version,
            rollout: rollout.clone(),
            stable: oldest
                .and_then(|set| set.template.clone())
                .unwrap_or_else(|| pass.latest_template()),
            step: 0,
            weights: Weights { wanted: 0, routed: 0, scale: CanaryScale::MatchTraffic },
            pause: None,
            retiring: Vec::new(),
            replicas: pass.group.spec.count,
        };
        for step in 0..=rollout.steps.len().min(rollout.found_step as usize) {
            state.begin_step(step);
        }
        state.weights.routed = state.weights.wanted;
        state
    }

    /// Ends a pause whose duration has passed.
    pub fn pass_deadline(&mut self, now: Millis) {
        if let Some(pause) = &mut self.pause {
            pause.has_run_out |= pause.until.is_some_and(|until| until <= now);
        }
    }

    /// Returns whether the job's version has yet to become stable.
    fn is_updating(&self) -> bool {
        self.version != self.stable.version
    }

    /// Goes back to the first step if the template or the steps have changed.
    fn follow_spec(&mut self, pass: &Pass, sets: &mut ReplicaSets, rollout: &Rc<Rollout>) {
        let has_other_steps = !Rc::ptr_eq(&self.rollout, rollout) && self.rollout.steps != rollout.steps;
        self.rollout = rollout.clone();
        if self.version != pass.job.version || has_other_steps {
            self.version = pass.job.version;
            self.weights = Weights { wanted: 0, routed: 0, scale: CanaryScale::MatchTraffic };
            let versions_back = self.stable.version.saturating_sub(self.version);
            let skips_steps = (1..=rollout.rollback_window).contains(&versions_back);
            self.begin_step(if skips_steps { rollout.steps.len() } else { 0 });
        }
        if !self.is_updating() {
            self.stable = pass.latest_template();
        } else if self.stable_set(sets).is_none() {
            // It has no pods at a weight of 100, but a later step may give it some again.
            let template = Some(self.stable.clone());
            sets.old
                .insert(0, ReplicaSet { version: self.stable.version, template, ..ReplicaSet::default() });
        }
    }

    fn begin_step(&mut self, step: usize) {
        self.step = step;
        self.pause = None;
        match self.rollout.steps.get(step) {
            Some(RolloutStep::SetWeight(weight)) => self.weights.wanted = *weight,
            Some(RolloutStep::SetCanaryScale(scale)) => self.weights.scale = *scale,
            Some(_) => {}
            None => {
                self.weights.scale = CanaryScale::MatchTraffic;
                self.weights.wanted = match self.rollout.style {
                    RolloutStyle::Routed(routing) => routing.full_weight,
                    _ => FULL_WEIGHT,
                };
            }
        }
    }

    fn stable_set<'s>(&self, sets: &'s ReplicaSets) -> Option<&'s ReplicaSet> {
        sets.old.iter().find(|set| set.version == self.stable.version)
    }

    /// Returns the pods that the two versions should have at this step.
    fn wanted(&self, goal: Goal) -> Split {
        let replicas = goal.replicas;
        match self.rollout.style {
            _ if !self.is_updating() => Split { new: replicas, stable: 0 },
            RolloutStyle::Canary => canary::split_by_weight(goal, self.weights.wanted),
            RolloutStyle::Routed(routing) => canary::split_by_router(replicas, routing, self.weights),
            RolloutStyle::BlueGreen { preview } => {
                let is_previewing = self.step < self.rollout.steps.len();
                Split { new: preview.filter(|_| is_previewing).unwrap_or(replicas), stable: replicas }
            }
        }
    }

    fn census(&self, sets: &ReplicaSets) -> Census {
        let (stable_size, stable_available) = self.stable_set(sets).map_or((0, 0), |set| (set.size, set.available));
        Census {
            size: Split { new: sets.new.size, stable: stable_size },
            available: Split { new: sets.new.available, stable: stable_available },
            others: sets.old_size() - stable_size,
        }
    }

    /// Resizes the stable set or, failing that, the new one, or else the others. Returns whether any size changed.
    fn resize(&mut self, pass: &mut Pass, sets: &mut ReplicaSets, goal: Goal) -> bool {
        let style = self.rollout.style;
        // `paused` stops a canary altogether. A blue/green update still starts its preview.
        if goal.paused && !matches!(style, RolloutStyle::BlueGreen { .. }) {
            return false;
        }
        let census = self.census(sets);
        if census.available.new >= self.wanted(goal).new {
            self.weights.routed = self.weights.wanted;
        }
        let mut next = self.wanted(goal);
        if style == RolloutStyle::Canary {
            next = canary::next_sizes(goal, next, census);
        }

        if next.stable != census.size.stable
            && let Some(stable) = sets.old.iter_mut().find(|set| set.version == self.stable.version)
        {
            stable.size = next.stable;
        } else if next.new != census.size.new {
            sets.new.size = next.new;
        } else if style == RolloutStyle::Canary {
            self.shrink_others(sets, goal);
        } else {
            self.retire_others(pass, sets);
        }
        let after = self.census(sets);
        after.size != census.size || after.others != census.others
    }

    /// Shrinks the sets that are neither new nor stable as far as `maxUnavailable` allows, the newest first.
    fn shrink_others(&self, sets: &mut ReplicaSets, goal: Goal) {
        let available: u32 = sets.all().map(|set| set.available.min(set.size)).sum();
        let mut spare = available.saturating_sub(goal.min_available());
        for set in sets.old.iter_mut().rev().filter(|set| set.version != self.stable.version) {
            set.size = set.size.min(set.available);
            spare -= set.shrink_toward(0, spare);
        }
    }

    /// Empties each set that is neither new nor stable, once it has had the time to finish its requests.
    fn retire_others(&mut self, pass: &mut Pass, sets: &mut ReplicaSets) {
        let now = pass.context.now;
        let delay = match self.rollout.style {
            // An abandoned canary, and a stable version that has shrunk with its traffic, have no requests to finish.
            RolloutStyle::Routed(routing) if routing.shrinks_stable || self.is_updating() => Millis(0),
            _ => self.rollout.scale_down_delay,
        };
        let mut retiring = Vec::new();
        for set in sets.old.iter_mut().rev().filter(|set| set.version != self.stable.version) {
            let known = self.retiring.iter().find(|(version, _)| *version == set.version);
            let until = known.map_or(now + delay, |(_, until)| *until);
            if until <= now || retiring.len() >= self.rollout.most_delayed as usize {
                set.size = 0;
            } else if set.size > 0 {
                retiring.push((set.version, until));
            }
        }
        pass.plan.wake_at = retiring.iter().map(|(_, until)| *until).min();
        self.retiring = retiring;
    }

    /// Goes on to the next step if a pause has been promoted or has run out. Returns whether it did.
    fn end_pause(&mut self, pass: &mut Pass, goal: Goal) -> bool {
        let Some(pause) = self.pause.filter(|_| !goal.paused) else { return false };
        let is_promoted = pass.job.deployment.is_some_and(|deployment| deployment.promoted);
        if !is_promoted && !pause.has_run_out {
            return false;
        }
        if !is_promoted {
            pass.plan.note = Some(format!("The pause of {} v{} is over.", pass.job.spec.name, self.version));
        }
        self.begin_step(self.step + 1);
        true
    }

    /// Ends the step under way if it is done, or makes the new version stable after the last. Returns whether it did.
    fn end_step(&mut self, pass: &mut Pass, sets: &ReplicaSets, goal: Goal) -> bool {
        if !self.is_updating() || self.pause.is_some() || goal.paused {
            return false;
        }
        let step = self.rollout.steps.get(self.step).copied();
        let is_canary_step = !matches!(self.rollout.style, RolloutStyle::BlueGreen { .. });
        let waits_for_pods = match step {
            None => sets.new.available < goal.replicas,
            Some(RolloutStep::Pause(_) | RolloutStep::Pass) if is_canary_step => false,
            Some(_) => !self.has_its_pods(sets, goal),
        };
        match step {
            _ if waits_for_pods => return false,
            Some(RolloutStep::Pause(duration)) => {
                let until = duration.map(|duration| pass.context.now + duration);
                self.pause = Some(Pause { until, has_run_out: false });
                pass.plan.deadline = until;
                return false;
            }
            Some(_) => self.begin_step(self.step + 1),
            None => {
                self.note_takeover(pass, sets);
                self.stable = pass.latest_template();
            }
        }
        true
    }

    /// Returns whether both versions have the size that the step asks for, and all the new pods are available.
    fn has_its_pods(&self, sets: &ReplicaSets, goal: Goal) -> bool {
        let wanted = self.wanted(goal);
        let census = self.census(sets);
        let others_have_gone = census.others == 0 || self.rollout.style != RolloutStyle::Canary;
        census.size == wanted && census.available.new == wanted.new && others_have_gone
    }
}
