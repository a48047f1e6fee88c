//! The lesson's cards, beside the board.

use crate::course::CourseLesson;
use super::goal::GoalCard;
use super::question::Question;
use super::{Note, progress};
use crate::analysis::Standing;
use crate::effects::Source;
use crate::panels::placement_summary;
use crate::state::{Action, Card, Dialog, Lesson, Stage, LessonAction};
use crate::store::{Store, use_store};
use crate::ui::{Icon, button, icon, icon_button, prose};
use gloo_timers::callback::Timeout;
use gloo_utils::{document, document_element};
use placeground::record::count;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[component]
pub fn Player() -> Html {
    let (store, body, next) = (use_store(), use_node_ref(), use_node_ref());
    let lesson = store.lesson();
    let entry = lesson.and_then(|lesson| lesson.in_course);
    use_effect_with(lesson.is_some_and(|lesson| lesson.presenting), |&presenting| {
        // A browser that refuses leaves the talk in its window.
        if presenting {
            drop(document_element().request_fullscreen());
        }
        || {
            document()
                .fullscreen_element()
                .into_iter()
                .for_each(|_| document().exit_fullscreen())
        }
    });
    // Left on the button that opened the lesson, Space would press that again. An embed takes no focus from its page.
    use_effect_with((store.open_count(), body.clone()), |(_, body)| {
        let body = body.cast::<HtmlElement>().filter(|_| crate::browser::embed().is_none());
        // The gallery gives the focus back as it closes, which may be after this.
        let soon = Timeout::new(0, move || drop(body.map(|body| body.focus())));
        move || drop(soon)
    });
    let (scrolled, fallback) = (body.clone(), next.clone());
    use_effect_with((store.open_count(), store.card(), store.answer()), move |(_, card, _)| {
        scrolled.cast::<Element>().inspect(|body| body.set_scroll_top(0));
        // The button that was pressed may have gone with its card.
        if document().has_focus() == Ok(true) && document().active_element().is_some_and(|it| it.tag_name() == "BODY") {
            fallback
                .cast::<HtmlElement>()
                .filter(|_| *card != Some(Card::Intro))
                .map(|next| next.focus());
        }
    });
    // A challenge is done when its goal is met, which its card finds out.
    let finished = entry.filter(|entry| !entry.is_challenge() && store.has_finished_lesson());
    use_effect_with(finished.map(|entry| entry.name), |name| name.iter().for_each(|name| progress::mark_done(name)));
    let (Some(lesson), Some(card)) = (lesson, store.card()) else {
        return Html::default();
    };
    let on = |teach| store.on(Action::Lesson(teach));
    let at = store.card_index();
    let done = format!("--done:{:.1}%", 100.0 * at as f64 / (lesson.cards.len() - 1).max(1) as f64);
    let label = match card {
        Card::Intro => "Start",
        Card::Ask(_) if store.answer().is_none() => "Show me",
        _ => "Next",
    };
    let loud = label != "Show me" && !matches!(card, Card::Goal(_));
    html! {
        <section class="player" aria-label="Lesson">
            <header style={done}>
                <p class="grow">{ entry.map_or_else(|| "Lesson".into(), CourseLesson::rank) }</p>
                if lesson.presenting {
                    { icon_button(Icon::Close, "Stop presenting", on(LessonAction::Present(false))) }
                } else {
                    { button("quiet", Some(Icon::Screen), "Present", on(LessonAction::Present(true))) }
                    { button("quiet", Some(Icon::Close), "Leave", on(LessonAction::Leave)) }
                }
            </header>
            <div class="card-body" ref={body} tabindex="0" role="group" aria-label="Card">
                <div class="words" aria-live="polite">{ content(&store, lesson, card, entry) }</div>
                if shows_scores(&store, card) { { placement_summary(&store) } }
            </div>
            <footer>
                if at > 0 { { button("", Some(Icon::Back), "Back", on(LessonAction::Back)) } }
                if can_replay(&store, card) { { icon_button(Icon::Replay, "Watch again", on(LessonAction::Replay)) } }
                <span class="grow muted count">{ format!("{} / {}", at + 1, lesson.cards.len()) }</span>
                if at + 1 < lesson.cards.len() {
                    <button ref={next} class={classes!("button", loud.then_some("onward"))} onclick={on(LessonAction::Next)}>
                        { label }{ icon(Icon::Forward) }
                    </button>
                }
            </footer>
        </section>
    }
}

fn shows_scores(store: &Store, card: Card) -> bool {
    let revealing = matches!(card, Card::Ask(step) if store.predicted(step).is_some());
    !store.playhead().is_playing() || revealing && store.playhead().stage != Stage::Filter
}

fn can_replay(store: &Store, card: Card) -> bool {
    let open_question = matches!(card, Card::Ask(_)) && store.answer().is_none();
    store.playhead().position > 0 && !open_question && store.awaited_pick().is_none()
}

pub fn eyebrow(text: &'static str) -> Html {
    html! { <h2 class="eyebrow">{ text }</h2> }
}

/// A step's note, if it has one.
pub fn note_of(store: &Store, step: usize) -> Html {
    let note = store.doc().steps.get(step).and_then(|step| step.note.clone());
    note.map(|text| html! { <Note {text} /> }).unwrap_or_default()
}

fn content(store: &Store, lesson: &Lesson, card: Card, entry: Option<&'static CourseLesson>) -> Html {
    let doc = store.doc();
    match card {
        Card::Intro => html! {
            <>
                <h2>{ if doc.title.is_empty() { "Where will it land?" } else { &doc.title } }</h2>
                if let Some(text) = doc.lesson.intro.clone() { <Note {text} /> }
                if lesson.presenting {
                    <p class="muted">
                        { "→ or PgDn goes on, ← or PgUp back. B blanks the screen, and Esc ends the talk." }
                    </p>
                }
            </>
        },
        Card::Ask(step) => html! { <Question key={step} /> },
        Card::Goal(step) => html! { <GoalCard key={format!("{}-{step}", store.open_count())} /> },
        Card::Note(step) => {
            let verdict = store
                .run()
                .timeline
                .steps
                .get(step)
                .and_then(|record| record.verdict.as_ref());
            let tone = doc
                .steps
                .get(step)
                .zip(verdict)
                .map(|(step, verdict)| Standing::of(step, verdict).tag().0);
            let heading = if store.predicted(step).is_some() { "Why" } else { "What happens" };
            let title = (step < store.run().scenario.steps.len()).then(|| store.run().step_title(step));
            html! {
                <>
                    if doc.is_lesson() { { eyebrow(heading) } } else { <h2>{ title }</h2> }
                    { note_of(store, step) }
                    if let Some(verdict) = verdict {
                        <p class={classes!("callout", tone)}>
                            { prose(&verdict.text) }
                        </p>
                    }
                </>
            }
        }
        Card::End => html! {
            <>
                { eyebrow("Take away") }
                <Note text={doc.lesson.takeaway.clone().unwrap_or_else(|| "That is the end of this lesson.".into())} />
                if !lesson.presenting { { skipped(store, entry) }{ onward(store, entry) } }
            </>
        },
    }
}

/// Leads back to the questions that were skipped, which keep a lesson of the gallery from being done.
fn skipped(store: &Store, entry: Option<&'static CourseLesson>) -> Html {
    let skipped = store.unanswered().len();
    let them = if skipped == 1 { "it" } else { "them" };
    let is_at_stake = entry.is_some_and(|entry| !progress::is_done(entry.name)) && !store.is_embedded();
    html! {
        if skipped > 0 {
            <div class="callout row wrap">
                <p class="grow">
                    { format!("You skipped {}.", count(skipped, "question")) }
                    if is_at_stake { { format!(" The lesson is done once you have answered {them}.") } }
                </p>
                { button("small", None, format!("Answer {them}"), store.on(Action::Lesson(LessonAction::Revisit))) }
            </div>
        }
    }
}

fn onward(store: &Store, entry: Option<&'static CourseLesson>) -> Html {
    let next = entry.and_then(CourseLesson::next).filter(|_| !store.is_embedded());
    html! {
        <div class="ways">
            if let Some(next) = next {
                <button class="card up-next" onclick={store.opens(Source::Lesson(next))}>
                    <span class="muted">{ format!("Up next: {}", next.rank()) }</span>
                    { " " }
                    <strong>{ next.title }</strong>
                </button>
            }
            <div class="row wrap">
                { button("small", Some(Icon::Pencil), "Explore this cluster", store.on(Action::Lesson(LessonAction::Leave))) }
                if !store.is_embedded() {
                    { button("small", Some(Icon::Cap), "All lessons", store.on(Action::open(Dialog::Gallery))) }
                }
            </div>
        </div>
    }
}
