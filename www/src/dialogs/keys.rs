//! The list of keyboard shortcuts.

use crate::keys::{letters_are_on, switch_letters};
use crate::shortcuts::KEYS;
use crate::ui::{self, Modal};
use yew::prelude::*;

const SWITCH_LABEL: &str = "Keys of one character are on";

#[component]
pub fn Keys() -> Html {
    let row = |&(keys, meaning): &(&[&'static str], &'static str)| {
        html! { <><dt>{ for keys.iter().map(|key| html! { <kbd>{ *key }</kbd> }) }</dt><dd>{ meaning }</dd></> }
    };
    let toggle = Callback::from(|_| switch_letters(!letters_are_on()));
    html! {
        <Modal title="Keys" wide=true>
            <dl class="keys">{ for KEYS.iter().map(row) }</dl>
            <footer>
                <label class="row grow">{ ui::switch(SWITCH_LABEL, letters_are_on(), toggle) }{ SWITCH_LABEL }</label>
            </footer>
        </Modal>
    }
}
