//! LimitRange: fills in the requests and limits that a new pod's containers lack, and refuses a pod out of bounds.

use super::refusal::{MOST_FAULTS, Refusal, join_messages};
use crate::systems::kubernetes::model::{Amounts, Bounded, Bounds, Container, Containers, LimitRange, Role, Sizes};
use crate::systems::kubernetes::model::{STANDARD_RESOURCES, amount_text, thousandths_text};

/// Returns how many amounts the range has.
pub(super) fn size(range: &LimitRange) -> usize {
    let bounds = range
        .bounds
        .iter()
        .map(|bounds| bounds.min.len() + bounds.max.len() + bounds.max_ratio.len());
    range.default_requests.len() + range.default_limits.len() + bounds.sum::<usize>()
}

/// Takes out the defaults that a template has because it was copied from a live pod, so that a new pod gets those of
/// today's ranges. `note` lists them, as in `cpu, memory request for container app; cpu limit for init container setup`.
pub(super) fn remove_defaults(note: &str, containers: &mut Containers) {
    for clause in note.split("; ") {
        let Some((amounts, owner)) = clause.split_once(" for ") else { continue };
        let Some((names, part)) = amounts.rsplit_once(' ') else { continue };
        let owner = owner.rsplit(' ').next().unwrap_or_default();
        if let Some(Container { sizes, .. }) = containers.list.iter_mut().find(|container| container.name == owner) {
            let amounts = if part == "limit" { &mut sizes.limits } else { &mut sizes.requests };
            for name in names.split(", ") {
                amounts.remove(name);
            }
        }
    }
}

/// Gives each container the defaults that it lacks. Of two ranges with the same default, the first counts.
///
/// Nothing checks a default limit against the container's own request, so the result may not be a valid pod.
pub(super) fn fill_in_defaults(ranges: &[&LimitRange], containers: &mut Containers) -> Result<(), Refusal> {
    let init_containers = containers
        .list
        .iter()
        .filter(|container| container.role != Role::Main)
        .count();
    for range in ranges {
        for (position, container) in containers.list.iter_mut().enumerate() {
            add_missing(&mut container.sizes.requests, &range.default_requests);
            let new_limits = add_missing(&mut container.sizes.limits, &range.default_limits);
            if let Some(name) = new_limits.iter().find(|name| is_at_odds(&container.sizes, name)) {
                let path = match position.checked_sub(init_containers) {
                    Some(index) => format!("containers[{index}]"),
                    None => format!("initContainers[{position}]"),
                };
                return Err(invalid_default(range, container, &path, name));
            }
        }
    }
    Ok(())
}

/// Returns the names that were missing.
fn add_missing<'a>(amounts: &mut Amounts, defaults: &'a Amounts) -> Vec<&'a str> {
    let mut added = Vec::new();
    for (name, default) in defaults {
        if !amounts.contains_key(name) {
            amounts.insert(name.clone(), *default);
            added.push(name.as_str());
        }
    }
    added
}

/// A request may not exceed its limit. For an extended resource, it may not be lower either.
fn is_at_odds(sizes: &Sizes, name: &str) -> bool {
    let Some((request, limit)) = sizes.requests.get(name).zip(sizes.limits.get(name)) else {
        return false;
    };
    request > limit || (request < limit && !STANDARD_RESOURCES.contains(&name))
}

fn invalid_default(range: &LimitRange, container: &Container, path: &str, name: &str) -> Refusal {
    let request = amount_text(name, container.sizes.requests[name]);
    let limit = amount_text(name, container.sizes.limits[name]);
    let relation = if STANDARD_RESOURCES.contains(&name) {
        "less than or equal"
    } else {
        "equal"
    };
    let rule = rule_name(range);
    Refusal {
        reason: format!(
            "the {rule} gives the container {} a default {name} limit of {limit}, but its request is {request}",
            container.name
        ),
        advice: format!("Give the container a {name} limit of its own"),
        message: format!(
            "spec.{path}.resources.requests: Invalid value: \"{request}\": must be {relation} to {name} limit of {limit}"
        ),
        rule,
    }
}

/// Refuses a pod that is out of the range's bounds, as a whole or in one of its containers.
pub(super) fn check_pod(range: &LimitRange, containers: &Containers) -> Result<(), Refusal> {
    let mut faults = Faults::default();
    for bounds in &range.bounds {
        match bounds.subject {
            Bounded::Container => {
                let (main, init): (Vec<&Container>, Vec<&Container>) =
                    containers.list.iter().partition(|container| container.role == Role::Main);
                for container in main.into_iter().chain(init) {
                    faults.check(bounds, &container.sizes, &format!("the container {}", container.name));
                }
            }
            Bounded::Pod => faults.check(bounds, &containers.totals(), "the pod"),
            Bounded::Claim => {}
        }
    }
    let Some(reason) = faults.first_reason else { return Ok(()) };
    let rule = rule_name(range);
    Err(Refusal {
        reason: format!("the {rule} {reason}"),
        advice: "Change the pod's `resources`, or widen the range".into(),
        message: join_messages(&faults.messages),
        rule,
    })
}

fn rule_name(range: &LimitRange) -> String {
    format!("LimitRange {}", range.name)
}

/// All the ways in which one pod is out of bounds.
#[derive(Default)]
struct Faults {
    messages: Vec<String>,
    /// The first fault in plain words. It continues "the LimitRange limits …".
    first_reason: Option<String>,
}

/// A request or a limit that is out of bounds. It has no amount if it is missing.
type Breach = (&'static str, Option<u64>);

impl Faults {
    /// `owner` names the container or the pod that has these sizes.
    fn check(&mut self, bounds: &Bounds, sizes: &Sizes, owner: &str) {
        let given = |name: &str| -> [Breach; 2] {
            [("request", sizes.requests.get(name).copied()), ("limit", sizes.limits.get(name).copied())]
        };
        for (name, &min) in &bounds.min {
            let [request, limit] = given(name);
            if let Some(breach) = first_breach(request, limit, |amount| amount < min) {
                self.add_bound(bounds.subject, "minimum", (name, min), breach, owner);
            }
        }
        for (name, &max) in &bounds.max {
            let [request, limit] = given(name);
            if let Some(breach) = first_breach(limit, request, |amount| amount > max) {
                self.add_bound(bounds.subject, "maximum", (name, max), breach, owner);
            }
        }
        for (name, &most) in &bounds.max_ratio {
            let [(_, request), (_, limit)] = given(name);
            if let Some(fault) = ratio_fault(request.unwrap_or(0), limit.unwrap_or(0), most) {
                let subject = bounds.subject.name();
                let times = most as f64 / 1000.0;
                self.add(
                    format!(
                        "{name} max limit to request ratio per {subject} is {}, but {fault}",
                        thousandths_text(most)
                    ),
                    format!("wants a {name} limit of at most {times} times the request, which {owner} does not have"),
                );
            }
        }
    }

    fn add_bound(&mut self, subject: Bounded, side: &str, (name, bound): (&str, u64), breach: Breach, owner: &str) {
        let bound = amount_text(name, bound);
        let opening = format!("{side} {name} usage per {} is {bound}", subject.name());
        let plain = format!("sets a {side} of {bound} for {name}, and {owner} has");
        match breach {
            (part, None) => self.add(format!("{opening}.  No {part} is specified"), format!("{plain} no {part}")),
            (part, Some(amount)) => {
                let amount = amount_text(name, amount);
                self.add(format!("{opening}, but {part} is {amount}"), format!("{plain} a {part} of {amount}"));
            }
        }
    }

    fn add(&mut self, message: String, reason: String) {
        self.first_reason.get_or_insert(reason);
        if self.messages.len() < MOST_FAULTS && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }
}

/// A minimum needs a request, and a maximum needs a limit. The other of the two is checked only if it is given.
fn first_breach(needed: Breach, other: Breach, is_out: impl Fn(u64) -> bool) -> Option<Breach> {
    if needed.1.is_none_or(&is_out) {
        return Some(needed);
    }
    other.1.is_some_and(is_out).then_some(other)
}

/// `most` is in thousandths.
fn ratio_fault(request: u64, limit: u64, most: u64) -> Option<String> {
    if request == 0 {
        return Some("no request is specified or request is 0".into());
    }
    if limit == 0 {
        return Some("no limit is specified or limit is 0".into());
    }
    let ratio = limit as f64 / request as f64;
    (ratio * 1000.0 > most as f64).then(|| format!("provided ratio is {ratio:.6}"))
}
