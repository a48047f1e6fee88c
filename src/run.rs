//! Many runs of one scenario: odds, measures, comparison and shrinking.

pub use crate::analysis::*;
