//! Feeds libFuzzer's inputs to the target that `FUZZ_TARGET` names.
#![no_main]

mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<targets::Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    targets::ALL.iter().find(|(known, _)| *known == name).expect("FUZZ_TARGET names one of `targets::ALL`").1
});

libfuzzer_sys::fuzz_target!(|text: &str| TARGET(text));
