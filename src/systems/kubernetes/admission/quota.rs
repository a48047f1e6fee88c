//! ResourceQuota: how many more pods of one kind the quotas of their namespace have room for.

use super::refusal::{MOST_FAULTS, Refusal};
use super::usage::{Charge, POD_OBJECTS, PODS, Usage, namespace_of};
use crate::engine::cluster::AllocStatus;
use crate::engine::controller::ControllerContext;
use crate::record::{count, list};
use crate::systems::kubernetes::model::{AdmissionRules, CPU, Containers, MEMORY, Quota, amount_text};

/// Looking at this many groups costs about as much as checking one node.
const GROUPS_PER_NODE_CHECK: usize = 16;

/// The quotas, and what is counted toward them now.
pub(super) struct Quotas<'q, 'c> {
    pub context: &'q ControllerContext<'c>,
    pub rules: &'q AdmissionRules,
    /// Together these have all the pods that are on a node or pending.
    pub usages: [&'q Usage; 3],
    /// Whether a quota's own report of its use counts too, because some of its pods may not be known yet.
    pub trusts_reported_use: bool,
}

/// One name of one quota, as it bears on some new pods.
struct Line<'a> {
    name: &'a str,
    /// What each pod counts for. It is never 0, so a quota that is overdrawn stops only the pods that add to it.
    requested: u64,
    used: u64,
    hard: u64,
}

impl Line<'_> {
    fn room(&self) -> usize {
        usize::try_from(self.hard.saturating_sub(self.used) / self.requested).unwrap_or(usize::MAX)
    }

    /// Returns the use that there would be with this many more pods.
    fn with(&self, pods: usize) -> u64 {
        self.used.saturating_add(self.requested.saturating_mul(pods as u64))
    }
}

impl Quotas<'_, '_> {
    /// Returns how many of the `wanted` pods are admitted, and why the others are not.
    pub fn admit(&self, containers: &Containers, charge: &Charge, wanted: usize) -> (usize, Option<Refusal>) {
        let in_scope = || {
            self.rules
                .quotas(charge.namespace)
                .filter(|quota| charge.class.is_counted_by(quota))
        };
        if let Some(refusal) = in_scope().find_map(|quota| check_containers(quota, containers)) {
            return (0, Some(refusal));
        }
        let mut admitted = wanted;
        let mut tightest = None;
        for quota in in_scope() {
            let lines = self.lines(quota, charge);
            if let Some(room) = lines.iter().map(Line::room).min().filter(|room| *room < admitted) {
                admitted = room;
                tightest = Some((quota, lines));
            }
        }
        let refusal = tightest.map(|(quota, mut lines)| {
            lines.retain(|line| line.room() == admitted);
            for line in &mut lines {
                line.used = line.with(admitted);
            }
            exceeded(quota, &lines, wanted - admitted)
        });
        (admitted, refusal)
    }

    fn lines<'a>(&self, quota: &'a Quota, charge: &Charge) -> Vec<Line<'a>> {
        self.context.count_pass(quota.hard.len() + quota.scopes.size());
        let mut lines = Vec::new();
        for (name, &hard) in &quota.hard {
            let requested = charge.amount(name);
            if requested > 0 {
                lines.push(Line { name, requested, used: self.used(charge.namespace, quota, name), hard });
            }
        }
        lines
    }

    fn used(&self, namespace: &str, quota: &Quota, name: &str) -> u64 {
        let totals = self.usages.iter().map(|usage| usage.total(namespace, quota, name));
        let mut used = totals.fold(0, u64::saturating_add);
        if name == POD_OBJECTS {
            used += self.succeeded_pods(namespace, quota);
        }
        let reported = quota.reported_use.get(name).filter(|_| self.trusts_reported_use);
        used.max(reported.copied().unwrap_or(0))
    }

    /// A Job keeps the pods that have succeeded.
    fn succeeded_pods(&self, namespace: &str, quota: &Quota) -> u64 {
        let cluster = self.context.cluster;
        self.context.count_pass(cluster.groups().len() / GROUPS_PER_NODE_CHECK);
        let mut pods = 0;
        for group in cluster.groups() {
            if !group.ended.is_empty() && namespace_of(&group.spec) == namespace {
                self.context.count_pass(group.ended.len());
                let ended = group.ended.iter().map(|id| cluster.alloc(*id));
                let succeeded = ended.filter(|pod| pod.status == AllocStatus::Finished);
                pods += succeeded
                    .filter(|pod| Charge::of_ended_pod(&pod.spec).class.is_counted_by(quota))
                    .count();
            }
        }
        pods as u64
    }
}

/// A quota on CPU or memory refuses a pod with a container that leaves it out. One on any other resource does not.
fn check_containers(quota: &Quota, containers: &Containers) -> Option<Refusal> {
    if !containers.own.is_empty() {
        return None;
    }
    let mut missing = Vec::new();
    let mut clauses = Vec::new();
    let mut first_container = None;
    for name in [CPU, "limits.cpu", "limits.memory", MEMORY, "requests.cpu", "requests.memory"] {
        let lacking = if quota.hard.contains_key(name) {
            containers_without(containers, name)
        } else {
            Vec::new()
        };
        if let Some(&container) = lacking.first() {
            first_container.get_or_insert(container);
            missing.push(name);
            clauses.push(format!("{name} for: {}", lacking.join(",")));
        }
    }
    let container = first_container?;
    let rule = rule_name(quota);
    Some(Refusal {
        reason: format!(
            "the {rule} counts {}, which every container must give, and the container {container} does not",
            list(missing)
        ),
        advice: "Set it under `resources` in each container, or add a LimitRange with defaults".into(),
        message: format!("failed quota: {}: must specify {}", quota.name, clauses.join("; ")),
        rule,
    })
}

/// Returns the names, in order, of the containers that do not give what one of a quota's names stands for.
fn containers_without<'a>(containers: &'a Containers, name: &str) -> Vec<&'a str> {
    let lacking = containers
        .list
        .iter()
        .filter(|container| match name.strip_prefix("limits.") {
            Some(resource) => !container.sizes.limits.contains_key(resource),
            None => !container.sizes.requests.contains_key(name.trim_start_matches("requests.")),
        });
    let mut names: Vec<&str> = Vec::new();
    for container in lacking.take(MOST_FAULTS) {
        names.insert(names.partition_point(|name| **name < *container.name), &container.name);
    }
    names
}

/// `lines` are those that have no room for the next pod, and `refused` is how many pods are still wanted.
fn exceeded(quota: &Quota, lines: &[Line], refused: usize) -> Refusal {
    let amounts = |amount_of: &dyn Fn(&Line) -> u64| {
        let pairs = lines
            .iter()
            .map(|line| format!("{}={}", line.name, amount_text(line.name, amount_of(line))));
        pairs.collect::<Vec<String>>().join(",")
    };
    let raised = |pods: usize| {
        list(
            lines
                .iter()
                .map(|line| format!("{} to {}", line.name, amount_text(line.name, line.with(pods)))),
        )
    };
    let rule = rule_name(quota);
    let mut advice = format!("Raise the quota on {}", raised(1));
    if refused > 1 {
        advice += &format!(" for one more pod, or on {} for all {refused}", raised(refused));
    }
    Refusal {
        reason: format!("the {rule} {}", describe_line(&lines[0])),
        advice,
        message: format!(
            "exceeded quota: {}, requested: {}, used: {}, limited: {}",
            quota.name,
            amounts(&|line| line.requested),
            amounts(&|line| line.used),
            amounts(&|line| line.hard)
        ),
        rule,
    }
}

/// The text continues "the ResourceQuota compute …".
fn describe_line(line: &Line) -> String {
    if matches!(line.name, PODS | POD_OBJECTS) {
        return format!("allows {}, and counts {} already", count(line.hard, "pod"), line.used);
    }
    let [hard, used, requested] = [line.hard, line.used, line.requested].map(|amount| amount_text(line.name, amount));
    format!("limits {} to {hard}; {used} is used, and one more pod needs {requested}", line.name)
}

fn rule_name(quota: &Quota) -> String {
    format!("ResourceQuota {}", quota.name)
}
