//! The filter that keeps a job in its datacenters.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::record::list;
use wildmatch::WildMatch;

pub struct Datacenter;

/// Returns whether one of a job's `datacenters` matches a node's.
pub fn matches(pattern: &str, datacenter: &str) -> bool {
    // Compiling a pattern allocates, so the two usual forms, `eu-1` and `eu-*`, are matched directly.
    match pattern.find(['*', '?']).map(|position| pattern.split_at(position)) {
        None => pattern == datacenter,
        Some((prefix, "*")) => datacenter.starts_with(prefix),
        Some(_) => WildMatch::new(pattern).matches(datacenter),
    }
}

impl Filter for Datacenter {
    fn kind(&self) -> FilterKind {
        FilterKind::Scope
    }

    fn applies(&self, shape: &Shape) -> bool {
        !shape.datacenters.iter().any(|pattern| pattern == "*")
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        shape
            .datacenters
            .iter()
            .any(|pattern| matches(pattern, &node.spec().datacenter))
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        format!("it is in {}, and the job runs in {}", node.spec().datacenter, list(context.shape.datacenters)).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn datacenters() {
        for (rule, patterns, expected) in [
            ("a star is every datacenter", &["*"][..], [true, true, true]),
            ("a plain name must match in full", &["eu"], [false, false, false]),
            ("a star in a name stands for anything", &["eu-*"], [false, true, true]),
            ("a star may come first", &["*-2"], [false, false, true]),
            ("any one of the patterns is enough", &["dc1", "eu-2"], [true, false, true]),
        ] {
            let fixture = Fixture::new(3)
                .node(1, |node| node.datacenter = "eu-1".into())
                .node(2, |node| node.datacenter = "eu-2".into())
                .job(|job| job.datacenters = patterns.iter().map(ToString::to_string).collect());
            assert_eq!(fixture.passes(Datacenter), expected, "{rule}");
        }
    }
}
