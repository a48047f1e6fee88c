//! The sign of a draft, for wherever the editor is out of sight.

use crate::browser;
use crate::state::{Action, Obstacle, Panel, Screen};
use crate::store::use_store;
use crate::ui::{Icon, button, icon};
use yew::prelude::*;

#[component]
pub fn DraftBanner() -> Html {
    let store = use_store();
    let is_in_sight = store.panel() == Panel::Text && store.screen() == Screen::Board;
    let obstacle = store.draft().and_then(|draft| draft.obstacle.as_ref());
    let Some(obstacle) = obstacle.filter(|_| !is_in_sight && store.lesson().is_none()) else {
        return Html::default();
    };
    let reason = match obstacle {
        Obstacle::Error(_) => "has an error",
        Obstacle::Conflict(..) => "conflicts with an edit on the board",
    };
    let show = store.on(Action::Show(Panel::Text)).reform(|event: MouseEvent| {
        browser::reveal(".side");
        event
    });
    html! {
        <div class="banner" role="group" aria-label="Draft">
            { icon(Icon::Pencil) }
            <p class="grow">{ format!("The text that you typed {reason}. It is kept as a draft, and is not in this run.") }</p>
            { button("small", None, "Show the draft", show) }
        </div>
    }
}
