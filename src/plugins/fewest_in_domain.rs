//! The preference for the domains, such as racks, that hold the fewest of a group. It goes by the group's spreads.

use crate::engine::pipeline::{Context, DomainPreference, Evidence, NodeDomains, NodeInfo, Shape};
use crate::record::count;

/// For each spread in turn, keeps the nodes whose domain holds the fewest. It never drops the last node.
pub struct FewestInDomain {
    /// Whether only the version being placed counts.
    pub same_version: bool,
}

impl FewestInDomain {
    fn held(&self, spread: usize, domains: NodeDomains) -> Option<u32> {
        let counts = domains.spread_counts(spread)?;
        Some(if self.same_version { counts.same_version } else { counts.running() })
    }
}

impl DomainPreference for FewestInDomain {
    fn rounds(&self, shape: &Shape) -> usize {
        shape.spreads.len()
    }

    fn measure(&self, spread: usize, domains: NodeDomains) -> u32 {
        // A node without the label comes last.
        self.held(spread, domains).unwrap_or(u32::MAX)
    }

    /// Only the first spread is shown, since the later ones only break its ties.
    fn explain(&self, context: &Context, node: NodeInfo) -> Option<Evidence> {
        let attribute = &context.shape.spreads.first()?.attribute;
        let value = attribute.on(node.spec())?;
        let held = self.held(0, context.domains(node.id))?;
        let whose = if self.same_version {
            format!("version {}", context.request.version)
        } else {
            "the job".into()
        };
        let text = format!("{attribute} \"{value}\" has {} of {whose}", count(held, &context.words.alloc));
        Some(Evidence { value: held.into(), text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::{Operand, Spread};

    fn spread_over(labels: &[&str]) -> Fixture {
        let spread =
            |key: &&str| Spread { attribute: Operand::Label(key.to_string()), weight: 50, targets: Vec::new() };
        Fixture::new(4)
            .label("rack", &["a", "b", "b", ""])
            .label("row", &["x", "x", "y", "y"])
            .group(|group| group.spreads = labels.iter().map(spread).collect())
    }

    #[test]
    fn domains() {
        for (rule, fixture, same_version, expected) in [
            ("with no spread, all are kept", spread_over(&[]).running(&[0]), true, &[0, 1, 2, 3][..]),
            (
                "the emptiest rack is kept, and no node without one",
                spread_over(&["rack"]).running(&[0]),
                true,
                &[1, 2],
            ),
            ("a second spread breaks the tie", spread_over(&["rack", "row"]).running(&[0]), true, &[2]),
            ("the outgoing version can count", spread_over(&["rack"]).running_old(&[1]), false, &[0]),
            ("or be ignored", spread_over(&["rack"]).running_old(&[1]), true, &[0, 1, 2]),
        ] {
            assert_eq!(fixture.kept(FewestInDomain { same_version }), expected, "{rule}");
        }
    }
}
