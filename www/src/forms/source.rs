//! A `submit` that holds a scheduler's own text: its language, and the fields beside that text.

use super::{Form, save::Target};
use crate::state::{State, Typed};
use placeground::catalog::{PolicySpec, Setting};
use placeground::scenario::{Action, Scenario, Step, Submit};
use placeground::systems::nomad::jobspec::Variable;
use std::collections::{BTreeMap, BTreeSet};

/// Begins the label of a variable's field.
const VARIABLE: &str = "var.";

/// The label under which the text in a dialog's editor is kept among what has been typed.
pub const TEXT: &str = "Text";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Nomad,
    Kubernetes,
}

impl Language {
    pub const ALL: &[Self] = &[Self::Nomad, Self::Kubernetes];

    /// The language and text of a step that has them.
    pub fn of(action: &Action) -> Option<(Self, &str)> {
        if let Action::Submit(submit) = action {
            Self::of_submit(submit)
        } else {
            None
        }
    }

    fn of_submit(submit: &Submit) -> Option<(Self, &str)> {
        let nomad = submit.nomad.as_deref().map(|text| (Self::Nomad, text));
        nomad.or(submit.kubernetes.as_deref().map(|text| (Self::Kubernetes, text)))
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Nomad => "jobspec",
            Self::Kubernetes => "manifests",
        }
    }

    /// The policy that is its own.
    pub fn preset(self) -> &'static str {
        match self {
            Self::Nomad => "nomad",
            Self::Kubernetes => "kubernetes",
        }
    }

    pub fn write(self, submit: &mut Submit, text: &str) {
        match self {
            Self::Nomad => submit.nomad = Some(text.into()),
            Self::Kubernetes => submit.kubernetes = Some(text.into()),
        }
    }

    pub fn submit(self, text: &str) -> Action {
        let mut submit = Submit::default();
        self.write(&mut submit, &text.replace("\r\n", "\n"));
        Action::Submit(submit.into())
    }
}

/// What a new step in this language starts as: the one that was last left unfinished, or else an empty text.
pub fn starter(state: &State, language: Language) -> Action {
    let is_in_language = |action: &&Action| Language::of(action).is_some_and(|(its, _)| its == language);
    state
        .unfinished_steps()
        .find(is_in_language)
        .cloned()
        .unwrap_or_else(|| language.submit(""))
}

/// The values for the variables of the open form's jobspec, whose job is called `job`.
/// A new version of a job that comes without values starts from those that the job was last given.
pub fn vars(state: &State, target: Target, action: &Action, job: Option<&str>) -> BTreeMap<String, Setting> {
    let own = vars_of(action);
    let earlier = job.filter(|_| own.is_empty() && !target.replaces);
    let earlier = earlier.and_then(|job| state.run().source_of(job, target.index));
    with_typed(earlier.as_ref().map_or(own, vars_of), state.typed())
}

fn vars_of(action: &Action) -> BTreeMap<String, Setting> {
    if let Action::Submit(submit) = action {
        submit.vars.clone()
    } else {
        BTreeMap::new()
    }
}

/// These values, with those that were typed over them. An empty field gives none.
fn with_typed(mut vars: BTreeMap<String, Setting>, typed: &Typed) -> BTreeMap<String, Setting> {
    for (name, text) in typed
        .iter()
        .filter_map(|(label, text)| Some((label.strip_prefix(VARIABLE)?, text.trim())))
    {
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
        field
            .hint(&format!("`{}`, {about}.", variable.kind))
            .refuse_if(variable.needed, "placement needs its value");
        if variable.kind == "bool" {
            field.picks([true, false]);
        }
    }
}

/// Offers a text its own policy, where the scenario has one that knows little of its rules. A scenario that
/// already mixes the two, or changes its policy part-way, is taken to mean it.
pub fn bind_policy(form: &mut Form, language: Language, doc: &Scenario) -> Option<PolicySpec> {
    let is_meant = |step: &Step| {
        matches!(step.action, Action::Policy(_)) || Language::of(&step.action).is_some_and(|it| it.0 == language)
    };
    let foreign = (language == Language::Kubernetes) != (doc.policy.preset == Language::Kubernetes.preset());
    let starts_with_it = doc
        .start
        .iter()
        .any(|entry| Language::of_submit(entry).is_some_and(|it| it.0 == language));
    let mut switches = foreign && !starts_with_it && !doc.steps.iter().any(is_meant);
    if switches {
        let about = format!("Under {}, some of its rules may be lost. The whole run is replayed.", doc.policy.preset);
        form.field(&format!("Change the policy to {}", language.preset()), &mut switches)
            .hint(&about);
    }
    switches.then(|| PolicySpec::preset(language.preset()))
}

/// A value as it would be given on Nomad's command line.
fn spelt(value: &Setting, nested: bool) -> String {
    let parts = |parts: Vec<String>| parts.join(", ");
    match value {
        Setting::Text(text) if nested => format!("{text:?}"),
        Setting::List(items) => format!("[{}]", parts(items.iter().map(|it| spelt(it, true)).collect())),
        Setting::Map(map) => {
            format!(
                "{{{}}}",
                parts(
                    map.iter()
                        .map(|(key, it)| format!("{key:?} = {}", spelt(it, true)))
                        .collect()
                )
            )
        }
        plain => super::policy::text(plain),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;

    #[test]
    fn manifests_bring_their_policy_only_the_first_time() {
        let offer = |text| bind_policy(&mut Form::new(&Typed::new()), Language::Kubernetes, &parse(text));
        assert_eq!(offer("policy: nomad"), Some(PolicySpec::preset("kubernetes")));
        let meant = ["policy: kubernetes", "steps: [submit: {kubernetes: x}]", "start: [kubernetes: x]"];
        assert_eq!(meant.map(offer), [None, None, None]);
    }

    #[test]
    fn typing_sets_and_clears_variables_and_leaves_the_rest() {
        let step = parse("steps: [submit: {nomad: x, vars: {a: 1, b: [x, 2], c: 3}}]")
            .steps
            .remove(0);
        let typed = [("var.a", " 5 "), ("var.c", ""), ("Note", "n")].map(|(key, text)| (key.into(), text.into()));
        let spelt: Vec<_> = with_typed(vars_of(&step.action), &typed.into())
            .values()
            .map(|it| spelt(it, false))
            .collect();
        assert_eq!(spelt, ["5", "[\"x\", 2]"]);
    }
}
