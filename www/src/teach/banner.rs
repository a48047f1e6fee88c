//! The banner above the board of a lesson that is not being played, or of an embed. Also the form that it opens.

use crate::browser;
use crate::effects::Source;
use crate::forms::{self, Form};
use crate::state::{Action, Cue, Dialog, Edited, LessonAction, Submission};
use crate::store::{Dispatcher, Same, Store, use_store};
use crate::ui::{FormDialog, Icon, button};
use placeground::scenario::Scenario;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// Leads back into a lesson that the user has left. In an embed, it shows the title and a link to the full page.
#[component]
pub fn LessonBar() -> Html {
    let store = use_store();
    let has_left_lesson = store.lesson().is_none() && store.doc().is_lesson();
    // The link is the address that the embed was opened with.
    let link = use_memo((), |()| browser::home_address() + &browser::fragment().unwrap_or_default());
    // An attempt cannot change while the lesson is not being played.
    let attempt = use_memo((has_left_lesson, Same(store.doc().clone())), |_| {
        if has_left_lesson {
            store.attempt_as_scenario().map(Rc::new)
        } else {
            None
        }
    });
    let play = button("small", Some(Icon::Play), "Play the lesson", store.on(Action::Lesson(LessonAction::Start)));
    html! {
        if store.is_embedded() {
            <div class="banner embed-bar">
                <strong>{ &store.doc().title }</strong>
                if has_left_lesson {
                    { play }
                }
                <a href={String::clone(&link)} target="_blank" rel="noopener">{ "Open in Placeground" }</a>
            </div>
        } else if has_left_lesson {
            <div class="banner">
                if let Some(attempt) = &*attempt {
                    <p class="grow">{ "This is the lesson as it was written, without what you tried." }</p>
                    { open_attempt_button(store.dispatcher().clone(), attempt.clone()) }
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

fn open_attempt_button(dispatcher: Dispatcher, attempt: Rc<Scenario>) -> Html {
    let onclick = Callback::from(move |_| spawn_local(open_attempt(dispatcher.clone(), attempt.clone())));
    button("small", Some(Icon::Copy), "Open what I tried", onclick)
}

/// Opens an attempt as a scenario of its own.
async fn open_attempt(dispatcher: Dispatcher, attempt: Rc<Scenario>) {
    match dispatcher.engine().print(&attempt, "").await {
        Ok(text) => dispatcher.opener().open(Source::Text("What you tried".into(), text.into())),
        Err(problem) => dispatcher.send(Action::say(format!("What you tried could not be opened: {problem}."))),
    }
}

/// Draws the form for a lesson's title, opening and ending.
pub fn lesson_form(store: &Store) -> Html {
    let form = Form::fill(store, |form| {
        let mut title = store.doc().title.clone();
        let mut lesson = store.doc().lesson.clone();
        forms::lesson::bind_frame(form, &mut title, &mut lesson);
        let edit = Action::edit(Cue::Stay, move |doc| {
            doc.title.clone_from(&title);
            doc.lesson.clone_from(&lesson);
        });
        Submission::new(Edited::Words, edit)
    });
    let about = "A lesson is this scenario with words around it. Give its steps notes, questions and goals \
                 with their pencils, under More. Share then makes a link that opens as a lesson.";
    html! { <FormDialog key="lesson" title="Opening and ending" {about} accept="Save" {form} /> }
}
