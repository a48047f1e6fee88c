//! The engine, driven by scenarios as users write them.

mod aurora;
mod cases;
mod command_line;
mod compose;
mod generate;
mod invariants;
mod nomad;
mod recordings;
mod steps;
mod support;
mod text;
