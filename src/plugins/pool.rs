//! The filter that keeps a job in its node pool.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};

/// A job in this pool may use any node.
pub const EVERY_POOL: &str = "all";

pub struct Pool;

impl Filter for Pool {
    fn kind(&self) -> FilterKind {
        FilterKind::Scope
    }

    fn applies(&self, shape: &Shape) -> bool {
        shape.pool != EVERY_POOL
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        *node.spec().pool == *shape.pool
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        format!("it is in the pool {}, and the job runs in {}", node.spec().pool, context.shape.pool).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn pools() {
        for (rule, pool, expected) in [
            ("the default pool is a pool like any other", "default", [true, false]),
            ("a job runs only in its own pool", "gpu", [false, true]),
            ("`all` stands for every pool", "all", [true, true]),
        ] {
            let fixture = Fixture::new(2)
                .node(1, |node| node.pool = "gpu".into())
                .job(|job| job.pool = pool.into());
            assert_eq!(fixture.passes(Pool), expected, "{rule}");
        }
    }
}
