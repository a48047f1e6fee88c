//! Saving the open scenario in the browser as it is edited, and before it is left.
//!
//! A scenario gets a key, and a place in the list of saved work, when it is first edited. Until then only the tab
//! remembers it.

use super::address::{self, Navigation};
use crate::examples::EXAMPLES;
use crate::saved::{Saved, SavedWork};
use crate::state::{Action, Dialog, Draft, Snapshot, State, Unfinished};
use crate::{browser, words};
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

/// How long an edit on the board waits for the engine to write it into the text. After that it is saved as JSON.
const PRINT_WAIT_MS: u32 = 1000;
/// How many letters of a title a notice quotes.
const QUOTED_TITLE_LETTERS: usize = 40;

pub struct Autosave {
    pub saved_work: SavedWork,
    dispatch: Callback<Action>,
    /// The open scenario, as it was opened or as it was last written.
    current: RefCell<Option<Saved>>,
    /// Whether `current` is already the next scenario, while the state still holds the last one.
    is_switching: Cell<bool>,
    changes: RefCell<Changes>,
    /// How many writes the database has yet to confirm. Changes gather meanwhile, so that typing builds up no queue.
    pending_writes: Cell<u32>,
    /// It is set while the changes wait for the engine to write them into the text.
    print_wait: RefCell<Option<Timeout>>,
}

/// What has changed since the scenario was last written.
#[derive(Default)]
struct Changes {
    scenario: Option<(Snapshot, Option<Draft>)>,
    unfinished: Option<Unfinished>,
}

impl Autosave {
    pub(super) fn new(dispatch: Callback<Action>, saved_work: SavedWork) -> Self {
        Self {
            saved_work,
            dispatch,
            current: RefCell::default(),
            is_switching: Cell::default(),
            changes: RefCell::default(),
            pending_writes: Cell::default(),
            print_wait: RefCell::default(),
        }
    }

    /// Returns listeners that save when the page is about to end, and that warn the user if work would be lost.
    pub(super) fn save_before_leaving(self: &Rc<Self>) -> [EventListener; 3] {
        // A phone may end a hidden page without sending either of the first two events.
        ["beforeunload", "pagehide", "visibilitychange"].map(|kind| {
            let autosave = self.clone();
            let save = move |event: &web_sys::Event| {
                autosave.flush();
                if !autosave.saved_work.prepare_to_leave() {
                    event.prevent_default();
                }
            };
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&gloo_utils::window(), kind, options, save)
        })
    }

    /// Saves whatever work differs between one state and the next.
    pub(super) fn follow(self: &Rc<Self>, before: &State, state: &State) {
        if self.is_switching.get() {
            return self.is_switching.set(state.open_count() == before.open_count());
        }
        if is_edited(before, state) {
            let snapshot = &state.history().now;
            self.changes.borrow_mut().scenario = Some((snapshot.clone(), state.draft().cloned()));
            let autosave = self.clone();
            let wait = snapshot
                .text_lags
                .then(|| Timeout::new(PRINT_WAIT_MS, move || autosave.flush()));
            self.print_wait.replace(wait);
        }
        if !state.has_same_unfinished_work(before) {
            self.changes.borrow_mut().unfinished = Some(state.unfinished());
        }
        self.flush_if_idle();
    }

    pub(super) fn current(&self) -> Option<Saved> {
        self.current.borrow().clone()
    }

    /// Returns whether this saved work is the open scenario.
    pub fn is_open(&self, saved: &Saved) -> bool {
        self.current
            .borrow()
            .as_ref()
            .is_some_and(|current| current.key == saved.key)
    }

    /// Returns the list of saved work, with the open scenario up to date in it.
    pub async fn list(self: &Rc<Self>) -> Vec<Saved> {
        self.finish_saving().await;
        self.saved_work.list().await
    }

    /// Saves the latest changes, and waits for the database. It also writes the scenario again if the database refused
    /// it before, or if another tab has deleted it.
    pub(super) async fn finish_saving(self: &Rc<Self>) {
        self.flush();
        if self.current().is_none_or(|current| current.key.is_empty()) {
            return;
        }
        let listed = self.saved_work.list().await;
        let is_in_database = listed.iter().any(|saved| self.is_open(saved) && !saved.unsaved);
        // Another scenario may have been opened during the wait.
        let Some(current) = self.current().filter(|current| !current.key.is_empty()) else {
            return;
        };
        if current.unsaved || !is_in_database {
            let key = self.saved_work.put(&current).await;
            self.confirm_write(&current, key);
        }
    }

    /// Saves the open scenario even though it was never edited, unless it is an example.
    pub(super) fn save_unedited(self: &Rc<Self>) {
        let Some(current) = self.current() else { return };
        let is_example = EXAMPLES.iter().any(|example| *example.text == *current.text);
        if current.key.is_empty() && !is_example {
            self.write(current);
        }
    }

    /// Leaves the open scenario for another. Returns a notice about the work that was left, if there was any.
    pub(super) fn switch_to(self: &Rc<Self>, next: Saved) -> Option<Action> {
        self.flush();
        self.is_switching.set(true);
        let next = next.reopened();
        address::remember_in_tab(&next);
        let next_key = next.key.clone();
        let left = self.current.replace(Some(next))?;
        if left.key.is_empty() || left.key == next_key {
            return None;
        }
        let name = left.name(QUOTED_TITLE_LETTERS);
        Some(offer_saved_work(if left.unsaved {
            format!("“{name}” could not be saved, and may be kept only until this tab closes.")
        } else {
            format!("Your work on “{name}” is saved.")
        }))
    }

    fn flush_if_idle(self: &Rc<Self>) {
        if self.pending_writes.get() == 0 && self.print_wait.borrow().is_none() {
            self.flush();
        }
    }

    /// Writes the changes that have gathered.
    fn flush(self: &Rc<Self>) {
        self.print_wait.take();
        let Changes { scenario, unfinished } = self.changes.take();
        if scenario.is_none() && unfinished.is_none() {
            return;
        }
        let Some(before) = self.current() else { return };
        let mut saved = before.clone();
        if let Some((snapshot, draft)) = scenario {
            copy_scenario(&mut saved, snapshot, draft);
        }
        let is_own_work = saved != before || unfinished.as_ref().is_some_and(Unfinished::is_own_work);
        if let Some(work) = unfinished {
            saved.unfinished = browser::json(&work).map(Rc::from);
        }
        if saved == before {
            return;
        }
        if is_own_work || !saved.key.is_empty() {
            self.write(saved);
        } else {
            address::record(&saved, Navigation::Replace);
            self.current.replace(Some(saved));
        }
    }

    fn write(self: &Rc<Self>, mut saved: Saved) {
        if !self.saved_work.is_available() {
            return;
        }
        let is_new = saved.key.is_empty();
        saved.stamp();
        if is_new {
            address::record(&saved, Navigation::Replace);
        }
        let answer = self.saved_work.put(&saved);
        self.current.replace(Some(saved.clone()));
        self.pending_writes.update(|writes| writes + 1);
        let autosave = self.clone();
        spawn_local(async move {
            let key = answer.await;
            autosave.pending_writes.update(|writes| writes - 1);
            autosave.confirm_write(&saved, key);
            autosave.flush_if_idle();
        });
    }

    /// Takes the database's answer to a write: the key that the scenario was stored under, or `None` for a refusal.
    fn confirm_write(&self, written: &Saved, key: Option<String>) {
        let Some(before) = self.current().filter(|current| current.is_same_opening(written)) else {
            return;
        };
        let after = Saved {
            unsaved: key.is_none(),
            key: key.unwrap_or(before.key.clone()),
            ..before.clone()
        };
        self.current.replace(Some(after.clone()));
        if after.key != before.key {
            address::record(&after, Navigation::Replace);
            self.dispatch
                .emit(offer_saved_work("Another tab has changed this scenario, so this one goes on as a copy."));
        }
        if after.unsaved != before.unsaved {
            self.dispatch.emit(Action::SaveFailed(after.unsaved));
        }
    }
}

fn is_edited(before: &State, state: &State) -> bool {
    let old = &before.history().now;
    let new = &state.history().now;
    let has_new_draft = state.draft().map(|draft| &draft.text) != before.draft().map(|draft| &draft.text);
    !Rc::ptr_eq(&new.text, &old.text) || !Rc::ptr_eq(&new.doc, &old.doc) || has_new_draft
}

fn copy_scenario(saved: &mut Saved, snapshot: Snapshot, draft: Option<Draft>) {
    saved.title.clone_from(&snapshot.doc.title);
    saved.about = words::extent(&snapshot.doc).join(", ");
    saved.ahead = if snapshot.text_lags {
        browser::json(&*snapshot.doc).map(Rc::from)
    } else {
        None
    };
    saved.draft_base = draft
        .as_ref()
        .map(|draft| draft.base.clone())
        .filter(|base| *base != snapshot.text);
    saved.draft = draft.map(|draft| draft.text);
    saved.text = snapshot.text;
}

fn offer_saved_work(text: impl Into<String>) -> Action {
    Action::offer(text, "Show saved work", Action::open(Dialog::Library))
}
