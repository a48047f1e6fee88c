//! The `job-anti-affinity` score: a penalty for a node that already runs the group.

use super::uses_generic_scheduler;
use crate::engine::pipeline::{Context, NodeInfo, Quirk, Scorer, Shape};
use crate::model::Scope;
use crate::record::{count, decimal};

pub struct AntiAffinity {
    /// Whether only the version being placed counts. The real Nomad counts every version.
    pub same_version: bool,
}

impl AntiAffinity {
    /// Returns how many allocations on the node count against it.
    fn collisions(&self, node: NodeInfo) -> u32 {
        if self.same_version {
            of_same_version(node)
        } else {
            node.before_evictions().own_count(Scope::Group)
        }
    }
}

fn of_same_version(node: NodeInfo) -> u32 {
    node.before_evictions().own_version_count()
}

/// A node with no collision gets no score at all, so that the mean of its other scores stays as it is.
fn penalty(shape: &Shape, collisions: u32) -> Option<f64> {
    (collisions > 0).then(|| -f64::from(collisions + 1) / f64::from(shape.count.max(1)))
}

impl Scorer for AntiAffinity {
    fn applies(&self, shape: &Shape) -> bool {
        uses_generic_scheduler(shape)
    }

    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        penalty(shape, self.collisions(node))
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let here = self.collisions(node);
        let versions = match here - of_same_version(node) {
            _ if self.same_version => format!(", of version {}", context.request.version),
            0 => String::new(),
            old => format!(", {old} of another version"),
        };
        let allocs = count(here, &context.words.alloc);
        let wanted = context.shape.count.max(1);
        let score = decimal(penalty(&context.shape, here).unwrap_or(0.0));
        format!("{allocs} of the group here{versions}; its count is {wanted}\n−({here} + 1) / {wanted} = {score}")
    }

    fn quirk(&self, context: &Context, node: NodeInfo) -> Option<Quirk> {
        let same_version = of_same_version(node);
        (self.collisions(node) != same_version).then(|| Quirk {
            text: "Anti-affinity counts the outgoing version too, though it is about to stop.",
            score_without: penalty(&context.shape, same_version),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::JobKind;

    #[test]
    fn penalties() {
        let node = || Fixture::new(1);
        for (rule, fixture, same_version, expected) in [
            ("with no collision there is no score", node(), false, None),
            ("another job is no collision", node().other("db", &[0], |_, _| {}), false, None),
            ("one collision costs −(1 + 1) / 4", node().running(&[0]), false, Some(-0.5)),
            (
                "the outgoing version counts: −(2 + 1) / 4",
                node().running(&[0]).running_old(&[0]),
                false,
                Some(-0.75),
            ),
            ("unless only the same version does", node().running(&[0]).running_old(&[0]), true, Some(-0.5)),
            (
                "a system job has no penalty",
                node().running(&[0]).job(|job| job.kind = JobKind::System),
                false,
                None,
            ),
        ] {
            assert_eq!(fixture.scores(AntiAffinity { same_version }), [expected], "{rule}");
        }
    }
}
