//! RemovePodsHavingTooManyRestarts. Containers do not restart here, so it checks its arguments and evicts nothing.

use super::{Definition, Fields, Plugin, ReadResult, Stage, Surroundings, Turn};
use crate::systems::kubernetes::descheduler::scope::Scope;
use std::rc::Rc;

pub const DEFINITION: Definition = Definition {
    name: "RemovePodsHavingTooManyRestarts",
    stage: Stage::Deschedule,
    help: "Evicts pods whose containers keep restarting. None do here, so it evicts nothing.",
    read,
};

const THRESHOLD_KEY: &str = "podRestartThreshold";

struct Restarts {
    threshold: i64,
}

fn read(args: &mut Fields, _: &Surroundings) -> ReadResult {
    Scope::read(args)?;
    args.flag("includingInitContainers")?;
    args.choices("states", "state", &["Running", "CrashLoopBackOff"])?;
    match args.integer(THRESHOLD_KEY)? {
        Some(threshold @ 1..) => Ok(Rc::new(Restarts { threshold })),
        _ => args.refuse(THRESHOLD_KEY, format!("{} needs a `{THRESHOLD_KEY}` of at least 1", DEFINITION.name)),
    }
}

impl Plugin for Restarts {
    fn run(&self, turn: &mut Turn) {
        let finding = format!("Restarts are not modelled, so no pod reaches its `{THRESHOLD_KEY}`, {}", self.threshold);
        turn.report.add_finding(finding);
    }
}
