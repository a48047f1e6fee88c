//! Typed work goes only when the user discards it.

use super::*;
use crate::edit::merge::Side;
use crate::edit::policy::{Scorer, own_scorers, weight};
use placeground::catalog::{self, PartInfo, PolicySpec};
use placeground::scenario;

const TYPO: &str = "\nnodez: [";

/// Delivers the engine's next answer, and returns whether there was one.
fn answer(state: &mut State) -> bool {
    let now = state.history().now.clone();
    let action = if now.text_lags {
        Action::Printed(state.revision(), scenario::reprint(&now.doc, &now.text).into())
    } else if state.is_busy() {
        Action::Ran(state.revision(), Ok(run(&now.doc)))
    } else if let Some(draft) = state.unparsed_draft() {
        let base = scenario::parse(&draft.base).unwrap_or_default().into();
        Action::Parsed(
            draft.text.clone(),
            scenario::parse(&draft.text).map(|typed| ParsedDraft { typed: typed.into(), base }),
        )
    } else {
        return false;
    };
    state.reduce(action);
    true
}

/// Applies an action, and delivers all the answers that follow from it.
fn act(state: &mut State, action: impl Into<Action>) {
    state.reduce(action.into());
    while answer(state) {}
}

fn retype(state: &State, change: impl Fn(&str) -> String) -> Action {
    Action::Typed(change(state.shown_text()).into())
}

fn retitle(title: String) -> Action {
    Action::edit(Cue::Stay, move |doc| doc.title.clone_from(&title))
}

/// Returns the first example, with a change typed into it and then a typo.
fn with_draft(from: &str, to: &str) -> State {
    let mut state = blue_green(4);
    assert!(state.shown_text().contains(from));
    let typed = retype(&state, |text| text.replacen(from, to, 1) + TYPO);
    act(&mut state, typed);
    state
}

fn mend(state: &mut State) {
    let mended = retype(state, |text| text.replace(TYPO, "\n"));
    act(state, mended);
}

#[test]
fn a_draft_outlasts_edits_on_the_board_and_both_count_once_it_is_mended() {
    let mut state = with_draft("count: 4", "count: 6");
    let typed = state.shown_text().clone();
    let fail = perform("fail: [node1]");
    for action in [gestures::set_seed(100), retitle("Mine".into()), fail, Action::Undo, Action::Redo] {
        act(&mut state, action);
        assert_eq!(state.shown_text(), &typed);
    }
    let mut state = reloaded(&state);
    mend(&mut state);
    let doc = state.doc();
    assert_eq!((doc.seed, doc.title.as_str(), doc.steps.len()), (100, "Mine", 5));
    assert_eq!((state.run().end.nodes().len(), &parse(state.shown_text())), (6, &**doc));
}

#[test]
fn where_the_text_and_the_board_conflict_the_user_chooses() {
    for (winner, title) in [(Side::Text, "Typed"), (Side::Board, "Mine")] {
        let mut state = with_draft(&format!("title: {}", blue_green(0).doc().title), "title: Typed");
        act(&mut state, retitle("Mine".into()).then(gestures::set_seed(100)));
        mend(&mut state);
        let obstacle = state.draft().and_then(|draft| draft.obstacle.as_ref());
        assert!(matches!(obstacle, Some(Obstacle::Conflict(parts, _)) if parts == &["the title"]));
        act(&mut state, Action::ResolveConflict(winner));
        assert_eq!((state.doc().title.as_str(), state.doc().seed, state.draft().is_none()), (title, 100, true));
    }
}

#[test]
fn typing_before_an_edit_is_printed_does_not_take_that_edit_back() {
    let mut state = blue_green(4);
    state.reduce(retitle("Mine".into()));
    let typed = retype(&state, |text| format!("# Noted\n{text}"));
    act(&mut state, typed);
    assert!(state.shown_text().contains("# Noted") && state.doc().title == "Mine");
}

#[test]
fn undo_brings_back_a_discarded_draft_but_never_over_a_newer_one() {
    let mut state = with_draft("count: 4", "count: 6");
    let typed = state.shown_text().clone();
    act(&mut state, Action::DiscardDraft);
    assert!(state.draft().is_none());
    let mut retyped = state.clone();
    act(&mut state, Action::Undo);
    assert_eq!(state.shown_text(), &typed);
    act(&mut retyped, Action::Typed("newer: [".into()).then(Action::Undo));
    assert_eq!(&**retyped.shown_text(), "newer: [");
}

fn choose(name: &str) -> Action {
    let preset = catalog::presets()
        .unwrap()
        .into_iter()
        .find(|preset| preset.name == name)
        .unwrap();
    gestures::switch_policy(&preset, Cue::Stay)
}

fn save_scorer(name: &str, was: &str, formula: &str) -> PolicyAction {
    PolicyAction::SaveScorer(Scorer {
        was: was.into(),
        name: name.into(),
        formula: formula.into(),
        weight: 2.0,
        replaces: None,
    })
}

fn scorer_named(state: &State, name: &str) -> PartInfo {
    catalog::describe(&state.doc().policy)
        .unwrap()
        .scorers
        .into_iter()
        .find(|scorer| scorer.term.name == name)
        .unwrap()
}

fn formulas(state: &State) -> Vec<(String, f64)> {
    own_scorers(&state.doc().policy)
        .into_iter()
        .map(|scorer| (scorer.formula, scorer.weight))
        .collect()
}

#[test]
fn a_formula_comes_along_to_any_preset_without_changing_its_run_and_all_returns_with_the_first() {
    let mut start = blue_green(4);
    let binpack = scorer_named(&start, "binpack");
    act(
        &mut start,
        Action::from(save_scorer("mine", "", "-same_version")).then(PolicyAction::Weigh(binpack, 3.0).into()),
    );
    for preset in catalog::presets().unwrap().iter().filter(|preset| preset.name != "nomad") {
        let mut state = start.clone();
        let mut plain = blue_green(4);
        act(&mut state, choose(&preset.name));
        act(&mut plain, choose(&preset.name));
        assert_eq!(formulas(&state), [("-same_version".into(), 0.0)]);
        assert!(notice_text(&state).contains("switched off"), "{}", notice_text(&state));
        assert_eq!(state.run().timeline.warnings, plain.run().timeline.warnings);
        assert!(state.run().timeline.events == plain.run().timeline.events, "{}", preset.name);
        let mut state = reloaded(&state);
        act(&mut state, choose("nomad"));
        assert_eq!(state.doc().policy, start.doc().policy);
    }
}

#[test]
fn a_formula_that_was_rewritten_or_deleted_under_another_preset_stays_so() {
    let mut state = blue_green(4);
    act(
        &mut state,
        Action::from(save_scorer("a", "", "count")).then(save_scorer("b", "", "index").into()),
    );
    act(&mut state, choose("balanced"));
    act(
        &mut state,
        Action::from(save_scorer("a", "a", "-count")).then(PolicyAction::DeleteScorer("b".into()).into()),
    );
    act(&mut state, choose("nomad"));
    assert_eq!(formulas(&state), [("-count".into(), 2.0)]);
}

#[test]
fn a_formula_favours_the_same_nodes_under_a_preset_whose_lowest_total_wins() {
    let mut state = blue_green(4);
    act(
        &mut state,
        Action::Presets(catalog::presets().unwrap()).then(save_scorer("mine", "", "count").into()),
    );
    for (preset, weight) in [("first-fit", -2.0), ("kubernetes", 2.0)] {
        act(&mut state, choose(preset));
        let mine = scorer_named(&state, "mine");
        act(&mut state, PolicyAction::SwitchOn(mine));
        assert_eq!(formulas(&state), [("count".into(), weight)]);
    }
}

#[test]
fn a_reset_or_a_suggested_policy_switches_formulas_off_and_says_so() {
    let suggestion = Action::edit(Cue::Stay, |doc| doc.policy = PolicySpec::preset("nomad"));
    for action in [PolicyAction::Reset.into(), suggestion] {
        let mut state = blue_green(4);
        act(&mut state, Action::from(save_scorer("mine", "", "count")).then(action));
        assert!(
            notice_text(&state).contains("switched off") && !state.can_reset_policy(),
            "{}",
            notice_text(&state)
        );
        let mine = scorer_named(&state, "mine");
        act(&mut state, PolicyAction::SwitchOn(mine));
        assert_eq!(formulas(&state), [("count".into(), 2.0)]);
    }
}

#[test]
fn a_scorer_that_is_switched_off_and_on_has_its_weight_even_after_a_reload() {
    for name in ["binpack", "load"] {
        let mut state = blue_green(4);
        let scorer = scorer_named(&state, name);
        for weight in [2.0, 0.0] {
            act(&mut state, PolicyAction::Weigh(scorer.clone(), weight));
        }
        let mut state = reloaded(&state);
        act(&mut state, PolicyAction::SwitchOn(scorer.clone()));
        assert_eq!(weight(&state.doc().policy, &scorer), 2.0);
    }
}

fn half_write(formula: String) -> Action {
    PolicyAction::Draft(String::new(), Some(ScorerDraft { formula, ..ScorerDraft::default() })).into()
}

#[test]
fn a_half_written_scorer_opens_again_after_a_reload_until_it_is_saved() {
    let mut state = blue_green(4);
    act(&mut state, gestures::write_scorer().then(half_write("1 +".into())));
    let mut state = reloaded(&state);
    assert_eq!((state.panel(), state.open_scorer()), (Panel::Policy, Some("")));
    act(&mut state, save_scorer("mine", "", "1 + 1"));
    assert_eq!(reloaded(&state).open_scorer(), None);
}

/// The engine answers late or at once, as chance has it, so that gestures also fall between its answers.
#[test]
fn no_order_of_gestures_loses_anything_typed() {
    for seed in 0..100_u64 {
        // This is a linear congruential generator, with the constants of PCG.
        let mut rng = seed;
        let mut random_below = |limit: u64| {
            rng = rng
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (rng >> 33) % limit
        };
        let mut state = blue_green(4);
        let mut words = Vec::new();
        let mut title = state.doc().title.clone();
        let mut half_written = None;
        for turn in 0..30 {
            let word = format!("{}", 7_000_000 + turn);
            let gesture = random_below(12);
            // The first four gestures put the word into the text, where it must still be at the end.
            if gesture < 4 {
                words.push(word.clone());
            }
            let action = match gesture {
                0 => retype(&state, |text| format!("# {word}\n{text}")),
                1 => retype(&state, |text| {
                    text.replacen("\nnodes:\n", &format!("\nnodes:\n  - {{name: n{word}, cpu: 900, memory: 900}}\n"), 1)
                }),
                2 => save_scorer(&format!("s{turn}"), "none", &format!("count / {word}")).into(),
                3 => perform(&format!("submit: {{job: j{word}}}")),
                4 => retype(&state, |text| text.replace(TYPO, "") + TYPO),
                5 => retype(&state, |text| text.replace(TYPO, "\n")),
                6 => {
                    title.clone_from(&word);
                    retitle(word)
                }
                7 => half_write(half_written.insert(word).clone()),
                8 => gestures::set_seed(1000 + turn),
                9 => choose(["nomad", "kubernetes", "first-fit"][random_below(3) as usize]),
                10 => PolicyAction::Reset.into(),
                _ => {
                    state = reloaded(&state);
                    continue;
                }
            };
            state.reduce(action);
            for _ in 0..random_below(5) {
                answer(&mut state);
            }
        }
        mend(&mut state);
        assert!(state.draft().is_none(), "seed {seed}: {}", state.shown_text());
        for word in words {
            assert!(state.shown_text().contains(&word), "seed {seed} lost {word}: {}", state.shown_text());
        }
        assert_eq!(state.doc().title, title, "seed {seed}");
        assert_eq!(state.scorer_drafts().get("").map(|draft| &draft.formula), half_written.as_ref());
    }
}
