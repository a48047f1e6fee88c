//! Aurora's veto for dedicated hosts. A host with a `dedicated` attribute takes only the tasks that ask for one.

use crate::engine::pipeline::{Context, Filter, NodeInfo, Objection, Shape};
use crate::model::Operand;

const DEDICATED: &str = "dedicated";

pub struct Dedicated;

impl Filter for Dedicated {
    /// A task with any constraint on `dedicated` is exempt. The filter for constraints checks the value that it names.
    fn applies(&self, shape: &Shape) -> bool {
        let is_dedicated =
            |operand: &Operand| matches!(operand, Operand::Label(key) | Operand::Meta(key) if key == DEDICATED);
        !shape.constraints.iter().any(|condition| is_dedicated(&condition.left))
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        !node.spec().labels.contains_key(DEDICATED)
    }

    /// The reason begins with the words that Aurora prints.
    fn explain(&self, _: &Context, node: NodeInfo) -> Objection {
        let owner = node.spec().meta(DEDICATED).unwrap_or_default();
        format!("Host is dedicated: only a job that requires `{DEDICATED}: {owner}` may use it").into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::{Condition, Operator};

    #[test]
    fn which_hosts_pass() {
        let hosts = || Fixture::new(2).label(DEDICATED, &["db", ""]);
        let requiring = |key: &str| {
            let condition =
                Condition::new(Operand::Label(key.into()), Operator::Equal, Operand::Text("db".into())).unwrap();
            hosts().group(|group| group.constraints.push(condition))
        };
        let cases = [
            ("a dedicated host takes no ordinary task", hosts(), [false, true]),
            ("a task with a constraint on `dedicated` is exempt", requiring(DEDICATED), [true, true]),
            ("a constraint on another label does not help", requiring("rack"), [false, true]),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.passes(Dedicated), expected, "{rule}");
        }
    }
}
