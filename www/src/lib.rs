//! The Placeground page. It holds no scheduling logic: every run, score, link and text comes from the engine, which
//! runs in a worker.
//!
//! Data flows one way. A component sends an `Action`, `state` carries it out, `effects` starts any work that the new
//! state calls for, and `store` redraws the components that show something that changed. Start reading at `app`.
//!
//! Each module below uses only those that are listed above it.

// These modules never touch the browser, and are tested natively.

mod words;

mod embed;

mod examples;

mod course;

mod edit;

mod recipes;

mod state;

mod forms;

// These modules connect the state to the browser and to the engine.

mod browser;

mod engine;

mod saved;

mod effects;

mod store;

mod keys;

// These modules draw the page.

mod ui;

mod shortcuts;

mod board;

mod analysis;

mod teach;

mod dialogs;

mod panels;

mod app;

pub use app::App;
pub use engine::serve;
