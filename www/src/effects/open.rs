//! Opening a link, a file, an example or saved work.

use super::address::{self, Entry};
use super::keep::Keeper;
use crate::browser;
use crate::engine::Engine;
use crate::examples::EXAMPLES;
use crate::saved::Saved;
use crate::state::{Action, Cue, Dialog, Draft, Opening, Panel, Snapshot};
use crate::teach::{course, embed};
use placeground::import::{File, Imported};
use placeground::problem::Problem;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

#[derive(Clone)]
pub enum Source {
    Link(String),
    /// A scenario's text, and where it came from.
    Text(String, Rc<str>),
    /// An import, and the files of its export.
    Imported(Rc<Imported>, Rc<Vec<File>>),
    Example(usize),
    Lesson(&'static course::Entry),
    /// Saved work, by its key.
    Saved(String),
    /// Text that could not be opened, to be mended in the editor.
    Draft(Rc<str>),
    /// What the tab's history says was open, or else the latest saved work, or else the first example.
    LastWork,
}

/// Why something could not be opened, and its text if it has one.
type Failure = (Problem, Option<Rc<str>>);

#[derive(Clone)]
pub struct Opener(Rc<Inner>);

struct Inner {
    engine: Engine,
    dispatch: Callback<Action>,
    keeper: Rc<Keeper>,
    /// Only the latest opening counts.
    latest: Cell<u32>,
}

impl Opener {
    pub fn new(engine: Engine, dispatch: Callback<Action>) -> Self {
        Self(Rc::new(Inner { engine, keeper: Keeper::new(dispatch.clone()), dispatch, latest: 0.into() }))
    }

    /// Opens a scenario in place of the current one, which stays as it is if that fails.
    pub fn open(&self, source: Source) {
        self.load(source, Entry::New);
    }

    /// Opens what the address stands for: on arrival, and after Back or Forward.
    pub fn open_address(&self) {
        self.load(browser::fragment().map_or(Source::LastWork, Source::Link), Entry::Same);
    }

    fn load(&self, source: Source, entry: Entry) {
        let this = self.0.clone();
        let turn = this.latest.get() + 1;
        this.latest.set(turn);
        this.engine.hurry();
        this.dispatch.emit(Action::Fetching(true));
        spawn_local(async move {
            let mut outcome = this.read(&source).await;
            let mut dialog = None;
            if let Err((problem, text)) = &outcome {
                dialog = Some(Action::open(Dialog::Unreadable(name(&source), problem.clone(), text.clone())));
                if this.keeper.current().is_none() {
                    outcome = this.read(&Source::LastWork).await;
                }
            }
            let fit_to_show = match (&source, &outcome) {
                (Source::Link(_), Ok((opening, _))) if entry == Entry::Same && dialog.is_none() => {
                    this.is_redacted(&opening.snapshot).await
                }
                _ => false,
            };
            this.keeper.settle().await;
            if this.latest.get() != turn {
                return;
            }
            let imported = matches!(source, Source::Imported(..));
            let opened = outcome.ok().map(|(opening, saved)| this.adopt(opening, saved, imported));
            if let Some(current) = this.keeper.current().filter(|_| !fit_to_show) {
                address::mark(&current, if opened.is_some() { entry } else { Entry::Same });
            }
            // What was imported or pasted may exist nowhere else.
            if imported || matches!(source, Source::Draft(_)) {
                this.keeper.keep();
            }
            if let Source::Imported(it, files) = &source {
                dialog.get_or_insert_with(|| Action::open(Dialog::Imported(it.clone(), files.clone())));
            }
            this.dispatch
                .emit(Action::All(opened.into_iter().chain(dialog).collect()).then(Action::Fetching(false)));
        });
    }

    /// Stops the run under way. If it was of a scenario being opened, the page keeps the one that it has.
    pub fn stop(&self) {
        self.0.engine.stop_after(0);
        let Some(current) = self.0.keeper.current() else {
            return self.load(Source::Example(0), Entry::Same);
        };
        self.0.latest.set(self.0.latest.get() + 1);
        address::mark(&current, Entry::Same);
        self.0.dispatch.emit(Action::Fetching(false));
    }

    pub fn keeper(&self) -> &Rc<Keeper> {
        &self.0.keeper
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub(super) fn send(&self, action: Action) {
        self.0.dispatch.emit(action);
    }
}

impl Inner {
    async fn read(&self, source: &Source) -> Result<(Opening, Saved), Failure> {
        let example = |index: usize| self.read_text(EXAMPLES[index].text, Cue::After(EXAMPLES[index].steps_done));
        match source {
            Source::Link(link) => {
                let opened = self.engine.open(link).await.map_err(|problem| (problem, None))?;
                let steps_done = embed::steps_done_at_first(&opened.scenario);
                let text = course::text_of_link(&self.engine, &opened).await;
                self.read_text(&text, opened.at.map_or(Cue::After(steps_done), Cue::Show))
                    .await
            }
            Source::Text(_, text) => self.read_text(text, Cue::After(0)).await,
            Source::Imported(it, _) => self.read_text(&it.text, Cue::After(it.scenario.steps.len())).await,
            Source::Example(index) => example(*index).await,
            Source::Lesson(it) => {
                self.read_text(&it.fetch().await.map_err(|it| (it, None))?, Cue::After(0))
                    .await
            }
            Source::Saved(key) => match self.keeper.store.find(key).await {
                Some(saved) => self.read_saved(saved).await,
                None => Err((Problem::new("it has been deleted from this browser's saved work"), None)),
            },
            Source::Draft(text) => {
                self.read_saved(Saved { draft: Some(text.clone()), ..Saved::default() })
                    .await
            }
            Source::LastWork => {
                let Some(saved) = address::last_work(&self.keeper.store).await else {
                    return example(0).await;
                };
                let unedited = EXAMPLES
                    .iter()
                    .position(|it| saved.key.is_empty() && *it.text == *saved.text);
                let (opening, _) = match unedited {
                    Some(index) => example(index).await?,
                    None if saved.key.is_empty() && course::entry(&saved.text).is_some() => {
                        self.read_text(&saved.text, Cue::After(0)).await?
                    }
                    None => return self.read_saved(saved).await,
                };
                Ok((Opening { unfinished: saved.unfinished_work(), ..opening }, saved))
            }
        }
    }

    /// A run that breaks at a step still opens, since the page can show and mend that. An import opens loaded.
    async fn read_text(&self, text: &str, cue: Cue) -> Result<(Opening, Saved), Failure> {
        let failure = |problem| (problem, Some(text.into()));
        let opened = self.engine.open_text(text).await.map_err(failure)?;
        let (doc, text) = (Rc::new(opened.scenario), opened.text.as_str());
        let cue = if cue == Cue::After(0) {
            Cue::After(doc.steps_to_load())
        } else {
            cue
        };
        let run = super::run::run(&self.engine, &doc, text).await.map_err(failure)?;
        let saved = Saved {
            title: doc.title.clone(),
            about: crate::words::extent(&doc).join(", "),
            text: text.into(),
            ..Saved::default()
        };
        let snapshot = Snapshot { doc, text: text.into(), ..Snapshot::default() };
        Ok((Opening { snapshot, draft: None, unfinished: Rc::default(), run: Some(run), cue }, saved))
    }

    /// The user's own work always opens: text that cannot be read comes back as a draft. It is run only once it
    /// is on the page, where a run that takes too long can be stopped.
    async fn read_saved(&self, saved: Saved) -> Result<(Opening, Saved), Failure> {
        // A draft was typed over the text as it stands, so that text is not upgraded under it.
        let parsed = match saved.draft {
            Some(_) => self.engine.parse(saved.latest()).await,
            None => self.engine.open_text(saved.latest()).await,
        };
        // Work in an older shape has been upgraded, and its text has to follow.
        let text_lags = parsed
            .as_ref()
            .is_ok_and(|opened| saved.ahead.is_some() || opened.text != **saved.latest());
        let (text, base) = match &parsed {
            Ok(_) => (saved.draft.as_ref(), saved.draft_base.as_ref().unwrap_or(&saved.text).clone()),
            Err(_) => (saved.draft.as_ref().or(Some(saved.latest())), Rc::default()),
        };
        let draft = text.map(|text| Draft { text: text.clone(), base, obstacle: None });
        let snapshot = Snapshot {
            text: saved.text.clone(),
            text_lags,
            doc: parsed.map(|opened| opened.scenario).unwrap_or_default().into(),
            discarded: None,
        };
        Ok((
            Opening {
                snapshot,
                draft,
                unfinished: saved.unfinished_work(),
                run: None,
                cue: Cue::Stay,
            },
            saved,
        ))
    }

    /// A link that was made by other means may hold secrets.
    async fn is_redacted(&self, it: &Snapshot) -> bool {
        !it.doc.holds_sources()
            || self
                .engine
                .share(&it.doc, None)
                .await
                .is_ok_and(|shared| *shared.text == *it.text)
    }

    fn adopt(&self, opening: Opening, saved: Saved, keeps_unedited: bool) -> Action {
        if keeps_unedited {
            self.keeper.keep();
        }
        let panel = match (&opening.draft, opening.cue) {
            (Some(_), _) => Some(Panel::Text),
            (_, Cue::Show(_)) => Some(Panel::Why),
            _ => None,
        };
        let mut actions = vec![Action::Opened(opening.into())];
        actions.extend(panel.map(Action::Show));
        actions.extend(self.keeper.turn_to(saved));
        Action::All(actions)
    }
}

fn name(source: &Source) -> String {
    match source {
        Source::Link(_) => "This link".into(),
        Source::Text(name, _) => name.clone(),
        Source::Lesson(_) => "The lesson".into(),
        _ => "The scenario".into(),
    }
}
