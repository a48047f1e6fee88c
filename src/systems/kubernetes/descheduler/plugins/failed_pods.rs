//! RemoveFailedPods. A pod that fails is gone at once here, so it checks its arguments and evicts nothing.

use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::systems::kubernetes::descheduler::scope::Scope;
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "RemoveFailedPods",
    stage: Stage::Deschedule,
    help: "Clears away pods that have failed. They take no room and are not kept here, so it evicts nothing.",
    read,
};

struct FailedPods;

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    Scope::read(args)?;
    for key in ["excludeOwnerKinds", "reasons", "exitCodes"] {
        args.texts(key)?;
    }
    args.count("minPodLifetimeSeconds")?;
    args.flag("includingInitContainers")?;
    Ok(Rc::new(FailedPods))
}

impl Plugin for FailedPods {
    fn run(&self, turn: &mut Turn) {
        turn.report
            .add_finding("A pod that has failed takes no room, and is not kept here");
    }
}
