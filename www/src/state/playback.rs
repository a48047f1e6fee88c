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
/// A run of more events than this plays a batch of them in each frame, unless only a few are to be played.
const LONG_RUN: usize = 5000;
const FEW: usize = 200;
/// Such a run takes about so long, shared among its steps by their events. A step takes long enough to be read, if
/// there are few.
const RUN_MS: f64 = 20_000.0;
const STEP_MS: f64 = 1200.0;
/// After a longer frame, as in a tab that was hidden, it does not catch up.
const LONGEST_FRAME_MS: f64 = 100.0;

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
    /// In place of ticks, while it plays in batches: so many milliseconds have passed.
    Frame(f64),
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
    /// If it plays in batches, the milliseconds that have passed and are not yet spent on an event.
    pub(super) unspent: Option<f64>,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            position: 0,
            stage: Stage::Rest,
            until: None,
            speed: 1.0,
            by_steps: true,
            unspent: None,
        }
    }
}

impl Playhead {
    pub fn playing(&self) -> bool {
        self.until.is_some()
    }

    pub fn in_batches(&self) -> bool {
        self.playing() && self.unspent.is_some()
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
            Transport::Toggle => self.start(run, run.length()),
            Transport::Tick => self.tick(run),
            Transport::Frame(millis) => self.batch(run, millis),
            Transport::Seek(position) => self.seek(run, position),
            Transport::Forward => self.seek(run, self.position + 1),
            Transport::Back => self.seek(run, self.event().unwrap_or(0)),
            Transport::NextStep if self.position == run.length() => {}
            Transport::NextStep => self.seek(run, run.span(run.step_of(self.position)).end),
            Transport::PreviousStep => self.seek(run, step.map_or(0, |step| step.start)),
            Transport::Play(from, until) => {
                self.seek(run, from);
                self.by_steps = until > from + 1;
                self.start(run, until.min(run.length()));
            }
            Transport::Speed(speed) => self.speed = speed,
        }
        self.by_steps = match transport {
            Transport::Tick | Transport::Frame(_) | Transport::Speed(_) | Transport::Play(..) => self.by_steps,
            Transport::Toggle | Transport::NextStep | Transport::PreviousStep => true,
            Transport::Forward | Transport::Back => false,
            Transport::Seek(position) => position >= run.length(),
        };
    }

    /// Whether it rests on the outcome of a whole step.
    pub fn sums_up(&self, run: &Run) -> bool {
        let ended = self
            .event()
            .is_some_and(|event| run.span(run.step_of(event)).end == self.position);
        ended && self.by_steps && !self.playing()
    }

    fn seek(&mut self, run: &Run, position: usize) {
        *self = Self { position: position.min(run.length()), speed: self.speed, ..Self::default() };
    }

    /// Whether an event goes by too fast to be explained as it plays.
    pub fn hurries(&self, run: &Run, event: usize) -> bool {
        let step = run.span(run.step_of(event));
        let late_in_a_long_step = self.by_steps && step.len() > LONG_STEP && event - step.start >= IN_FULL;
        self.in_batches() || (self.playing() && (self.speed > 4.0 || late_in_a_long_step))
    }

    fn start(&mut self, run: &Run, until: usize) {
        self.until = Some(until);
        self.unspent = (run.length() > LONG_RUN && until > self.position + FEW).then_some(0.0);
        match self.unspent {
            Some(_) => (self.position, self.stage) = (self.position + 1, Stage::Rest),
            None => self.tick(run),
        }
    }

    fn batch(&mut self, run: &Run, millis: f64) {
        let (Some(until), Some(unspent)) = (self.until, &mut self.unspent) else {
            return;
        };
        *unspent += millis.clamp(1.0, LONGEST_FRAME_MS) * self.speed;
        let shortest_step = STEP_MS.min(RUN_MS / run.timeline.steps.len() as f64);
        while self.position < until {
            let step = run.span(run.step_of(self.position));
            let each = (RUN_MS / run.length() as f64).max(shortest_step / step.len() as f64);
            let events = ((*unspent / each) as usize).min(step.end.min(until) - self.position);
            if events == 0 {
                return;
            }
            self.position += events;
            *unspent -= events as f64 * each;
        }
        self.until = None;
    }

    fn tick(&mut self, run: &Run) {
        let Some(until) = self.until else { return };
        if self.position < until {
            let step = run.span(run.step_of(self.position));
            let hurried = self.hurries(run, self.position);
            let beats = if run.churns(run.step_of(self.position)) {
                MOST_CHURN_BEATS
            } else {
                MOST_BEATS
            };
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
                if self.position == was.end {
                    is.end
                } else {
                    (is.start + self.position - was.start).min(is.end)
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{parse, run};

    #[test]
    fn a_long_run_plays_in_batches_by_the_clock_and_one_placement_of_it_in_full() {
        let text = "nodes: [{name: n, count: 100, cpu: 9000, memory: 90000}]
steps: [submit: {job: web, count: 6000}, wait: 1s]";
        let run = run(&parse(text).into());
        let frames = |millis: f64, speed: f64| {
            let mut playhead = Playhead { speed, ..Playhead::default() };
            playhead.apply(&run, Transport::Toggle);
            let playing = |_: &u32| {
                playhead.apply(&run, Transport::Frame(millis));
                playhead.in_batches()
            };
            let frames = (0..9999).take_while(playing).count();
            assert_eq!(playhead.position, run.length());
            frames
        };
        assert_eq!(
            [frames(50.0, 1.0), frames(100.0, 1.0), frames(1e6, 1.0), frames(50.0, 4.0)],
            [423, 211, 211, 105]
        );

        let mut playhead = Playhead::default();
        playhead.apply(&run, Transport::Play(3000, 3001));
        assert_eq!((playhead.in_batches(), playhead.stage), (false, Stage::Filter));
    }
}
