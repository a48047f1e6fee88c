//! Wraps the code editor of `www/js/editor.ts`. Its script is fetched when an editor is first shown.

use serde::Serialize;
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

#[wasm_bindgen(raw_module = "#release")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn mount(parent: &Element, options: JsValue, on_change: &JsValue) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    /// The class that `www/js/editor.ts` defines.
    #[derive(Clone, PartialEq)]
    pub type Editor;

    #[wasm_bindgen(method)]
    fn show(this: &Editor, text: &str, marks: JsValue);

    /// Puts the cursor at a line and column, and takes the focus.
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32, column: u32);

    #[wasm_bindgen(method)]
    fn destroy(this: &Editor);
}

/// An error or a warning that is shown in the text.
#[derive(Clone, PartialEq, Serialize)]
pub struct Mark {
    pub line: u32,
    /// A column of 0 marks the whole line.
    pub column: u32,
    pub severity: &'static str,
    pub message: String,
}

/// The options that cannot change once the editor has loaded.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Setup {
    pub label: &'static str,
    /// Either `yaml` or `hcl`.
    pub syntax: &'static str,
    pub placeholder: &'static str,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub setup: Setup,
    pub text: Rc<str>,
    pub marks: Vec<Mark>,
    pub onchange: Callback<Rc<str>>,
    pub onready: Callback<Editor>,
}

#[derive(PartialEq)]
enum Loading {
    Waiting,
    Ready(Editor),
    Failed,
}

#[component]
pub fn CodeEditor(props: &Props) -> Html {
    let host = use_node_ref();
    let loading = use_state(|| Loading::Waiting);
    // The editor is given its listener only once, so that listener looks up the newest handler here.
    let onchange = use_mut_ref(Callback::noop);
    onchange.replace(props.onchange.clone());

    let setup = props.setup;
    let set_loading = loading.setter();
    use_effect_with(host.clone(), move |host| {
        if let Some(host) = host.cast::<Element>() {
            spawn_local(async move { set_loading.set(load(&host, setup, onchange).await) });
        }
    });

    let editor = match &*loading {
        Loading::Ready(editor) => Some(editor.clone()),
        Loading::Waiting | Loading::Failed => None,
    };
    use_effect_with((editor.clone(), props.text.clone(), props.marks.clone()), |(editor, text, marks)| {
        if let Some(editor) = editor {
            editor.show(text, serde_wasm_bindgen::to_value(marks).unwrap_or_default());
        }
    });

    let onready = props.onready.clone();
    use_effect_with(editor, move |editor| {
        let editor = editor.clone();
        if let Some(editor) = &editor {
            onready.emit(editor.clone());
        }
        move || {
            if let Some(editor) = editor {
                editor.destroy();
            }
        }
    });

    html! {
        <>
            <div class="editor" ref={host} />
            if *loading == Loading::Waiting {
                <p class="empty">{ "Loading the editor…" }</p>
            }
            if *loading == Loading::Failed {
                <p class="callout bad" role="alert">
                    { "The editor could not be loaded. Reload the page to try again." }
                </p>
            }
        </>
    }
}

/// Fetches the editor's script, and puts an editor inside `host`.
async fn load(host: &Element, setup: Setup, onchange: Rc<RefCell<Callback<Rc<str>>>>) -> Loading {
    let listener = Closure::<dyn Fn(String)>::new(move |text: String| {
        // The handler causes a redraw, which replaces it. So it must not be borrowed while it runs.
        let handler = onchange.borrow().clone();
        handler.emit(text.into());
    });
    let options = serde_wasm_bindgen::to_value(&setup).unwrap_or_default();
    match mount(host, options, &listener.into_js_value()).await {
        Ok(editor) => Loading::Ready(editor.unchecked_into()),
        Err(_) => Loading::Failed,
    }
}
