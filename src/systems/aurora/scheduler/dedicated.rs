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
