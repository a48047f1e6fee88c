//! VolumeZone: a volume's zone and region labels tie it to the nodes that have the same.

use super::pod_claims::{mounter, pod_claims};
use crate::engine::pipeline::{ClusterFilter, Context, FilterKind, NodeInfo, Objection};
use crate::model::Node;
use crate::systems::kubernetes::model::storage::ZONE_LABELS;
use crate::systems::kubernetes::model::{Requirement, Requirements};
use crate::systems::kubernetes::volumes::describe;

const WRONG_ZONE: &str = "node(s) had no available volume zone";

pub struct VolumeZone;

/// What the labels of the pod's volumes ask for, each after the name of its claim.
type Wanted = Vec<(String, Requirement)>;

/// Returns the key under which the node answers for a label. The current spelling stands in for the beta one.
fn key_on<'a>(node: &Node, key: &'a str) -> &'a str {
    let spellings = ZONE_LABELS.iter().find(|(written, _)| *written == key);
    match spellings {
        Some((_, current)) if node.meta(key).is_none() => current,
        _ => key,
    }
}

fn first_unmet<'a>(wanted: &'a Wanted, node: &Node) -> Option<&'a (String, Requirement)> {
    // The nodes of a cluster with one zone often have no such labels at all.
    if ZONE_LABELS.iter().all(|(key, _)| node.meta(key).is_none()) {
        return None;
    }
    wanted
        .iter()
        .find(|(_, requirement)| !requirement.accepts(node.meta(key_on(node, &requirement.key))))
}

impl ClusterFilter for VolumeZone {
    type State = Wanted;

    /// See the same method of VolumeBinding.
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&self, context: &Context) -> Option<Wanted> {
        let mut wanted = Wanted::new();
        // The real plugin does not look at ephemeral claims.
        for own in pod_claims(context, mounter(context)?)
            .ok()?
            .iter()
            .filter(|own| !own.is_ephemeral)
        {
            let Some(volume) = context.cluster.storage().volume_of(&own.claim) else {
                continue;
            };
            for requirement in volume.zone_requirements() {
                wanted.push((own.claim.name.clone(), requirement));
            }
        }
        (!wanted.is_empty()).then_some(wanted)
    }

    fn passes(&self, wanted: &Wanted, context: &Context, node: NodeInfo) -> bool {
        context.can_afford(wanted.len() as u64) && first_unmet(wanted, node.spec()).is_none()
    }

    fn explain(&self, wanted: &Wanted, _: &Context, node: NodeInfo) -> Objection {
        let node = node.spec();
        let Some((claim, requirement)) = first_unmet(wanted, node) else {
            return Objection::default();
        };
        let unmet = Requirement { key: key_on(node, &requirement.key).into(), ..requirement.clone() };
        let reach = describe::reach_of_terms(&[Requirements(vec![unmet.clone()])]);
        describe::out_of_reach(claim, &reach, Some(&unmet), node).into()
    }

    fn volumes(&self, wanted: &Wanted) -> Vec<String> {
        wanted.iter().map(|(claim, _)| claim.clone()).collect()
    }

    fn reported_as(&self, _: &Wanted, _: &Context, _: NodeInfo) -> Vec<String> {
        vec![WRONG_ZONE.into()]
    }
}
