//! Explains pending work for which the run has tried no placement, such as what waited in an imported cluster.

use super::disks;
use super::message::RealMessage;
use super::widgets::heading;
use crate::state::Action;
use crate::store::{Same, use_store};
use crate::ui::{self, button, prose, spawn_until_dropped};
use crate::words::group_name;
use placeground::model::GroupId;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub group: GroupId,
}

#[component]
pub fn Pending(&Props { group }: &Props) -> Html {
    let store = use_store();
    let answer = use_state(|| None);
    let steps_played = store.step().map_or(0, |step| step + 1);
    let engine = store.dispatcher().engine().clone();
    let set_answer = answer.setter();
    use_effect_with((Same(store.run().clone()), steps_played), move |(Same(run), _)| {
        let scenario = run.scenario.clone();
        set_answer.set(None);
        let asking =
            spawn_until_dropped(async move { set_answer.set(Some(engine.why_pending(&scenario, steps_played).await)) });
        move || drop(asking)
    });

    let picture = store.picture();
    let Some((job, view, _)) = picture.pending().find(|(_, other, _)| other.id == group) else {
        return heading("At the playhead", "This work is not pending");
    };
    let body = match &*answer {
        None => html! { <p class="muted">{ "Asking the scheduler…" }</p> },
        Some(Err(problem)) => html! { <p class="callout bad">{ ui::problem(problem) }</p> },
        Some(Ok(reasons)) => html! {
            if let Some(why) = reasons.iter().find(|why| why.group == group) {
                <p class="lead">{ prose(&why.reason) }</p>
                if let Some(text) = why.message.clone() {
                    <RealMessage {text} />
                }
            }
        },
    };
    html! {
        <>
            { heading(&group_name(job, view), "Why does it wait?") }
            { body }
            { disks::grouping_offer(&store) }
            if let Some(submit) = store.run().source_of(&job.name, store.insertion_index()) {
                <p class="tip">{ "It was waiting from the start. Submit it again to see each node's reason." }</p>
                <div class="row actions">
                    { button("small", None, "Submit it again", store.on(Action::Perform(submit))) }
                </div>
            }
        </>
    }
}
