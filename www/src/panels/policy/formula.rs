//! Draws the two aids for writing a formula: the underline of a mistake, and the lists of what a formula can name.

use crate::ui::prose;
use placeground::catalog::Term;
use placeground::plugins::formula::Mistake;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// Draws a copy of the formula that lies behind the text area, since a text area cannot underline a part of its text.
pub fn underlined(formula: &str, mistake: Option<&Mistake>) -> Html {
    // A mistake at the very end marks this added space.
    let padded = format!("{formula} ");
    let Some(mistake) = mistake else { return padded.into() };
    let mut letters = padded.chars();
    let before: String = letters.by_ref().take(mistake.span.start).collect();
    let marked: String = letters.by_ref().take(mistake.span.len().max(1)).collect();
    let after: String = letters.collect();
    html! { <>{ before }<mark>{ marked }</mark>{ after }</> }
}

/// Lists facts or functions. A click inserts one in the formula's text area, and reports the new formula.
pub fn term_list(title: &'static str, terms: &[Term], text_area: &NodeRef, onchange: &Callback<String>) -> Html {
    let items = terms.iter().map(|term| {
        let name = term.name.clone();
        let text_area = text_area.clone();
        let onchange = onchange.clone();
        let onclick = move |_| {
            if let Some(formula) = insert_at_cursor(&text_area, &name) {
                onchange.emit(formula);
            }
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
    });
    html! {
        <>
            <hgroup><h3>{ title }</h3><p class="muted">{ "click to insert" }</p></hgroup>
            <ul class="terms" aria-label={title}>{ for items }</ul>
        </>
    }
}

/// Replaces the selection in a text area, gives it the focus, and returns its new text.
fn insert_at_cursor(text_area: &NodeRef, text: &str) -> Option<String> {
    let text_area = text_area.cast::<HtmlTextAreaElement>()?;
    let start = text_area.selection_start().ok().flatten().unwrap_or(0);
    let end = text_area.selection_end().ok().flatten().unwrap_or(0);
    text_area
        .set_range_text_with_start_and_end_and_mode(text, start, end, "end")
        .ok();
    text_area.focus().ok();
    Some(text_area.value())
}
