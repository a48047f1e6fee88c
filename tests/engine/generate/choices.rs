//! Seeded choices for the generator.

use placeground::random::Rng;

pub struct Choices {
    rng: Rng,
    /// Multiplies the counts of jobs, so that they suit the size of the cluster.
    pub scale: u32,
}

impl Choices {
    pub fn new(seed: u64, scale: u32) -> Self {
        Self { rng: Rng::seeded(seed), scale }
    }

    /// Returns a number from 1 to `most`.
    pub fn up_to(&mut self, most: u32) -> u32 {
        1 + self.rng.below(most)
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        self.any_of(choices).expect("there is something to choose")
    }

    /// Returns `None` if there is nothing to choose.
    pub fn any_of<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| choices[self.rng.below(choices.len() as u32) as usize])
    }
}
