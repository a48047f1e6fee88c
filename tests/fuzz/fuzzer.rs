//! Feeds libFuzzer's inputs to the target that `FUZZ_TARGET` names.
#![no_main]

mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<targets::Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    targets::named(&name).expect("FUZZ_TARGET names one of the targets in targets.rs")
});

libfuzzer_sys::fuzz_target!(|text: &str| TARGET(text));
