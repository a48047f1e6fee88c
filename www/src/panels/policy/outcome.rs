//! What the policy makes of the scenario, kept in sight while it is changed.

use crate::state::{Action, Transport, gestures};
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
    if store.error().is_some_and(|it| it.path.first() == Some(&Key::from("policy")) || it.scorer().is_some()) {
        return html! {
            <footer class="bad" role="group" aria-label="Outcome">
                <strong class="row grow broken">{ icon(Icon::Warning) }{ "This policy cannot run" }</strong>
                if store.history.can_undo() {
                    { button("small", Some(Icon::Undo), "Undo that", store.on(Action::Undo)) }
                }
            </footer>
        };
    }
    let (run, whole) = (&store.run, store.error().is_none());
    let verdicts =
        run.timeline.steps.iter().enumerate().filter_map(|(step, it)| Some((step, it.verdict.as_ref()?.held)));
    let (all, held) = (verdicts.clone().count(), verdicts.clone().filter(|it| it.1).count());
    let broken = verdicts.clone().find(|it| !it.1).map(|it| it.0);
    let summary = match (all, held) {
        (1, 1) => "The expectation holds".into(),
        (1, _) => "The expectation breaks".into(),
        _ => format!("{held} of {all} expectations {}", if held == 1 { "holds" } else { "hold" }),
    };
    let overruled = run.scenario.steps.iter().position(|step| matches!(step.action, scenario::Action::Policy(_)));
    let show = broken.map_or(Action::Transport(Transport::Seek(run.length())), |step| gestures::visit_step(run, step));
    let shown = store.playhead.position == broken.map_or(run.length(), |step| run.span(step).end);
    html! {
        <footer role="group" aria-label="Outcome">
            <div class="grow" aria-live="polite">
                if !whole {
                    <strong class="row broken">{ icon(Icon::Warning) }{ "The run ends in an error" }</strong>
                } else if all > 0 {
                    <strong class={classes!("row", if broken.is_some() { "broken" } else { "held" })}>
                        { icon(if broken.is_some() { Icon::Close } else { Icon::Check }) }
                        { summary }
                    </strong>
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
