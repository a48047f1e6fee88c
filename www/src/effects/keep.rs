//! Saving the open scenario as it is edited, and before it is left.

use super::address::{self, Entry};
use crate::browser;
use crate::examples::EXAMPLES;
use crate::saved::{Saved, SavedWork};
use crate::state::{Action, Dialog, Draft, Snapshot, State, Unfinished};
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

/// How long an edit on the board waits for the worker to write it into the text, before it is saved without.
const PRINTING_MS: u32 = 1000;

pub struct Keeper {
    dispatch: Callback<Action>,
    pub store: SavedWork,
    /// The open scenario as it was opened or last handed to the store.
    current: RefCell<Option<Saved>>,
    /// `current` is already the next scenario, and the state is still the last one's.
    turning: Cell<bool>,
    changes: RefCell<Changes>,
    /// How many writes the store has yet to answer. Changes gather meanwhile, so that typing builds up no queue.
    writes: Cell<u32>,
    /// Set while the changes wait for the worker to print them.
    printing: RefCell<Option<Timeout>>,
}

/// What has changed since the scenario was last handed to the store.
#[derive(Default)]
struct Changes {
    scenario: Option<(Snapshot, Option<Draft>)>,
    unfinished: Option<Rc<Unfinished>>,
}

impl Keeper {
    pub fn new(dispatch: Callback<Action>) -> Rc<Self> {
        let this = Rc::new(Self {
            dispatch,
            store: SavedWork::open(),
            current: RefCell::default(),
            turning: Cell::default(),
            changes: RefCell::default(),
            writes: Cell::default(),
            printing: RefCell::default(),
        });
        // A phone may end a page that is out of sight without either of the other two.
        for kind in ["beforeunload", "pagehide", "visibilitychange"] {
            let (this, options) = (this.clone(), EventListenerOptions::enable_prevent_default());
            let leave = move |event: &web_sys::Event| {
                this.flush();
                if !this.store.leave() {
                    event.prevent_default();
                }
            };
            EventListener::new_with_options(&gloo_utils::window(), kind, options, leave).forget();
        }
        this
    }

    /// Saves whatever work differs between one state and the next.
    pub fn follow(self: &Rc<Self>, before: &State, state: &State) {
        if self.turning.get() {
            return self.turning.set(state.openings == before.openings);
        }
        let (now, then) = (&state.history.now, &before.history.now);
        let edited = !Rc::ptr_eq(&now.text, &then.text)
            || !Rc::ptr_eq(&now.doc, &then.doc)
            || state.draft.as_ref().map(|draft| &draft.text) != before.draft.as_ref().map(|draft| &draft.text);
        if edited {
            self.changes.borrow_mut().scenario = Some((now.clone(), state.draft.clone()));
            let this = self.clone();
            self.printing
                .replace(now.text_lags.then(|| Timeout::new(PRINTING_MS, move || this.flush())));
        }
        if !Rc::ptr_eq(&state.unfinished, &before.unfinished) && state.unfinished != before.unfinished {
            self.changes.borrow_mut().unfinished = Some(state.unfinished.clone());
        }
        self.flush_if_idle();
    }

    fn flush_if_idle(self: &Rc<Self>) {
        if self.writes.get() == 0 && self.printing.borrow().is_none() {
            self.flush();
        }
    }

    /// Hands the changes to the store.
    fn flush(self: &Rc<Self>) {
        self.printing.take();
        let Changes { scenario, unfinished } = self.changes.take();
        let Some(was) = self.current().filter(|_| scenario.is_some() || unfinished.is_some()) else {
            return;
        };
        let mut saved = was.clone();
        if let Some((now, draft)) = scenario {
            saved.title.clone_from(&now.doc.title);
            saved.about = crate::words::extent(&now.doc).join(", ");
            saved.ahead = now.text_lags.then(|| browser::json(&*now.doc)).flatten().map(Rc::from);
            saved.draft_base = draft
                .as_ref()
                .map(|draft| draft.base.clone())
                .filter(|base| *base != now.text);
            saved.draft = draft.map(|draft| draft.text);
            saved.text = now.text;
        }
        let is_own_work = saved != was || unfinished.as_ref().is_some_and(|work| work.is_own_work());
        if let Some(work) = unfinished {
            saved.unfinished = browser::json(&*work).map(Rc::from);
        }
        if saved == was {
            return;
        }
        if is_own_work || !saved.key.is_empty() {
            self.write(saved);
        } else {
            address::mark(&saved, Entry::Same);
            self.current.replace(Some(saved));
        }
    }

    fn write(self: &Rc<Self>, mut saved: Saved) {
        if !self.store.is_available() {
            return;
        }
        let is_new = saved.key.is_empty();
        saved.stamp();
        if is_new {
            address::mark(&saved, Entry::Same);
        }
        let (this, answer) = (self.clone(), self.store.put(&saved));
        self.current.replace(Some(saved.clone()));
        self.writes.update(|writes| writes + 1);
        spawn_local(async move {
            let key = answer.await;
            this.writes.update(|writes| writes - 1);
            this.written(&saved, key);
            this.flush_if_idle();
        });
    }

    /// Takes the store's answer: the key that it gave the entry, or `None` if it refused it.
    fn written(&self, saved: &Saved, key: Option<String>) {
        let Some(was) = self.current().filter(|current| current.is_same_opening(saved)) else {
            return;
        };
        let now = Saved { unsaved: key.is_none(), key: key.unwrap_or(was.key.clone()), ..was.clone() };
        self.current.replace(Some(now.clone()));
        if now.key != was.key {
            address::mark(&now, Entry::Same);
            self.dispatch
                .emit(offer_list("Another tab has changed this scenario, so this one goes on as a copy."));
        } else if now.unsaved != was.unsaved {
            // The banner has to be drawn, or taken away.
            self.dispatch.emit(Action::All(Vec::new()));
        }
    }

    pub fn current(&self) -> Option<Saved> {
        self.current.borrow().clone()
    }

    /// Whether the store refused the latest edits.
    pub fn is_unsaved(&self) -> bool {
        self.current.borrow().as_ref().is_some_and(|current| current.unsaved)
    }

    pub fn is_open(&self, saved: &Saved) -> bool {
        self.current
            .borrow()
            .as_ref()
            .is_some_and(|current| current.key == saved.key)
    }

    /// Saves the latest changes, and saves again what the store refused or another tab has deleted. It ends once the
    /// store has answered.
    pub async fn settle(self: &Rc<Self>) {
        self.flush();
        if self.current().is_none_or(|current| current.key.is_empty()) {
            return;
        }
        let listed = self.store.list().await;
        let is_safe = listed.iter().any(|saved| self.is_open(saved) && !saved.unsaved);
        if let Some(current) = self.current().filter(|it| !it.key.is_empty() && (it.unsaved || !is_safe)) {
            self.written(&current, self.store.put(&current).await);
        }
    }

    /// Saves the open scenario although it was never edited, unless it is an example.
    pub fn keep(self: &Rc<Self>) {
        let is_new = |it: &Saved| it.key.is_empty() && EXAMPLES.iter().all(|example| *example.text != *it.text);
        if let Some(current) = self.current().filter(is_new) {
            self.write(current);
        }
    }

    /// Leaves the open scenario for another, and returns what to say of the work that was left.
    pub fn turn_to(self: &Rc<Self>, next: Saved) -> Option<Action> {
        self.flush();
        self.turning.set(true);
        let next = next.reopened();
        address::hold_in_this_tab(&next);
        let key = next.key.clone();
        let left = self
            .current
            .replace(Some(next))
            .filter(|left| !left.key.is_empty() && left.key != key)?;
        Some(offer_list(match left.unsaved {
            true => format!("“{}” could not be saved, and may be kept only until this tab closes.", left.name(40)),
            false => format!("Your work on “{}” is saved.", left.name(40)),
        }))
    }
}

fn offer_list(text: impl Into<String>) -> Action {
    Action::offer(text, "Show saved work", Action::open(Dialog::Library))
}
