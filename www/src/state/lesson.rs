//! Playing a scenario as a lesson: a row of cards, each of which says where the playhead belongs.

use super::{Action, Cue, State, Transport, View};
use crate::edit::steps;
use crate::teach::course::{self, Entry};
use placeground::catalog::Setting;
use placeground::domain::NodeId;
use placeground::record::Moment;
use placeground::scenario::{Ask, Goal, Scenario};
use std::{collections::BTreeMap, rc::Rc};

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Node(NodeId),
    Nowhere,
    Choice(usize),
    /// The learner asked to be shown.
    Passed,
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
    /// Makes one of the goal's cures.
    Try(usize),
    /// Sets the policy's options, by their dotted keys.
    Tune(Vec<(String, String)>),
    /// Takes back the last placement that was made by hand.
    Unplace,
    Reset,
}

#[derive(Clone)]
pub struct Lesson {
    /// The scenario before the learner tried anything.
    pub original: Rc<Scenario>,
    /// Set if it is one of the page's own.
    pub entry: Option<&'static Entry>,
    pub cards: Rc<[Card]>,
    pub at: usize,
    answers: BTreeMap<usize, Answer>,
    /// The cure that was last tried.
    pub tried: Option<usize>,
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
        self.lesson.as_ref().map(|lesson| lesson.cards[lesson.at])
    }

    pub fn question(&self) -> Option<(usize, &Ask)> {
        let Card::Ask(step) = self.card()? else { return None };
        Some((step, self.doc().steps.get(step)?.teaching.ask.as_deref()?))
    }

    pub fn answer(&self) -> Option<Answer> {
        self.lesson.as_ref()?.answers.get(&self.question()?.0).copied()
    }

    pub fn goal(&self) -> Option<(usize, &Goal)> {
        let Card::Goal(step) = self.card()? else { return None };
        Some((step, self.doc().steps.get(step)?.teaching.goal.as_deref()?))
    }

    /// The event of the placement that a step asks to have predicted.
    pub fn predicted(&self, step: usize) -> Option<usize> {
        let ask = self.doc().steps.get(step)?.teaching.ask.as_ref().filter(|ask| ask.choices.is_empty())?;
        self.run.timeline.find(Moment { step: step as u32, placement: ask.placement.unwrap_or(1).checked_sub(1)? })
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
        self.doc().steps.get(step).filter(|_| !self.playhead.playing()).map_or(&[], |step| &step.teaching.point)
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
        let (original, tried, presenting) = (lesson.original.clone(), lesson.tried, lesson.presenting);
        match teach {
            Teach::Present(false) if lesson.only_presented => self.teach(Teach::Leave),
            Teach::Present(on) => (lesson.presenting, lesson.blank) = (on, false),
            Teach::Blank => lesson.blank = !lesson.blank,
            Teach::Next | Teach::Back if lesson.blank => lesson.blank = false,
            // It may be the user's own lesson, and their next edit would save the answer in it.
            Teach::Leave if lesson.entry.is_none() && original != self.history.now.doc => {
                self.teach(Teach::Reset);
                self.leave_lesson();
                self.reduce(Action::offer("What you tried is not part of the lesson.", "Keep it", Action::Undo));
            }
            Teach::Leave => self.leave_lesson(),
            Teach::Start => {
                (lesson.at, lesson.answers) = Default::default();
                self.teach(Teach::Reset);
            }
            Teach::Back => {
                lesson.at = lesson.at.saturating_sub(1);
                self.teach(Teach::Reset);
            }
            Teach::Next => match (self.goal(), tried.map_or(0, |cure| cure + 1)) {
                _ if self.question().is_some() && self.answer().is_none() => self.teach(Teach::Answer(Answer::Passed)),
                // A clicker has no other way to reach the cures.
                (Some((_, goal)), next) if presenting && next < goal.cures.len() => self.teach(Teach::Try(next)),
                _ => self.turn_card(),
            },
            Teach::Replay => self.replay_card(),
            Teach::Answer(answer) => {
                if let Card::Ask(step) = lesson.cards[lesson.at] {
                    lesson.answers.entry(step).or_insert(answer);
                    self.replay_card();
                }
            }
            Teach::Try(cure) => {
                lesson.tried = Some(cure);
                let cured = self.goal().and_then(|(at, it)| Some(it.cures.get(cure)?.applied_to(&original, at + 1)));
                self.attempt(|doc| *doc = cured.unwrap_or_else(|| doc.clone()));
            }
            Teach::Tune(options) => self.attempt(|doc| {
                for (key, text) in options {
                    let text = text.trim();
                    let setting = text.parse().ok().filter(|it: &f64| it.is_finite()).map(Setting::Number);
                    doc.policy.set(&key, setting.or_else(|| (!text.is_empty()).then(|| Setting::Text(text.into()))));
                }
            }),
            Teach::Unplace => self.attempt(|doc| {
                let mut pairs = doc.steps.iter_mut().zip(&original.steps);
                pairs.rfind(|(step, own)| step.pin.len() > own.pin.len()).map(|(step, _)| step.pin.pop());
            }),
            Teach::Reset => {
                lesson.tried = None;
                self.attempt(|doc| *doc = Scenario::clone(&original));
            }
        }
    }

    pub(super) fn start_lesson(&mut self, presenting: bool) {
        let (original, entry) = (self.doc().clone(), course::entry(&self.history.now.text));
        let (cards, answers, only_presented) = (cards(&original), BTreeMap::new(), presenting);
        self.lesson = Some(Lesson {
            original,
            entry,
            cards,
            at: 0,
            answers,
            tried: None,
            presenting,
            blank: false,
            only_presented,
        });
        (self.dialog, self.tour, self.playhead.speed) = (None, None, PACE);
        self.analysis.view = View::Board;
        self.show_card();
    }

    pub(super) fn leave_lesson(&mut self) {
        if self.lesson.take().is_some() {
            self.playhead.speed = 1.0;
        }
    }

    /// A click on a node while one is awaited. A node that cannot take a placement by hand only gets the focus.
    pub(super) fn pick(&mut self, node: NodeId) {
        if self.question().is_some() {
            return self.teach(Teach::Answer(Answer::Node(node)));
        }
        let Some(at) = self.awaited_pick().and_then(|event| self.run.timeline.events[event].moment()) else { return };
        let Some(Ok(why)) = self.explained(at).filter(|_| !self.busy()).map(|known| &known.answer) else { return };
        if why.candidates.iter().all(|candidate| candidate.node != node) {
            self.focus = Some(node);
        } else if let Some(pins) = self.run.timeline.pins_for(at, node) {
            let pins: Vec<String> = pins.into_iter().map(|node| self.run.node_name(node).into()).collect();
            self.attempt(|doc| steps::set_pins(doc, at.step as usize, &pins));
        }
    }

    fn attempt(&mut self, change: impl FnOnce(&mut Scenario)) {
        self.edit(Cue::Stay, change);
        self.notice = None;
        self.show_card();
    }

    fn turn_card(&mut self) {
        let Some(lesson) = self.lesson.as_mut().filter(|lesson| lesson.at + 1 < lesson.cards.len()) else { return };
        let from = self.playhead.until.unwrap_or(self.playhead.position);
        (lesson.at, lesson.tried) = (lesson.at + 1, None);
        // The cards after a goal are written for the scenario as it was.
        match self.card() {
            Some(Card::End) => self.show_card(),
            _ => self.teach(Teach::Reset),
        }
        if let Some(Card::Note(step)) = self.card()
            && !self.sets_the_scene(step)
        {
            self.play_up_to_here(from.max(self.run.span(step).start));
        }
    }

    /// Played, such a step would show a search and then land somewhere else.
    fn sets_the_scene(&self, step: usize) -> bool {
        self.doc().is_lesson()
            && self.doc().steps.get(step).is_some_and(|it| !it.pin.is_empty() && it.teaching.ask.is_none())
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
