//! The jobspec reader, through its public functions.

mod samples;
