//! The editor for a scorer of the user's own. The engine checks each keystroke; nothing runs until it is saved.

use super::Sheet;
use crate::edit::policy::{Scorer, WEIGHTS, favouring_weight, weight, weights_allowed};
use crate::forms::Value;
use crate::recipes::{self, RECIPES, Recipe};
use crate::state::{Action, PolicyAction, ScorerDraft as Draft};
use crate::ui::{Icon, button, icon_button, prose, select, typed};
use crate::words::capitalized;
use placeground::catalog::{PartInfo, Term};
use placeground::plugins::formula::Mistake;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sheet: Sheet,
    /// Empty for a new scorer.
    pub name: String,
}

/// What the engine made of a draft.
#[derive(Default)]
struct Checked {
    draft: Draft,
    mistake: Option<Mistake>,
    name_fault: Option<String>,
}

/// What has been typed for the scorer of this name, or else what the policy has.
fn draft_of(sheet: &Sheet, name: &str) -> Draft {
    if let Some(typed) = sheet.store.scorer_drafts().get(name) {
        return typed.clone();
    }
    let own = sheet.info.scorers.iter().find(|part| part.term.name == name);
    match own.and_then(|part| Some((part.formula.clone()?, weight(sheet.policy(), part)))) {
        Some((formula, weight)) => Draft { name: name.into(), formula, weight: weight.to_string(), ..Draft::default() },
        None => Draft {
            name: unused(sheet, "mine"),
            weight: favouring(sheet).to_string(),
            ..Draft::default()
        },
    }
}

fn favouring(sheet: &Sheet) -> f64 {
    favouring_weight(sheet.policy(), sheet.store.presets())
}

/// Says which nodes a formula with this weight favours.
fn guide(sheet: &Sheet, weight: f64) -> String {
    let end = if weight * favouring(sheet) < 0.0 { "lowest" } else { "highest" };
    let reason = if favouring(sheet) < 0.0 {
        ", since the lowest total wins under this policy"
    } else {
        ""
    };
    match weight == 0.0 {
        true => "With a weight of 0, it is switched off.".into(),
        false => format!("With a weight of {weight}, it favours the node where its value is {end}{reason}."),
    }
}

fn keep(name: &str, draft: Draft) -> Action {
    PolicyAction::Draft(name.into(), Some(draft)).into()
}

fn scorer_of(draft: &Draft, sheet: &Sheet, was: &str) -> Option<Scorer> {
    Some(Scorer {
        was: was.into(),
        name: draft.name.trim().to_lowercase(),
        formula: draft.formula.trim().into(),
        weight: f64::read(draft.weight.trim())
            .ok()
            .filter(|weight| WEIGHTS.contains(weight))?,
        replaces: sheet.info.scorers.iter().find(|part| part.key == draft.replaces).cloned(),
    })
}

fn is_taken(sheet: &Sheet, name: &str) -> bool {
    sheet
        .info
        .scorers
        .iter()
        .any(|part| part.term.name.eq_ignore_ascii_case(name.trim()))
}

fn unused(sheet: &Sheet, name: &str) -> String {
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    names.find(|name| !is_taken(sheet, name)).unwrap_or_default()
}

async fn check(sheet: Sheet, was: String, draft: Draft) -> Checked {
    let (engine, name) = (&sheet.store.dispatcher().engine(), draft.name.trim().to_lowercase());
    let mistake = engine.check_formula(&draft.formula).await;
    let mistake = mistake.unwrap_or_else(|problem| Some(Mistake { message: problem.message, span: 0..0 }));
    let name_fault = if name != was && is_taken(&sheet, &name) {
        Some("another scorer has this name".into())
    } else if name.contains('.') {
        Some("a name cannot have a dot in it".into())
    } else {
        let mut policy = sheet.policy().clone();
        Scorer { was, name, formula: "count".into(), weight: 1.0, replaces: None }.save(&mut policy);
        engine.describe(&policy).await.err().map(|problem| problem.message)
    };
    Checked { draft, mistake, name_fault }
}

#[component]
pub fn Editor(Props { sheet, name }: &Props) -> Html {
    let (store, field) = (&sheet.store, use_node_ref());
    let (draft, checked) = (draft_of(sheet, name), use_state(Checked::default));
    let (asking, answered) = (check(sheet.clone(), name.clone(), draft.clone()), checked.setter());
    use_effect_with(draft.clone(), move |_| spawn_local(async move { answered.set(asking.await) }));
    use_effect_with(field.clone(), |field| drop(field.cast::<HtmlTextAreaElement>().map(|field| field.focus())));

    let edit = |apply: fn(&mut Draft, String)| {
        let (name, draft) = (name.clone(), draft.clone());
        store.reform(move |text| {
            let mut next = draft.clone();
            apply(&mut next, text);
            keep(&name, next)
        })
    };
    let typing = |apply| edit(apply).reform(|event: InputEvent| typed(&event));
    let set_formula = edit(|draft, text| draft.formula = text.replace('\n', " "));
    let replace = edit(|draft, key| draft.replaces = key);
    let scorer = scorer_of(&draft, sheet, name);
    let close = Action::WriteScorer(None);
    let cancel = store.on(close.clone().then(PolicyAction::Draft(name.clone(), None).into()));
    let save = {
        let (sheet, name, draft, scorer) = (sheet.clone(), name.clone(), draft.clone(), scorer.clone());
        Callback::from(move |event: Event| {
            event.prevent_default();
            let Some(scorer) = scorer.clone() else { return };
            let (store, checking) = (sheet.store.clone(), check(sheet.clone(), name.clone(), draft.clone()));
            spawn_local(async move {
                if let Checked { mistake: None, name_fault: None, .. } = checking.await {
                    store.dispatcher().send(PolicyAction::SaveScorer(scorer).into());
                }
            });
        })
    };
    let enter = save.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            enter.emit(event.into());
        }
    };

    let mistake = checked
        .mistake
        .as_ref()
        .filter(|_| !checked.draft.formula.trim().is_empty());
    let underline = mistake.filter(|_| checked.draft.formula == draft.formula);
    let valid = scorer.is_some() && checked.mistake.is_none() && checked.name_fault.is_none();
    let guide = guide(sheet, scorer.as_ref().map_or(favouring(sheet), |scorer| scorer.weight));
    let is_on = |part: &&PartInfo| part.term.name != *name && weight(sheet.policy(), part) != 0.0;
    let others = sheet
        .info
        .scorers
        .iter()
        .filter(is_on)
        .map(|part| (part.key.clone(), part.term.name.clone()));
    let others = std::iter::once((String::new(), "nothing".to_owned())).chain(others);
    let rival = recipes::rival(&draft.formula, sheet.policy(), &sheet.info).filter(|it| it.0.key != draft.replaces);
    let recipe = |recipe: &Recipe| {
        let rival = recipes::rival(recipe.formula, sheet.policy(), &sheet.info);
        let filled = Draft {
            name: unused(sheet, recipe.name),
            formula: recipe.formula.into(),
            weight: favouring(sheet).to_string(),
            replaces: rival.map(|it| it.0.key.clone()).unwrap_or_default(),
        };
        let mut fill = keep(name, filled);
        if !draft.formula.trim().is_empty() && RECIPES.iter().all(|recipe| recipe.formula != draft.formula) {
            fill =
                fill.then(Action::offer("The idea took the place of your formula.", "Undo", keep(name, draft.clone())));
        }
        let onclick = store.on(fill);
        html! { <button type="button" class="chip" {onclick}>{ recipe.title }</button> }
    };
    html! {
        <form class="policy editor" aria-label="Scorer" novalidate=true onsubmit={save.reform(SubmitEvent::into)}>
            <div class="draft">
                <div class="row">
                    <h2 class="grow">{ if name.is_empty() { "Write a scorer" } else { "Edit a scorer" } }</h2>
                    { icon_button(Icon::Close, "Close the editor", store.on(close)) }
                </div>
                <div class="formula">
                    <div aria-hidden="true">{ underlined(&draft.formula, underline) }</div>
                    <textarea
                        ref={&field}
                        rows="1"
                        aria-label="Formula"
                        aria-describedby="formula-about"
                        aria-invalid={mistake.is_some().to_string()}
                        placeholder="A formula, such as 1 - cpu_share"
                        spellcheck="false"
                        autocapitalize="off"
                        value={draft.formula.clone()}
                        oninput={set_formula.reform(|event: InputEvent| typed(&event))}
                        {onkeydown}
                    />
                </div>
                <p id="formula-about" class={if mistake.is_some() { "error" } else { "muted" }} aria-live="polite">
                    { prose(&mistake.map_or(guide, |it| capitalized(&it.message))) }
                </p>
                <div class="particulars">
                    <label>
                        { "Name" }
                        <input
                            value={draft.name.clone()}
                            spellcheck="false"
                            aria-invalid={checked.name_fault.is_some().to_string()}
                            oninput={typing(|draft, text| draft.name = text)}
                        />
                    </label>
                    <label>
                        { "Weight" }
                        <input
                            value={draft.weight.clone()}
                            aria-invalid={scorer.is_none().to_string()}
                            oninput={typing(|draft, text| draft.weight = text)}
                        />
                    </label>
                    <label>
                        { "In place of" }
                        { select("In place of", &draft.replaces, others, replace.clone()) }
                    </label>
                </div>
                if let Some(fault) = &checked.name_fault { <p class="error">{ prose(&capitalized(fault)) }</p> }
                if scorer.is_none() {
                    <p class="error">{ weights_allowed() }</p>
                }
                if let Some((rival, why)) = rival {
                    <div class="callout">
                        <p>{ prose(why) }</p>
                        { button("small", None, "Use mine in its place", replacing(&replace, rival)) }
                    </div>
                }
            </div>
            <div class="sheet">
                if name.is_empty() {
                    <h3>{ "Start from an idea" }</h3>
                    <div class="row wrap">{ for RECIPES.iter().map(recipe) }</div>
                }
                { terms("Facts", &sheet.info.facts, &field, &set_formula) }
                { terms("Functions", &sheet.info.functions, &field, &set_formula) }
                <p class="muted">{ prose("Join them with `+ - * / ^`, brackets and comparisons.") }</p>
            </div>
            <footer>
                <span class="grow" />
                { button("", None, "Cancel", cancel) }
                <button class="button primary" disabled={!valid}>
                    { if name.is_empty() { "Add the scorer" } else { "Save" } }
                </button>
            </footer>
        </form>
    }
}

fn replacing(choose: &Callback<String>, rival: &PartInfo) -> Callback<MouseEvent> {
    let key = rival.key.clone();
    choose.reform(move |_| key.clone())
}

/// The formula again, to lie under the field and carry the mark. A mistake at its end marks the space after it.
fn underlined(formula: &str, mistake: Option<&Mistake>) -> Html {
    let part = |from: usize, length: usize| formula.chars().chain([' ']).skip(from).take(length).collect::<String>();
    match mistake.map(|it| (it.span.start, it.span.len().max(1))) {
        Some((start, length)) => {
            html! { <>{ part(0, start) }<mark>{ part(start, length) }</mark>{ part(start + length, usize::MAX) }</> }
        }
        None => html! { { part(0, usize::MAX) } },
    }
}

/// What a formula can name. A click puts one in at the caret.
fn terms(title: &'static str, terms: &[Term], field: &NodeRef, set_formula: &Callback<String>) -> Html {
    let term = |term: &Term| {
        let (field, set_formula, name) = (field.clone(), set_formula.clone(), term.name.clone());
        let onclick = move |_| {
            let Some(field) = field.cast::<HtmlTextAreaElement>() else { return };
            let [start, end] =
                [field.selection_start(), field.selection_end()].map(|it| it.ok().flatten().unwrap_or(0));
            _ = field.set_range_text_with_start_and_end_and_mode(&name, start, end, "end");
            _ = field.focus();
            set_formula.emit(field.value());
        };
        html! {
            <li>
                <button type="button" {onclick}>
                    <code>{ &term.name }</code>
                    { " " }
                    <span class="help">{ prose(&term.help) }</span>
                </button>
            </li>
        }
    };
    html! {
        <>
            <hgroup><h3>{ title }</h3><p class="muted">{ "click to insert" }</p></hgroup>
            <ul class="terms" aria-label={title}>{ for terms.iter().map(term) }</ul>
        </>
    }
}
