//! A native modal dialog, which is open for as long as it is rendered.

use super::{Icon, icon_button};
use crate::state::Action;
use crate::store::use_dispatcher;
use web_sys::{HtmlDialogElement, Node};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    #[prop_or_default]
    pub wide: bool,
    pub children: Html,
}

#[component]
pub fn Modal(props: &Props) -> Html {
    let dispatcher = use_dispatcher();
    let element = use_node_ref();
    let was_typed_in = use_mut_ref(|| false);

    use_effect_with(element.clone(), |element| {
        let dialog = element.cast::<HtmlDialogElement>();
        if let Some(dialog) = &dialog {
            dialog.show_modal().ok();
        }
        // A form begins at its first field, and not at the tabs above it.
        super::focus("dialog .tabs + .fields input, dialog .tabs + p + .fields input");
        move || {
            if let Some(dialog) = dialog {
                dialog.close();
            }
        }
    });

    let onmousedown = {
        let element = element.clone();
        let was_typed_in = was_typed_in.clone();
        dispatcher.with(move |_, event: MouseEvent| {
            let is_on_backdrop = event.target_dyn_into::<Node>() == element.get();
            // A stray click must not take away what has been typed.
            (is_on_backdrop && !*was_typed_in.borrow()).then_some(Action::Dialog(None))
        })
    };
    let oninput = move |_| *was_typed_in.borrow_mut() = true;
    html! {
        <dialog
            ref={element}
            class={classes!(props.wide.then_some("wide"))}
            aria-labelledby="dialog-title"
            oncancel={dispatcher.on(Action::Dialog(None))}
            {onmousedown}
            {oninput}
        >
            <div class="sheet">
                <h2 id="dialog-title">{ &props.title }</h2>
                { props.children.clone() }
                <div class="close">{ icon_button(Icon::Close, "Close", dispatcher.on(Action::Dialog(None))) }</div>
            </div>
        </dialog>
    }
}
