//! Saving the open scenario as it is edited, and before it is left.

use super::address::{self, Entry};
use crate::browser;
use crate::examples::EXAMPLES;
use crate::saved::{self, Saved};
use crate::state::{Action, Dialog, Snapshot};
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use std::{cell::RefCell, rc::Rc};
use yew::Callback;

/// How long an edit on the board waits for the worker to write it into the text, before it is saved without.
const PRINTING_MS: u32 = 1000;

pub struct Keeper {
    dispatch: Callback<Action>,
    /// The open scenario as it was opened or last saved.
    current: RefCell<Option<Saved>>,
    waiting: RefCell<Option<Snapshot>>,
    timer: RefCell<Option<Timeout>>,
}

impl Keeper {
    pub fn new(dispatch: Callback<Action>) -> Rc<Self> {
        let this = Rc::new(Self { dispatch, current: None.into(), waiting: None.into(), timer: None.into() });
        // A phone may end a page that is out of sight without any `beforeunload`.
        for kind in ["beforeunload", "visibilitychange"] {
            let (this, options) = (this.clone(), EventListenerOptions::enable_prevent_default());
            let leave = move |event: &web_sys::Event| {
                this.flush();
                if saved::at_risk() {
                    event.prevent_default();
                }
            };
            EventListener::new_with_options(&gloo_utils::window(), kind, options, leave).forget();
        }
        this
    }

    /// Saves the document if it differs from what was opened or last saved.
    pub fn save(self: &Rc<Self>, now: &Snapshot) {
        self.waiting.replace(Some(now.clone()));
        let this = self.clone();
        self.timer.replace(now.text_lags.then(|| Timeout::new(PRINTING_MS, move || this.flush())));
        if !now.text_lags {
            self.flush();
        }
    }

    fn flush(&self) {
        let Some((now, was)) = self.waiting.take().zip(self.current()) else { return };
        let (text, draft) = (now.text.to_string(), now.draft.map(|draft| draft.text.to_string()));
        let ahead = now.text_lags.then(|| browser::json(&*now.doc)).flatten();
        if (&text, &draft, &ahead) != (&was.text, &was.draft, &was.ahead) {
            self.store(Saved {
                title: now.doc.title.clone(),
                about: crate::words::extent(&now.doc).join(", "),
                text,
                ahead,
                draft,
                ..was
            });
        }
    }

    fn store(&self, mut saved: Saved) {
        let (key, refused) = (saved.key.clone(), saved.refused.is_some());
        saved.store();
        if saved.key != key {
            address::mark(&saved, Entry::Same);
        }
        let (copied, turned) = (!key.is_empty() && saved.key != key, saved.refused.is_some() != refused);
        self.current.replace(Some(saved));
        if copied {
            self.dispatch.emit(offer_list("Another tab has changed this scenario, so this one goes on as a copy."));
        } else if turned {
            // The banner has to be drawn, or taken away.
            self.dispatch.emit(Action::All(Vec::new()));
        }
    }

    pub fn current(&self) -> Option<Saved> {
        self.current.borrow().clone()
    }

    /// Whether the store refused the latest edits.
    pub fn is_unsaved(&self) -> bool {
        self.current.borrow().as_ref().is_some_and(|current| current.refused.is_some())
    }

    pub fn is_open(&self, saved: &Saved) -> bool {
        self.current.borrow().as_ref().is_some_and(|current| current.key == saved.key)
    }

    /// Saves again what the store refused, or what another tab has deleted.
    pub fn retry(&self) {
        self.flush();
        let is_lost = |it: &Saved| it.refused.is_some() || !it.key.is_empty() && saved::find(&it.key).is_none();
        self.current().into_iter().filter(is_lost).for_each(|current| self.store(current));
    }

    /// Saves the open scenario although it was never edited, unless it is an example.
    pub fn keep(&self) {
        let is_new = |it: &Saved| it.key.is_empty() && EXAMPLES.iter().all(|example| example.text != it.text);
        self.current().into_iter().filter(is_new).for_each(|current| self.store(current));
    }

    /// Leaves the open scenario for another, and returns what to say of the work that was left.
    pub fn turn_to(&self, next: Saved) -> Option<Action> {
        next.hold_in_this_tab();
        let key = next.key.clone();
        let left = self.current.replace(Some(next)).filter(|left| !left.key.is_empty() && left.key != key)?;
        Some(offer_list(match left.refused {
            Some(_) => format!("“{}” could not be saved, and is kept only until this tab closes.", left.name(40)),
            None => format!("Your work on “{}” is saved.", left.name(40)),
        }))
    }
}

fn offer_list(text: impl Into<String>) -> Action {
    Action::offer(text, "Show saved work", Action::open(Dialog::Library))
}
