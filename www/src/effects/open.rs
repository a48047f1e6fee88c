//! Opening a link, a file, an example or saved work, and saving the edits made to it.

use crate::engine::Engine;
use crate::examples::EXAMPLES;
use crate::saved::{self, Saved};
use crate::state::{Action, Cue, Dialog, Draft, Opening, Panel, Snapshot, State};
use crate::{browser, words};
use placeground::import::Imported;
use placeground::problem::Problem;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

#[derive(Clone)]
pub enum Source {
    Link(String),
    /// A scenario's text, and where it came from.
    Text(String, Rc<str>),
    Imported(Rc<Imported>),
    Example(usize),
    Saved(Saved),
    /// Text that could not be opened, to be mended in the editor.
    Draft(Rc<str>),
    /// What this tab had open, or else the latest saved work, or else the first example.
    LastWork,
}

/// Why something could not be opened, and its text if it has one.
type Failure = (Problem, Option<Rc<str>>);

#[derive(Clone)]
pub struct Opener(Rc<Inner>);

struct Inner {
    engine: Engine,
    dispatch: Callback<Action>,
    /// The open scenario as it was last saved.
    current: RefCell<Option<Saved>>,
    /// Only the latest opening counts.
    latest: Cell<u32>,
    unsaved: Cell<bool>,
}

impl Opener {
    pub fn new(engine: Engine, dispatch: Callback<Action>) -> Self {
        Self(Rc::new(Inner { engine, dispatch, current: None.into(), latest: 0.into(), unsaved: false.into() }))
    }

    /// Opens a scenario in place of the current one, which stays as it is if that fails.
    pub fn open(&self, source: Source) {
        let this = self.0.clone();
        let turn = this.latest.get() + 1;
        this.latest.set(turn);
        this.engine.hurry();
        this.dispatch.emit(Action::Fetching(true));
        spawn_local(async move {
            let mut outcome = this.read(&source).await;
            let mut complaint = None;
            if let Err((problem, text)) = &outcome {
                complaint = Some(Action::open(Dialog::Unreadable(name(&source), problem.clone(), text.clone())));
                if this.current.borrow().is_none() {
                    outcome = this.read(&Source::LastWork).await;
                }
            }
            let fit_to_show = match (&source, &outcome) {
                (Source::Link(_), Ok((opening, _))) => this.is_redacted(&opening.snapshot).await,
                _ => false,
            };
            if this.latest.get() != turn {
                return;
            }
            if complaint.is_some() || !fit_to_show {
                browser::clear_fragment();
            }
            let opened = outcome.ok().map(|(opening, saved)| match source {
                Source::Imported(it) => {
                    this.keep();
                    let opened = this.adopt(opening, saved);
                    this.keep();
                    opened.then(Action::open(Dialog::Imported(it.unknown.clone().into())))
                }
                _ => this.adopt(opening, saved),
            });
            this.dispatch
                .emit(Action::All(opened.into_iter().chain(complaint).collect()).then(Action::Fetching(false)));
        });
    }

    /// Stops the run under way. If it was of a scenario being opened, the page keeps the one that it has.
    pub fn stop(&self) {
        self.0.engine.stop_after(0);
        if self.0.current.borrow().is_none() {
            return self.open(Source::Example(0));
        }
        self.0.latest.set(self.0.latest.get() + 1);
        browser::clear_fragment();
        self.0.dispatch.emit(Action::Fetching(false));
    }

    /// Saves the document if it differs from what was opened or last saved.
    pub fn save(&self, state: &State) {
        let now = &state.history.now;
        let draft = now.draft.as_ref().map(|draft| &*draft.text);
        let mut current = self.0.current.borrow_mut();
        let Some(current) = current.as_mut().filter(|it| (&*it.text, it.draft.as_deref()) != (&now.text, draft)) else {
            return;
        };
        browser::clear_fragment();
        let failed = !current.update(&now.doc.title, &now.text, draft);
        if self.0.unsaved.replace(failed) != failed {
            self.0.dispatch.emit(Action::Notify(None));
        }
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub(super) fn send(&self, action: Action) {
        self.0.dispatch.emit(action);
    }

    /// Whether the store refused the latest edits.
    pub fn is_unsaved(&self) -> bool {
        self.0.unsaved.get()
    }

    pub fn is_open(&self, saved: &Saved) -> bool {
        self.0.current.borrow().as_ref().is_some_and(|current| current.key == saved.key)
    }
}

impl Inner {
    async fn read(&self, source: &Source) -> Result<(Opening, Saved), Failure> {
        let example = |index: usize| self.read_text(EXAMPLES[index].text, Cue::After(EXAMPLES[index].steps_done));
        match source {
            Source::Link(link) => {
                let opened = self.engine.open(link).await.map_err(|problem| (problem, None))?;
                self.read_text(&opened.text, opened.at.map_or(Cue::After(0), Cue::Show)).await
            }
            Source::Text(_, text) => self.read_text(text, Cue::After(0)).await,
            Source::Imported(it) => self.read_text(&it.text, Cue::After(it.scenario.steps.len())).await,
            Source::Example(index) => example(*index).await,
            Source::Saved(saved) => self.read_saved(saved.clone()).await,
            Source::Draft(text) => self.read_saved(Saved { draft: Some(text.to_string()), ..Saved::default() }).await,
            Source::LastWork => match saved::in_this_tab().or_else(|| saved::all().into_iter().next()) {
                Some(saved) => match EXAMPLES.iter().position(|it| saved.key.is_empty() && it.text == saved.text) {
                    Some(index) => example(index).await,
                    None => self.read_saved(saved).await,
                },
                None => example(0).await,
            },
        }
    }

    /// A run that breaks at a step still opens, since the page can show and mend that.
    async fn read_text(&self, text: &str, cue: Cue) -> Result<(Opening, Saved), Failure> {
        let failure = |problem| (problem, Some(text.into()));
        let doc = Rc::new(self.engine.parse(text).await.map_err(failure)?.scenario);
        let run = super::run::run(&self.engine, &doc, text).await.map_err(failure)?;
        let saved = Saved { title: doc.title.clone(), text: text.into(), ..Saved::default() };
        let snapshot = Snapshot { doc, text: text.into(), ..Snapshot::default() };
        Ok((Opening { snapshot, run: Some(run), cue }, saved))
    }

    /// The user's own work always opens: text that cannot be read comes back as a draft. It is run only once it
    /// is on the page, where a run that takes too long can be stopped.
    async fn read_saved(&self, saved: Saved) -> Result<(Opening, Saved), Failure> {
        let parsed = self.engine.parse(&saved.text).await;
        let draft = saved.draft.as_deref().or(parsed.is_err().then_some(&saved.text));
        let snapshot = Snapshot {
            doc: parsed.map(|opened| opened.scenario).unwrap_or_default().into(),
            text: saved.text.as_str().into(),
            text_lags: false,
            draft: draft.map(|text| Draft { text: text.into(), problem: None }),
        };
        Ok((Opening { snapshot, run: None, cue: Cue::Stay }, saved))
    }

    /// A link that was made by other means may hold secrets.
    async fn is_redacted(&self, it: &Snapshot) -> bool {
        !it.doc.holds_sources() || self.engine.share(&it.doc, None).await.is_ok_and(|shared| *shared.text == *it.text)
    }

    /// Saves the open scenario although it was never edited, unless it is an example.
    fn keep(&self) {
        let is_new = |it: &&mut Saved| it.key.is_empty() && EXAMPLES.iter().all(|example| example.text != it.text);
        if let Some(current) = self.current.borrow_mut().as_mut().filter(is_new) {
            let Saved { title, text, draft, .. } = current.clone();
            self.unsaved.set(!current.update(&title, &text, draft.as_deref()));
        }
    }

    fn adopt(&self, opening: Opening, saved: Saved) -> Action {
        saved.hold_in_this_tab();
        let panel = match (&opening.snapshot.draft, opening.cue) {
            (Some(_), _) => Some(Panel::Text),
            (_, Cue::Show(_)) => Some(Panel::Why),
            _ => None,
        };
        let mut actions = vec![Action::Opened(opening.into())];
        actions.extend(panel.map(Action::Show));
        let key = saved.key.clone();
        let left = self.current.replace(Some(saved));
        let unsaved = self.unsaved.replace(false);
        if let Some(left) = left.filter(|left| unsaved || (!left.key.is_empty() && left.key != key)) {
            let title = words::clipped(if left.title.is_empty() { "Untitled" } else { &left.title }, 40);
            let text = match unsaved {
                true => format!("“{title}” could not be saved, and is kept only until this tab closes."),
                false => format!("Your work on “{title}” is saved."),
            };
            if unsaved {
                saved::keep_in_memory(left);
            }
            actions.push(Action::offer(text, "Show saved work", Action::open(Dialog::Library)));
        }
        Action::All(actions)
    }
}

fn name(source: &Source) -> String {
    match source {
        Source::Link(_) => "This link".into(),
        Source::Text(name, _) => name.clone(),
        _ => "The scenario".into(),
    }
}
