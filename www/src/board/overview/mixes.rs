//! How much of each colour a node holds, kept from frame to frame, since few nodes change in one.

use super::paint::HUES;
use crate::state::{Run, State};
use placeground::model::{AllocId, NodeId};
use placeground::record::Picture;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

pub type Shares = [f64; HUES.len()];
/// How many allocations a node has, and its newest. Ids only rise, so in one run that says which they all are.
type Contents = (usize, Option<AllocId>);

#[derive(Default)]
pub struct Mixes {
    run: Weak<Run>,
    spotlight: Option<Rc<str>>,
    nodes: RefCell<Vec<(Contents, Shares)>>,
}

impl Mixes {
    /// Forgets what was for another run or spotlight.
    pub fn follow(&mut self, state: &State) {
        let run = Rc::downgrade(state.run());
        if !run.ptr_eq(&self.run) || self.spotlight.as_ref() != state.highlight() {
            let nodes = vec![Default::default(); state.run().peaks.len()].into();
            *self = Self { run, spotlight: state.highlight().cloned(), nodes };
        }
    }

    pub fn of(&self, picture: &Picture, node: NodeId, add_up: impl FnOnce(&mut Shares)) -> Shares {
        let mut running = picture.running_on(node);
        let contents = (running.len(), running.next_back().map(|alloc| alloc.id));
        let known = &mut self.nodes.borrow_mut()[node.index()];
        if known.0 != contents {
            *known = (contents, Shares::default());
            add_up(&mut known.1);
        }
        known.1
    }
}
