//! RemovePodsViolatingNodeTaints evicts the pods that the scheduler would no longer put on their node, for its taints.

use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::systems::kubernetes::descheduler::scope::Scope;
use crate::systems::kubernetes::model::{Taint, TaintEffect};
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "RemovePodsViolatingNodeTaints",
    stage: Stage::Deschedule,
    help: "Evicts pods that do not tolerate a NoSchedule taint of their node.",
    read,
};

#[derive(Default)]
struct NodeTaints {
    scope: Scope,
    includes_soft_taints: bool,
    /// With `None`, every taint is included. An empty list includes none.
    included: Option<Vec<String>>,
    excluded: Vec<String>,
}

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    let included = args.texts("includedTaints")?;
    let excluded = args.texts("excludedTaints")?;
    if !included.is_empty() && !excluded.is_empty() {
        return args.refuse("includedTaints", "give `includedTaints` or `excludedTaints`, not both");
    }
    Ok(Rc::new(NodeTaints {
        scope: Scope::read(args)?,
        includes_soft_taints: args.flag("includePreferNoSchedule")?,
        included: args.has("includedTaints").then_some(included),
        excluded,
    }))
}

impl NodeTaints {
    /// Returns why the plugin overlooks the taint, if it does.
    fn why_overlooked(&self, taint: Taint) -> Option<&'static str> {
        let names_it = |listed: &String| match listed.split_once('=') {
            Some((key, value)) => key == taint.key && value == taint.value && !value.is_empty(),
            None => listed == taint.key,
        };
        if taint.effect == TaintEffect::NoExecute {
            Some("a NoExecute taint is left to Kubernetes itself")
        } else if taint.effect == TaintEffect::PreferNoSchedule && !self.includes_soft_taints {
            Some("a PreferNoSchedule taint counts only with `includePreferNoSchedule`")
        } else if self.excluded.iter().any(names_it) {
            Some("the taint is among the `excludedTaints`")
        } else if self
            .included
            .as_ref()
            .is_some_and(|included| !included.iter().any(names_it))
        {
            Some("the taint is not among the `includedTaints`")
        } else {
            None
        }
    }
}

impl Plugin for NodeTaints {
    fn run(&self, turn: &mut Turn) {
        let snapshot = turn.snapshot;
        let listed = self.excluded.len() + self.included.as_ref().map_or(0, Vec::len);
        for &node in &snapshot.nodes {
            let taints = snapshot.taints(node).take_while(|_| snapshot.spend(listed));
            let taints: Vec<_> = taints.map(|taint| (taint, self.why_overlooked(taint))).collect();
            if taints.is_empty() {
                continue;
            }
            for pod in snapshot.pods_on(node) {
                snapshot.spend(taints.len() + pod.matching_cost(snapshot.node(node)) as usize);
                let untolerated = taints.iter().filter(|(taint, _)| !pod.tolerates(*taint));
                match untolerated.min_by_key(|(_, overlooked)| overlooked.is_some()) {
                    Some((taint, None)) => {
                        turn.evict(&self.scope, pod, &|| format!("it does not tolerate its node's taint {taint}"));
                    }
                    Some((_, Some(reason))) => turn.spare(pod, reason),
                    None => {}
                }
            }
        }
        turn.report
            .add_finding_if_idle("No pod is on a node with a taint that it does not tolerate");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn which_taints_count() {
        let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
        let excluding = |listed| NodeTaints { excluded: names(listed), ..NodeTaints::default() };
        let including = |listed| NodeTaints { included: Some(names(listed)), ..NodeTaints::default() };
        let with_soft = NodeTaints { includes_soft_taints: true, ..NodeTaints::default() };
        let cases = [
            ("a hard taint counts", NodeTaints::default(), "gpu=a:NoSchedule", true),
            ("a soft one does not", NodeTaints::default(), "gpu=a:PreferNoSchedule", false),
            ("unless it is asked for", with_soft, "gpu=a:PreferNoSchedule", true),
            ("NoExecute never counts", NodeTaints::default(), "gpu=a:NoExecute", false),
            ("a key excludes every value", excluding(&["gpu"]), "gpu=a:NoSchedule", false),
            ("a pair excludes only its value", excluding(&["gpu=b"]), "gpu=a:NoSchedule", true),
            ("a pair with no value names nothing", excluding(&["gpu="]), "gpu:NoSchedule", true),
            ("an included pair counts", including(&["gpu=a"]), "gpu=a:NoSchedule", true),
            ("an empty list includes nothing", including(&[]), "gpu=a:NoSchedule", false),
        ];
        for (rule, plugin, taint, counts) in cases {
            assert_eq!(plugin.why_overlooked(Taint::parse(taint).unwrap()).is_none(), counts, "{rule}");
        }
    }
}
