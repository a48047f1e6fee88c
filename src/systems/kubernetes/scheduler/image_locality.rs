//! ImageLocality: prefers the node that has the pod's images already.
//!
//! An image counts for less the fewer nodes have it, so that all its pods do not pile up on the first node to pull it.

use super::{MAX_SCORE, pod};
use crate::engine::pipeline::{ClusterScorer, Context, NodeInfo, Nodes};
use crate::model::{MEBIBYTE, Node};
use crate::record::count;
use std::collections::BTreeMap;

/// Images that add up to no more than this score nothing.
const LEAST_BYTES: u64 = 23 * MEBIBYTE;
/// Images that add up to this much for each container score the most.
const MOST_BYTES_PER_CONTAINER: u64 = 1000 * MEBIBYTE;

pub struct ImageLocality;

/// What the nodes together say of one image.
#[derive(Clone, Copy)]
struct Listing {
    /// The size that the first node to list it gives.
    bytes: u64,
    nodes: usize,
}

fn listings(nodes: Nodes) -> BTreeMap<String, Listing> {
    let mut listings: BTreeMap<String, Listing> = BTreeMap::new();
    for (name, &bytes) in nodes.iter().flat_map(|(_, node)| &node.images) {
        match listings.get_mut(name) {
            Some(listing) => listing.nodes += 1,
            None => {
                listings.insert(name.clone(), Listing { bytes, nodes: 1 });
            }
        }
    }
    listings
}

/// The image of one container, if any node lists it.
struct ListedImage {
    /// The container's position in the pod.
    container: usize,
    listing: Listing,
    /// The size, times the share of the nodes that list it.
    counted_bytes: u64,
}

pub struct PodImages {
    listed: Vec<ListedImage>,
    most_bytes: u64,
}

impl PodImages {
    fn on_node<'a>(&'a self, context: &'a Context, node: &'a Node) -> impl Iterator<Item = &'a ListedImage> {
        let containers = pod(&context.shape).map_or(&[][..], |pod| &pod.containers.list);
        self.listed
            .iter()
            .filter(move |image| node.images.contains_key(&containers[image.container].image))
    }

    /// Returns the sum of the images on the node, brought within the range that is scored.
    fn bytes_on(&self, context: &Context, node: &Node) -> u64 {
        let sizes = self.on_node(context, node).map(|image| image.counted_bytes);
        sizes.fold(0, u64::saturating_add).clamp(LEAST_BYTES, self.most_bytes)
    }

    fn score(&self, bytes: u64) -> u64 {
        MAX_SCORE as u64 * (bytes - LEAST_BYTES) / (self.most_bytes - LEAST_BYTES)
    }
}

impl ClusterScorer for ImageLocality {
    type State = PodImages;

    /// The scorer stays out of the total if no node lists any of the images, since every node would get 0.
    fn prepare(&self, context: &Context) -> Option<PodImages> {
        let listings = context.derive_from_nodes(listings);
        let containers = &pod(&context.shape).filter(|_| !listings.is_empty())?.containers.list;
        let all_nodes = context.cluster.node_count() as f64;
        let mut listed = Vec::new();
        for (position, container) in containers.iter().enumerate() {
            if let Some(&listing) = listings.get(&container.image) {
                let counted_bytes = (listing.bytes as f64 * (listing.nodes as f64 / all_nodes)) as u64;
                listed.push(ListedImage { container: position, listing, counted_bytes });
            }
        }
        let most_bytes = MOST_BYTES_PER_CONTAINER * containers.len() as u64;
        (!listed.is_empty()).then_some(PodImages { listed, most_bytes })
    }

    fn score(&self, images: &PodImages, context: &Context, node: NodeInfo) -> Option<f64> {
        Some(images.score(images.bytes_on(context, node.spec())) as f64)
    }

    /// An image's name may be private, so its container stands for it.
    fn explain(&self, images: &PodImages, context: &Context, node: NodeInfo) -> String {
        let containers = pod(&context.shape).map_or(&[][..], |pod| &pod.containers.list);
        let all_nodes = count(context.cluster.node_count(), "node");
        let mut lines = Vec::new();
        for image in images.on_node(context, node.spec()) {
            lines.push(format!(
                "the image of {}: {} MiB × {} of {all_nodes} = {} MiB",
                containers[image.container].name,
                image.listing.bytes / MEBIBYTE,
                image.listing.nodes,
                image.counted_bytes / MEBIBYTE
            ));
        }
        if lines.is_empty() {
            return "the node has none of the pod's images".into();
        }
        let bytes = images.bytes_on(context, node.spec());
        let [sum, least, most] = [bytes, LEAST_BYTES, images.most_bytes].map(|bytes| bytes / MEBIBYTE);
        lines.push(format!("the sum, held between {least} and {most} MiB, is {sum} MiB"));
        lines.push(format!("⌊100 × ({sum} − {least}) / ({most} − {least})⌋ = {}", images.score(bytes)));
        lines.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::WithPods;
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::model::{Container, Containers};

    /// Scores two nodes for a pod with these images. The first `listing` nodes have the image `app`, of this size.
    fn scores(images: &[&str], mebibytes: u64, listing: usize) -> Vec<Option<f64>> {
        let container = |image: &&str| Container { image: image.to_string(), ..Container::default() };
        let containers = Containers { list: images.iter().map(container).collect(), ..Containers::default() };
        let mut fixture = Fixture::new(2).pod(|pod| pod.containers = containers.into());
        for index in 0..listing {
            fixture = fixture.node(index, |node| node.images = [("app".into(), mebibytes * MEBIBYTE)].into());
        }
        fixture.scores(ImageLocality)
    }

    #[test]
    fn the_score_of_a_node_with_the_image() {
        let cases = [
            ("an image on half the nodes counts for half its size", scores(&["app"], 1000, 1), [48.0, 0.0]),
            ("an image on every node counts in full", scores(&["app"], 1000, 2), [100.0, 100.0]),
            ("a small image gives nothing", scores(&["app"], 40, 1), [0.0, 0.0]),
            ("a huge image gives no more than 100", scores(&["app"], 9000, 1), [100.0, 0.0]),
            ("a second container doubles the range", scores(&["app", "proxy"], 1000, 1), [24.0, 0.0]),
            ("an image counts for each container that has it", scores(&["app", "app"], 1000, 1), [49.0, 0.0]),
        ];
        for (rule, found, expected) in cases {
            assert_eq!(found, expected.map(Some), "{rule}");
        }
    }

    #[test]
    fn a_pod_whose_images_no_node_lists_is_not_scored() {
        assert_eq!(scores(&["other"], 1000, 1), [None, None]);
    }
}
