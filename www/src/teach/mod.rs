//! The teaching side: lessons and challenges, the gallery and the tour, presenting, embedding and exports.

pub mod course;
mod elsewhere;
pub mod embed;
mod gallery;
mod glossary;
mod goal;
mod markdown;
mod note;
mod picture;
mod player;
mod progress;
mod question;
mod report;
mod tour;

pub use elsewhere::Elsewhere;
pub use gallery::{Gallery, LearnButton, LessonBar, lesson_form};
pub use note::Note;
pub use player::Player;
pub use tour::Tour;

use crate::state::{Action, Card, State, Teach};
use placeground::record::count;
use yew::Classes;

/// Whether the scenario is only to be watched: no gesture or key edits it.
pub fn locked(state: &State) -> bool {
    state.lesson.is_some() || !embed::shows("edit")
}

/// The classes by which the styles lay the page out for a lesson, a talk, an embed or the tour.
pub fn classes(state: &State) -> Classes {
    let lesson = state.lesson.as_ref();
    let flags = [
        ("teaching", lesson.is_some()),
        ("presenting", lesson.is_some_and(|it| it.presenting)),
        ("blanked", lesson.is_some_and(|it| it.blank)),
        ("picking", state.awaited_pick().is_some()),
        ("points-at-pending", state.pointed().iter().any(|name| name == "pending")),
        ("locked", locked(state)),
        ("embed", embed::is_embedded()),
    ];
    let flags = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned());
    let hidden = embed::CONTROLS
        .iter()
        .filter(|it| !embed::shows(it.0))
        .map(|it| format!("no-{}", it.0));
    flags.chain(hidden).chain(state.tour.map(tour::class)).collect()
}

/// What a key does in a lesson. A clicker sends PgUp and PgDn or arrows, F5 or Esc, and `.` or B.
pub fn key(state: &State, key: &str) -> Option<Action> {
    let presenting = state.lesson.as_ref()?.presenting;
    Some(Action::Teach(match key {
        "pagedown" | "arrowright" | " " => Teach::Next,
        "pageup" | "arrowleft" => Teach::Back,
        "arrowdown" if presenting => Teach::Next,
        "arrowup" if presenting => Teach::Back,
        "home" => Teach::Start,
        "r" => Teach::Replay,
        "." | "b" if presenting => Teach::Blank,
        "f" => Teach::Present(!presenting),
        "f5" if presenting => Teach::Present(true),
        "escape" if presenting => Teach::Present(false),
        "escape" => return Some(Action::Select(None)),
        "?" => return Some(Action::open(crate::state::Dialog::Keys)),
        digit => {
            let choices = state.question()?.1.choices.len();
            let choice = digit.parse::<usize>().ok().filter(|it| (1..=choices).contains(it))?;
            Teach::Answer(crate::state::Answer::Choice(choice - 1))
        }
    }))
}

/// The sentence under the board, while a lesson rests and has one of its own.
pub fn caption(state: &State) -> Option<String> {
    let card = state
        .card()
        .filter(|_| !state.playhead.playing() && state.selected.is_none())?;
    if let Some(it) = state
        .awaited_pick()
        .and_then(|event| state.run.timeline.events[event].decision())
    {
        return Some(format!("Click a node for {}.", state.run.end.alloc_name(it.job, it.group, it.index)));
    }
    let (picture, unit) = (state.picture(), &state.run.timeline.words.alloc);
    let pending = picture.pending_total();
    match card {
        _ if state.moment().is_some() => None,
        Card::Note(_) if !state.doc().is_lesson() => None,
        _ if state.playhead.position == 0 => Some(format!("{}.", count(picture.nodes().len(), "node"))),
        _ => Some(format!("{} running, {pending} pending.", count(picture.running().count(), unit))),
    }
}
