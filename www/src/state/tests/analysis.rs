//! The choices on the Odds, Compare and Measures screens.

use super::*;
use placeground::analysis::Grouping;
use placeground::catalog::PolicySpec;

#[test]
fn in_a_comparison_the_transport_moves_the_shared_playhead_only() {
    let mut state = blue_green(1);
    let before = state.playhead();
    state.reduce(Action::from(Screen::Compare).then(AnalysisAction::Compared([4, 5000].into()).into()));
    state.reduce(Action::Transport(Transport::PreviousStep));
    assert_eq!(state.comparison_playhead().frame, 4);
    state.reduce(Action::Transport(Transport::Toggle));
    for _ in 0..240 {
        state.reduce(Action::Transport(Transport::Tick));
    }
    assert_eq!(state.comparison_playhead().frame, 5000);
    assert!(!state.comparison_playhead().playing);
    assert_eq!(state.playhead(), before);
}

#[test]
fn a_job_or_label_that_is_gone_is_no_longer_counted() {
    let replace_scenario = |job: &str, label: &str| {
        let nodes = format!("nodes: [{{name: node, cpu: 900, memory: 900, labels: {{{label}: a}}}}]");
        let scenario = parse(&format!("{nodes}\nsteps: [{{submit: {{job: {job}, copies: 2}}}}]"));
        Action::edit(Cue::Stay, move |doc| doc.clone_from(&scenario))
    };
    let mut state = blue_green(1);
    let chosen = Grouping { job: Some("web".into()), over: Some("rack".into()) };
    state.reduce(AnalysisAction::Job(chosen.job.clone()).into());
    state.reduce(AnalysisAction::Over(chosen.over.clone()).into());
    settle(&mut state, replace_scenario("web", "rack"));
    assert_eq!(*state.grouping(), chosen);
    settle(&mut state, replace_scenario("shop", "zone"));
    assert_eq!(*state.grouping(), Grouping::default());
}

#[test]
fn a_comparison_keeps_two_to_four_variants() {
    let mut state = blue_green(1);
    for _ in 0..9 {
        state.reduce(AnalysisAction::Variant(9, Some(Variant::Current)).into());
    }
    assert_eq!(state.variants().len(), 4);
    for _ in 0..9 {
        state.reduce(AnalysisAction::Variant(0, None).into());
    }
    assert_eq!(state.variants().len(), 2);
}

#[test]
fn keeping_a_state_replaces_no_chosen_variant_and_a_double_click_keeps_it_once() {
    let mut state = blue_green(1);
    state.reduce(AnalysisAction::Variant(2, Some(Variant::Preset("aurora".into()))).into());
    let mut expected = state.variants();
    expected.push(Variant::Other("Kept state 1".into(), state.doc().clone()));
    state.reduce(AnalysisAction::Keep.into());
    state.reduce(AnalysisAction::Keep.into());
    assert_eq!(state.variants(), expected);
    assert_eq!(state.kept_states().len(), 1);

    settle(&mut state, Action::edit(Cue::Stay, |doc| doc.nodes[0].count = Some(5)));
    state.reduce(AnalysisAction::Keep.into());
    assert_eq!(state.variants(), expected);
    assert_eq!(state.kept_states().len(), 2);
}

#[test]
fn a_comparison_comes_back_after_a_reload() {
    let mut state = blue_green(1);
    state.reduce(AnalysisAction::Keep.into());
    state.reduce(AnalysisAction::Variant(2, Some(Variant::Policy(PolicySpec::preset("aurora")))).into());
    let after = reloaded(&state);
    assert_eq!(after.variants(), state.variants());
    assert_eq!(after.kept_states(), state.kept_states());
}
