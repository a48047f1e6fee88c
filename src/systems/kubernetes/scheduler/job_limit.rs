//! The filter for the `limit` of a job that has no manifest. kube-scheduler has no such plugin: on a real cluster that
//! job would use required anti-affinity.

use super::pod;
use crate::engine::pipeline::AnyFilter;
use crate::plugins::limit::all_limits;

/// Returns the filter. It skips pods, because their limits are only a translation of rules that the real plugins check.
pub fn job_limit() -> AnyFilter {
    all_limits().only_if(|context| pod(&context.shape).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::Scope;
    use crate::systems::kubernetes::scheduler::testing::WithPods;

    #[test]
    fn which_nodes_pass() {
        let one_to_a_node = || {
            Fixture::new(2)
                .group(|group| group.distinct_hosts = Some(Scope::Group))
                .running(&[0])
        };
        let cases = [
            ("a job with no manifest keeps to its limit", one_to_a_node(), [false, true]),
            ("a pod is left to the real plugins", one_to_a_node().pod(|_| {}), [true, true]),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.passes(job_limit()), expected, "{rule}");
        }
    }
}
