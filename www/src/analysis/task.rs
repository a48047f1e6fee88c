//! Work that a component waits for. It shows its results as they come, and ends when its question changes.

use crate::store::Same;
use futures_util::future::{AbortHandle, abortable};
use placeground::{problem::Problem, scenario::Scenario};
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Running,
    Done,
    Cancelled,
    Failed(Problem),
}

pub struct Task<T> {
    found: RefCell<T>,
    status: RefCell<Status>,
    abort: RefCell<Option<AbortHandle>>,
    pub pool: crate::engine::Pool,
    redraw: UseForceUpdateHandle,
    /// Starts it afresh.
    pub again: Callback<()>,
}

impl<T: 'static> Task<T> {
    pub fn found(&self) -> Ref<'_, T> {
        self.found.borrow()
    }

    pub fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    pub fn is_running(&self) -> bool {
        *self.status.borrow() == Status::Running
    }

    pub fn report(&self, change: impl FnOnce(&mut T)) {
        change(&mut self.found.borrow_mut());
        self.redraw.force_update();
    }

    /// A handler that ends the work, and keeps what it has found.
    pub fn cancel(self: &Rc<Self>) -> Callback<MouseEvent> {
        let task = self.clone();
        Callback::from(move |_| {
            task.abort();
            task.end(Status::Cancelled);
        })
    }

    fn abort(&self) {
        self.abort.borrow().iter().for_each(AbortHandle::abort);
    }

    fn end(&self, status: Status) {
        self.status.replace(status);
        self.redraw.force_update();
    }
}

/// The work for one question. It begins when it is first `wanted`, and no answer outlives its question.
#[hook]
pub fn use_task<Q, T, W, F>(question: Q, wanted: bool, work: W) -> Rc<Task<T>>
where
    Q: Clone + PartialEq + 'static,
    T: Default + 'static,
    W: FnOnce(Q, Rc<Task<T>>) -> F + 'static,
    F: Future<Output = Result<(), Problem>> + 'static,
{
    let (redraw, attempt) = (use_force_update(), use_state(|| 0_u32));
    let pool = crate::store::use_dispatcher().pool().clone();
    let task = use_memo((question.clone(), *attempt), move |_| Task {
        found: RefCell::default(),
        status: Status::Running.into(),
        abort: None.into(),
        pool,
        redraw,
        again: Callback::from(move |()| attempt.set(*attempt + 1)),
    });
    use_effect_with(Same(task.clone()), |task| {
        let task = task.0.clone();
        move || task.abort()
    });
    use_effect_with((Same(task.clone()), wanted), move |(task, _)| {
        let task = task.0.clone();
        if wanted && task.abort.borrow().is_none() {
            let (work, abort) = abortable(work(question, task.clone()));
            task.abort.replace(Some(abort));
            wasm_bindgen_futures::spawn_local(async move {
                if let Ok(outcome) = work.await {
                    // What was found before a failure is no answer, and must not be read as one.
                    if outcome.is_err() {
                        task.found.take();
                    }
                    task.end(outcome.map_or_else(Status::Failed, |()| Status::Done));
                }
            });
        }
    });
    task
}

/// A scenario as a question about many seeds: its own seed, its title and its drawing make no difference.
#[derive(Clone)]
pub struct Setup(pub Rc<Scenario>);

impl Setup {
    pub fn scenario(&self) -> Scenario {
        Scenario::clone(&self.0)
    }
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.has_the_setup_of(&other.0)
    }
}
