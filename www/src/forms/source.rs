//! A `submit` that holds a scheduler's own text: its language, and the fields beside that text.

use super::{Form, Typed};
use placeground::catalog::Setting;
use placeground::jobspec::Variable;
use placeground::scenario::{Action, Step, Submit};
use std::collections::{BTreeMap, BTreeSet};

/// Begins the label of a variable's field.
const VARIABLE: &str = "var.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Nomad,
}

impl Language {
    pub const ALL: &[Self] = &[Self::Nomad];

    /// The language and text of a step that has them.
    pub fn of(action: &Action) -> Option<(Self, &str)> {
        let Action::Submit(submit) = action else { return None };
        submit.nomad.as_deref().map(|text| (Self::Nomad, text))
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Nomad => "jobspec",
        }
    }

    pub fn sample(self) -> &'static str {
        match self {
            Self::Nomad => include_str!("../../samples/jobspec.nomad.hcl"),
        }
    }

    pub fn write(self, submit: &mut Submit, text: &str) {
        match self {
            Self::Nomad => submit.nomad = Some(text.into()),
        }
    }

    pub fn submit(self, text: &str) -> Action {
        let mut submit = Submit::default();
        self.write(&mut submit, &text.replace("\r\n", "\n"));
        Action::Submit(submit.into())
    }
}

/// The step's own values, with those that were typed over them. An empty field gives none.
pub fn vars(step: &Step, typed: &Typed) -> BTreeMap<String, Setting> {
    let mut vars = if let Action::Submit(submit) = &step.action { submit.vars.clone() } else { BTreeMap::new() };
    for (name, text) in typed.iter().filter_map(|(label, text)| Some((label.strip_prefix(VARIABLE)?, text.trim()))) {
        match text {
            "" => vars.remove(name),
            text => vars.insert(name.into(), Setting::Text(text.into())),
        };
    }
    vars
}

/// A field for each variable, those that have been `needed` first. [`vars`] reads what is typed into them.
pub fn bind_variables(form: &mut Form, given: &BTreeMap<String, Setting>, all: &[Variable], needed: &BTreeSet<String>) {
    let mut all: Vec<&Variable> = all.iter().collect();
    all.sort_by_key(|it| (!needed.contains(&it.name), it.has_default));
    for variable in all {
        let about = match (needed.contains(&variable.name), variable.has_default) {
            (true, _) => "placement needs it",
            (_, true) => "its default if left empty",
            (_, false) => "may be left empty",
        };
        let mut text = given.get(&variable.name).map(|value| spelt(value, false));
        let field = form.field(&format!("{VARIABLE}{}", variable.name), &mut text).wide();
        field.hint(&format!("`{}`, {about}.", variable.kind)).refuse_if(variable.needed, "placement needs its value");
        if variable.kind == "bool" {
            field.picks([true, false]);
        }
    }
}

/// A value as it would be given on Nomad's command line.
fn spelt(value: &Setting, nested: bool) -> String {
    let parts = |parts: Vec<String>| parts.join(", ");
    match value {
        Setting::Text(text) if nested => format!("{text:?}"),
        Setting::List(items) => format!("[{}]", parts(items.iter().map(|it| spelt(it, true)).collect())),
        Setting::Map(map) => {
            format!("{{{}}}", parts(map.iter().map(|(key, it)| format!("{key:?} = {}", spelt(it, true))).collect()))
        }
        plain => super::policy::text(plain),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;

    #[test]
    fn typing_sets_and_clears_variables_and_leaves_the_rest() {
        let step = parse("steps: [submit: {nomad: x, vars: {a: 1, b: [x, 2], c: 3}}]").steps.remove(0);
        let typed = [("var.a", " 5 "), ("var.c", ""), ("Note", "n")].map(|(key, text)| (key.into(), text.into()));
        let spelt: Vec<_> = vars(&step, &typed.into()).values().map(|it| spelt(it, false)).collect();
        assert_eq!(spelt, ["5", "[\"x\", 2]"]);
    }
}
