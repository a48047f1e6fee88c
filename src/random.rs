//! The only source of randomness. Draws never depend on the width of `usize`, so native and wasm agree.

use rand_core::{Rng as _, SeedableRng};
use rand_pcg::Pcg64Mcg;

#[derive(Clone, Debug)]
pub enum Rng {
    Seeded(Pcg64Mcg),
    /// Follows one path through the tree of all possible draws.
    Scripted(Path),
}

impl Rng {
    pub fn seeded(seed: u64) -> Self {
        Self::Seeded(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A number below `n`, each as likely as the next.
    pub fn below(&mut self, n: u32) -> u32 {
        match self {
            _ if n <= 1 => 0,
            Self::Seeded(generator) => ((u128::from(generator.next_u64()) * u128::from(n)) >> 64) as u32,
            Self::Scripted(path) => path.turn(n, |_| 1.0 / f64::from(n)),
        }
    }

    /// An index, with a chance in proportion to its weight. All weights must be above zero.
    pub fn weighted(&mut self, weights: &[f64]) -> usize {
        let sum: f64 = weights.iter().sum();
        match self {
            _ if weights.len() <= 1 => 0,
            Self::Scripted(path) => path.turn(weights.len() as u32, |at| weights[at as usize] / sum) as usize,
            Self::Seeded(_) => {
                let mut left = self.fraction() * sum;
                let reached = |weight: &f64| {
                    left -= weight;
                    left < 0.0
                };
                weights.iter().position(reached).unwrap_or(weights.len() - 1)
            }
        }
    }

    /// A number from 0 up to 1. Its outcomes cannot be listed, so a scripted path that meets one is endless.
    pub fn fraction(&mut self) -> f64 {
        match self {
            Self::Seeded(generator) => (generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64,
            Self::Scripted(path) => {
                path.endless = true;
                0.5
            }
        }
    }

    /// A stream of its own for the same seed, untouched by how many draws the policy has made.
    pub fn side_stream(&mut self, seed: u64, stream: u64) -> Self {
        if let Self::Scripted(path) = self {
            path.endless = true;
        }
        Self::seeded(seed ^ (stream + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }
}

/// The draws of one run. [`Path::next`] turns it, like an odometer, through every run there can be.
#[derive(Clone, Debug)]
pub struct Path {
    /// For each draw, the outcome taken and how many there were.
    turns: Vec<(u32, u32)>,
    depth: usize,
    pub chance: f64,
    pub endless: bool,
}

impl Path {
    pub fn first() -> Self {
        Self { turns: Vec::new(), depth: 0, chance: 1.0, endless: false }
    }

    fn turn(&mut self, outcomes: u32, chance: impl Fn(u32) -> f64) -> u32 {
        if self.depth == self.turns.len() {
            self.turns.push((0, outcomes));
        }
        let (taken, _) = self.turns[self.depth];
        self.depth += 1;
        self.chance *= chance(taken);
        taken
    }

    /// The path after this one, once a run has walked it.
    pub fn next(mut self) -> Option<Self> {
        while let Some((taken, outcomes)) = self.turns.pop() {
            if taken + 1 < outcomes {
                self.turns.push((taken + 1, outcomes));
                return Some(Self { turns: self.turns, ..Self::first() });
            }
        }
        None
    }
}

/// A uniform shuffle that draws each position only when it is first asked for.
#[derive(Clone, Debug)]
pub struct LazyShuffle<T> {
    items: Vec<T>,
    swaps: Vec<u32>,
}

impl<T: Copy> LazyShuffle<T> {
    pub fn new(items: Vec<T>) -> Self {
        Self { items, swaps: Vec::new() }
    }

    pub fn size(&self) -> usize {
        self.items.len()
    }

    pub fn get(&mut self, position: usize, rng: &mut Rng) -> T {
        while self.swaps.len() <= position {
            let next = self.swaps.len();
            let other = next as u32 + rng.below((self.items.len() - next) as u32);
            self.items.swap(next, other as usize);
            self.swaps.push(other);
        }
        self.items[position]
    }

    /// Returns to the first order, so that the next shuffle depends on the dice alone.
    pub fn reset(&mut self) {
        while let Some(other) = self.swaps.pop() {
            self.items.swap(self.swaps.len(), other as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn scripted_paths_give_every_shuffle_once() {
        let (mut orders, mut chance, mut next) = (BTreeSet::new(), 0.0, Some(Path::first()));
        let mut shuffle = LazyShuffle::new(vec![1, 2, 3, 4]);
        while let Some(path) = next {
            let mut rng = Rng::Scripted(path);
            shuffle.reset();
            assert!(orders.insert([0, 1, 2, 3].map(|at| shuffle.get(at, &mut rng))));
            let Rng::Scripted(path) = rng else { unreachable!() };
            chance += path.chance;
            next = path.next();
        }
        assert_eq!(orders.len(), 24);
        assert!((chance - 1.0).abs() < 1e-12);
    }
}
