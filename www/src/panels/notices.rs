//! Shows the passing message. It takes the caption's place, or a row of its own, so that it covers no control.

use crate::state::Action;
use crate::store::use_store;
use crate::ui::{Icon, button, icon_button};
use yew::prelude::*;

#[component]
pub fn Notices() -> Html {
    let store = use_store();
    let dismiss = Action::Notify(None);
    html! {
        <div class="notices" role="status">
            if let Some(notice) = store.notice() {
                <div class="notice">
                    <span>{ &notice.text }</span>
                    if let Some((label, action)) = &notice.offer {
                        { button("small", None, *label, store.on(dismiss.clone().then(Action::clone(action)))) }
                    }
                    { icon_button(Icon::Close, "Dismiss", store.on(dismiss)) }
                </div>
            }
        </div>
    }
}
