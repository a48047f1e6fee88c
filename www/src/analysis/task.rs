//! Runs long work for a component. The component is redrawn as results arrive, and the work is dropped when its
//! question changes.
//!
//! The results are not in the store. They follow from the question, which is, and only one component shows them.

use crate::engine::Pool;
use crate::store::{Same, use_dispatcher};
use futures_util::future::{AbortHandle, abortable};
use placeground::{problem::Problem, scenario::Scenario};
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Running,
    Done,
    Cancelled,
    Failed(Problem),
}

/// The work for one question. `T` holds its results so far.
pub struct Task<T> {
    results: RefCell<T>,
    status: RefCell<Status>,
    /// It is `None` until the work has started.
    abort_handle: RefCell<Option<AbortHandle>>,
    redraw: UseForceUpdateHandle,
    /// Replaces this task with a new one for the same question.
    pub restart: Callback<()>,
    /// The workers that the work may use.
    pub pool: Pool,
}

impl<T: Default + 'static> Task<T> {
    pub fn results(&self) -> Ref<'_, T> {
        self.results.borrow()
    }

    pub fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    pub fn is_running(&self) -> bool {
        *self.status.borrow() == Status::Running
    }

    /// Changes the results, and redraws the component.
    pub fn report(&self, change: impl FnOnce(&mut T)) {
        change(&mut self.results.borrow_mut());
        self.redraw.force_update();
    }

    /// Returns a handler that ends the work, and keeps its results so far.
    pub fn canceller(self: &Rc<Self>) -> Callback<MouseEvent> {
        let task = self.clone();
        Callback::from(move |_| {
            task.abort();
            task.finish(Status::Cancelled);
        })
    }

    fn has_started(&self) -> bool {
        self.abort_handle.borrow().is_some()
    }

    fn start(self: Rc<Self>, work: impl Future<Output = Result<(), Problem>> + 'static) {
        let (work, abort_handle) = abortable(work);
        self.abort_handle.replace(Some(abort_handle));
        spawn_local(async move {
            match work.await {
                Ok(Ok(())) => self.finish(Status::Done),
                Ok(Err(problem)) => {
                    // What was found before a failure is no answer, and must not be shown as one.
                    self.results.take();
                    self.finish(Status::Failed(problem));
                }
                Err(_aborted) => {}
            }
        });
    }

    fn abort(&self) {
        if let Some(handle) = &*self.abort_handle.borrow() {
            handle.abort();
        }
    }

    fn finish(&self, status: Status) {
        self.status.replace(status);
        self.redraw.force_update();
    }
}

/// Returns the task for a question. A new question gets a new task, so no result outlives its question.
///
/// The work starts the first time that `is_wanted` is true. It goes on even if `is_wanted` becomes false again.
#[hook]
pub fn use_task<Question, T, Work, Done>(question: Question, is_wanted: bool, work: Work) -> Rc<Task<T>>
where
    Question: Clone + PartialEq + 'static,
    T: Default + 'static,
    Work: FnOnce(Question, Rc<Task<T>>) -> Done + 'static,
    Done: Future<Output = Result<(), Problem>> + 'static,
{
    let pool = use_dispatcher().pool().clone();
    let redraw = use_force_update();
    let restarts = use_state(|| 0_u32);
    let task = use_memo((question.clone(), *restarts), move |_| Task {
        results: RefCell::default(),
        status: Status::Running.into(),
        abort_handle: None.into(),
        redraw,
        restart: Callback::from(move |()| restarts.set(*restarts + 1)),
        pool,
    });
    use_effect_with(Same(task.clone()), |Same(task)| {
        let task = task.clone();
        move || task.abort()
    });
    use_effect_with((Same(task.clone()), is_wanted), move |(Same(task), _)| {
        if is_wanted && !task.has_started() {
            task.clone().start(work(question, task.clone()));
        }
    });
    task
}

/// A scenario as part of a question. Two are equal if they differ only in their seed, their title or their drawing,
/// so changing those does not start the work again.
#[derive(Clone)]
pub struct ScenarioSetup(pub Rc<Scenario>);

impl ScenarioSetup {
    pub fn to_scenario(&self) -> Scenario {
        Scenario::clone(&self.0)
    }
}

impl PartialEq for ScenarioSetup {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.has_the_setup_of(&other.0)
    }
}
