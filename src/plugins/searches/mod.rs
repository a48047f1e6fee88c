//! The plain ways of going through the nodes.

mod all;
mod first_fit;
mod sample;

pub use all::All;
pub use first_fit::FirstFit;
pub use sample::Sample;
