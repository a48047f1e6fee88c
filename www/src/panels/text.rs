//! The scenario as YAML, in an editor that is fetched when it is first shown.

use crate::dialogs::FileButtons;
use crate::state::{Action, State};
use crate::store::use_store;
use crate::ui::{self, Icon, button, icon};
use serde::Serialize;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

#[wasm_bindgen(inline_js = "export const mount = async (parent, onChange) =>
    new (await import(new URL('editor.js', document.baseURI))).Editor(parent, onChange);")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn mount(parent: &Element, on_change: &JsValue) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    /// The class of `www/js/editor.ts`.
    #[derive(Clone, PartialEq)]
    type Editor;

    #[wasm_bindgen(method)]
    fn show(this: &Editor, text: &str, marks: JsValue);

    #[wasm_bindgen(method)]
    fn reveal(this: &Editor, line: u32, column: u32);

    #[wasm_bindgen(method)]
    fn destroy(this: &Editor);
}

#[derive(PartialEq, Serialize)]
struct Mark {
    line: u32,
    column: u32,
    severity: &'static str,
    message: String,
}

#[component]
pub fn Text() -> Html {
    let (store, host) = (use_store(), use_node_ref());
    let editor = use_state(|| None::<Result<Editor, ()>>);
    let (loaded, dispatch) = (editor.setter(), store.dispatch.clone());
    use_effect_with(host.clone(), move |host| {
        let Some(host) = host.cast::<Element>() else { return };
        let on_change = Closure::<dyn Fn(String)>::new(move |text: String| dispatch.emit(Action::Typed(text.into())));
        spawn_local(async move {
            loaded.set(Some(mount(&host, &on_change.into_js_value()).await.map(JsCast::unchecked_into).map_err(drop)));
        });
    });
    let ready = editor.as_ref().and_then(|editor| editor.clone().ok());
    use_effect_with(ready.clone(), |editor| {
        let editor = editor.clone();
        move || editor.iter().for_each(Editor::destroy)
    });
    let shown: Rc<str> = store.history.now.shown_text().clone();
    use_effect_with((ready.clone(), shown, marks(&store)), |(editor, text, marks)| {
        editor.iter().for_each(|editor| editor.show(text, serde_wasm_bindgen::to_value(marks).unwrap_or_default()));
    });
    let fault = store.history.now.draft.as_ref().and_then(|draft| draft.problem.as_ref());
    let go_to = fault.and_then(|problem| problem.place).zip(ready).map(|(place, editor)| {
        button("small", None, "Go to it", Callback::from(move |_| editor.reveal(place.line, place.column)))
    });
    html! {
        <div class="text">
            <div class="row">
                <FileButtons />
                if store.history.now.draft.is_none() {
                    <span class="muted synced">{ icon(Icon::Check) }{ "In step with the board" }</span>
                }
            </div>
            <div class="editor" ref={host} />
            if editor.is_none() { <p class="empty">{ "Loading the editor…" }</p> }
            if *editor == Some(Err(())) {
                <p class="callout bad" role="alert">
                    { "The editor could not be loaded. Reload the page to try again." }
                </p>
            }
            if let Some(problem) = fault {
                <div class="callout bad" role="alert">
                    <p>{ ui::problem(problem) }</p>
                    <div class="row">
                        { go_to }
                        { button("small", None, "Discard my changes", store.on(Action::DiscardDraft)) }
                    </div>
                </div>
            }
        </div>
    }
}

/// The problems whose places are places in the text that is shown.
fn marks(state: &State) -> Vec<Mark> {
    let (error, warnings) = match &state.history.now.draft {
        Some(draft) => (draft.problem.as_ref(), &[][..]),
        None if state.busy() => (None, &[][..]),
        None => (state.error(), &state.run.timeline.warnings[..]),
    };
    let all = error.map(|it| ("error", it)).into_iter().chain(warnings.iter().map(|it| ("warning", it)));
    all.filter_map(|(severity, problem)| {
        let place = problem.place?;
        Some(Mark { line: place.line, column: place.column, severity, message: problem.message.clone() })
    })
    .collect()
}
