//! The banner that says that the text editor holds a draft which is not being run. It shows while that is hidden.

use crate::browser;
use crate::state::{Action, Obstacle, Panel, Screen};
use crate::store::use_store;
use crate::ui::{Icon, button, icon};
use yew::prelude::*;

#[component]
pub fn DraftBanner() -> Html {
    let store = use_store();
    let shows_editor = store.panel() == Panel::Text && store.screen() == Screen::Board;
    if shows_editor || store.lesson().is_some() {
        return Html::default();
    }
    let reason = match store.draft().and_then(|draft| draft.obstacle.as_ref()) {
        Some(Obstacle::Error(_)) => "has an error",
        Some(Obstacle::Conflict(..)) => "conflicts with an edit on the board",
        None => return Html::default(),
    };
    let text = format!("The text that you typed {reason}. It is kept as a draft, and is not in this run.");
    let show_editor = store.reform(|_| {
        // On a narrow screen the editor is further down the page.
        browser::reveal(".side");
        Action::Show(Panel::Text)
    });
    html! {
        <div class="banner" role="group" aria-label="Draft">
            { icon(Icon::Pencil) }
            <p class="grow">{ text }</p>
            { button("small", None, "Show the draft", show_editor) }
        </div>
    }
}
