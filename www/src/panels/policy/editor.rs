//! The editor for a scorer of the user's own. The engine checks each keystroke; nothing runs until it is saved.

use super::Sheet;
use crate::edit::policy::{Scorer, WEIGHTS, lowest_wins, weight, weights_allowed};
use crate::forms::Value;
use crate::recipes::{self, RECIPES, Recipe};
use crate::state::{Action, Cue};
use crate::ui::{Icon, button, icon_button, prose, select, typed};
use crate::words::capitalized;
use placeground::catalog::{PartInfo, Term};
use placeground::parts::formula::Mistake;
use std::cell::RefCell;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sheet: Sheet,
    /// Empty for a new scorer.
    pub name: String,
}

#[derive(Clone, Default, PartialEq)]
struct Draft {
    name: String,
    formula: String,
    weight: String,
    /// The key of a scorer that is switched off in its favour.
    replaces: String,
}

thread_local! {
    /// The draft of an editor that is still open, for when its tab is shown again, with the opening and name that it is for.
    static UNSAVED: RefCell<Option<((u64, String), Draft)>> = RefCell::default();
}

fn close() -> Action {
    UNSAVED.take();
    Action::WriteScorer(None)
}

/// What the engine made of a draft.
#[derive(Default)]
struct Checked {
    draft: Draft,
    mistake: Option<Mistake>,
    name_fault: Option<String>,
}

impl Draft {
    fn of(sheet: &Sheet, name: &str) -> Self {
        let own = sheet.info.scorers.iter().find(|part| part.term.name == name);
        match own.and_then(|part| Some((part.formula.clone()?, weight(sheet.policy(), part)))) {
            Some((formula, weight)) => {
                Self { name: name.into(), formula, weight: weight.to_string(), ..Self::default() }
            }
            None => Self { name: unused(sheet, "mine"), weight: "1".into(), ..Self::default() },
        }
    }

    fn scorer(&self, sheet: &Sheet, was: &str) -> Option<Scorer> {
        Some(Scorer {
            was: was.into(),
            name: self.name.trim().to_lowercase(),
            formula: self.formula.trim().into(),
            weight: f64::read(self.weight.trim()).ok().filter(|weight| WEIGHTS.contains(weight))?,
            replaces: sheet.info.scorers.iter().find(|part| part.key == self.replaces).cloned(),
        })
    }
}

fn is_taken(sheet: &Sheet, name: &str) -> bool {
    sheet.info.scorers.iter().any(|part| part.term.name.eq_ignore_ascii_case(name.trim()))
}

fn unused(sheet: &Sheet, name: &str) -> String {
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    names.find(|name| !is_taken(sheet, name)).unwrap_or_default()
}

async fn check(sheet: Sheet, was: String, draft: Draft) -> Checked {
    let (engine, name) = (&sheet.store.engine, draft.name.trim().to_lowercase());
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
    let subject = (store.openings, name.clone());
    let unsaved = || UNSAVED.take().filter(|(of, _)| *of == subject).map(|(_, draft)| draft);
    let (draft, checked) =
        (use_state(|| unsaved().unwrap_or_else(|| Draft::of(sheet, name))), use_state(Checked::default));
    let (asking, answered) = (check(sheet.clone(), name.clone(), (*draft).clone()), checked.setter());
    use_effect_with((*draft).clone(), move |draft| {
        UNSAVED.set(Some((subject, draft.clone())));
        spawn_local(async move { answered.set(asking.await) });
    });
    use_effect_with(field.clone(), |field| drop(field.cast::<HtmlTextAreaElement>().map(|field| field.focus())));

    let edit = |apply: fn(&mut Draft, String)| {
        let draft = draft.clone();
        Callback::from(move |text| {
            let mut next = (*draft).clone();
            apply(&mut next, text);
            draft.set(next);
        })
    };
    let typing = |apply| edit(apply).reform(|event: InputEvent| typed(&event));
    let set_formula = edit(|draft, text| draft.formula = text.replace('\n', " "));
    let replace = edit(|draft, key| draft.replaces = key);
    let scorer = draft.scorer(sheet, name);
    let cancel = store.with(|_, _: MouseEvent| Some(close()));
    let save = {
        let (sheet, name, draft, scorer) = (sheet.clone(), name.clone(), (*draft).clone(), scorer.clone());
        Callback::from(move |event: Event| {
            event.prevent_default();
            let Some(scorer) = scorer.clone() else { return };
            let (store, checking) = (sheet.store.clone(), check(sheet.clone(), name.clone(), draft.clone()));
            spawn_local(async move {
                if let Checked { mistake: None, name_fault: None, .. } = checking.await {
                    let saved = Action::edit(Cue::Stay, move |doc| scorer.save(&mut doc.policy));
                    store.send(saved.then(close()));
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

    let mistake = checked.mistake.as_ref().filter(|_| !checked.draft.formula.trim().is_empty());
    let underline = mistake.filter(|_| checked.draft.formula == draft.formula);
    let valid = scorer.is_some() && checked.mistake.is_none() && checked.name_fault.is_none();
    let lowest = lowest_wins(sheet.policy(), &sheet.info);
    let guide = format!(
        "Worked out for each node that is scored. The {} total wins.",
        if lowest { "lowest" } else { "highest" }
    );
    let is_on = |part: &&PartInfo| part.term.name != *name && weight(sheet.policy(), part) != 0.0;
    let others = sheet.info.scorers.iter().filter(is_on).map(|part| (part.key.clone(), part.term.name.clone()));
    let others = std::iter::once((String::new(), "nothing".to_owned())).chain(others);
    let rival = recipes::rival(&draft.formula, sheet.policy(), &sheet.info).filter(|it| it.0.key != draft.replaces);
    let recipe = |recipe: &Recipe| {
        let rival = recipes::rival(recipe.formula, sheet.policy(), &sheet.info);
        let filled = Draft {
            name: unused(sheet, recipe.name),
            formula: recipe.formula.into(),
            weight: if lowest { "-1" } else { "1" }.into(),
            replaces: rival.map(|it| it.0.key.clone()).unwrap_or_default(),
        };
        let draft = draft.setter();
        let onclick = move |_| draft.set(filled.clone());
        html! { <button type="button" class="chip" {onclick}>{ recipe.title }</button> }
    };
    html! {
        <form class="policy editor" aria-label="Scorer" novalidate=true onsubmit={save.reform(SubmitEvent::into)}>
            <div class="draft">
                <div class="row">
                    <h2 class="grow">{ if name.is_empty() { "Write a scorer" } else { "Edit a scorer" } }</h2>
                    { icon_button(Icon::Close, "Close the editor", cancel.clone()) }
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
