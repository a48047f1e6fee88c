//! Shows the real system's own message, word for word, with a button that copies it.

use crate::dialogs::{CopyStatus, copy};
use crate::ui::icon_button;
use yew::prelude::*;

const TITLE: &str = "The real message";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: String,
}

#[component]
pub fn RealMessage(Props { text }: &Props) -> Html {
    let status = use_state_eq(CopyStatus::default);
    let set_status = status.setter();
    use_effect_with(text.clone(), move |_| set_status.set(CopyStatus::NotTried));
    let oncopy = {
        let text = text.clone();
        let status = status.setter();
        Callback::from(move |_| copy(text.clone(), status.clone()))
    };
    html! {
        <div class="real-message" role="group" aria-label={TITLE}>
            <div class="row">
                <span class="muted grow">{ TITLE }</span>
                <span class="muted" aria-live="polite">{ status.message("Select it, and copy it.") }</span>
                { icon_button(status.icon(), "Copy the message", oncopy) }
            </div>
            <samp>{ text }</samp>
        </div>
    }
}
