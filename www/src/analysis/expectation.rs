//! How an expectation stands after one run, and what can be asked about it.

use crate::state::{Action, Cue, Dialog, AnalysisAction, Run, State, Transport, Screen};
use crate::store::Store;
use crate::ui::{self, Icon, button};
use placeground::record::Verdict;
use placeground::scenario::{self, Percent, Step};
use yew::prelude::*;

/// An expectation that asks for a share of the runs is neither proved nor broken by one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Held,
    Broken,
    Open { met: bool, needs: Percent },
}

impl Standing {
    pub fn of(step: &Step, verdict: &Verdict) -> Self {
        let needs = match &step.action {
            scenario::Action::Expect(expect) => expect.in_runs.filter(|share| share.0 < 1.0),
            _ => None,
        };
        match (needs, verdict.held) {
            (Some(needs), met) => Self::Open { met, needs },
            (None, true) => Self::Held,
            (None, false) => Self::Broken,
        }
    }

    /// Each expectation that a run has judged once so many of its events have happened, with the index of its step.
    pub fn all(run: &Run, position: usize) -> impl Iterator<Item = (usize, Self)> {
        let steps = run.timeline.steps.iter().zip(&run.scenario.steps).enumerate();
        steps
            .take_while(move |(_, (record, _))| record.events.end <= position)
            .filter_map(|(index, (record, step))| Some((index, Self::of(step, record.verdict.as_ref()?))))
    }

    /// The first of the worst of those. It is `Held` only if every one is.
    pub fn worst(run: &Run, position: usize) -> Option<(usize, Self)> {
        Self::all(run, position).min_by_key(|(_, standing)| match standing {
            Self::Broken => 0,
            Self::Open { met: false, .. } => 1,
            Self::Open { met: true, .. } => 2,
            Self::Held => 3,
        })
    }

    /// Its tone, its icon and a word or two.
    pub fn tag(self) -> (&'static str, Icon, &'static str) {
        match self {
            Self::Held => ("good", Icon::Check, "held"),
            Self::Broken => ("bad", Icon::Close, "broken"),
            Self::Open { met: true, .. } => ("", Icon::Dice, "met this time"),
            Self::Open { met: false, .. } => ("", Icon::Dice, "missed this time"),
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Held => "It held",
            Self::Broken => "It did not hold",
            Self::Open { met: true, .. } => "Met with this seed",
            Self::Open { met: false, .. } => "Missed with this seed",
        }
    }
}

/// The ways on from an expectation's verdict.
pub fn follow_ups(store: &Store, index: usize, standing: Standing) -> Html {
    let Some(scenario::Action::Expect(expect)) = store.run().scenario.steps.get(index).map(|step| &step.action) else {
        return Html::default();
    };
    let grouping = [AnalysisAction::Job(expect.job.clone()).into(), AnalysisAction::Over(expect.over.clone()).into(), Action::ShowScreen(Screen::Odds)];
    let odds = store.on(Action::All(grouping.map(Action::from).into()));
    let (style, question) = match standing {
        Standing::Held => ("small", "Does it hold with every seed?".into()),
        Standing::Broken => ("small", "Bad luck, or does it always break?".into()),
        Standing::Open { needs, .. } => (
            "small primary",
            format!("It needs to hold in at least {needs} of runs, so one seed cannot settle it."),
        ),
    };
    html! {
        <div class="follow-ups">
            <p>{ question }</p>
            <div class="row wrap">
                { button(style, None, "See the odds", odds) }
                { button("small", None, "Find a failing seed", store.on(Action::open(Dialog::FailingSeed(index)))) }
                if matches!(standing, Standing::Broken | Standing::Open { met: false, .. }) {
                    { button("small", None, "Shrink", store.on(Action::open(Dialog::Shrink(index, store.doc().seed)))) }
                }
            </div>
        </div>
    }
}

/// A handler that plays a seed on the board, from the start. Its button goes away with the view or dialog that it is
/// in, so the focus moves to the button that pauses.
pub fn watch(store: &Store, seed: u64) -> Callback<MouseEvent> {
    store.with(move |state, _| {
        ui::focus_soon("main .timeline .play".into());
        Some(play_seed(state, seed))
    })
}

fn play_seed(state: &State, seed: u64) -> Action {
    let play = match state.doc().seed == seed {
        true => Action::Transport(Transport::Play(0, state.run().length())),
        false => Action::edit(Cue::PlayAll, move |doc| doc.seed = seed),
    };
    let said = format!("Playing seed {seed}.");
    let said = match state.screen() {
        Screen::Odds => Action::offer(said, "Back to the odds", Screen::Odds.into()),
        _ => Action::say(said),
    };
    Action::All(vec![Action::Dialog(None), Screen::Board.into(), play, said])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{parse, run};

    #[test]
    fn a_later_expectation_that_holds_does_not_hide_an_earlier_one_that_broke() {
        let text = "nodes: [{name: node, cpu: 1000, memory: 1000}]
steps: [{submit: {job: web}}, {expect: {running: 1}}, {expect: {running: 2}}, {expect: {pending: 0}}]";
        let run = run(&parse(text).into());
        assert_eq!(Standing::worst(&run, run.span(1).end), Some((1, Standing::Held)));
        assert_eq!(Standing::worst(&run, run.length()), Some((2, Standing::Broken)));
    }
}
