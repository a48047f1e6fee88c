//! The beginning and end of a step.

use super::{Log, Sim};
use crate::catalog::Policy;
use crate::engine::cluster::Change;
use crate::engine::pipeline::NodeEvent;
use crate::model::{GroupId, JobId, Millis, NodeId, NodeStatus};
use crate::problem::Problem;
use crate::record::{Effect, Verdict, count};
use crate::scenario::Action;
use crate::script::Prepared;
use std::collections::BTreeSet;

/// What is known about the step under way.
#[derive(Clone, Default)]
pub(super) struct Current {
    pub decisions: u32,
    /// How many placements a pin has steered, or could have.
    pub pins_passed: u32,
    /// Whether any allocation has started or stopped.
    pub moved: bool,
    /// The failures that have been reported: group, only node and number pending. A repeat is no news.
    pub failures: BTreeSet<(GroupId, Option<NodeId>, u32)>,
    /// Jobs whose deployment has been running.
    pub deploying: BTreeSet<JobId>,
    pub waiting_until: Option<Millis>,
    pub rebalancing: Option<super::rebalance::Rebalancing>,
    verdict: Option<Verdict>,
}

impl Sim {
    pub(super) fn current_mut(&mut self) -> &mut Current {
        self.current.get_or_insert_default()
    }

    pub(super) fn next_pin(&self) -> Result<Option<NodeId>, Problem> {
        let slot = self.current.as_ref().map_or(0, |current| current.pins_passed);
        let pins = &self.script.steps[self.step].0.pin;
        let in_pin = |problem: Problem| problem.within(pins.key(slot)).within("pin");
        pins.get(slot).map(|name| self.known_node(name).map_err(in_pin)).transpose()
    }

    pub(super) fn begin_step(&mut self, log: &mut Log) -> Result<(), Problem> {
        let script = self.script.clone();
        let (step, prepared) = &script.steps[self.step];
        (log.step, log.time) = (self.step as u32, self.now);
        self.current = Some(Current::default());
        // Any step may go through all the nodes, and an `expect` through all the work as well.
        let allocs = if matches!(step.action, Action::Expect(_)) {
            self.cluster.placed()
        } else {
            0
        };
        self.work += (self.cluster.node_ids().len() + self.cluster.job_ids().len() + 3 * allocs) as u64;
        let acted = self.act(&step.action, prepared, log);
        let within_limit = || self.demand.check(1, self.cluster.node_ids().len());
        acted
            .and_then(|()| within_limit())
            .map_err(|problem| problem.within(step.action.key()))
    }

    fn act(&mut self, action: &Action, prepared: &Prepared, log: &mut Log) -> Result<(), Problem> {
        match (action, prepared) {
            (Action::Submit(submit), Prepared::Job(spec)) => match &submit.running {
                Some(running) => self.adopt(spec, running, submit.deployment_failed, log)?,
                None => self.submit(spec, submit.copies, log)?,
            },
            (Action::Submit(submit), Prepared::Bundle(bundle)) => self.apply_bundle(submit, bundle, log)?,
            (Action::Deploy(deploy), _) => self.deploy(deploy, log)?,
            (Action::Promote(job), _) => self.promote(job, log)?,
            (Action::Rollback(job), _) => self.rollback(job, log)?,
            (Action::Scale(scale), _) => self.scale(scale, log)?,
            (Action::Stop(job), _) => self.stop(job, log)?,
            (Action::Launch(launch), _) => self.launch(launch, log)?,
            (Action::Crash(which), _) => self.end_one(which, true, log)?,
            (Action::Evict(which), _) => self.end_one(which, false, log)?,
            (Action::Rebalance(rebalance), _) => self.rebalance(rebalance, log)?,
            (Action::Add(_), Prepared::Nodes(nodes)) => self.add(nodes, log),
            (Action::Fail(nodes), _) => self.set_status(nodes, NodeStatus::Down, log)?,
            (Action::Recover(nodes), _) => self.set_status(nodes, NodeStatus::Up, log)?,
            (Action::Drain(nodes), _) => self.drain(nodes, log)?,
            (Action::Cordon(nodes), _) => self.set_status(nodes, NodeStatus::Cordoned, log)?,
            (Action::Relabel(relabel), _) => self.relabel(relabel, log)?,
            (Action::Policy(_), Prepared::Policy(policy)) => self.change_policy(policy, log),
            (Action::Churn(churn), _) => self.churn(churn, log),
            (Action::Wait(duration), _) => {
                self.current_mut().waiting_until = Some(self.now + *duration);
                log.action(|| format!("Wait {duration}."));
            }
            (Action::Expect(expect), _) => {
                let verdict = self.judge(expect)?;
                log.action(|| verdict.text.clone());
                self.current_mut().verdict = Some(verdict);
            }
            (Action::Submit(_) | Action::Add(_) | Action::Policy(_), _) => unreachable!("the script prepares these"),
        }
        Ok(())
    }

    fn change_policy(&mut self, policy: &Policy, log: &mut Log) {
        let earlier = std::mem::replace(&mut self.policy, policy.clone());
        self.policy.controller.succeed(&*earlier.controller);
        self.agenda.order_by(policy);
        let nodes: Vec<NodeId> = self.cluster.node_ids().collect();
        for &node in &nodes {
            self.policy
                .view
                .notify(&self.cluster, node, NodeEvent::Arrived, self.now, &mut self.rng);
            log.effect(|| Effect::NodeReport(node, self.policy.view.report(&self.cluster, node)));
        }
        let jobs = self
            .cluster
            .job_ids()
            .map(|job| self.cluster.job(job))
            .filter(|job| !job.stopped);
        let warnings = policy.unhonoured_nodes(nodes.iter().map(|node| &*self.cluster.node(*node).node));
        warnings
            .chain(jobs.flat_map(|job| policy.unhonoured(&job.spec)))
            .for_each(|warning| log.warn(warning));
        policy
            .unhonoured_objects(self.cluster.store().rules())
            .for_each(|warning| log.warn(warning));
        self.mark_breaches(&nodes, log);
        if !policy.controller.watches_every_change() {
            self.cluster.apply(Change::EndWatches);
        }
        self.every_node_jobs
            .iter()
            .for_each(|job| self.agenda.enqueue(&self.cluster, *job));
        self.agenda.wake_blocked(&self.cluster);
        log.action(|| format!("From here on, the policy is {}.", policy.summary));
    }

    pub(super) fn end_step(&mut self, log: &mut Log) -> Option<Verdict> {
        let script = self.script.clone();
        let (step, prepared) = &script.steps[self.step];
        let current = self.current.take().unwrap_or_default();
        current.deploying.iter().for_each(|job| self.mark_if_stuck(*job, log));
        let held_up = match &step.action {
            Action::Drain(_) => self.drain_holdup(),
            Action::Crash(which) | Action::Evict(which) if current.decisions == 0 => self.why_not_replaced(&which.job),
            _ => None,
        };
        if let Some(reason) = held_up.or_else(|| self.why_still(&step.action, prepared, &current).map(String::from)) {
            log.note(|| reason);
        }
        log.settle();
        if let unused @ 1.. = step.pin.iter().filter(|(slot, _)| *slot >= current.pins_passed).count() {
            let made = count(current.pins_passed, "placement");
            let message = format!("{} went unused: the step made {made} that a pin can steer", count(unused, "pin"));
            log.warn(Problem::new(message).within("pin"));
        }
        self.step += 1;
        current.verdict
    }

    fn why_not_replaced(&mut self, job: &str) -> Option<String> {
        let job = self.cluster.job_named(job)?;
        let (controller, world) = self.policy.planner(&self.cluster, &self.plan_so_far, self.now);
        controller
            .why_not_replaced(&world, job)
            .map(|why| format!("It is not replaced: {why}."))
    }

    /// Whether any allocation still counts as running on a node that is down.
    fn has_unnoticed_losses(&self) -> bool {
        let mut nodes = self.cluster.node_ids().map(|id| self.cluster.node(id));
        nodes.any(|node| node.status == NodeStatus::Down && !node.allocs.is_empty())
    }

    fn is_closed(&self, node: &str) -> bool {
        self.cluster
            .node_named(node)
            .is_some_and(|id| self.cluster.node(id).status != NodeStatus::Up)
    }

    /// Why a step has moved nothing, or less than one might think.
    fn why_still(&self, action: &Action, prepared: &Prepared, current: &Current) -> Option<&'static str> {
        Some(match action {
            Action::Drain(_) if !self.draining.is_empty() => {
                "The drain waits for its deadline, an hour after it began: batch work stays until then, \
                 and so does a group that is short of healthy members."
            }
            Action::Crash(which) if current.decisions == 0 && self.is_closed(&which.node) => {
                "It is not replaced: its job allows no more attempts now, or only on this node, which takes no new work."
            }
            Action::Crash(_) if current.decisions == 0 => "It is not replaced: its job allows no more attempts now.",
            Action::Fail(_) if self.has_unnoticed_losses() => {
                "Nomad does not evaluate a sysbatch job when a node fails, so it counts what was there as running \
                 until the job is submitted again."
            }
            _ if current.moved || current.decisions > 0 || !current.deploying.is_empty() => return None,
            Action::Submit(submit) if submit.running.is_some() => return None,
            Action::Submit(_) if let Prepared::Bundle(bundle) = prepared => bundle.note_if_nothing_moves,
            Action::Add(_) | Action::Recover(_) if self.agenda.any_blocked() => {
                "Nothing moves: the work that waits cannot use these nodes."
            }
            Action::Add(_) | Action::Recover(_) => {
                "Nothing moves: no work is waiting, and the scheduler never moves running work to even things out."
            }
            Action::Relabel(_) => {
                "Nothing moves: rules are checked when work is placed or its job changes, not while it runs."
            }
            Action::Policy(_) => "Nothing moves: a policy bears only on placements to come.",
            Action::Fail(_) | Action::Drain(_) => "Nothing moves: nothing was running there.",
            Action::Cordon(_) => "Nothing moves: a cordon only keeps new work away.",
            Action::Stop(_) => "Nothing moves: none of it was running.",
            Action::Submit(_) | Action::Scale(_) | Action::Launch(_) => {
                "Nothing moves: the job needs nothing started or stopped, and running work stays where it is."
            }
            _ => return None,
        })
    }
}
