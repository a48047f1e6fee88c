//! A whole system in a few lines, which the catalog has never heard of. It is also an example of how to write one.

use crate::catalog::policy::AddedPlugins;
use crate::catalog::registry::Registry;
use crate::catalog::{Policy, PolicySpec, Setting};
use crate::engine::controller::{Reconciler, RolloutRules, Shrink};
use crate::engine::pipeline::fixture::Fixture;
use crate::engine::pipeline::{
    AnyFilter, AnyScorer, Context, Filter, FilterKind, Named, NodeInfo, Objection, Outcome, Scorer, Shape,
};
use crate::policy::{
    About, ControllerDefinition, NumberOption, Origin, Preset, ScorerDefinition, Settings, System, Vocabulary,
};
use crate::problem::Problem;
use crate::random::Rng;

const TOY: System = System {
    name: "Toy",
    presets: &[Preset {
        name: "toy",
        title: "Toy",
        help: "Takes the node that is nearest to the favourite.",
        origin: Origin::Invented,
        yaml: "{filters: {resources: true}, scorers: {nearness: 1}, words: brick}",
    }],
    options: &[&FAVOURITE],
    scorers: &[ScorerDefinition::new("nearness", "How near the node is to the favourite.", |options| {
        AnyScorer::new(Nearness { favourite: options.get(&FAVOURITE) })
    })
    // This is between the shared scorers `load` and `crowd`.
    .at(185)],
    controllers: &[ControllerDefinition::new("toy", "Replaces one at a time.", |_| Box::new(Reconciler::new(RULES)))],
    vocabulary: Some(Vocabulary::new("brick", "MHz")),
    check_settings: refuse_thirteen,
    ..System::EMPTY
};

const FAVOURITE: NumberOption<u32> = NumberOption {
    about: About::new("favourite", "Favourite", "The position of the node to prefer, from 0."),
    least: 0.0,
    most: 99.0,
    default: 2,
};

const RULES: RolloutRules = RolloutRules {
    fixed_warm_up: None,
    keeps_previous: false,
    follows_job_timing: false,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::Newest,
};

struct Nearness {
    favourite: u32,
}

impl Scorer for Nearness {
    fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
        Some(-f64::from(node.id.0.abs_diff(self.favourite)))
    }

    fn explain(&self, _: &Context, _: NodeInfo) -> String {
        format!("the distance from node {}", self.favourite)
    }
}

fn refuse_thirteen(settings: &Settings) -> Result<(), Problem> {
    if settings.get(&FAVOURITE) == 13 {
        return Err(Problem::new("13 is unlucky"));
    }
    Ok(())
}

/// A filter that a user of the library might add.
struct EvenNodesOnly;

impl Filter for EvenNodesOnly {
    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        node.id.0.is_multiple_of(2)
    }

    fn explain(&self, _: &Context, _: NodeInfo) -> Objection {
        "its position is odd".to_owned().into()
    }
}

fn build_with(options: &[(&str, &str)], added: &AddedPlugins) -> Result<Policy, Problem> {
    let mut spec = PolicySpec::preset("toy");
    for (key, value) in options {
        spec.set(key, Some(Setting::Text(value.to_string())));
    }
    Registry::new(&[&TOY]).build(&spec, added)
}

fn build(options: &[(&str, &str)]) -> Result<Policy, Problem> {
    build_with(options, &AddedPlugins::default())
}

/// Places one allocation on a cluster of five nodes, and returns the position of its node.
fn place(mut policy: Policy) -> usize {
    let cluster = Fixture::new(5).build();
    let pipeline = &mut policy.scheduler.pipeline;
    match pipeline.decide(cluster.environment(), &cluster.request, None, &mut Rng::seeded(1), None) {
        Ok((Outcome::Landed(landing), _)) => landing.node.index(),
        other => panic!("nothing was placed: {other:?}"),
    }
}

#[test]
fn its_scorer_places_by_the_typed_option() {
    assert_eq!(place(build(&[]).unwrap()), 2);
    assert_eq!(place(build(&[("favourite", "4")]).unwrap()), 4);
}

#[test]
fn its_preset_is_listed_with_the_option_that_its_scorer_reads() {
    let presets = Registry::new(&[&TOY]).describe_presets().unwrap();
    let [preset] = &presets[..] else { panic!("{presets:?}") };
    assert_eq!(preset.system, "Toy");
    let keys: Vec<&str> = preset.options.iter().map(|option| option.key.as_str()).collect();
    assert_eq!(keys, ["favourite"]);
}

#[test]
fn its_unit_of_work_does_not_decide_its_unit_of_cpu() {
    let words = build(&[]).unwrap().scheduler.words;
    assert_eq!([words.alloc, words.cpu_unit], ["brick", "MHz"]);
}

#[test]
fn its_scorer_runs_at_its_position_among_the_shared_ones() {
    let policy = build(&[("scorers.crowd", "1"), ("scorers.load", "1")]).unwrap();
    let scorers = &policy.scheduler.pipeline.plugins().scorers;
    let names: Vec<&str> = scorers.iter().map(|scorer| &*scorer.name).collect();
    assert_eq!(names, ["load", "nearness", "crowd"]);
}

#[test]
fn wrong_settings_are_refused() {
    for (key, value, expected) in [
        ("favourite", "1.5", "expected a whole number from 0 to 99, found `1.5`"),
        ("favorite", "1", "unknown option `favorite`; did you mean `favourite`?"),
        ("favourite", "13", "13 is unlucky"),
    ] {
        assert_eq!(build(&[(key, value)]).err().unwrap().message, expected);
    }
}

#[test]
fn an_option_whose_plugin_is_off_gives_a_warning() {
    let policy = build(&[("favourite", "1"), ("scorers.nearness", "0")]).unwrap();
    let messages: Vec<&str> = policy.warnings.iter().map(|warning| warning.message.as_str()).collect();
    assert_eq!(messages, ["no part of this policy reads `favourite`"]);
}

fn added_filter(name: &str) -> AddedPlugins {
    AddedPlugins {
        filters: vec![Named::new(name, "", AnyFilter::new(EvenNodesOnly), 1.0)],
        scorers: Vec::new(),
    }
}

#[test]
fn an_added_filter_runs_before_the_filters_about_room() {
    let policy = build_with(&[("favourite", "1")], &added_filter("even")).unwrap();
    let filters = &policy.scheduler.pipeline.plugins().filters;
    let names: Vec<&str> = filters.iter().map(|filter| &*filter.name).collect();
    assert_eq!(names, ["status", "even", "resources"]);
    assert_eq!(place(policy), 0);
}

#[test]
fn an_added_filter_needs_a_name_of_its_own() {
    let error = build_with(&[], &added_filter("Resources")).err().unwrap();
    assert_eq!(error.message, "two filters are named `resources`");
}
