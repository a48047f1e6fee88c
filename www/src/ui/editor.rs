//! A code editor, which is fetched when it is first shown.

use serde::Serialize;
use std::rc::Rc;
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
    /// The class of `www/js/editor.ts`.
    #[derive(Clone, PartialEq)]
    pub type Editor;

    #[wasm_bindgen(method)]
    fn show(this: &Editor, text: &str, marks: JsValue);

    /// Puts the cursor there, and takes the focus.
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32, column: u32);

    #[wasm_bindgen(method)]
    fn destroy(this: &Editor);
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Mark {
    pub line: u32,
    /// 0 marks the whole line.
    pub column: u32,
    pub severity: &'static str,
    pub message: String,
}

/// What is fixed once the editor is there.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Setup {
    pub label: &'static str,
    /// `yaml` or `hcl`.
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

#[component]
pub fn CodeEditor(props: &Props) -> Html {
    let (host, editor) = (use_node_ref(), use_state(|| None::<Result<Editor, ()>>));
    let onchange = use_mut_ref(Callback::noop);
    onchange.replace(props.onchange.clone());
    let (loaded, setup) = (editor.setter(), serde_wasm_bindgen::to_value(&props.setup).unwrap_or_default());
    use_effect_with(host.clone(), move |host| {
        let Some(host) = host.cast::<Element>() else { return };
        let on_change = Closure::<dyn Fn(String)>::new(move |text: String| {
            let latest = onchange.borrow().clone();
            latest.emit(text.into());
        });
        spawn_local(async move {
            let mounted = mount(&host, setup, &on_change.into_js_value()).await;
            loaded.set(Some(mounted.map(JsCast::unchecked_into).map_err(drop)));
        });
    });
    let (ready, onready) = (editor.as_ref().and_then(|editor| editor.clone().ok()), props.onready.clone());
    use_effect_with((ready.clone(), props.text.clone(), props.marks.clone()), |(editor, text, marks)| {
        editor
            .iter()
            .for_each(|editor| editor.show(text, serde_wasm_bindgen::to_value(marks).unwrap_or_default()));
    });
    use_effect_with(ready, move |editor| {
        let editor = editor.clone().inspect(|editor| onready.emit(editor.clone()));
        move || editor.iter().for_each(Editor::destroy)
    });
    html! {
        <>
            <div class="editor" ref={host} />
            if editor.is_none() { <p class="empty">{ "Loading the editor…" }</p> }
            if *editor == Some(Err(())) {
                <p class="callout bad" role="alert">
                    { "The editor could not be loaded. Reload the page to try again." }
                </p>
            }
        </>
    }
}
