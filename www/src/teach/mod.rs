//! The teaching side: lessons and challenges, the gallery and the tour, presenting, embedding and exports.

mod elsewhere;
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

use crate::embed::Control;
use crate::state::{Card, State};
use placeground::record::count;
use yew::Classes;

/// The classes by which the styles lay the page out for a lesson, a talk, an embed or the tour.
pub fn classes(state: &State) -> Classes {
    let lesson = state.lesson();
    let flags = [
        ("teaching", lesson.is_some()),
        ("presenting", lesson.is_some_and(|it| it.presenting)),
        ("blanked", lesson.is_some_and(|it| it.blank)),
        ("picking", state.awaited_pick().is_some()),
        ("points-at-pending", state.pointed().iter().any(|name| name == "pending")),
        ("locked", state.is_locked()),
        ("embed", state.is_embedded()),
    ];
    let flags = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned());
    let hidden = Control::ALL
        .iter()
        .filter(|it| !state.shows(**it))
        .map(|it| format!("no-{}", it.name()));
    flags.chain(hidden).chain(state.tour_stop().map(tour::class)).collect()
}

/// The sentence under the board, while a lesson rests and has one of its own.
pub fn caption(state: &State) -> Option<String> {
    let card = state
        .card()
        .filter(|_| !state.playhead().is_playing() && state.selected().is_none())?;
    if let Some(it) = state
        .awaited_pick()
        .and_then(|event| state.run().timeline.events[event].decision())
    {
        return Some(format!("Click a node for {}.", state.run().end.alloc_name(it.job, it.group, it.index)));
    }
    let (picture, unit) = (state.picture(), &state.run().timeline.words.alloc);
    let pending = picture.pending_total();
    match card {
        _ if state.moment().is_some() => None,
        Card::Note(_) if !state.doc().is_lesson() => None,
        _ if state.playhead().position == 0 => Some(format!("{}.", count(picture.nodes().len(), "node"))),
        _ => Some(format!("{} running, {pending} pending.", count(picture.running().count(), unit))),
    }
}
