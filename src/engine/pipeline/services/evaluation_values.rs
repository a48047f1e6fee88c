//! Numbers that a plugin carries from one placement to the next, within one evaluation.

use crate::engine::pipeline::Context;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub struct EvaluationValues {
    values: RefCell<Vec<EvaluationValue>>,
    in_use: Cell<bool>,
}

struct EvaluationValue {
    name: &'static str,
    evaluation: u64,
    cell: Rc<Cell<f64>>,
}

/// A clone gets cells of its own, so that a checkpoint does not see later changes.
impl Clone for EvaluationValues {
    fn clone(&self) -> Self {
        let copy = |value: &EvaluationValue| EvaluationValue { cell: Rc::new(Cell::new(value.cell.get())), ..*value };
        Self {
            values: RefCell::new(self.values.borrow().iter().map(copy).collect()),
            in_use: self.in_use.clone(),
        }
    }
}

impl EvaluationValues {
    pub(super) fn begin_request(&mut self) {
        self.in_use.set(false);
    }

    /// Returns whether a plugin has asked for a value during this request. Its scores may then depend on which nodes
    /// were scored before, so the pipeline must not skip any.
    pub fn in_use(&self) -> bool {
        self.in_use.get()
    }

    /// Runs a task, and then takes back whatever it did to the values.
    pub fn without_changes<T>(&self, task: impl FnOnce() -> T) -> T {
        let before = self.clone();
        let result = task();
        self.values.swap(&before.values);
        result
    }
}

impl Context<'_> {
    /// Returns a number that lasts until the end of the evaluation, and that starts as `initial`. It is for
    /// mirroring a scheduler whose scores depend on what it has scored before. Call it from `prepare`.
    ///
    /// A placement that uses such a number takes no short cuts, so ask for it only when it can matter.
    pub fn evaluation_value(&self, name: &'static str, initial: f64) -> Rc<Cell<f64>> {
        let store = &self.services.evaluation_values;
        store.in_use.set(true);
        let evaluation = self.evaluation();
        let mut values = store.values.borrow_mut();
        values.retain(|value| value.evaluation == evaluation);
        if let Some(value) = values.iter().find(|value| value.name == name) {
            return value.cell.clone();
        }
        let cell = Rc::new(Cell::new(initial));
        values.push(EvaluationValue { name, evaluation, cell: cell.clone() });
        cell
    }
}
