//! The policies that an example invites the reader to try, beside each of its verdicts.

use placeground::catalog::{PolicySpec, Setting};

pub struct Cure {
    pub label: &'static str,
    pub about: &'static str,
    preset: &'static str,
    /// An option's key, and its value as the file writes it.
    option: Option<(&'static str, &'static str)>,
}

impl Cure {
    pub fn policy(&self) -> PolicySpec {
        let mut policy = PolicySpec::preset(self.preset);
        if let Some((key, value)) = self.option {
            policy.set(key, Some(value.parse().map_or_else(|_| Setting::Text(value.into()), Setting::Number)));
        }
        policy
    }
}

const fn preset(preset: &'static str, label: &'static str, about: &'static str) -> Cure {
    Cure { label, about, preset, option: None }
}

const BALANCED: Cure = preset("balanced", "Balanced", "Placeground's own answer to all five cases.");

/// By the example's title, which a link or a saved copy keeps.
const CURES: &[(&str, &[Cure])] = &[
    (
        "Why is everything on the first node?",
        &[
            preset("nomad", "Bin packing", "Nomad's default: the fullest node scores best."),
            Cure {
                option: Some(("algorithm", "spread")),
                ..preset("nomad", "The spread algorithm", "Nomad's own cure: the emptiest node scores best.")
            },
            BALANCED,
        ],
    ),
    (
        "First fit, bin-packed or even?",
        &[
            preset("first-fit", "First fit", "The first host in the list with room."),
            preset("bin-packed", "Bin-packed", "Proposed: the host with the least free CPU."),
            preset(
                "even-distribution",
                "Even distribution",
                "Proposed: the emptiest host. It often leaves room, but not always.",
            ),
            Cure {
                option: Some(("production_cap", "0.75")),
                ..preset(
                    "first-fit",
                    "First fit, with a cap",
                    "Proposed: production work may take 75% of a host. Uneven, but the agent fits.",
                )
            },
            BALANCED,
        ],
    ),
    (
        "Gears pile onto one node",
        &[
            preset("openshift-2015", "The bug", "The last node in the list takes 57 of 60."),
            preset(
                "openshift-2015-partial-fix",
                "The first fix",
                "A draw by stale load: uneven, and consistent with the 15/16/8/21 that a tester saw.",
            ),
            preset(
                "openshift-2015-fixed",
                "The full fix",
                "The nodes with the fewest of the app's gears are preferred.",
            ),
            BALANCED,
        ],
    ),
    (
        "A burst spreads, a trickle piles up",
        &[
            preset("aurora", "Aurora's offers", "What Aurora really did."),
            preset("even-distribution", "Even distribution", "Proposed: the emptiest host, at any pace."),
        ],
    ),
];

pub fn of(title: &str) -> &'static [Cure] {
    CURES.iter().find(|entry| entry.0 == title).map_or(&[], |entry| entry.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::EXAMPLES;
    use crate::state::fixtures::{parse, run};
    use placeground::record::Verdict;
    use placeground::scenario::Scenario;

    /// For each cure of an example, its verdicts. Without cures, those of the example as it stands.
    fn verdicts(title: &str) -> Vec<Vec<Verdict>> {
        let example = parse(EXAMPLES.iter().find(|example| example.title() == title).expect(title).text);
        let mut policies: Vec<_> = of(title).iter().map(Cure::policy).collect();
        assert!(policies.first().is_none_or(|first| *first == example.policy), "{title}");
        policies.resize(policies.len().max(1), example.policy.clone());
        let verdicts = |policy| {
            let run = run(&Scenario { policy, ..example.clone() }.into());
            assert_eq!(run.timeline.error, None);
            run.timeline.steps.iter().filter_map(|step| step.verdict.clone()).collect()
        };
        policies.into_iter().map(verdicts).collect()
    }

    fn marks(title: &str) -> Vec<String> {
        verdicts(title).iter().map(|all| all.iter().map(|it| if it.held { '✓' } else { '✗' }).collect()).collect()
    }

    #[test]
    fn each_example_shows_its_problem_and_each_cure_does_what_it_says() {
        assert_eq!(marks("Why is everything on the first node?"), ["✗", "✓", "✓"]);
        assert_eq!(marks("A rack dies and the limit bites"), ["✓✓✓"]);
        assert_eq!(marks("First fit, bin-packed or even?"), ["✗✗", "✗✗", "✓✓", "✗✓", "✓✓"]);
        assert_eq!(marks("Gears pile onto one node"), ["✗✗", "✗✗", "✓✓", "✓✓"]);
        assert_eq!(marks("A burst spreads, a trickle piles up"), ["✓✗", "✓✓"]);
        assert!(verdicts("Gears pile onto one node")[0][0].text.contains("node4 has 57"));
    }
}
