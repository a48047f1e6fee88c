//! The footer of the Policy panel. It keeps the outcome of the run in view while the policy is changed.

use crate::analysis::ExpectationStatus;
use crate::state::{Action, Run, Transport, gestures};
use crate::store::{Store, use_store};
use crate::ui::{Icon, button, icon, prose};
use crate::words::{capitalized, examined};
use placeground::problem::{Key, Problem};
use placeground::scenario;
use yew::prelude::*;

/// Draws a problem without its line number, which means nothing in this panel.
pub fn problem_message(problem: &Problem) -> Html {
    prose(&capitalized(&problem.message))
}

/// It is a component of its own because it reads the playhead. So playback does not redraw the rest of the panel.
#[component]
pub fn Outcome() -> Html {
    let store = use_store();
    if store.error().is_some_and(is_about_policy) {
        return broken_policy(&store);
    }
    let run = store.run();
    let worst = ExpectationStatus::worst(run, run.length());
    let missed_step = worst.filter(|(_, status)| status.was_missed()).map(|(step, _)| step);
    let policy_step = run
        .scenario
        .steps
        .iter()
        .position(|step| matches!(step.action, scenario::Action::Policy(_)));
    let search_cost = run
        .examined
        .map_or("Nothing is placed yet.".into(), |mean| capitalized(&examined(mean)));
    html! {
        <footer role="group" aria-label="Outcome">
            <div class="grow" aria-live="polite">
                if store.error().is_some() {
                    <strong class="row broken">{ icon(Icon::Warning) }{ "The run ends in an error" }</strong>
                } else if let Some((_, worst)) = worst {
                    <strong class={classes!("row", class_of(worst))}>
                        { icon(worst.icon()) }
                        { summary(run, worst) }
                    </strong>
                }
                <p class="muted">{ search_cost }</p>
                if let Some(step) = policy_step {
                    <p class="muted">{ format!("From step {}, that step's own policy takes over.", step + 1) }</p>
                }
            </div>
            { show_button(&store, missed_step).unwrap_or_default() }
        </footer>
    }
}

fn is_about_policy(problem: &Problem) -> bool {
    problem.path.first() == Some(&Key::from("policy")) || problem.scorer().is_some()
}

fn broken_policy(store: &Store) -> Html {
    html! {
        <footer class="bad" role="group" aria-label="Outcome">
            <strong class="row grow broken">{ icon(Icon::Warning) }{ "This policy cannot run" }</strong>
            if store.history().can_undo() {
                { button("small", Some(Icon::Undo), "Undo that", store.on(Action::Undo)) }
            }
        </footer>
    }
}

/// Offers to go to the expectation that was missed, or else to the end, unless the playhead is there already.
fn show_button(store: &Store, missed_step: Option<usize>) -> Option<Html> {
    let run = store.run();
    let target = missed_step.map_or(run.length(), |step| run.span(step).end);
    let show = match missed_step {
        Some(step) => gestures::visit_step(run, step),
        None => Action::Transport(Transport::Seek(target)),
    };
    (store.playhead().position != target).then(|| button("small", Some(Icon::End), "Show", store.on(show)))
}

fn class_of(status: ExpectationStatus) -> Option<&'static str> {
    match status {
        ExpectationStatus::Held => Some("held"),
        ExpectationStatus::Broken => Some("broken"),
        ExpectationStatus::Undecided { .. } => None,
    }
}

/// Says how the run's expectations stand. Those that one run cannot settle are counted apart.
fn summary(run: &Run, worst: ExpectationStatus) -> String {
    let mut total = 0;
    let mut held = 0;
    let mut undecided = 0;
    for (_, status) in ExpectationStatus::all(run, run.length()) {
        total += 1;
        match status {
            ExpectationStatus::Held => held += 1,
            ExpectationStatus::Undecided { .. } => undecided += 1,
            ExpectationStatus::Broken => {}
        }
    }
    if total == 1 {
        return match worst {
            ExpectationStatus::Held => "The expectation holds".into(),
            ExpectationStatus::Broken => "The expectation breaks".into(),
            ExpectationStatus::Undecided { .. } => format!("{}; only the odds can settle it", worst.title()),
        };
    }
    let verb = if held == 1 { "holds" } else { "hold" };
    if undecided == 0 {
        format!("{held} of {total} expectations {verb}")
    } else if undecided == total {
        format!("Only the odds can settle the {total} expectations")
    } else {
        format!("{held} of {total} expectations {verb}; only the odds can settle {undecided}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{parse, run};

    fn summary_of(expectations: &str) -> String {
        let nodes = "nodes: [{name: node, cpu: 1000, memory: 1000}]";
        let run = run(&parse(&format!("{nodes}\nsteps: [{{submit: {{job: web}}}}, {expectations}]")).into());
        let (_, worst) = ExpectationStatus::worst(&run, run.length()).unwrap();
        summary(&run, worst)
    }

    #[test]
    fn one_run_does_not_break_an_expectation_for_a_share_of_runs() {
        let missed = "{expect: {running: 2, in_runs: 40%}}";
        assert_eq!(summary_of(missed), "Missed with this seed; only the odds can settle it");
        let beside_another = summary_of(&format!("{missed}, {{expect: {{running: 1}}}}"));
        assert_eq!(beside_another, "1 of 2 expectations holds; only the odds can settle 1");
        assert_eq!(summary_of("{expect: {running: 2}}"), "The expectation breaks");
    }
}
