//! An editor, and beside it what its text comes to or, while there is none, what to put there.

use super::reading::Kind;
use crate::forms::source::Language;
use crate::ui::{CodeEditor, Editor, Mark, Setup, button, prose};
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub kind: Kind,
    pub text: Rc<str>,
    pub marks: Vec<Mark>,
    /// Whether the children are about this very text.
    pub current: bool,
    pub write: Callback<Rc<str>>,
    pub ready: UseStateSetter<Option<Editor>>,
    pub children: Html,
}

#[component]
pub fn Panes(props: &Props) -> Html {
    let (label, syntax, about, sample) = match props.kind {
        Kind::Submit(Language::Nomad) => (
            "Jobspec",
            "hcl",
            "A Nomad jobspec as you have it, in HCL or JSON, with its variables.",
            include_str!("../../../samples/jobspec.nomad.hcl"),
        ),
        Kind::Submit(Language::Kubernetes) => (
            "Manifests",
            "yaml",
            "Kubernetes manifests as you have them: one document or several, or what `helm template` prints.",
            include_str!("../../../samples/manifests.yaml"),
        ),
        Kind::Configuration => (
            "Configuration",
            "yaml",
            "A `KubeSchedulerConfiguration`, or the ConfigMap that holds one.",
            include_str!("../../../samples/configuration.yaml"),
        ),
    };
    let (setup, ready) = (Setup { label, syntax, placeholder: "Paste it here, or drop its file" }, props.ready.clone());
    let onready = move |editor: Editor| {
        editor.reveal(1, 1);
        ready.set(Some(editor));
    };
    html! {
        <div class="panes">
            <div class="text">
                <CodeEditor
                    {setup}
                    text={props.text.clone()}
                    marks={props.marks.clone()}
                    onchange={&props.write}
                    {onready}
                />
            </div>
            <section class="reading" aria-label="Summary" aria-busy={(!props.current).to_string()} tabindex="0">
                if props.text.trim().is_empty() {
                    <p>{ prose(about) }</p>
                    <p class="muted">
                        { "It is read in your browser. Links leave out whatever has no bearing on placement." }
                    </p>
                    <div class="row">
                        { button("small", None, "Start from a sample", props.write.reform(move |_| sample.into())) }
                    </div>
                } else {
                    { props.children.clone() }
                }
            </section>
        </div>
    }
}
