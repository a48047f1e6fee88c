//! Predict, then reveal.

use super::Note;
use super::player::{eyebrow, note_of};
use crate::browser;
use crate::state::{Action, Answer, LessonAction};
use crate::store::{Same, Store, use_store};
use crate::ui::{self, Icon, hue, icon, prose};
use crate::words::{short_cpu, size};
use gloo_timers::callback::Timeout;
use placeground::model::NodeId;
use placeground::record::{Decision, list};
use placeground::scenario::Ask;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// A larger cluster is picked from on the board alone.
const NODE_BUTTONS: usize = 12;

#[component]
pub fn Question() -> Html {
    let (store, possible) = (use_store(), use_state(|| None));
    let event = store.question().and_then(|(step, _)| store.predicted(step));
    let at = event.and_then(|event| store.run().timeline.events[event].moment());
    let (engine, found) = (store.dispatcher().engine().clone(), possible.setter());
    use_effect_with((Same(store.run().scenario.clone()), at), move |(scenario, at)| {
        found.set(None);
        if let (scenario, Some(at)) = (scenario.0.clone(), *at) {
            spawn_local(async move { found.set(Some(engine.possible_nodes(&scenario, at).await)) });
        }
    });
    let Some((step, ask)) = store.question() else { return Html::default() };
    let decision = event.and_then(|event| store.run().timeline.events[event].decision());
    let body = match (decision, store.answer(), &*possible) {
        (None, answer, _) if !ask.choices.is_empty() => choices(&store, step, ask, answer),
        (None, ..) => {
            html! { <p class="callout">{ "This step makes no such placement, so there is nothing to predict." }</p> }
        }
        (Some(decision), None, _) => html! { <>{ work(&store, decision) }{ node_buttons(&store, true, true) }</> },
        (Some(_), Some(_), None) => html! { <p class="muted">{ "Asking the scheduler…" }</p> },
        (Some(_), Some(_), Some(Err(problem))) => html! { <p class="callout bad">{ ui::problem(problem) }</p> },
        (Some(decision), Some(answer), Some(Ok(possible))) => reveal(&store, decision, answer, possible),
    };
    html! { <>{ eyebrow("Your prediction") }<Note text={ask.question.clone()} />{ body }</> }
}

/// The piece of work that is to be placed, and what it needs.
pub fn work(store: &Store, decision: &Decision) -> Html {
    let cpu = short_cpu(decision.ask.cpu, &store.run().timeline.words);
    html! {
        <p class={classes!("work", hue(store.run(), decision.job))}>
            <strong>{ store.run().end.alloc_name(decision.job, decision.group, decision.index) }</strong>
            { " " }
            <span>{ format!("{cpu} · {}", size(decision.ask.memory)) }</span>
        </p>
    }
}

/// The same as clicking a node on the board.
pub fn node_buttons(store: &Store, ready: bool, or_nowhere: bool) -> Html {
    let picture = store.picture();
    let nodes = picture.nodes().iter().filter(|_| picture.nodes().len() <= NODE_BUTTONS);
    let nodes = nodes.map(|it| (it.node.name.as_str(), Action::Focus(Some(it.id))));
    let nowhere = or_nowhere.then_some(("No node", Action::Lesson(LessonAction::Answer(Answer::Nowhere))));
    let one = |(name, action): (&str, Action)| {
        html! { <button class="button" disabled={!ready} onclick={store.on(action)}>{ name }</button> }
    };
    html! {
        <>
            <p class="muted">{ "Click a node on the board, or choose here." }</p>
            <div class="row wrap" role="group" aria-label="Answers">{ for nodes.chain(nowhere).map(one) }</div>
        </>
    }
}

/// `None` is neither right nor wrong.
pub fn verdict(right: Option<bool>, title: &str, body: Html) -> Html {
    html! { <Verdict {right} title={title.to_owned()} {body} /> }
}

#[derive(PartialEq, Properties)]
struct VerdictProps {
    right: Option<bool>,
    title: AttrValue,
    body: Html,
}

#[component]
fn Verdict(props: &VerdictProps) -> Html {
    let VerdictProps { right, title, body } = props;
    // On a small screen it may be below the fold. The wait lets the card go back to its top first.
    use_effect_with(*right, |right| {
        let soon = right.map(|_| Timeout::new(0, || browser::scroll_down_to(".card-body", ".card-body .verdict")));
        move || drop(soon)
    });
    let tone = right.map(|right| if right { "good" } else { "bad" });
    html! {
        <div class={classes!("callout", "verdict", tone)}>
            if let Some(right) = *right { <h3>{ icon(if right { Icon::Check } else { Icon::Close }) }{ title }</h3> }
            { body.clone() }
        </div>
    }
}

fn mark(right: Option<bool>, text: &str) -> Html {
    verdict(
        right,
        if right == Some(true) { "Right" } else { "Not this time" },
        html! { <p>{ prose(text) }</p> },
    )
}

fn reveal(store: &Store, decision: &Decision, answer: Answer, possible: &[NodeId]) -> Html {
    let name = |node: &NodeId| store.run().node_name(*node);
    let right = match answer {
        Answer::Node(node) => Some(possible.contains(&node)),
        Answer::Nowhere => Some(possible.is_empty()),
        Answer::Choice(_) | Answer::Passed => None,
    };
    let outcome = match (decision.landed.map(|(_, node)| name(&node)), possible.len()) {
        (None, _) => "No node can take it, so it waits.".into(),
        (Some(node), _) if decision.pinned => format!("It goes to {node}, where the lesson has pinned it."),
        (Some(node), ..=1) => format!("It goes to {node}."),
        (Some(node), _) => format!("Chance decides among {}. This time it is {node}.", list(possible.iter().map(name))),
    };
    let objection = match (answer, store.explanation()) {
        (Answer::Node(node), Some(why)) => why.rejected.iter().find(|it| it.node == node),
        _ => None,
    };
    let objection = objection.map(|it| format!(" {} is ruled out: {}.", name(&it.node), it.reason));
    mark(right, &(outcome + &objection.unwrap_or_default()))
}

fn choices(store: &Store, step: usize, ask: &Ask, answer: Option<Answer>) -> Html {
    let right = ask.answer.and_then(|answer| (answer as usize).checked_sub(1));
    let chosen = answer.and_then(|answer| if let Answer::Choice(choice) = answer { Some(choice) } else { None });
    let choice = |(index, text): (usize, &String)| {
        let onclick = store.on(Action::Lesson(LessonAction::Answer(Answer::Choice(index))));
        html! {
            <button class="card choice" {onclick}>
                <kbd aria-hidden="true">{ index + 1 }</kbd>
                <span>{ prose(text) }</span>
            </button>
        }
    };
    let solution = right.and_then(|right| ask.choices.get(right)).map_or("", String::as_str);
    html! {
        if answer.is_none() {
            <div class="ways" role="group" aria-label="Answers">{ for ask.choices.iter().enumerate().map(choice) }</div>
        } else {
            { mark(chosen.map(|chosen| Some(chosen) == right), &format!("The answer is “{solution}”.")) }
            { note_of(store, step) }
        }
    }
}
