//! Everything that teaches or presents: the gallery, the lesson player, the tour, and taking a run to another page.

mod banner;
mod cards;
mod elsewhere;
mod gallery;
mod glossary;
mod goal;
mod judgement;
mod markdown;
mod note;
mod picture;
mod player;
mod progress;
mod question;
mod report;
mod tour;
mod widgets;

pub use banner::{LessonBar, lesson_form};
pub use elsewhere::Elsewhere;
pub use gallery::{Gallery, LearnButton};
pub use note::Note;
pub use player::Player;
pub use tour::Tour;

use crate::embed::Control;
use crate::state::{Card, State};
use placeground::record::count;
use yew::{Classes, classes};

/// Returns the classes by which the style sheet lays the page out for a lesson, a talk, an embed or the tour.
pub fn classes(state: &State) -> Classes {
    let mut classes = classes!(
        state.lesson().is_some().then_some("teaching"),
        state.is_presenting().then_some("presenting"),
        state.lesson().is_some_and(|lesson| lesson.blank).then_some("blanked"),
        state.awaited_pick().is_some().then_some("picking"),
        state
            .pointed()
            .iter()
            .any(|name| name == "pending")
            .then_some("points-at-pending"),
        state.is_locked().then_some("locked"),
        state.is_embedded().then_some("embed"),
    );
    for control in Control::ALL {
        if !state.shows(control) {
            classes.push(format!("no-{}", control.name()));
        }
    }
    classes.push(state.tour_stop().and_then(tour::class));
    classes
}

/// Returns the sentence under the board, if a lesson is paused and has one of its own.
pub fn caption(state: &State) -> Option<String> {
    let card = state.card()?;
    if state.playhead().is_playing() || state.selected().is_some() {
        return None;
    }
    let run = state.run();
    if let Some(decision) = state.awaited_pick().and_then(|event| run.timeline.events[event].decision()) {
        let name = run.end.alloc_name(decision.job, decision.group, decision.index);
        return Some(format!("Click a node for {name}."));
    }
    // A plain scenario that is being presented keeps its usual captions.
    let is_plain_step = matches!(card, Card::Note(_)) && !state.doc().is_lesson();
    if is_plain_step || state.moment().is_some() {
        return None;
    }
    let picture = state.picture();
    if state.playhead().position == 0 {
        return Some(format!("{}.", count(picture.nodes().len(), "node")));
    }
    let running = count(picture.running().count(), &run.timeline.words.alloc);
    Some(format!("{running} running, {} pending.", picture.pending_total()))
}
