//! The Placeground page. It holds no scheduling logic: every run, score, link and text comes from the worker.
//!
//! `words`, `edit`, `forms`, `state` and `examples` never touch the browser, and are tested natively.

mod analysis;
mod app;
mod board;
mod browser;
mod dialogs;
mod edit;
mod effects;
mod engine;
mod examples;
mod forms;
mod keys;
mod panels;
mod recipes;
mod saved;
mod state;
mod store;
mod teach;
mod ui;
mod words;

pub use app::App;
pub use engine::serve;
