//! The playhead that the variants of a comparison share. It counts frames, each of which shows every variant.

use crate::state::playback::Transport;
use std::rc::Rc;

/// However long a comparison is, it plays in about this many ticks.
const MAX_TICKS: usize = 240;
/// A comparison takes about this long at normal speed, as far as the limits on one tick allow.
const TOTAL_MS: f64 = 24_000.0;
const MIN_TICK_MS: f64 = 100.0;
const MAX_TICK_MS: f64 = 900.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ComparisonPlayhead {
    pub frame: usize,
    pub playing: bool,
    /// For each step, the frame at which it ends.
    step_ends: Rc<[usize]>,
}

impl ComparisonPlayhead {
    /// Returns a playhead that is paused at the end of a comparison whose steps end at these frames.
    pub fn at_end(step_ends: Rc<[usize]>) -> Self {
        Self { frame: step_ends.last().copied().unwrap_or(0), playing: false, step_ends }
    }

    /// Returns the last frame.
    pub fn length(&self) -> usize {
        self.step_ends.last().copied().unwrap_or(0)
    }

    /// Returns the time between two ticks at normal speed, in milliseconds.
    pub fn tick_ms(&self) -> f64 {
        (TOTAL_MS / self.length().max(1) as f64).clamp(MIN_TICK_MS, MAX_TICK_MS)
    }

    /// Carries out a command.
    pub fn apply(&mut self, transport: Transport) {
        let length = self.length();
        let mut step_ends = self.step_ends.iter().copied();
        let frame = match transport {
            Transport::Toggle if self.frame == length => 0,
            Transport::Toggle => self.frame,
            Transport::Tick if self.playing => self.frame + length.div_ceil(MAX_TICKS),
            Transport::Tick | Transport::Frame(_) | Transport::Speed(_) => return,
            Transport::Play(frame, _) | Transport::Seek(frame) => frame,
            Transport::Forward => self.frame + 1,
            Transport::Back => self.frame.saturating_sub(1),
            Transport::NextStep => step_ends.find(|&end| end > self.frame).unwrap_or(length),
            Transport::PreviousStep => step_ends.rfind(|&end| end < self.frame).unwrap_or(0),
        };
        let plays = match transport {
            Transport::Toggle => !self.playing,
            Transport::Tick | Transport::Play(..) => true,
            _ => false,
        };
        self.frame = frame.min(length);
        self.playing = plays && frame < length;
    }
}
