//! The engine, driven by scenarios as users write them.

mod analysis;
mod aurora;
mod balanced;
mod canaries;
mod cases;
mod ci;
mod command_line;
mod comments;
mod compose;
mod docs;
mod findings;
mod frozen;
mod generate;
mod invariants;
mod kubernetes;
mod lessons;
mod limits;
mod nomad;
mod openshift;
mod questions;
mod recognize;
mod recordings;
mod shortcuts;
mod steps;
mod support;
mod text;
