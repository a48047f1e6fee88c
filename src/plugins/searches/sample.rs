//! The search that scores a few of the nodes that fit, taken at random.

use crate::engine::pipeline::{Context, Nodes, Scan, ScoredNode, Search, Shuffle};
use crate::model::NodeId;
use crate::random::Rng;
use crate::record::count;

#[derive(Clone)]
pub struct Sample {
    size: usize,
    shuffle: Shuffle,
}

impl Sample {
    pub fn new(size: usize) -> Self {
        Self { size, shuffle: Shuffle::default() }
    }
}

fn every_node(nodes: Nodes) -> Vec<NodeId> {
    nodes.iter().map(|(id, _)| id).collect()
}

impl Search for Sample {
    fn run(&mut self, scan: &mut Scan, rng: &mut Rng) -> Vec<ScoredNode> {
        self.shuffle.restart(scan.context().derive_from_nodes(every_node));
        let sample = self
            .shuffle
            .once_round(0, rng)
            .filter(|node| scan.fits(*node))
            .take(self.size)
            .collect();
        scan.score_all(sample)
    }

    fn describe(&self, _: &Context) -> String {
        format!("It tries nodes at random until it has {} with room.", count(self.size, "node"))
    }

    fn shuffles(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::plugins::free::Free;

    #[test]
    fn samples() {
        let one_too_small = Fixture::new(3).node(0, |node| node.capacity.cpu = 0);
        for (rule, fixture, found, examined) in [
            ("it stops once it has enough", Fixture::new(10), 3, 3),
            ("it tries each node once, and settles for fewer", one_too_small, 2, 3),
        ] {
            let searched = fixture.search(Sample::new(3), Free::Cpu);
            assert_eq!((searched.finalists.len(), searched.examined), (found, examined), "{rule}");
        }
    }
}
