//! What must hold for any text at all: nothing panics, and what is read can be written and read again.

use placeground::engine::pipeline::Detail;
use placeground::model::{Millis, parse_cpu, parse_mebibytes, satisfies};
use placeground::plugins::formula::Formula;
use placeground::scenario::{self, Action, Scenario, Submit};
use placeground::sim::{Log, Progress, Script, Sim};
use placeground::systems::kubernetes::{self, manifest::Quantity};
use placeground::systems::nomad;

pub type Target = fn(&str);

pub const ALL: &[(&str, Target)] = &[
    ("link", link),
    ("quantity", quantity),
    ("version", version),
    ("formula", formula),
    ("scenario", scenario),
    ("jobspec", |text| submit(Submit::of_source(&nomad::LANGUAGE, text), "nomad")),
    ("manifest", |text| submit(Submit::of_source(&kubernetes::LANGUAGE, text), "kubernetes")),
];

fn link(text: &str) {
    if let Ok((scenario, at)) = scenario::open_link(text)
        && let Ok(link) = scenario::share(&scenario, at)
    {
        assert_eq!(scenario::open_link(&link).unwrap().1, at);
    }
}

fn quantity(text: &str) {
    for parse in [parse_cpu, parse_mebibytes] {
        parse(text)
            .into_iter()
            .for_each(|amount| assert_eq!(parse(&amount.to_string()), Ok(amount)));
    }
    if let Ok(duration) = text.parse::<Millis>() {
        assert_eq!(duration.to_string().parse(), Ok(duration));
    }
    if let Ok(amount) = Quantity::parse(text) {
        assert!(amount.units().min(placeground::limits::AMOUNT) <= amount.thousandths());
    }
}

fn version(text: &str) {
    let (version, requirement) = text.split_once('|').unwrap_or((text, text));
    for semver in [false, true] {
        satisfies(version, requirement, semver);
        let both = |first: &str, second: &str| satisfies(version, &format!("{first}, {second}"), semver);
        assert_eq!(both(requirement, ">= 1"), both(">= 1", requirement));
    }
}

fn small_cluster(policy: &str) -> Scenario {
    let nodes = "[{name: n, count: 2, cpu: 4000, memory: 8000, labels: {rack: a}}, {name: m, cpu: 500, memory: 500}]";
    scenario::parse(&format!("policy: {policy}\nnodes: {nodes}\nsteps: [submit: {{job: first, count: 2}}]")).unwrap()
}

fn formula(text: &str) {
    if Formula::parse(text).is_ok() {
        let mut scenario = small_cluster("nomad");
        scenario
            .policy
            .set("scorers.own", Some(placeground::catalog::Setting::Text(text.into())));
        play(&scenario);
    }
}

fn submit(submit: Submit, policy: &str) {
    let mut scenario = small_cluster(policy);
    scenario.steps.push(Action::Submit(submit.into()).into());
    if let Some(placements) = play(&scenario) {
        let (shared, _) = scenario::open_link(&scenario::share(&scenario, None).unwrap()).unwrap();
        assert_eq!(play(&shared), Some(placements), "a link gives another run");
    }
}

fn scenario(text: &str) {
    let Ok(scenario) = scenario::parse(text) else { return };
    assert_eq!(scenario::parse(&scenario::print(&scenario)).as_ref(), Ok(&scenario));
    let edited = Scenario { seed: 99, ..scenario.clone() };
    assert_eq!(scenario::parse(&scenario::reprint(&edited, text)), Ok(edited));
    play(&scenario);
}

/// The first placements of a scenario that can run. One with a number that would make it slow is left alone.
fn play(scenario: &Scenario) -> Option<Vec<String>> {
    let many = |count: Option<u32>| count.is_some_and(|count| (200..=1_000_000).contains(&count));
    let slow = |action: &Action| match action {
        Action::Submit(submit) => many(submit.copies) || many(submit.count),
        Action::Scale(scale) => many(Some(scale.count)),
        Action::Add(nodes) => nodes.iter().any(|node| many(node.count)),
        Action::Launch(launch) => many(launch.times),
        Action::Churn(churn) => churn.rate.iter().any(|rate| rate * churn.duration.0 as f64 > 2e7),
        _ => false,
    };
    if scenario.nodes.iter().any(|node| many(node.count)) || scenario.steps.iter().any(|step| slow(&step.action)) {
        return None;
    }
    let (mut sim, mut log) = (Sim::new(Script::compile(scenario).ok()?.into(), scenario.seed), Log::kept());
    let mut placements = Vec::new();
    for tick in 0..60 {
        match sim.tick(&mut log, (tick % 4 == 3).then_some(Detail::Full(None))).ok()? {
            Progress::Decided(decision, _) => placements.push(format!("{decision:?}")),
            Progress::StepDone(_) => {}
            Progress::Finished => break,
        }
    }
    Some(placements)
}
