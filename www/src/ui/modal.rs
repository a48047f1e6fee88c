//! A native modal dialog, which is open for as long as it is rendered.

use super::{Icon, icon_button};
use crate::state::Action;
use crate::store::use_store;
use web_sys::HtmlDialogElement;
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
    let (store, element) = (use_store(), use_node_ref());
    use_effect_with(element.clone(), |element| {
        let dialog = element
            .cast::<HtmlDialogElement>()
            .inspect(|dialog| drop(dialog.show_modal()));
        // A form begins at its first field, and not at the tabs above it.
        super::focus("dialog .tabs + .fields input, dialog .tabs + p + .fields input");
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    // A stray click must not take away what has been typed.
    let (backdrop, typed_in) = (element.clone(), use_mut_ref(|| false));
    let typing = typed_in.clone();
    let onmousedown = store.with(move |_, event: MouseEvent| {
        (event.target_dyn_into::<web_sys::Node>() == backdrop.get() && !*typed_in.borrow())
            .then_some(Action::Dialog(None))
    });
    html! {
        <dialog
            ref={element}
            class={classes!(props.wide.then_some("wide"))}
            aria-labelledby="dialog-title"
            oncancel={store.on(Action::Dialog(None))}
            {onmousedown}
            oninput={move |_| _ = typing.replace(true)}
        >
            <div class="sheet">
                <h2 id="dialog-title">{ &props.title }</h2>
                { props.children.clone() }
                <div class="close">{ icon_button(Icon::Close, "Close", store.on(Action::Dialog(None))) }</div>
            </div>
        </dialog>
    }
}
