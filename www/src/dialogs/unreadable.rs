//! The dialog that says why a link, a file or a paste could not be opened.

use crate::effects::Source;
use crate::state::Action;
use crate::store::Store;
use crate::ui::{self, Modal, button};
use crate::words::clipped;
use placeground::problem::Problem;
use std::rc::Rc;
use yew::prelude::*;

const MAX_NAME_LETTERS: usize = 60;
const MAX_LINE_LETTERS: usize = 200;

pub fn view(store: &Store, name: &str, problem: &Problem, text: Option<Rc<str>>) -> Html {
    let line = text.as_deref().and_then(|text| quote_line(text, problem));
    html! {
        <Modal key="unreadable" title={format!("{} could not be opened", clipped(name, MAX_NAME_LETTERS))}>
            <p class="callout bad" role="alert">{ ui::problem(problem) }</p>
            if let Some(line) = line { <pre>{ line }</pre> }
            <p class="muted">{ "What you were working on is as you left it." }</p>
            <footer>
                if let Some(text) = text {
                    { button("", None, "Mend it in the editor", store.opens(Source::Draft(text))) }
                }
                { button("primary", None, "Back to my work", store.on(Action::Dialog(None))) }
            </footer>
        </Modal>
    }
}

/// Returns the line that a problem is on, after its number.
fn quote_line(text: &str, problem: &Problem) -> Option<String> {
    let number = problem.place?.line;
    let line = text.lines().nth((number as usize).checked_sub(1)?)?;
    Some(format!("{number} │ {}", clipped(line, MAX_LINE_LETTERS)))
}
