//! The gallery of lessons and challenges, and the ways into a lesson of one's own.

use crate::course::{COURSE, CourseLesson};
use super::{glossary, progress};
use crate::board::thumbnail;
use crate::effects::Source;
use crate::engine::Engine;
use crate::forms::{self, Form};
use crate::state::{Action, Cue, Dialog, Edited, Run, Submission, LessonAction};
use crate::store::{Same, Store, use_store};
use crate::ui::{FormDialog, Icon, Modal, button, icon};
use futures_util::future::abortable;
use placeground::scenario::Scenario;
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

thread_local! {
    /// The thumbnails that have been drawn so far, in the course's order.
    static THUMBNAILS: RefCell<Vec<Html>> = RefCell::default();
}

async fn draw_thumbnails(drawn: impl Fn()) {
    let engine = Engine::default();
    for entry in &COURSE[THUMBNAILS.with_borrow(Vec::len)..] {
        let Ok(text) = crate::effects::fetch_lesson(entry).await else { return };
        let Ok(opened) = engine.parse(&text).await else { return };
        let scenario = Rc::new(opened.scenario);
        let Ok(timeline) = engine.load(&scenario, &text).await else { return };
        THUMBNAILS.with_borrow_mut(|all| all.push(thumbnail(&Run::new(scenario, *timeline))));
        drawn();
    }
}

#[component]
pub fn LearnButton() -> Html {
    let store = use_store();
    button("", Some(Icon::Cap), "Learn", store.on(Action::open(Dialog::Gallery)))
}

#[component]
pub fn Gallery() -> Html {
    let (store, redraw) = (use_store(), use_force_update());
    let drawn = redraw.clone();
    use_effect_with((), move |()| {
        let (drawing, handle) = abortable(draw_thumbnails(move || drawn.force_update()));
        spawn_local(async move { drawing.await.unwrap_or_default() });
        move || handle.abort()
    });
    let card = |(index, entry): (usize, &'static CourseLesson)| {
        html! {
            <button class="card" onclick={store.opens(Source::Lesson(entry))}>
                <span class="thumb">{ THUMBNAILS.with_borrow(|all| all.get(index).cloned()) }</span>
                <strong>{ format!("{}. {}", entry.number(), entry.title) }</strong>
                { " " }
                <span class="muted">{ entry.about }</span>
                { " " }
                if progress::is_done(entry.name) { <span class="tag good">{ icon(Icon::Check) }{ "Done" }</span> }
            </button>
        }
    };
    let shelf = |title: &'static str, about: &str, challenges: bool| {
        let entries = COURSE.iter().enumerate().filter(|(_, it)| it.is_challenge() == challenges);
        let done = entries.clone().filter(|(_, it)| progress::is_done(it.name)).count();
        html! {
            <>
                <div class="shelf-title">
                    <h3>{ title }</h3>
                    <span class="muted grow">{ about }</span>
                    <span class="tag">{ format!("{done} of {} done", entries.clone().count()) }</span>
                </div>
                <div class="shelf" role="group" aria-label={title}>{ for entries.map(card) }</div>
            </>
        }
    };
    let change_progress = |change: fn()| {
        let redraw = redraw.clone();
        Callback::from(move |_| {
            change();
            redraw.force_update();
        })
    };
    let present = store.on(Action::Dialog(None).then(Action::Lesson(LessonAction::Present(true))));
    let write = store.on(Action::open(Dialog::Lesson));
    let term = |(term, meaning): &(&str, &str)| html! { <><dt>{ *term }</dt><dd>{ *meaning }</dd></> };
    html! {
        <Modal title="Learn how schedulers think" wide=true>
            <div class="gallery">
                <div class="callout row wrap">
                    <span class="grow">{ "New here? See what is where on the page, in five short stops." }</span>
                    { button("small", Some(Icon::Pointer), "Take the tour", store.on(Action::Tour(Some(0)))) }
                </div>
                { shelf("Lessons", "About five minutes each, in an order that builds.", false) }
                { shelf("Challenges", "The engine judges them.", true) }
                <details>
                    <summary>{ "Terms" }</summary>
                    <dl class="glossary">{ for glossary::TERMS.iter().map(term) }</dl>
                </details>
            </div>
            <footer>
                <div class="row wrap grow">
                    <span class="muted subject">{ "The open scenario" }</span>
                    { button("small", Some(Icon::Screen), "Present it", present) }
                    if store.lesson().is_none() {
                        { button("small", Some(Icon::Pencil), "Make it a lesson", write) }
                    }
                </div>
                if progress::can_restore() {
                    { button("small", Some(Icon::Undo), "Undo forgetting", change_progress(progress::restore)) }
                }
                if COURSE.iter().any(|entry| progress::is_done(entry.name)) {
                    { button("small quiet", None, "Forget my progress", change_progress(progress::forget)) }
                }
            </footer>
        </Modal>
    }
}

/// Over the board: the way back into a lesson, or an embed's title and its way out.
#[component]
pub fn LessonBar() -> Html {
    let store = use_store();
    let play = button("small", Some(Icon::Play), "Play the lesson", store.on(Action::Lesson(LessonAction::Start)));
    let paused = store.lesson().is_none() && store.doc().is_lesson();
    let link = use_memo((), |()| crate::browser::home_address() + &crate::browser::fragment().unwrap_or_default());
    let attempt = use_memo((paused, Same(store.doc().clone())), |_| {
        paused.then(|| store.attempt_as_scenario().map(Rc::new))?
    });
    html! {
        if store.is_embedded() {
            <div class="banner embed-bar">
                <strong>{ &store.doc().title }</strong>
                if paused { { play } }
                <a href={String::clone(&link)} target="_blank" rel="noopener">{ "Open in Placeground" }</a>
            </div>
        } else if paused {
            <div class="banner">
                if let Some(attempt) = &*attempt {
                    <p class="grow">{ "This is the lesson as it was written, without what you tried." }</p>
                    { button("small", Some(Icon::Copy), "Open what I tried", open_copy(&store, attempt.clone())) }
                } else {
                    <p class="grow">
                        { "This is a lesson. A step's pencil, under More, edits its note, question and goal." }
                    </p>
                }
                { button("small", Some(Icon::Pencil), "Opening and ending", store.on(Action::open(Dialog::Lesson))) }
                { play }
            </div>
        }
    }
}

/// A handler that opens an attempt as a scenario of its own.
fn open_copy(store: &Store, attempt: Rc<Scenario>) -> Callback<MouseEvent> {
    let store = store.clone();
    Callback::from(move |_| {
        let (store, attempt) = (store.clone(), attempt.clone());
        spawn_local(async move {
            match store.dispatcher().engine().print(&attempt, "").await {
                Ok(text) => store.dispatcher().opener().open(Source::Text("What you tried".into(), text.into())),
                Err(problem) => store.dispatcher().send(Action::say(format!("What you tried could not be opened: {problem}."))),
            }
        });
    })
}

pub fn lesson_form(store: &Store) -> Html {
    let form = Form::fill(store, |form| {
        let (mut title, mut lesson) = (store.doc().title.clone(), store.doc().lesson.clone());
        forms::lesson::bind_frame(form, &mut title, &mut lesson);
        let edit = Action::edit(Cue::Stay, move |doc| (doc.title, doc.lesson) = (title.clone(), lesson.clone()));
        Submission::new(Edited::Words, edit)
    });
    let about = "A lesson is this scenario with words around it. Give its steps notes, questions and goals \
                 with their pencils, under More. Share then makes a link that opens as a lesson.";
    html! { <FormDialog key="lesson" title="Opening and ending" {about} accept="Save" {form} /> }
}
