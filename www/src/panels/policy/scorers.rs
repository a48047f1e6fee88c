//! The scorers, each with its weight.

use super::parts::{adder, use_shown};
use super::{Sheet, changed, outcome};
use crate::edit::policy::{WEIGHTS, weigh, weight, weights_allowed};
use crate::forms::Value;
use crate::recipes;
use crate::state::{Action, PolicyAction};
use crate::ui::{Icon, Inline, button, icon, icon_button, prose, switch, typed};
use placeground::catalog::PartInfo;
use std::rc::Rc;
use yew::prelude::*;

/// How far a slider goes each way. A larger weight can be typed.
const REACH: f64 = 5.0;

fn set_weight(part: &PartInfo, weight: f64) -> Action {
    PolicyAction::Weigh(part.clone(), weight).into()
}

fn switch_on(part: &PartInfo) -> Action {
    PolicyAction::SwitchOn(part.clone()).into()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sheet: Sheet,
    /// For the button that opens the editor.
    pub write: NodeRef,
}

#[component]
pub fn Scorers(Props { sheet, write }: &Props) -> Html {
    let (shown, tucked) = use_shown(sheet, &sheet.info.scorers);
    let exists = |part: &&PartInfo| part.formula.is_none() || sheet.policy().get(&part.key).is_some();
    let row = |part: &PartInfo| html! { <Scorer key={part.key.clone()} sheet={sheet.clone()} part={part.clone()} /> };
    html! {
        <>
            <div class="scorers">{ for shown.iter().filter(exists).map(row) }</div>
            <button ref={write} class="button small" onclick={sheet.store.on(Action::WriteScorer(Some(String::new())))}>
                { icon(Icon::Pencil) }
                { "Write a scorer" }
            </button>
            { adder(sheet, "scorer", &tucked, switch_on) }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct ScorerProps {
    sheet: Sheet,
    part: PartInfo,
}

#[component]
fn Scorer(ScorerProps { sheet, part }: &ScorerProps) -> Html {
    let (store, name, weight) = (&sheet.store, &part.term.name, weight(sheet.policy(), part));
    let toggle = store.on(if weight == 0.0 { switch_on(part) } else { set_weight(part, 0.0) });
    let (dragged, written) = (part.clone(), part.clone());
    let oninput = store.with(move |_, event: InputEvent| {
        let (part, weight) = (dragged.clone(), typed(&event).parse().ok()?);
        Some(Action::Slide(Rc::new(move |doc| weigh(&mut doc.policy, &part, weight))))
    });
    let onchange = store.with(move |_, text: String| {
        Some(
            match f64::read(&text.trim().replace('−', "-"))
                .ok()
                .filter(|it| WEIGHTS.contains(it))
            {
                Some(weight) => set_weight(&written, weight),
                None => Action::say(weights_allowed()),
            },
        )
    });
    // The value goes in last: a slider rounds and clamps it by the attributes that it has at the time.
    let slider = use_node_ref();
    let input = slider.clone();
    use_effect(move || {
        input
            .cast::<web_sys::HtmlInputElement>()
            .iter()
            .for_each(|it| it.set_value_as_number(weight))
    });
    let percent = |weight: f64| 50.0 + 50.0 * weight.clamp(-REACH, REACH) / REACH;
    let style = format!("--from:{}%;--to:{}%", percent(weight.min(0.0)), percent(weight.max(0.0)));
    let edit = store.on(Action::WriteScorer(Some(name.clone())));
    let delete = store.on(PolicyAction::DeleteScorer(name.clone()).into());
    let exact = format!("Exact weight of {name}");
    let fault = store.error().filter(|problem| problem.scorer() == Some(name));
    html! {
        <div class={classes!("scorer", (weight == 0.0).then_some("off"))} role="group" aria-label={name.clone()}>
            <div class="row">
                { switch(name.clone(), weight != 0.0, toggle) }
                <strong>{ name }</strong>
                if part.formula.is_some() {
                    <span class="tag changed">{ "yours" }</span>
                    <span class="grow" />
                    { icon_button(Icon::Pencil, format!("Edit {name}"), edit) }
                    { icon_button(Icon::Trash, format!("Delete {name}"), delete) }
                } else {
                    { changed(weight != part.preset_weight) }
                }
            </div>
            if let Some(formula) = &part.formula {
                <code>{ formula }</code>
            } else {
                <p class="help">{ prose(&part.term.help) }</p>
            }
            <div class="row">
                <input
                    ref={slider}
                    type="range"
                    class="weight"
                    aria-label={format!("Weight of {name}")}
                    min={(-REACH).to_string()}
                    max={REACH.to_string()}
                    step="0.25"
                    {style}
                    {oninput}
                    onchange={store.on(Action::Release)}
                    onpointerup={store.on(Action::Release)}
                />
                <span class="muted" aria-hidden="true">{ "×" }</span>
                <Inline class="amount" label={exact} placeholder="" value={weight.to_string()} {onchange} />
            </div>
            if let Some(problem) = fault { <p class="callout bad">{ outcome::said(problem) }</p> }
            if weight != 0.0 { { rival(sheet, part) } }
            { sheet.options_of(Some(&part.key)) }
        </div>
    }
}

/// Points out a built-in scorer that works against the user's own.
fn rival(sheet: &Sheet, part: &PartInfo) -> Html {
    let rival = part
        .formula
        .as_ref()
        .and_then(|formula| recipes::rival(formula, sheet.policy(), &sheet.info));
    let Some((rival, why)) = rival else { return Html::default() };
    let switch_off = sheet.store.on(set_weight(rival, 0.0));
    html! {
        <div class="callout">
            <p>{ prose(why) }</p>
            { button("small", None, format!("Switch off {}", rival.term.name), switch_off) }
        </div>
    }
}
