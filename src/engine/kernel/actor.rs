//! Actors: the parts of a run that act over time, such as deployments and drains.
//!
//! An actor owns its state, and changes the cluster only through the [`Kernel`] that it is handed. The kernel knows no
//! actor by name. The test at the end of this file shows a whole actor.

use super::timers::Timer;
use super::{Kernel, Notice, TimerKind};
use crate::engine::cluster::Cluster;
use crate::engine::controller::Plan;
use crate::model::{JobId, Millis};
use crate::problem::Problem;
use dyn_clone::DynClone;
use std::any::{Any, TypeId};
use std::rc::Rc;

/// Something that the kernel wakes on a timer, on a change, or when there is nothing else to do.
///
/// Every method is optional. While one of an actor's methods runs, that actor is not woken again, so it gets no notice
/// of what it causes itself. A run has at most one actor of each type.
pub trait Actor: Clone + 'static {
    /// What the actor gives to [`Kernel::set_timer`], and gets back when the time has come.
    type Timer: 'static;

    /// Is called when one of the actor's timers fires. A timer cannot be cancelled, so check that it still applies.
    fn on_timer(&mut self, _kernel: &mut Kernel, _timer: &Self::Timer) -> Result<(), Problem> {
        Ok(())
    }

    /// Is called right after something has happened.
    fn on_notice(&mut self, _kernel: &mut Kernel, _notice: Notice) {}

    /// Is called when no job is left to evaluate, before the clock moves. Returns whether the actor did anything.
    fn on_idle(&mut self, _kernel: &mut Kernel) -> bool {
        false
    }

    /// Is called when the clock has nowhere to go either. Returns whether the actor did anything, which keeps the
    /// step going.
    fn on_rest(&mut self, _kernel: &mut Kernel) -> bool {
        false
    }

    /// Is called with each plan, before the kernel carries it out.
    fn review_plan(&mut self, _kernel: &mut Kernel, _job: JobId, _plan: &Plan) -> PlanReview {
        PlanReview::Accept
    }

    /// Returns whether the actor needs the job evaluated again after allocations that are healthy from their start.
    /// The kernel saves itself that evaluation if no one needs it.
    fn waits_for_health(&self, _cluster: &Cluster, _job: JobId) -> bool {
        false
    }

    /// Is called on an actor that came with a scheduler, when the run changes to a scheduler without it. Afterwards
    /// the actor is woken only by the timers that it has set.
    fn on_dismissal(&mut self, _kernel: &mut Kernel) {}
}

/// What an actor says to a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlanReview {
    Accept,
    /// The actor has changed the job so that the plan is out of date, and has had the job queued again.
    Discard,
}

/// An actor of any type.
#[derive(Clone)]
pub struct BoxedActor {
    type_id: TypeId,
    actor: Rc<dyn AnyActor>,
}

impl BoxedActor {
    pub fn new<A: Actor>(actor: A) -> Self {
        Self { type_id: TypeId::of::<A>(), actor: Rc::new(actor) }
    }

    pub fn has_type_of(&self, other: &Self) -> bool {
        self.type_id == other.type_id
    }
}

/// [`Actor`] without its associated type, so that actors of different types fit in one list.
trait AnyActor: Any + DynClone {
    fn on_timer(&mut self, kernel: &mut Kernel, timer: &dyn Any) -> Result<(), Problem>;
    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice);
    fn on_idle(&mut self, kernel: &mut Kernel) -> bool;
    fn on_rest(&mut self, kernel: &mut Kernel) -> bool;
    fn review_plan(&mut self, kernel: &mut Kernel, job: JobId, plan: &Plan) -> PlanReview;
    fn waits_for_health(&self, cluster: &Cluster, job: JobId) -> bool;
    fn on_dismissal(&mut self, kernel: &mut Kernel);
}

impl<A: Actor> AnyActor for A {
    fn on_timer(&mut self, kernel: &mut Kernel, timer: &dyn Any) -> Result<(), Problem> {
        Actor::on_timer(self, kernel, timer.downcast_ref().expect("a timer has the type that its actor declares"))
    }

    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
        Actor::on_notice(self, kernel, notice);
    }

    fn on_idle(&mut self, kernel: &mut Kernel) -> bool {
        Actor::on_idle(self, kernel)
    }

    fn on_rest(&mut self, kernel: &mut Kernel) -> bool {
        Actor::on_rest(self, kernel)
    }

    fn review_plan(&mut self, kernel: &mut Kernel, job: JobId, plan: &Plan) -> PlanReview {
        Actor::review_plan(self, kernel, job, plan)
    }

    fn waits_for_health(&self, cluster: &Cluster, job: JobId) -> bool {
        Actor::waits_for_health(self, cluster, job)
    }

    fn on_dismissal(&mut self, kernel: &mut Kernel) {
        Actor::on_dismissal(self, kernel);
    }
}

/// The actors of a run, in the order in which they are woken.
#[derive(Clone)]
pub(super) struct Actors(Vec<Slot>);

#[derive(Clone)]
struct Slot {
    type_id: TypeId,
    role: Role,
    /// This is `None` while the actor runs, because it then borrows the whole kernel.
    actor: Option<Rc<dyn AnyActor>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Permanent,
    OfScheduler,
    Dismissed,
}

impl Slot {
    fn new(boxed: BoxedActor, role: Role) -> Self {
        Self { type_id: boxed.type_id, role, actor: Some(boxed.actor) }
    }

    /// Returns the actor, unless it is running or has been dismissed.
    fn listener(&self) -> Option<&dyn AnyActor> {
        self.actor.as_deref().filter(|_| self.role != Role::Dismissed)
    }
}

impl Actors {
    pub fn new(of_scheduler: Vec<BoxedActor>, permanent: Vec<BoxedActor>) -> Self {
        let first = of_scheduler.into_iter().map(|actor| Slot::new(actor, Role::OfScheduler));
        let then = permanent.into_iter().map(|actor| Slot::new(actor, Role::Permanent));
        Self(first.chain(then).collect())
    }

    fn position(&self, type_id: TypeId) -> usize {
        self.0
            .iter()
            .position(|slot| slot.type_id == type_id)
            .expect("the run has an actor of this type")
    }
}

impl Kernel {
    /// Returns the run's actor of this type.
    ///
    /// # Panics
    /// If the run has none, or if that actor is running.
    pub fn actor<A: Actor>(&self) -> &A {
        let actors = &self.state.actors;
        let slot = &actors.0[actors.position(TypeId::of::<A>())];
        let actor: &dyn Any = slot.actor.as_deref().expect("the actor is not running");
        actor.downcast_ref().expect("an actor is kept under its own type")
    }

    /// Lets the run's actor of this type do something. This is how a step, or another actor, gives it an order.
    ///
    /// # Panics
    /// If the run has none, or if that actor is running.
    pub fn act<A: Actor, T>(&mut self, action: impl FnOnce(&mut A, &mut Self) -> T) -> T {
        let position = self.state.actors.position(TypeId::of::<A>());
        self.wake(position, |actor, kernel| {
            let actor: &mut dyn Any = actor;
            action(actor.downcast_mut().expect("an actor is kept under its own type"), kernel)
        })
    }

    /// Has the actor `A` woken with this timer at that time.
    pub fn set_timer<A: Actor>(&mut self, time: Millis, kind: TimerKind, timer: A::Timer) {
        self.timers.set(time, kind, Timer::Actor(TypeId::of::<A>(), Rc::new(timer)));
    }

    /// Gives a notice to each actor that is not running.
    pub fn notify(&mut self, notice: Notice) {
        self.wake_until(|actor, kernel| {
            actor.on_notice(kernel, notice);
            false
        });
    }

    pub(super) fn fire_actor_timer(&mut self, actor: TypeId, timer: &dyn Any) -> Result<(), Problem> {
        let position = self.state.actors.position(actor);
        self.wake(position, |actor, kernel| actor.on_timer(kernel, timer))
    }

    pub(super) fn wake_idle_actors(&mut self) -> bool {
        self.wake_until(|actor, kernel| actor.on_idle(kernel))
    }

    pub(super) fn wake_resting_actors(&mut self) -> bool {
        self.wake_until(|actor, kernel| actor.on_rest(kernel))
    }

    pub(super) fn any_actor_discards(&mut self, job: JobId, plan: &Plan) -> bool {
        self.wake_until(|actor, kernel| actor.review_plan(kernel, job, plan) == PlanReview::Discard)
    }

    pub(super) fn any_actor_waits_for_health(&self, job: JobId) -> bool {
        let mut actors = self.state.actors.0.iter().filter_map(Slot::listener);
        actors.any(|actor| actor.waits_for_health(&self.cluster, job))
    }

    /// Installs the actors of a new scheduler, each in place of any of its type, and dismisses the old scheduler's.
    pub(super) fn replace_schedulers_actors(&mut self, actors: Vec<BoxedActor>) {
        let slots = &mut self.state.actors.0;
        slots.retain(|slot| actors.iter().all(|actor| actor.type_id != slot.type_id));
        for position in 0..self.state.actors.0.len() {
            let slot = &mut self.state.actors.0[position];
            if slot.role == Role::OfScheduler {
                slot.role = Role::Dismissed;
                self.wake(position, |actor, kernel| actor.on_dismissal(kernel));
            }
        }
        let new_slots = actors.into_iter().map(|actor| Slot::new(actor, Role::OfScheduler));
        self.state.actors.0.splice(0..0, new_slots);
    }

    /// Wakes one actor after another until `call` returns `true`, and returns whether it did.
    fn wake_until(&mut self, mut call: impl FnMut(&mut dyn AnyActor, &mut Self) -> bool) -> bool {
        for position in 0..self.state.actors.0.len() {
            if self.state.actors.0[position].listener().is_some() && self.wake(position, &mut call) {
                return true;
            }
        }
        false
    }

    fn wake<T>(&mut self, position: usize, call: impl FnOnce(&mut dyn AnyActor, &mut Self) -> T) -> T {
        let mut actor = self.state.actors.0[position]
            .actor
            .take()
            .expect("the actor is not running");
        let result = call(dyn_clone::rc_make_mut(&mut actor), self);
        self.state.actors.0[position].actor = Some(actor);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::super::Scheduler;
    use super::super::testing::{kernel_with, kernel_with_nodes, run, scheduler};
    use super::*;
    use crate::engine::controller::NodeEvent;
    use crate::model::{NodeId, NodeStatus};

    const REPAIR_TIME: Millis = Millis::seconds(60);
    const NODE: NodeId = NodeId(0);

    /// A whole actor: it brings each node that fails back a minute later. To give it to every run, one would put it in
    /// a file under `src/actors` and name it in `actors::all`.
    #[derive(Clone, Default)]
    struct Repairs {
        done: u32,
    }

    impl Actor for Repairs {
        /// The node to bring back.
        type Timer = NodeId;

        fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
            if let Notice::NodeChanged(node) = notice
                && kernel.cluster().node(node).status == NodeStatus::Down
            {
                kernel.set_timer::<Self>(kernel.now() + REPAIR_TIME, TimerKind::Due, node);
            }
        }

        fn on_timer(&mut self, kernel: &mut Kernel, &node: &NodeId) -> Result<(), Problem> {
            kernel.set_node_status(node, NodeStatus::Up);
            kernel.nodes_changed(&[node], NodeEvent::Joined);
            self.done += 1;
            Ok(())
        }
    }

    fn fail_and_run(kernel: &mut Kernel) -> NodeStatus {
        kernel.set_node_status(NODE, NodeStatus::Down);
        run(kernel);
        kernel.cluster().node(NODE).status
    }

    #[test]
    fn an_actor_wakes_on_a_notice_and_on_its_timer() {
        let mut kernel = kernel_with(1, Repairs::default());
        assert_eq!(fail_and_run(&mut kernel), NodeStatus::Up);
        assert_eq!(kernel.now(), REPAIR_TIME);
        assert_eq!(kernel.actor::<Repairs>().done, 1);
    }

    #[test]
    fn a_checkpoint_has_its_own_copy_of_an_actor() {
        let mut kernel = kernel_with(1, Repairs::default());
        let checkpoint = kernel.clone();
        fail_and_run(&mut kernel);
        assert_eq!(checkpoint.actor::<Repairs>().done, 0);
    }

    #[test]
    fn an_undo_takes_back_an_actors_state_and_its_timers() {
        let mut kernel = kernel_with(1, Repairs::default());
        let trial = kernel.begin_trial();
        fail_and_run(&mut kernel);
        kernel.set_node_status(NODE, NodeStatus::Down);
        kernel.undo_trial(trial);
        run(&mut kernel);
        assert_eq!(kernel.now(), Millis(0));
        assert_eq!(kernel.actor::<Repairs>().done, 0);
    }

    #[test]
    fn a_schedulers_actor_comes_and_goes_with_it() {
        let mut kernel = kernel_with_nodes(1);
        kernel.set_scheduler(Scheduler { actors: vec![BoxedActor::new(Repairs::default())], ..scheduler() });
        assert_eq!(fail_and_run(&mut kernel), NodeStatus::Up);
        kernel.set_scheduler(scheduler());
        assert_eq!(fail_and_run(&mut kernel), NodeStatus::Down);
    }
}
