//! Saving the board, or the view that is open, as a picture. `www/js/picture.ts` draws it from the page itself.

use super::report;
use crate::board::Board;
use crate::state::{State, Screen};
use crate::store::use_store;
use crate::ui::{Icon, button, hue, icon};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

#[wasm_bindgen(raw_module = "#release")]
extern "C" {
    #[wasm_bindgen(catch, js_name = savePicture)]
    async fn save_picture(selector: &str, foot: Option<Element>, title: &str, format: &str)
    -> Result<JsValue, JsValue>;
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Takes the sentence that says how the saving went.
    pub onstatus: Callback<String>,
}

/// The buttons that save a picture: two for the view that is open, if that is not the board, and two for the board.
#[component]
pub fn Pictures(props: &Props) -> Html {
    let store = use_store();
    let view = store.screen();
    let onstatus = &props.onstatus;
    let shown = match view {
        Screen::Board => None,
        Screen::Odds => Some(("Odds", ".study.odds")),
        Screen::Compare => Some(("Comparison", ".study.compare")),
        Screen::Measures => Some(("Measures", ".measures")),
    };
    // A picture is drawn from the page, so a board that is not on the page is laid out where nobody sees it.
    let offstage = html! { <div class="offstage" aria-hidden="true" inert=true><Board /></div> };
    html! {
        <>
            if let Some((name, selector)) = shown {
                <SaveButtons {name} {selector} {onstatus}>{ view_foot(&store) }</SaveButtons>
            }
            <SaveButtons name="Board" selector=".board" {onstatus}>{ board_foot(&store) }</SaveButtons>
            if !view.has_board() { { create_portal(offstage, gloo_utils::body().into()) } }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct SaveProps {
    name: &'static str,
    /// Finds the part of the page that is to be drawn.
    selector: &'static str,
    onstatus: Callback<String>,
    /// What is written at the foot of the picture.
    children: Html,
}

#[component]
fn SaveButtons(props: &SaveProps) -> Html {
    let store = use_store();
    let foot = use_node_ref();
    let save = |format: &'static str| {
        let (selector, foot, onstatus) = (props.selector, foot.clone(), props.onstatus.clone());
        let title = format!("{} {}", store.doc().title, props.name);
        let onclick = Callback::from(move |_| {
            let (foot, title, onstatus) = (foot.cast(), title.clone(), onstatus.clone());
            onstatus.emit("Making the picture…".into());
            spawn_local(async move {
                onstatus.emit(match save_picture(selector, foot, &title, format).await {
                    Ok(_) => "The picture is saved.".into(),
                    Err(error) => {
                        let cause = String::from(error.unchecked_into::<js_sys::Error>().message());
                        format!("The picture could not be made: {}.", cause.trim_end_matches('.'))
                    }
                });
            });
        });
        button("small", Some(Icon::Download), format!("{} as {}", props.name, format.to_uppercase()), onclick)
    };
    html! {
        <>
            { save("svg") }
            { save("png") }
            <div hidden=true><div ref={foot.clone()} class="picture-foot">{ props.children.clone() }</div></div>
        </>
    }
}

/// The work that waits, and which run this is.
fn board_foot(state: &State) -> Html {
    let picture = state.shown();
    let (listed, rest) = report::pending(&picture);
    let chip = |(job, words): (_, String)| {
        html! { <span class={classes!("chip", "job-chip", hue(state.run(), job))}>{ words }</span> }
    };
    html! {
        <>
            if !listed.is_empty() {
                <div class="waiting">
                    { icon(Icon::Clock) }
                    <strong>{ format!("{} pending", picture.pending_total()) }</strong>
                    { for listed.into_iter().map(chip) }
                    <span class="muted">{ rest }</span>
                </div>
            }
            { caption(state, &report::circumstances(state)) }
        </>
    }
}

fn view_foot(state: &State) -> Html {
    let setting = match state.screen() {
        Screen::Odds => format!("Policy {} from the start.", report::policy_in_words(&state.doc().policy)),
        // Each lane names its own policy.
        Screen::Compare => String::new(),
        Screen::Board | Screen::Measures => report::circumstances(state),
    };
    caption(state, &setting)
}

fn caption(state: &State, setting: &str) -> Html {
    html! { <p><strong>{ report::title(state) }</strong>{ " " }<span class="muted">{ setting }</span></p> }
}
