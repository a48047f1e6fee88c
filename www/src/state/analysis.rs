//! Which view is shown, and what the odds, the comparison and the charts are asked about.

use super::{Action, Run, State, Transport, Variant};
use placeground::run::Grouping;
use placeground::scenario;
use std::rc::Rc;

/// However long a comparison is, it plays in about this many beats.
const MOST_BEATS: usize = 240;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Board,
    Odds,
    Compare,
    Measures,
}

impl View {
    pub fn has_board(self) -> bool {
        matches!(self, Self::Board | Self::Measures)
    }
}

#[derive(Clone, Default)]
pub struct Analysis {
    pub view: View,
    /// The job that the odds count, and the label that all three views go by.
    pub grouping: Grouping,
    pub reel: Reel,
}

#[derive(Clone)]
pub enum Inquiry {
    View(View),
    Job(Option<String>),
    Over(Option<String>),
    /// Puts a variant in this place or after the last, or takes the one that is there away.
    Variant(usize, Option<Variant>),
    /// Keeps the scenario as it is, to compare with whatever it becomes.
    Keep,
    /// A comparison has arrived, whose steps end at these frames.
    Compared(Rc<[usize]>),
}

impl From<Inquiry> for Action {
    fn from(inquiry: Inquiry) -> Self {
        Self::Inquire(inquiry)
    }
}

impl From<View> for Action {
    fn from(view: View) -> Self {
        Inquiry::View(view).into()
    }
}

impl State {
    pub(super) fn inquire(&mut self, inquiry: Inquiry) {
        match inquiry {
            Inquiry::View(view) => {
                (self.analysis.view, self.analysis.reel.playing) = (view, false);
                self.playhead.until = self.playhead.until.filter(|_| view.has_board());
            }
            Inquiry::Job(job) => self.analysis.grouping.job = job,
            Inquiry::Over(label) => self.analysis.grouping.over = label,
            Inquiry::Variant(place, variant) => self.put_variant(place, variant),
            Inquiry::Keep => self.keep_state(),
            Inquiry::Compared(ends) => {
                self.analysis.reel = Reel { frame: ends.last().copied().unwrap_or(0), playing: false, ends };
            }
        }
    }
}

impl Analysis {
    /// Stops counting a job, or by a label, that a new run no longer has.
    pub(super) fn follow(&mut self, run: &Run) {
        self.grouping
            .over
            .take_if(|label| run.end.nodes().iter().all(|view| view.node.label(label).is_none()));
        // A run that ends early may lack a job that other seeds get to.
        if run.timeline.error.is_none() {
            let mut jobs = run.end.jobs().iter().map(|job| &job.name).chain(run.families());
            self.grouping.job.take_if(|name| !jobs.any(|job| job == name));
        }
    }
}

impl Run {
    /// The names that copies of a job, or the jobs of a churn, go by together.
    pub fn families(&self) -> impl Iterator<Item = &String> {
        self.scenario.steps.iter().filter_map(|step| match &step.action {
            scenario::Action::Churn(churn) => Some(&churn.job),
            scenario::Action::Submit(submit) => submit.job.as_ref().filter(|_| submit.copies.is_some()),
            _ => None,
        })
    }
}

/// The playhead that the variants of a comparison share.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reel {
    pub frame: usize,
    pub playing: bool,
    ends: Rc<[usize]>,
}

impl Reel {
    pub fn length(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// How long a frame stays at normal speed, in milliseconds.
    pub fn beat(&self) -> f64 {
        (24_000.0 / self.length().max(1) as f64).clamp(100.0, 900.0)
    }

    pub(super) fn apply(&mut self, transport: Transport) {
        let (frame, length, mut ends) = (self.frame, self.length(), self.ends.iter().copied());
        let (frame, playing) = match transport {
            Transport::Toggle => (if frame == length { 0 } else { frame }, !self.playing),
            Transport::Tick if self.playing => (frame + length.div_ceil(MOST_BEATS), true),
            Transport::Tick | Transport::Frame(_) | Transport::Speed(_) => return,
            Transport::Play(from, _) => (from, true),
            Transport::Seek(frame) => (frame, false),
            Transport::Forward => (frame + 1, false),
            Transport::Back => (frame.saturating_sub(1), false),
            Transport::NextStep => (ends.find(|&end| end > frame).unwrap_or(length), false),
            Transport::PreviousStep => (ends.rfind(|&end| end < frame).unwrap_or(0), false),
        };
        (self.frame, self.playing) = (frame.min(length), playing && frame < length);
    }
}

#[cfg(test)]
mod tests {
    use super::super::Cue;
    use super::super::fixtures::{blue_green, parse, settle};
    use super::*;

    #[test]
    fn in_a_comparison_the_transport_moves_the_shared_playhead_only() {
        let mut state = blue_green(1);
        let before = state.playhead;
        state.reduce(Action::from(View::Compare).then(Inquiry::Compared([4, 5000].into()).into()));
        state.reduce(Action::Transport(Transport::PreviousStep));
        assert_eq!(state.analysis.reel.frame, 4);
        state.reduce(Action::Transport(Transport::Toggle));
        (0..MOST_BEATS).for_each(|_| state.reduce(Action::Transport(Transport::Tick)));
        assert_eq!((state.analysis.reel.frame, state.analysis.reel.playing, state.playhead), (5000, false, before));
    }

    #[test]
    fn a_job_or_label_that_is_gone_is_no_longer_counted() {
        let with = |job: &str, label: &str| {
            let nodes = format!("nodes: [{{name: node, cpu: 900, memory: 900, labels: {{{label}: a}}}}]");
            let doc = parse(&format!("{nodes}\nsteps: [{{submit: {{job: {job}, copies: 2}}}}]"));
            Action::edit(Cue::Stay, move |old| *old = doc.clone())
        };
        let mut state = blue_green(1);
        let chosen = Grouping { job: Some("web".into()), over: Some("rack".into()) };
        state.analysis.grouping = chosen.clone();
        settle(&mut state, with("web", "rack"));
        assert_eq!(state.analysis.grouping, chosen);
        settle(&mut state, with("shop", "zone"));
        assert_eq!(state.analysis.grouping, Grouping::default());
    }
}
