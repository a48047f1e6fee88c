//! What every part of the Policy panel is drawn from.

use super::option;
use crate::edit::policy::weight;
use crate::store::Store;
use placeground::catalog::{PartInfo, PolicyInfo, PolicySpec};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Copy)]
pub struct PolicyContext<'a> {
    pub store: &'a Store,
    /// The engine's description of the policy. It lags behind an edit, so values are read from the policy itself.
    pub info: &'a Rc<PolicyInfo>,
}

impl<'a> PolicyContext<'a> {
    pub fn policy(&self) -> &'a PolicySpec {
        &self.store.doc().policy
    }

    /// Returns whether a plugin is on. One that is off has a weight of 0.
    pub fn is_on(&self, plugin: &PartInfo) -> bool {
        weight(self.policy(), plugin) != 0.0
    }

    /// Draws the options that only the plugin with this key reads. With `None`, it draws all other options.
    pub fn options_read_by(&self, reader: Option<&str>) -> Html {
        let reader_of = |key: &str| self.info.readers.get(key).map(String::as_str);
        let options = self.info.options.iter().filter(|option| reader_of(&option.key) == reader);
        options.map(|option| option::view(*self, option)).collect()
    }

    /// Draws some of the options that choose the policy's structure, such as its search. Each is followed by the
    /// options of what it has chosen.
    pub fn structure_options(&self, is_wanted: &dyn Fn(&str) -> bool) -> Html {
        let options = self.info.structure.iter().filter(|option| is_wanted(&option.key));
        let views = options.map(|option| {
            html! { <>{ option::view(*self, option) }{ self.options_read_by(Some(&option.key)) }</> }
        });
        views.collect()
    }
}
