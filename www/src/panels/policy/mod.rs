//! The policy as a pipeline of parts. Every change is an edit to the scenario, so the board follows at once.

mod editor;
mod option;
mod outcome;
mod parts;
mod presets;
mod scorers;

use crate::browser;
use crate::edit::policy::set;
use crate::state::{Action, Cue};
use crate::store::{Store, use_store};
use placeground::catalog::{PolicyInfo, PolicySpec, Setting};
use placeground::problem::Key;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// The options of a policy's structure that have a stage of their own. The rest come after the last stage.
const STAGED: [&str; 4] = ["search", "combine", "best", "pick"];

/// What each part of the tab is drawn from.
#[derive(Clone, PartialEq)]
struct Sheet {
    store: Store,
    /// It lags an edit, so values are read from the policy itself.
    info: Rc<PolicyInfo>,
}

impl Sheet {
    fn policy(&self) -> &PolicySpec {
        &self.store.doc().policy
    }

    /// The options that only this part reads, to be shown with it.
    fn options_of(&self, reader: Option<&str>) -> Html {
        let options = self
            .info
            .options
            .iter()
            .filter(|it| self.info.readers.get(&it.key).map(String::as_str) == reader);
        options.map(|option| option::view(self, option)).collect()
    }

    fn structure(&self, wanted: impl Fn(&str) -> bool) -> Html {
        let options = self.info.structure.iter().filter(|it| wanted(&it.key));
        options
            .map(|it| html! { <>{ option::view(self, it) }{ self.options_of(Some(&it.key)) }</> })
            .collect()
    }

    /// Whether the engine refuses the policy for the sake of this option.
    fn is_refused(&self, key: &str) -> bool {
        self.store
            .refusal()
            .is_some_and(|refusal| refusal.problem.path.last() == Some(&Key::from(key)))
    }
}

fn change(key: &str, value: Option<Setting>, preset: Option<Setting>) -> Action {
    let key = key.to_owned();
    Action::edit(Cue::Stay, move |doc| set(&mut doc.policy, &key, value.clone(), preset.as_ref()))
}

/// Marks what differs from the preset.
fn changed(differs: bool) -> Html {
    html! { if differs { <span class="tag changed">{ "changed" }</span> } }
}

#[component]
pub fn Policy() -> Html {
    let (store, described) = (use_store(), use_state(|| None::<(String, Rc<PolicyInfo>)>));
    let (engine, answered) = (store.dispatcher().engine().clone(), described.setter());
    use_effect_with(store.doc().policy.clone(), |policy| {
        let policy = policy.clone();
        spawn_local(async move {
            // A policy that cannot be described cannot run either, and that refusal is shown.
            if let Ok(info) = engine.describe(&policy).await {
                answered.set(Some((policy.preset, info.into())));
            }
        });
    });
    let usable = |preset: &String| store.refusal().is_none() || *preset == store.doc().policy.preset;
    let sheet = described.as_ref().filter(|it| usable(&it.0));
    let sheet = sheet.map(|(preset, info)| (preset, Sheet { store: store.clone(), info: info.clone() }));
    let editing = store.open_scorer().map(String::from).zip(sheet.clone());
    // Back from the editor, the focus goes to the end of the scorers, where the new one is.
    let write = use_node_ref();
    let was_editing = use_mut_ref(|| false);
    use_effect_with((editing.is_some(), write.clone()), move |(editing, write)| {
        if was_editing.replace(*editing) {
            write.cast::<web_sys::HtmlElement>().map(|button| button.focus());
        }
    });
    if let Some((name, (_, sheet))) = editing {
        return html! { <editor::Editor key={name.as_str()} {sheet} name={name.clone()} /> };
    }
    html! {
        <div class="policy">
            { overview() }
            <div class="sheet">
                { presets::view(&store) }
                if let Some((preset, sheet)) = sheet { { pipeline(preset, &sheet, write) } }
            </div>
            { outcome::view(&store) }
        </div>
    }
}

/// The stages in order: each one's title, and what it does.
const STAGES: [(&str, &str); 6] = [
    ("Filters", "reject nodes"),
    ("Search", "decides which are looked at"),
    ("Preferences", "drop all but the favourites"),
    ("Scorers", "rate those that are left"),
    ("Total", "makes one number of the scores"),
    ("Tie-break", "picks the node"),
];

/// The pipeline in a line, to go to a stage by.
fn overview() -> Html {
    let link = |(title, _): (&'static str, &str)| {
        let onclick = move |_| browser::scroll_within(".policy .sheet", &format!(".pipeline > [aria-label='{title}']"));
        html! { <button {onclick}>{ title }</button> }
    };
    html! { <nav aria-label="Stages">{ for STAGES.map(link) }</nav> }
}

fn pipeline(preset: &str, sheet: &Sheet, write: NodeRef) -> Html {
    let switches =
        |noun, parts: &Vec<_>| html! { <parts::Switches sheet={sheet.clone()} {noun} parts={parts.clone()} /> };
    let bodies = [
        switches("filter", &sheet.info.filters),
        sheet.structure(|key| key == "search"),
        switches("preference", &sheet.info.preferences),
        html! { <scorers::Scorers sheet={sheet.clone()} {write} /> },
        sheet.structure(|key| matches!(key, "combine" | "best")),
        sheet.structure(|key| key == "pick"),
    ];
    let stage = |((title, about), body): ((&'static str, &str), Html)| {
        html! { <li aria-label={title}><hgroup><h3>{ title }</h3><p class="muted">{ about }</p></hgroup>{ body }</li> }
    };
    html! {
        <div key={preset}>
            <ol class="numbered pipeline" aria-label="Pipeline">{ for STAGES.into_iter().zip(bodies).map(stage) }</ol>
            <section class="beyond" aria-label="Around the pipeline">
                <h3>{ "Around the pipeline" }</h3>
                { sheet.options_of(None) }
                { sheet.structure(|key| !STAGED.contains(&key)) }
            </section>
        </div>
    }
}
