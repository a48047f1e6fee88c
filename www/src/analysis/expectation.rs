//! How an expectation stands after one run, and what can be asked about it.

use crate::state::{Action, Cue, Dialog, Inquiry, State, Transport, View};
use crate::store::Store;
use crate::ui::{Icon, button};
use placeground::record::Verdict;
use placeground::scenario::{self, Percent, Step};
use yew::prelude::*;

/// An expectation that asks for a share of the runs is neither proved nor broken by one of them.
#[derive(Clone, Copy, PartialEq)]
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
    let Some(scenario::Action::Expect(expect)) = store.run.scenario.steps.get(index).map(|step| &step.action) else {
        return Html::default();
    };
    let grouping = [Inquiry::Job(expect.job.clone()), Inquiry::Over(expect.over.clone()), Inquiry::View(View::Odds)];
    let odds = store.on(Action::All(grouping.map(Action::from).into()));
    let (style, question) = match standing {
        Standing::Held => ("small", "Does it hold with every seed?".into()),
        Standing::Broken => ("small", "Bad luck, or does it always break?".into()),
        Standing::Open { needs, .. } => {
            ("small primary", format!("It needs to hold in at least {needs} of runs, so one seed cannot settle it."))
        }
    };
    html! {
        <div class="follow-ups">
            <p>{ question }</p>
            <div class="row wrap">
                { button(style, None, "See the odds", odds) }
                { button("small", None, "Find a failing seed", store.on(Action::open(Dialog::FailingSeed(index)))) }
                if matches!(standing, Standing::Broken | Standing::Open { met: false, .. }) {
                    { button("small", None, "Shrink", store.on(Action::open(Dialog::Shrink(index)))) }
                }
            </div>
        </div>
    }
}

/// Plays a seed on the board, from the start.
pub fn watch(state: &State, seed: u64) -> Action {
    let play = match state.doc().seed == seed {
        true => Action::Transport(Transport::Play(0, state.run.length())),
        false => Action::edit(Cue::PlayAll, move |doc| doc.seed = seed),
    };
    let said = format!("Playing seed {seed}.");
    let said = match state.analysis.view {
        View::Odds => Action::offer(said, "Back to the odds", View::Odds.into()),
        _ => Action::say(said),
    };
    Action::All(vec![Action::Dialog(None), View::Board.into(), play, said])
}
