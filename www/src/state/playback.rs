//! The playhead. What the board shows is a function of it alone.

use super::Run;
use placeground::record::{EventKind, Moment};

pub const SPEEDS: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 16.0];
/// A step with more events than this plays only its first few in full.
const LONG_STEP: usize = 10;
const IN_FULL: usize = 4;
/// However long a step is, it takes about this many beats.
const MOST_BEATS: usize = 60;
/// Churn is there to be watched, so it takes more beats, and slower ones.
const MOST_CHURN_BEATS: usize = 120;

/// How far the next event has got. At rest, it has not begun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Filter,
    Score,
    /// An allocation flies to its node, or fades out.
    Move,
    #[default]
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Toggle,
    Tick,
    Seek(usize),
    Forward,
    Back,
    NextStep,
    PreviousStep,
    /// Plays the events from the first up to the second.
    Play(usize, usize),
    Speed(f64),
}

/// Where the playhead goes once an edit has been run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Cue {
    #[default]
    Stay,
    /// To where so many steps are done.
    After(usize),
    PlayStep(usize),
    PlayAll,
    /// Plays on from the first event that differs from the run before.
    PlayChanges,
    /// To a placement, which is selected.
    Show(Moment),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    /// How many events have happened.
    pub position: usize,
    pub stage: Stage,
    /// While it plays, where it will stop.
    pub until: Option<usize>,
    pub speed: f64,
    /// It last moved by whole steps, so at a step's end it stands for the step and not for its last event.
    pub(super) by_steps: bool,
}

impl Default for Playhead {
    fn default() -> Self {
        Self { position: 0, stage: Stage::Rest, until: None, speed: 1.0, by_steps: true }
    }
}

impl Playhead {
    pub fn playing(&self) -> bool {
        self.until.is_some()
    }

    /// The event under way, or the last that happened.
    pub fn event(&self) -> Option<usize> {
        match self.stage {
            Stage::Rest => self.position.checked_sub(1),
            _ => Some(self.position),
        }
    }

    pub fn apply(&mut self, run: &Run, transport: Transport) {
        let step = self.event().map(|event| run.span(run.step_of(event)));
        match transport {
            Transport::Toggle if self.playing() => self.until = None,
            Transport::Toggle if self.position == run.length() => self.apply(run, Transport::Play(0, run.length())),
            Transport::Toggle => {
                self.until = Some(run.length());
                self.tick(run);
            }
            Transport::Tick => self.tick(run),
            Transport::Seek(position) => self.seek(run, position),
            Transport::Forward => self.seek(run, self.position + 1),
            Transport::Back => self.seek(run, self.event().unwrap_or(0)),
            Transport::NextStep if self.position == run.length() => {}
            Transport::NextStep => self.seek(run, run.span(run.step_of(self.position)).end),
            Transport::PreviousStep => self.seek(run, step.map_or(0, |step| step.start)),
            Transport::Play(from, until) => {
                self.seek(run, from);
                self.until = Some(until.min(run.length()));
                self.tick(run);
            }
            Transport::Speed(speed) => self.speed = speed,
        }
        self.by_steps = match transport {
            Transport::Tick | Transport::Speed(_) => self.by_steps,
            Transport::Toggle | Transport::NextStep | Transport::PreviousStep => true,
            Transport::Forward | Transport::Back => false,
            Transport::Seek(position) => position >= run.length(),
            Transport::Play(from, until) => until > from + 1,
        };
    }

    /// Whether it rests on the outcome of a whole step.
    pub fn sums_up(&self, run: &Run) -> bool {
        let ended = self.event().is_some_and(|event| run.span(run.step_of(event)).end == self.position);
        ended && self.by_steps && !self.playing()
    }

    fn seek(&mut self, run: &Run, position: usize) {
        *self = Self { position: position.min(run.length()), speed: self.speed, ..Self::default() };
    }

    /// Whether an event goes by too fast to be explained as it plays.
    pub fn hurries(&self, run: &Run, event: usize) -> bool {
        let step = run.span(run.step_of(event));
        self.playing() && (self.speed > 4.0 || (step.len() > LONG_STEP && event - step.start >= IN_FULL))
    }

    fn tick(&mut self, run: &Run) {
        let Some(until) = self.until else { return };
        if self.position < until {
            let step = run.span(run.step_of(self.position));
            let hurried = self.hurries(run, self.position);
            let beats = if run.churns(run.step_of(self.position)) { MOST_CHURN_BEATS } else { MOST_BEATS };
            let stride = if hurried { step.len().div_ceil(beats) } else { 1 };
            self.stage = match (self.stage, &run.timeline.events[self.position].kind) {
                (Stage::Rest, EventKind::Placement(_)) if !hurried => Stage::Filter,
                (Stage::Rest, EventKind::Placement(_) | EventKind::Stop { .. }) if stride == 1 => Stage::Move,
                (Stage::Filter, _) => Stage::Score,
                (Stage::Score, _) => Stage::Move,
                _ => Stage::Rest,
            };
            if self.stage == Stage::Rest {
                self.position = (self.position + stride).min(step.end).min(until);
            }
        }
        if self.position >= until {
            self.until = None;
        }
    }

    /// How long the present stage lasts, in milliseconds.
    pub fn beat(&self, run: &Run) -> u32 {
        let Some(event) = self.event() else { return 0 };
        let hurried = self.hurries(run, event);
        let millis = match (self.stage, &run.timeline.events[event].kind) {
            (Stage::Rest, _) if hurried && run.churns(run.step_of(event)) => 170.0,
            (Stage::Rest, _) if hurried => 60.0,
            (_, _) if hurried => 220.0,
            (Stage::Filter, _) => 550.0,
            (Stage::Score, _) => 1000.0,
            (Stage::Move, _) => 600.0,
            (Stage::Rest, EventKind::Stop { .. }) => 350.0,
            (Stage::Rest, EventKind::Placement(_)) => 650.0,
            (Stage::Rest, _) => 1200.0,
        };
        (millis / self.speed) as u32
    }

    /// Finds its place in a new run.
    pub fn carry(&mut self, old: &Run, new: &Run, cue: Cue) {
        let transport = match cue {
            Cue::After(steps) => Transport::Seek(new.span(steps).start),
            Cue::PlayStep(step) => Transport::Play(new.span(step).start, new.span(step).end),
            Cue::PlayAll => Transport::Play(0, new.length()),
            Cue::Show(at) => Transport::Seek(new.timeline.find(at).map_or(0, |event| event + 1)),
            Cue::PlayChanges => {
                let mut pairs = old.timeline.events.iter().zip(&new.timeline.events);
                let landing = |event: &placeground::record::Event| event.decision().map(|decision| decision.landed);
                match pairs.position(|(old, new)| landing(old) != landing(new)) {
                    Some(first) => Transport::Play(first, new.length()),
                    None => Transport::Seek(new.length()),
                }
            }
            Cue::Stay => Transport::Seek(self.same_place(old, new)),
        };
        let summed_up = cue == Cue::Stay && self.sums_up(old);
        self.seek(new, 0);
        self.apply(new, transport);
        self.by_steps |= summed_up;
    }

    fn same_place(&self, old: &Run, new: &Run) -> usize {
        match self.event() {
            _ if self.position == old.length() => new.length(),
            None => 0,
            Some(event) => {
                let (was, is) = (old.span(old.step_of(event)), new.span(old.step_of(event)));
                if self.position == was.end { is.end } else { (is.start + self.position - was.start).min(is.end) }
            }
        }
    }
}
