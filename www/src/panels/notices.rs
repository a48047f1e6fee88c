//! The passing message. It takes the caption's place, or a row of its own, so that it covers no control.

use crate::state::Action;
use crate::store::use_store;
use crate::ui::{Icon, button, icon_button};
use yew::prelude::*;

#[component]
pub fn Notices() -> Html {
    let store = use_store();
    let offer = |(label, action): &(&str, std::rc::Rc<Action>)| {
        button("small", None, *label, store.on(Action::Notify(None).then(Action::clone(action))))
    };
    html! {
        <div class="notices" role="status">
            if let Some(notice) = store.notice() {
                <div class="notice">
                    <span>{ &notice.text }</span>
                    { for notice.offer.iter().map(offer) }
                    { icon_button(Icon::Close, "Dismiss", store.on(Action::Notify(None))) }
                </div>
            }
        </div>
    }
}
