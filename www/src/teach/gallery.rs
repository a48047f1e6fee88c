//! The dialog that lists the lessons and challenges, and the button that opens it.

use super::{glossary, progress};
use crate::board::thumbnail;
use crate::course::{COURSE, CourseLesson};
use crate::effects::{Source, fetch_lesson};
use crate::engine::Engine;
use crate::state::{Action, Dialog, LessonAction, Run};
use crate::store::{Dispatcher, Store, use_dispatcher, use_store};
use crate::ui::{Icon, Modal, button, icon, spawn_until_dropped};
use std::rc::Rc;
use yew::prelude::*;

#[component]
pub fn LearnButton() -> Html {
    let dispatcher = use_dispatcher();
    button("", Some(Icon::Cap), "Learn", dispatcher.on(Action::open(Dialog::Gallery)))
}

#[component]
pub fn Gallery() -> Html {
    let store = use_store();
    progress::use_saved_progress();
    use_effect_with(store.dispatcher().clone(), |dispatcher| {
        let running = spawn_until_dropped(run_previews(dispatcher.clone()));
        move || drop(running)
    });
    let terms = glossary::TERMS
        .iter()
        .map(|term| html! { <><dt>{ term.name }</dt><dd>{ term.meaning }</dd></> });
    html! {
        <Modal title="Learn how schedulers think" wide=true>
            <div class="gallery">
                <div class="callout row wrap">
                    <span class="grow">{ "New here? See what is where on the page, in five short stops." }</span>
                    { button("small", Some(Icon::Pointer), "Take the tour", store.on(Action::Tour(Some(0)))) }
                </div>
                { section(&store, "Lessons", "About five minutes each, in an order that builds.", false) }
                { section(&store, "Challenges", "The engine judges them.", true) }
                <details>
                    <summary>{ "Terms" }</summary>
                    <dl class="glossary">{ for terms }</dl>
                </details>
            </div>
            { footer(&store) }
        </Modal>
    }
}

/// Runs each lesson that has no preview yet. It stops at the first failure, and tries again when the gallery reopens.
async fn run_previews(dispatcher: Dispatcher) {
    // The page's own engine keeps the open scenario loaded, so the previews need another.
    let engine = Engine::default();
    let finished = dispatcher.current().lesson_previews().len();
    for lesson in &COURSE[finished..] {
        let Ok(text) = fetch_lesson(lesson).await else { return };
        let Ok(opened) = engine.parse(&text).await else { return };
        let scenario = Rc::new(opened.scenario);
        let Ok(timeline) = engine.load(&scenario, &text).await else { return };
        dispatcher.send(Action::LessonPreview(Run::new(scenario, *timeline).into()));
    }
}

/// Lists either the challenges or the other lessons.
fn section(store: &Store, title: &'static str, about: &str, lists_challenges: bool) -> Html {
    let lessons = COURSE
        .iter()
        .enumerate()
        .filter(|(_, lesson)| lesson.is_challenge() == lists_challenges);
    let total = lessons.clone().count();
    let done = lessons
        .clone()
        .filter(|(_, lesson)| store.progress().is_done(lesson))
        .count();
    html! {
        <>
            <div class="shelf-title">
                <h3>{ title }</h3>
                <span class="muted grow">{ about }</span>
                <span class="tag">{ format!("{done} of {total} done") }</span>
            </div>
            <div class="shelf" role="group" aria-label={title}>
                { for lessons.map(|(index, lesson)| card(store, index, lesson)) }
            </div>
        </>
    }
}

fn card(store: &Store, index: usize, lesson: &'static CourseLesson) -> Html {
    let preview = store.lesson_previews().get(index);
    html! {
        <button class="card" onclick={store.opens(Source::Lesson(lesson))}>
            <span class="thumb">{ preview.map(|run| thumbnail(run)) }</span>
            <strong>{ format!("{}. {}", lesson.number(), lesson.title) }</strong>
            { " " }
            <span class="muted">{ lesson.about }</span>
            { " " }
            if store.progress().is_done(lesson) {
                <span class="tag good">{ icon(Icon::Check) }{ "Done" }</span>
            }
        </button>
    }
}

fn footer(store: &Store) -> Html {
    let present = store.on(Action::Dialog(None).then(Action::Lesson(LessonAction::Present(true))));
    let change_progress = |change: fn(&Dispatcher)| {
        let dispatcher = store.dispatcher().clone();
        Callback::from(move |_| change(&dispatcher))
    };
    html! {
        <footer>
            <div class="row wrap grow">
                <span class="muted subject">{ "The open scenario" }</span>
                { button("small", Some(Icon::Screen), "Present it", present) }
                if store.lesson().is_none() {
                    { button("small", Some(Icon::Pencil), "Make it a lesson", store.on(Action::open(Dialog::Lesson))) }
                }
            </div>
            if store.progress().can_restore {
                { button("small", Some(Icon::Undo), "Undo forgetting", change_progress(progress::restore)) }
            }
            if !store.progress().done.is_empty() {
                { button("small quiet", None, "Forget my progress", change_progress(progress::forget)) }
            }
        </footer>
    }
}
