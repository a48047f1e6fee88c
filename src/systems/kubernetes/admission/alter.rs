//! Makes a pod from its template, with all that LimitRanges and its RuntimeClass add. Either may refuse it instead.

use super::refusal::Refusal;
use super::usage::namespace_of;
use super::{limit_range, runtime_class};
use crate::engine::controller::ControllerContext;
use crate::model::{Condition, GroupSpec, Operand};
use crate::systems::kubernetes::model::{AdmissionRules, Containers, LimitRange, Requirement, RuntimeClass};
use std::rc::Rc;

/// Giving one container one default, or checking it against one bound, costs about as much as checking this many nodes.
const NODE_CHECKS_PER_AMOUNT: u64 = 20;

/// Returns the new pod's spec, which is the template itself if nothing alters it.
pub(super) fn make_pod(
    context: &ControllerContext,
    rules: &AdmissionRules,
    template: &Rc<GroupSpec>,
) -> Result<Rc<GroupSpec>, Refusal> {
    let ranges: Vec<&LimitRange> = rules.limit_ranges(namespace_of(template)).collect();
    let class = runtime_class::find(rules, template)?;
    let written = template.containers();
    let amounts: usize = ranges.iter().map(|range| limit_range::size(range)).sum();
    let found = template.pod().map(|pod| &pod.admission).filter(|fields| fields.was_found);
    let old_defaults = found.map_or("", |fields| &fields.defaults_when_found);
    let amounts = amounts + old_defaults.matches(';').count();
    let node_checks = amounts as u64 * written.list.len() as u64 * NODE_CHECKS_PER_AMOUNT;
    if (ranges.is_empty() && class.is_none()) || !context.can_afford(node_checks) {
        return Ok(template.clone());
    }

    let mut containers = Containers::clone(&written);
    if !ranges.is_empty() {
        limit_range::remove_defaults(old_defaults, &mut containers);
    }
    limit_range::fill_in_defaults(&ranges, &mut containers)?;
    for range in ranges {
        limit_range::check_pod(range, &containers)?;
    }
    if let Some(class) = class {
        containers.overhead.clone_from(&class.overhead);
    }
    let has_scheduling = class.is_some_and(|class| !class.node_selector.is_empty() || !class.tolerations.is_empty());
    if containers == *written && !has_scheduling {
        return Ok(template.clone());
    }
    Ok(altered_spec(template, containers, class).into())
}

fn altered_spec(template: &GroupSpec, containers: Containers, class: Option<&RuntimeClass>) -> GroupSpec {
    let mut spec = template.clone();
    // An older version that was found running has a size of its own, which its containers do not tell.
    if template.ask == template.containers().requests().rounded() {
        spec.ask = containers.requests().rounded();
    }
    let Some(mut pod) = template.pod().cloned() else {
        spec.extension = Some(Rc::new(containers));
        return spec;
    };
    pod.set_containers(containers);
    pod.admission.is_altered = true;
    if let Some(class) = class {
        for (key, value) in &class.node_selector {
            let requirement = Requirement::equal(key, value);
            if !pod.node_selector.0.contains(&requirement) {
                pod.node_selector.0.push(requirement);
                spec.constraints.push(Condition::equal(Operand::Meta(key.clone()), value));
            }
        }
        pod.tolerations.extend_from_slice(&class.tolerations);
    }
    spec.set_pod(pod);
    spec
}
