//! Playing a scenario as a lesson: a row of cards, each of which says where the playhead belongs.
//!
//! Nothing here changes the document. What the learner does goes into a [`Bookmark`], and an attempt at a goal is
//! run in the document's place for as long as its card is shown.

use super::{Action, Answer, Attempt, Bookmark, Cue, State, Transport, View};
use crate::edit::policy;
use crate::teach::course::{self, Entry};
use placeground::model::NodeId;
use placeground::record::Moment;
use placeground::scenario::{Ask, Goal, Scenario};
use std::rc::Rc;

/// A lesson plays this many times as fast as the playground, since its cards do the explaining.
const PACE: f64 = 2.0;

/// The number in a card is its step's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Card {
    Intro,
    Ask(usize),
    Note(usize),
    Goal(usize),
    End,
}

#[derive(Clone)]
pub enum Teach {
    Start,
    Leave,
    /// Starts presenting, or stops.
    Present(bool),
    /// Blanks the screen, or brings it back.
    Blank,
    Next,
    Back,
    Replay,
    Answer(Answer),
    /// Goes back to the first question that was skipped, and asks the skipped ones again.
    Revisit,
    /// Makes one of the goal's cures.
    Try(usize),
    /// Tries the preset of this name.
    Preset(String),
    /// Holds the text that is being typed for an option, by the option's dotted key.
    Type(String, String),
    /// Tries the options that have been typed.
    Tune,
    /// Takes back the last placement that was made by hand.
    Unplace,
    /// Takes back the whole attempt at the goal.
    Reset,
    /// Brings back the answers and attempts that starting afresh has put away.
    Restore(Box<Bookmark>),
}

#[derive(Clone)]
pub struct Lesson {
    /// Set if it is one of the page's own.
    pub entry: Option<&'static Entry>,
    pub cards: Rc<[Card]>,
    /// The document with the attempt that is on show, if there is one.
    pub(super) attempted: Option<Rc<Scenario>>,
    pub presenting: bool,
    pub blank: bool,
    /// It was started only to be presented, and ends with that.
    only_presented: bool,
}

/// A scenario that is no lesson gets a card for every step, so that it can be presented.
fn cards(doc: &Scenario) -> Rc<[Card]> {
    let (mut cards, every_step) = (vec![Card::Intro], !doc.is_lesson());
    for (index, step) in doc.steps.iter().enumerate() {
        let keys = &step.teaching;
        cards.extend(keys.ask.as_ref().map(|_| Card::Ask(index)));
        // A question of choice shows the note with its answer.
        let told = keys.ask.as_ref().is_some_and(|ask| !ask.choices.is_empty());
        cards.extend(
            (!told && (every_step || step.note.is_some() || !keys.point.is_empty())).then_some(Card::Note(index)),
        );
        cards.extend(keys.goal.as_ref().map(|_| Card::Goal(index)));
    }
    cards.into_iter().chain((!every_step).then_some(Card::End)).collect()
}

impl State {
    pub fn card(&self) -> Option<Card> {
        self.lesson.as_ref()?.cards.get(self.card_index()).copied()
    }

    pub fn question(&self) -> Option<(usize, &Ask)> {
        let Card::Ask(step) = self.card()? else { return None };
        Some((step, self.doc().steps.get(step)?.teaching.ask.as_deref()?))
    }

    pub fn goal(&self) -> Option<(usize, &Goal)> {
        let Card::Goal(step) = self.card()? else { return None };
        Some((step, self.doc().steps.get(step)?.teaching.goal.as_deref()?))
    }

    /// The event of the placement that a step asks to have predicted.
    pub fn predicted(&self, step: usize) -> Option<usize> {
        let ask = self
            .doc()
            .steps
            .get(step)?
            .teaching
            .ask
            .as_ref()
            .filter(|ask| ask.choices.is_empty())?;
        self.run
            .timeline
            .find(Moment { step: step as u32, placement: ask.placement.unwrap_or(1).checked_sub(1)? })
    }

    /// The event of the placement that waits for the learner to pick a node.
    pub fn awaited_pick(&self) -> Option<usize> {
        if let Some((step, _)) = self.question() {
            return self.predicted(step).filter(|_| self.answer().is_none());
        }
        let (step, _) = self.goal().filter(|(_, goal)| goal.by_hand)?;
        let mut events = self.run.timeline.events[..self.run.span(step).end].iter();
        events.position(|event| event.decision().is_some_and(|it| it.pin_slot.is_some() && !it.pinned))
    }

    /// The names that are ringed on the board.
    pub fn pointed(&self) -> &[String] {
        let step = match (self.card(), self.answer()) {
            (Some(Card::Note(step)), _) => step,
            (Some(Card::Ask(step)), Some(_)) if self.predicted(step).is_none() => step,
            _ => return &[],
        };
        self.doc()
            .steps
            .get(step)
            .filter(|_| !self.playhead.playing())
            .map_or(&[], |step| &step.teaching.point)
    }

    pub(super) fn teach(&mut self, teach: Teach) {
        let Some(lesson) = &mut self.lesson else {
            match teach {
                Teach::Start => self.start_lesson(false),
                Teach::Present(true) => self.start_lesson(true),
                _ => {}
            }
            return;
        };
        match teach {
            Teach::Present(false) if lesson.only_presented => self.leave_lesson(),
            Teach::Present(on) => (lesson.presenting, lesson.blank) = (on, false),
            Teach::Blank => lesson.blank = !lesson.blank,
            Teach::Next | Teach::Back if lesson.blank => lesson.blank = false,
            Teach::Leave => self.leave_lesson(),
            Teach::Start => {
                self.bookmark_mut().reopen_questions(|_| false);
                self.go_to_card(0);
            }
            Teach::Restore(earlier) => {
                let card = self.bookmark_mut().card;
                *self.bookmark_mut() = *earlier;
                self.bookmark_mut().card = card;
                self.show_card();
            }
            Teach::Back => self.go_to_card(self.card_index().saturating_sub(1)),
            Teach::Next => self.go_on(),
            Teach::Replay => self.replay_card(),
            Teach::Answer(answer) => {
                if let Some((step, _)) = self.question() {
                    self.bookmark_mut().give_answer(step, answer);
                    self.replay_card();
                }
            }
            Teach::Revisit => {
                if let Some(&first) = self.unanswered().first() {
                    self.bookmark_mut().reopen_questions(|answer| answer != Answer::Passed);
                    self.go_to_card(first);
                }
            }
            Teach::Try(cure) => self.try_out(|attempt| *attempt = Attempt { cure: Some(cure), ..Attempt::default() }),
            Teach::Preset(name) => {
                let preset = self.presets.iter().find(|preset| preset.name == name);
                let policy = preset.map(|preset| policy::switched(&self.doc().policy, preset));
                // The lesson's own preset stands for its whole policy, with any parts that it has added.
                let policy = policy.filter(|policy| policy.preset != self.doc().policy.preset);
                self.try_out(|attempt| attempt.policy = policy);
            }
            Teach::Type(key, text) => self.change_attempt(|attempt| drop(attempt.typed.insert(key, text))),
            Teach::Tune => {
                let policy = self.played().policy.clone();
                self.try_out(|attempt| attempt.tune(policy));
            }
            Teach::Unplace => self.try_out(|attempt| drop(attempt.picks.pop())),
            Teach::Reset => self.try_out(|attempt| *attempt = Attempt::default()),
        }
    }

    /// Takes up the lesson of a scenario that has just been opened. With a bookmark it goes on where it was, and
    /// without one it begins if the scenario was opened `from_the_start`.
    pub(super) fn open_lesson(&mut self, from_the_start: bool) {
        match self.bookmark().map(|bookmark| bookmark.card) {
            Some(Some(card)) if card < cards(self.doc()).len() => self.enter_lesson(false),
            None if from_the_start && self.doc().is_lesson() => self.start_lesson(false),
            _ => {}
        }
    }

    fn start_lesson(&mut self, presenting: bool) {
        let earlier = self.unfinished_mut().lesson.replace(Bookmark::at_start());
        self.enter_lesson(presenting);
        if let Some(earlier) = earlier.filter(|bookmark| bookmark.attempts().next().is_some()) {
            let restore = Action::Teach(Teach::Restore(earlier.into()));
            self.reduce(Action::offer("The lesson starts afresh, without what you tried.", "Bring it back", restore));
        }
    }

    fn enter_lesson(&mut self, presenting: bool) {
        self.lesson = Some(Lesson {
            entry: course::entry(&self.history.now.text).filter(|_| !self.history.now.text_lags),
            cards: cards(self.doc()),
            attempted: None,
            presenting,
            blank: false,
            only_presented: presenting,
        });
        (self.dialog, self.tour, self.playhead.speed) = (None, None, PACE);
        self.analysis.view = View::Board;
        // The document is run first, so that the board has a run to show if the engine refuses the attempt.
        if !self.busy() || self.run.length() > 0 {
            self.show_card();
        }
    }

    /// Goes back to the document. The attempts stay in the bookmark until the lesson is played again.
    pub(super) fn leave_lesson(&mut self) {
        let Some(lesson) = self.lesson.take() else { return };
        self.playhead.speed = 1.0;
        if self.doc().is_lesson() {
            self.bookmark_mut().card = None;
        } else {
            self.unfinished_mut().lesson = None;
        }
        if lesson.attempted.is_some() {
            self.rerun(Cue::Stay);
        }
    }

    /// A click on a node while one is awaited. A node that cannot take a placement by hand only gets the focus.
    pub(super) fn pick(&mut self, node: NodeId) {
        if self.question().is_some() {
            return self.teach(Teach::Answer(Answer::Node(node)));
        }
        let Some(at) = self
            .awaited_pick()
            .and_then(|event| self.run.timeline.events[event].moment())
        else {
            return;
        };
        let Some(Ok(why)) = self.explained(at).filter(|_| !self.busy()).map(|known| &known.answer) else {
            return;
        };
        if why.candidates.iter().all(|candidate| candidate.node != node) {
            self.focus = Some(node);
        } else if let Some(pins) = self.run.timeline.pins_for(at, node) {
            let pins: Vec<String> = pins.into_iter().map(|node| self.run.node_name(node).into()).collect();
            self.try_out(|attempt| attempt.picks.push((at.step as usize, pins)));
        }
    }

    fn is_presenting(&self) -> bool {
        self.lesson.as_ref().is_some_and(|lesson| lesson.presenting)
    }

    /// Does what comes next: it reveals an open question, tries the next cure in a talk, or turns the card.
    fn go_on(&mut self) {
        let next_cure = self.attempt().and_then(|attempt| attempt.cure).map_or(0, |cure| cure + 1);
        let has_next_cure = self.goal().is_some_and(|(_, goal)| next_cure < goal.cures.len());
        if self.question().is_some() && self.answer().is_none() {
            self.teach(Teach::Answer(Answer::Passed));
        } else if self.is_presenting() && has_next_cure {
            // A clicker has no other way to reach the cures.
            self.teach(Teach::Try(next_cure));
        } else {
            self.turn_card();
        }
    }

    fn go_to_card(&mut self, index: usize) {
        self.bookmark_mut().card = Some(index);
        // A talk shows the problem first, and then each cure in turn.
        if self.is_presenting() {
            self.change_attempt(|attempt| attempt.cure = None);
        }
        self.show_card();
    }

    fn turn_card(&mut self) {
        let next = self.card_index() + 1;
        if self.lesson.as_ref().is_none_or(|lesson| next >= lesson.cards.len()) {
            return;
        }
        let from = self.playhead.until.unwrap_or(self.playhead.position);
        self.go_to_card(next);
        if let Some(Card::Note(step)) = self.card()
            && !self.sets_the_scene(step)
        {
            self.play_up_to_here(from.max(self.run.span(step).start));
        }
    }

    /// Played, such a step would show a search and then land somewhere else.
    fn sets_the_scene(&self, step: usize) -> bool {
        self.doc().is_lesson()
            && self
                .doc()
                .steps
                .get(step)
                .is_some_and(|it| !it.pin.is_empty() && it.teaching.ask.is_none())
    }

    fn replay_card(&mut self) {
        self.show_card();
        match self.card() {
            Some(Card::Ask(step)) => self.play_up_to_here(self.predicted(step).unwrap_or(self.run.span(step).start)),
            Some(Card::Note(step)) => self.play_up_to_here(self.run.span(step).start),
            _ => self.play_up_to_here(0),
        }
    }

    fn play_up_to_here(&mut self, from: usize) {
        let (here, by_steps) = (self.playhead.position, self.playhead.by_steps);
        if from < here {
            self.reduce(Action::Transport(Transport::Play(from, here)));
            self.playhead.by_steps = by_steps;
        }
    }

    /// Puts the playhead where the card belongs. It rests on a placement's scores only after a prediction of it.
    pub(super) fn show_card(&mut self) {
        let Some(card) = self.card() else { return };
        self.run_card();
        let revealed = match card {
            Card::Ask(step) | Card::Note(step) => self.predicted(step).map(|event| event + 1),
            _ => None,
        };
        let position = self.awaited_pick().unwrap_or_else(|| match card {
            Card::Intro => 0,
            Card::Ask(step) if self.answer().is_none() => self.run.span(step).start,
            Card::Ask(step) => revealed.unwrap_or(self.run.span(step).end),
            Card::Note(step) | Card::Goal(step) => self.run.span(step).end,
            Card::End => self.run.length(),
        });
        self.reduce(Action::Transport(Transport::Seek(position)));
        (self.focus, self.playhead.by_steps) = (None, revealed != Some(position));
    }
}
