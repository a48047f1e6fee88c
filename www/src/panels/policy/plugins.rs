//! Draws the switches for filters and preferences, and the list from which any kind of plugin is added.

use super::context::PolicyContext;
use crate::edit::policy::set;
use crate::keys::closest;
use crate::state::{Action, Cue};
use crate::store::{Same, Store, use_store};
use crate::ui::{Icon, icon, prose};
use placeground::catalog::{PartInfo, PolicyInfo, Setting};
use std::collections::BTreeSet;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

/// The plugins of one stage.
pub struct Plugins {
    pub shown: Vec<PartInfo>,
    /// These are only in the list from which plugins are added.
    pub addable: Vec<PartInfo>,
}

/// Decides which plugins to show: the preset's, the user's own, and those that are on.
/// One that has been on stays once it is off, so that no control vanishes under the pointer.
#[hook]
pub fn use_plugins(context: PolicyContext<'_>, all: &[PartInfo]) -> Plugins {
    let ever_on = use_mut_ref(BTreeSet::<String>::new);
    let mut ever_on = ever_on.borrow_mut();
    for plugin in all.iter().filter(|plugin| context.is_on(plugin)) {
        ever_on.insert(plugin.key.clone());
    }
    let is_shown =
        |plugin: &PartInfo| is_in_preset(plugin) || plugin.formula.is_some() || ever_on.contains(&plugin.key);
    let (shown, addable) = all.iter().cloned().partition(is_shown);
    Plugins { shown, addable }
}

fn is_in_preset(plugin: &PartInfo) -> bool {
    plugin.preset_weight != 0.0
}

/// Draws a folded list of plugins. Clicking one sends the action that `add` gives for it.
pub fn add_list(store: &Store, noun: &str, plugins: &[PartInfo], add: fn(&PartInfo) -> Action) -> Html {
    if plugins.is_empty() {
        return Html::default();
    }
    let items = plugins.iter().map(|plugin| {
        let action = add(plugin);
        let onclick = store.reform(move |event: MouseEvent| {
            fold_list_around(&event);
            action.clone()
        });
        html! {
            <li key={plugin.key.clone()}>
                <button {onclick}>
                    <strong>{ &plugin.term.name }</strong>
                    { " " }
                    <span class="help">{ prose(&plugin.term.help) }</span>
                </button>
            </li>
        }
    });
    html! {
        <details class="adder">
            <summary>{ icon(Icon::Plus) }{ format!("Add a {noun}") }</summary>
            <ul class="terms">{ for items }</ul>
        </details>
    }
}

/// Folds the list that was clicked in, and gives the focus to its summary.
fn fold_list_around(event: &Event) {
    let Some(list) = closest(event, "details") else { return };
    list.remove_attribute("open").ok();
    if let Some(summary) = list.first_element_child() {
        summary.unchecked_into::<HtmlElement>().focus().ok();
    }
}

/// The kinds of plugin that have no weight, and are simply on or off.
#[derive(Clone, Copy, PartialEq)]
pub enum PluginKind {
    Filter,
    Preference,
}

impl PluginKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Filter => "filter",
            Self::Preference => "preference",
        }
    }

    fn plugins(self, info: &PolicyInfo) -> &[PartInfo] {
        match self {
            Self::Filter => &info.filters,
            Self::Preference => &info.preferences,
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub info: Same<PolicyInfo>,
    pub kind: PluginKind,
}

#[component]
pub fn Switches(Props { info: Same(info), kind }: &Props) -> Html {
    let store = use_store();
    let context = PolicyContext { store: &store, info };
    let Plugins { shown, addable } = use_plugins(context, kind.plugins(info));
    html! {
        <>
            <div class="row wrap parts">{ for shown.iter().map(|plugin| switch(context, plugin)) }</div>
            { for shown.iter().map(|plugin| context.options_read_by(Some(&plugin.key))) }
            { add_list(&store, kind.noun(), &addable, |plugin| set_switch(plugin, true)) }
        </>
    }
}

fn set_switch(plugin: &PartInfo, is_on: bool) -> Action {
    let key = plugin.key.clone();
    let in_preset = Setting::Flag(is_in_preset(plugin));
    Action::edit(Cue::Stay, move |doc| set(&mut doc.policy, &key, Some(Setting::Flag(is_on)), Some(&in_preset)))
}

fn switch(context: PolicyContext, plugin: &PartInfo) -> Html {
    let is_on = context.is_on(plugin);
    let is_changed = is_on != is_in_preset(plugin);
    html! {
        <button
            key={plugin.key.clone()}
            class={classes!("chip", "part", is_changed.then_some("changed"))}
            role="switch"
            aria-checked={is_on.to_string()}
            title={plugin.term.help.replace('`', "")}
            onclick={context.store.on(set_switch(plugin, !is_on))}
        >
            { icon(if is_on { Icon::Check } else { Icon::Close }) }
            <span>{ &plugin.term.name }</span>
            if is_changed {
                <small>{ if is_on { " added" } else { " off" } }</small>
            }
        </button>
    }
}
