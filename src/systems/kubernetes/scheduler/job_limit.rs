//! The filter for the `limit` of a job that has no manifest. kube-scheduler has no such plugin: on a real cluster that
//! job would use required anti-affinity.

use super::pod;
use crate::engine::pipeline::AnyFilter;
use crate::plugins::limit::all_limits;

/// Returns the filter. It skips pods, because their limits are only a translation of rules that the real plugins check.
pub fn job_limit() -> AnyFilter {
    all_limits().only_if(|context| pod(&context.shape).is_none())
}
