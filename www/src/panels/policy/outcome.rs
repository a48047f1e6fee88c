//! What the policy makes of the scenario, kept in sight while it is changed.

use crate::analysis::Standing;
use crate::state::{Action, Run, Transport, gestures};
use crate::store::Store;
use crate::ui::{Icon, button, icon, prose};
use crate::words::{capitalized, examined};
use placeground::problem::{Key, Problem};
use placeground::scenario;
use yew::prelude::*;

/// A problem without its line, which means nothing here.
pub fn said(problem: &Problem) -> Html {
    prose(&capitalized(&problem.message))
}

pub fn view(store: &Store) -> Html {
    if store
        .error()
        .is_some_and(|it| it.path.first() == Some(&Key::from("policy")) || it.scorer().is_some())
    {
        return html! {
            <footer class="bad" role="group" aria-label="Outcome">
                <strong class="row grow broken">{ icon(Icon::Warning) }{ "This policy cannot run" }</strong>
                if store.history().can_undo() {
                    { button("small", Some(Icon::Undo), "Undo that", store.on(Action::Undo)) }
                }
            </footer>
        };
    }
    let (run, whole) = (store.run(), store.error().is_none());
    let worst = Standing::worst(run, run.length());
    let missed = worst.filter(|(_, it)| matches!(it, Standing::Broken | Standing::Open { met: false, .. }));
    let missed = missed.map(|(step, _)| step);
    let overruled = run
        .scenario
        .steps
        .iter()
        .position(|step| matches!(step.action, scenario::Action::Policy(_)));
    let show = missed.map_or(Action::Transport(Transport::Seek(run.length())), |step| gestures::visit_step(run, step));
    let shown = store.playhead().position == missed.map_or(run.length(), |step| run.span(step).end);
    html! {
        <footer role="group" aria-label="Outcome">
            <div class="grow" aria-live="polite">
                if !whole {
                    <strong class="row broken">{ icon(Icon::Warning) }{ "The run ends in an error" }</strong>
                } else if let Some((_, worst)) = worst {
                    <strong class={classes!("row", tone(worst))}>{ icon(worst.tag().1) }{ summary(run, worst) }</strong>
                }
                <p class="muted">
                    { run.examined.map_or("Nothing is placed yet.".into(), |mean| capitalized(&examined(mean))) }
                </p>
                if let Some(step) = overruled {
                    <p class="muted">{ format!("From step {}, that step's own policy takes over.", step + 1) }</p>
                }
            </div>
            if !shown { { button("small", Some(Icon::End), "Show", store.on(show)) } }
        </footer>
    }
}

fn tone(standing: Standing) -> Option<&'static str> {
    match standing {
        Standing::Held => Some("held"),
        Standing::Broken => Some("broken"),
        Standing::Open { .. } => None,
    }
}

/// How the run's expectations stand. Those that ask for a share of runs are counted apart, since one run cannot
/// settle them.
fn summary(run: &Run, worst: Standing) -> String {
    let all: Vec<Standing> = Standing::all(run, run.length()).map(|(_, standing)| standing).collect();
    let held = all.iter().filter(|it| **it == Standing::Held).count();
    let open = all.iter().filter(|it| matches!(it, Standing::Open { .. })).count();
    let holding = format!("{held} of {} expectations {}", all.len(), if held == 1 { "holds" } else { "hold" });
    match (all.len(), worst) {
        (1, Standing::Held) => "The expectation holds".into(),
        (1, Standing::Broken) => "The expectation breaks".into(),
        (1, Standing::Open { .. }) => format!("{}; only the odds can settle it", worst.title()),
        _ if open == 0 => holding,
        (all, _) if open == all => format!("Only the odds can settle the {all} expectations"),
        _ => format!("{holding}; only the odds can settle {open}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{parse, run};

    fn summary_of(expectations: &str) -> String {
        let nodes = "nodes: [{name: node, cpu: 1000, memory: 1000}]";
        let run = run(&parse(&format!("{nodes}\nsteps: [{{submit: {{job: web}}}}, {expectations}]")).into());
        summary(&run, Standing::worst(&run, run.length()).unwrap().1)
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
