//! Formulas that the scorer editor offers as starting points. In each of them a higher score is better.

use crate::edit::policy::{setting_text, weight};
use placeground::catalog::{PartInfo, PolicyInfo, PolicySpec};

pub struct Recipe {
    pub title: &'static str,
    /// The name that the scorer gets in the policy.
    pub name: &'static str,
    pub formula: &'static str,
}

pub const RECIPES: &[Recipe] = &[
    Recipe {
        title: "Avoid this version only",
        name: "same-version",
        formula: "-same_version",
    },
    Recipe {
        title: "Prefer the emptiest",
        name: "emptiest",
        formula: "1 - max(cpu_share, memory_share)",
    },
    Recipe {
        title: "Even out racks",
        name: "even-racks",
        formula: "-same_version_in(\"rack\") / count",
    },
    Recipe { title: "Prefer an SSD", name: "ssd", formula: "has(\"disk\", \"ssd\")" },
];

const CONFLICT: &str =
    "`job-anti-affinity` is still on. It counts the outgoing version too, and so works against this formula.";

/// Returns the built-in scorer that works against a formula, if that scorer is on, with a sentence that explains why.
pub fn rival<'a>(formula: &str, policy: &PolicySpec, info: &'a PolicyInfo) -> Option<(&'a PartInfo, &'static str)> {
    let anti_affinity = info.scorers.iter().find(|scorer| scorer.term.name == "job-anti-affinity")?;
    let option = info.options.iter().find(|option| option.key == "anti_affinity")?;
    let counts_any_version = setting_text(policy.get(&option.key).or(option.default.as_ref())?) == "any-version";
    let mut words = formula.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let counts_same_version = words.any(|word| word.eq_ignore_ascii_case("same_version"));
    let is_on = weight(policy, anti_affinity) != 0.0;
    (counts_same_version && counts_any_version && is_on).then_some((anti_affinity, CONFLICT))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;
    use placeground::analysis::{Grouping, sweep};
    use placeground::catalog::describe;
    use placeground::plugins::formula::Formula;
    use placeground::scenario::Scenario;
    use placeground::sim::Script;

    #[test]
    fn every_recipe_is_a_formula() {
        assert!(RECIPES.iter().all(|recipe| Formula::parse(recipe.formula).is_ok()));
    }

    #[test]
    fn avoiding_this_version_evens_out_a_blue_green_deploy_under_either_algorithm() {
        let example = include_str!("../../examples/scenarios/blue-green.yaml");
        for algorithm in ["binpack", "spread"] {
            let scorers = format!("{{job-anti-affinity: off, mine: '{}'}}", RECIPES[0].formula);
            let policy =
                parse(&format!("policy: {{preset: nomad, algorithm: {algorithm}, scorers: {scorers}}}")).policy;
            let script = Script::compile(&Scenario { policy, ..parse(example) }).unwrap();
            let odds = sweep(&script.into(), 1..=100, &Grouping::default()).unwrap();
            assert_eq!(odds.expectations[0].chance, 1.0, "{algorithm}");
        }
    }

    #[test]
    fn only_an_anti_affinity_that_counts_every_version_is_a_rival() {
        let clashes = |preset| {
            let policy = PolicySpec::preset(preset);
            rival(RECIPES[0].formula, &policy, &describe(&policy).unwrap()).is_some()
        };
        assert_eq!(["nomad", "nomad-version-aware", "aurora"].map(clashes), [true, false, false]);
    }
}
