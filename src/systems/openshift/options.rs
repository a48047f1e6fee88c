//! OpenShift's one option, `fix`, which chooses the broker before, between or after the two fixes of 2015.

use super::scheduler::Stage;
use crate::policy::{About, ChoiceOption, PolicyOption};

pub(super) const ALL: &[&dyn PolicyOption] = &[&FIX];

pub(super) const FIX: ChoiceOption<Stage> = ChoiceOption {
    about: About::new("fix", "Fix", "How far OpenShift's fixing had come.").at(150),
    choices: &[("none", Stage::Before), ("partial", Stage::Partial), ("full", Stage::Fixed)],
};
