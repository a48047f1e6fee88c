//! What holds in every run.

use crate::generate;
use crate::support::{by_layout, script};
use placeground::analysis::Replay;
use placeground::engine::cluster::{AllocStatus, Cluster};
use placeground::engine::pipeline::Detail;
use placeground::model::{AllocId, NodeStatus, Resources};
use placeground::record::{Event, Picture};
use placeground::run;
use placeground::scenario::{self, Scenario};
use placeground::sim::{Log, Progress, Script, Sim};
use std::collections::BTreeMap;
use std::sync::LazyLock;

static SCENARIOS: LazyLock<Vec<Scenario>> =
    LazyLock::new(|| (0..330).map(|seed| generate::scenario(seed, 7, 16)).collect());

fn start(scenario: &Scenario) -> Sim {
    Sim::new(Script::compile(scenario).unwrap().into(), scenario.seed)
}

fn finish(mut sim: Sim, mut log: Log, detail: Option<Detail>) -> (Vec<Event>, String) {
    while !matches!(sim.tick(&mut log, detail).unwrap(), Progress::Finished) {}
    (log.events, format!("{:?}", sim.cluster()))
}

#[test]
fn watching_changes_nothing() {
    for scenario in &*SCENARIOS {
        let plain = finish(start(scenario), Log::kept(), None);
        assert!(
            plain == finish(start(scenario), Log::kept(), Some(Detail::Full(None))),
            "{}",
            scenario::print(scenario)
        );
        assert!(plain.1 == finish(start(scenario), Log::mute(), None).1, "{}", scenario::print(scenario));
    }
}

#[test]
fn a_checkpoint_anywhere_ends_the_same() {
    for scenario in SCENARIOS.iter().step_by(4) {
        let (mut sim, end) = (start(scenario), finish(start(scenario), Log::mute(), None).1);
        while !matches!(sim.tick(&mut Log::mute(), None).unwrap(), Progress::Finished) {
            assert!(finish(sim.clone(), Log::mute(), None).1 == end, "{}", scenario::print(scenario));
        }
    }
}

fn assert_counts(cluster: &Cluster, text: &str) {
    assert_eq!(cluster.check_counts(), Ok(()), "{text}");
    let running = || {
        (0..cluster.placed())
            .map(AllocId::at)
            .filter(|id| cluster.alloc(*id).status == AllocStatus::Running)
    };
    for node in cluster.node_ids() {
        let (state, here) = (cluster.node(node), running().filter(|id| cluster.alloc(*id).node == node));
        let (mut used, mut production, mut tally) = (state.node.preloaded, Resources::default(), BTreeMap::new());
        assert!(here.clone().eq(state.allocs.iter().copied()), "{text}");
        for alloc in here.map(|id| cluster.alloc(id)) {
            used += alloc.ask;
            production += if alloc.production { alloc.ask } else { Resources::default() };
            *tally.entry((alloc.group, alloc.version)).or_default() += 1;
        }
        let tally = Vec::from_iter(tally);
        assert_eq!((used, production, &tally), (state.used, state.production, &state.alloc_counts), "{text}");
    }
    for (at, group) in cluster.groups().iter().enumerate() {
        let members = running()
            .map(|id| cluster.alloc(id))
            .filter(|alloc| alloc.group.index() == at);
        let current = members
            .clone()
            .filter(|alloc| alloc.revision == cluster.job(group.job).revision);
        let recount = (members.count(), current.clone().count(), current.filter(|alloc| !alloc.healthy).count());
        assert_eq!(recount, (group.running_count(), group.current.len(), group.warming as usize), "{text}");
    }
}

fn assert_at_rest(cluster: &Cluster, text: &str) {
    for state in cluster.node_ids().map(|node| cluster.node(node)) {
        assert!(state.status != NodeStatus::Down || state.allocs.is_empty(), "{text}");
        assert!(state.node.capacity.covers(state.used) || text.contains("openshift"), "{text}");
    }
    for (at, group) in cluster.groups().iter().enumerate() {
        let job = cluster.job(group.job);
        let placed = (group.running_count() + group.ended.len()) as u32;
        if !group.wanted {
            assert_eq!((placed, group.pending), (0, 0), "{text}");
        } else if job.deployment.is_none() && !job.spec.kind.on_every_node() && group.stale.is_empty() {
            let missing = group
                .spec
                .count
                .checked_sub(placed)
                .unwrap_or_else(|| panic!("{}\n{text}", job.spec.name));
            // Under Nomad, batch work that a drain's deadline stopped is not pending until its job is evaluated.
            let may_lag = job.spec.kind.is_batch() && text.contains("drain") && text.contains("nomad");
            let allocs = (0..cluster.placed()).map(|id| cluster.alloc(AllocId::at(id)));
            let stopped = allocs
                .filter(|alloc| alloc.group.index() == at && alloc.status == AllocStatus::Stopped)
                .count();
            let mut least = if may_lag { missing.saturating_sub(stopped as u32) } else { missing };
            // A StatefulSet asks for its next pod only when the ones before it are ready.
            if job.spec.name == generate::STATEFUL_SET && text.contains("kubernetes\n") {
                least = 0;
            }
            assert!(
                (least..=missing + group.ended.len() as u32).contains(&group.pending),
                "{}\n{text}",
                job.spec.name
            );
        }
    }
}

#[test]
fn running_counts_equal_a_recount_and_the_picture_equals_the_cluster() {
    for scenario in &*SCENARIOS {
        let (text, (_, timeline)) = (scenario::print(scenario), Replay::record(scenario).unwrap());
        let (mut sim, mut picture) = (start(scenario), Picture::at_start(&timeline));
        for step in &timeline.steps {
            while !matches!(sim.tick(&mut Log::mute(), None).unwrap(), Progress::StepDone(_)) {
                assert_counts(sim.cluster(), &text);
            }
            let cluster = sim.cluster();
            assert_counts(cluster, &text);
            assert_at_rest(cluster, &text);
            picture.seek(&timeline, step.events.end);
            for node in cluster.node_ids() {
                assert_eq!(picture.node(node), &sim.node_view(node), "{text}");
                let allocs = cluster.node(node).allocs.iter().map(|id| cluster.alloc_view(*id));
                assert!(allocs.eq(picture.running_on(node).copied()), "{text}");
            }
            assert!(cluster.job_ids().all(|job| cluster.job_view(job) == *picture.job(job)), "{text}");
            for job in cluster.job_ids() {
                let mut tally = std::collections::BTreeMap::new();
                let allocs = cluster.allocs_of(job).map(|id| cluster.alloc_view(id));
                allocs.for_each(|it| *tally.entry((it.version, it.canary)).or_default() += 1);
                assert_eq!(picture.version_counts(job), Vec::from_iter(tally), "{text}");
            }
            assert!(
                picture
                    .pending()
                    .all(|(_, group, count)| cluster.group(group.id).pending == count),
                "{text}"
            );
            assert_eq!(
                picture.pending().count(),
                cluster.groups().iter().filter(|it| it.pending > 0).count(),
                "{text}"
            );
        }
    }
}

#[test]
fn scrubbing_back_gives_the_pictures_seen_on_the_way() {
    for scenario in SCENARIOS.iter().step_by(3) {
        let (_, timeline) = Replay::record(scenario).unwrap();
        let mut picture = Picture::at_start(&timeline);
        let mut seen = Vec::new();
        for event in &timeline.events {
            seen.push(picture.clone());
            assert!(!picture.narrate(event).is_empty());
            picture.advance(event);
        }
        while let Some(earlier) = seen.pop() {
            picture.seek(&timeline, seen.len());
            assert!(picture == earlier, "{}", scenario::print(scenario));
        }
    }
}

#[test]
fn an_explanation_accounts_for_every_node_and_adds_up() {
    for scenario in &*SCENARIOS {
        let (text, (mut replay, timeline)) = (scenario::print(scenario), Replay::record(scenario).unwrap());
        for event in timeline.events.iter().rev().filter(|event| event.moment().is_some()) {
            let why = replay.explain(event.moment().unwrap(), Detail::Full(None)).unwrap();
            let mut nodes: Vec<u32> = why.candidates.iter().map(|it| it.node.0).collect();
            nodes.extend(why.rejected.iter().map(|it| it.node.0));
            nodes.sort_unstable();
            assert!(nodes.into_iter().eq(0..why.funnel.all), "{text}");
            assert_eq!(why.node, event.decision().unwrap().landed.map(|(_, node)| node), "{text}");
            assert!(
                why.node
                    .is_none_or(|node| why.candidates[0].node == node && why.candidates[0].reached.is_some()),
                "{text}"
            );
            assert!(why.rejected.iter().all(|it| !it.reason.is_empty()) && !why.headline.is_empty(), "{text}");
            for candidate in &why.candidates {
                let shares: f64 = candidate.scores.iter().flatten().map(|score| score.share).sum();
                assert!((shares - candidate.total).abs() < 1e-9, "{candidate:?}\n{text}");
            }
        }
    }
}

#[test]
fn text_and_links_read_back_whole() {
    for scenario in &*SCENARIOS {
        assert_eq!(scenario::parse(&scenario::print(scenario)).as_ref(), Ok(scenario));
        let at = Some("2.1".parse().unwrap());
        let (linked, linked_at) = scenario::open_link(&scenario::share(scenario, at).unwrap()).unwrap();
        assert_eq!(linked_at, at);
        // A link keeps only as much of a jobspec or manifest as bears on placement, so there the runs are compared.
        if scenario.holds_sources() {
            let [own, shared] = [scenario, &linked].map(|scenario| finish(start(scenario), Log::kept(), None).0);
            assert!(own == shared, "{}", scenario::print(scenario));
        } else {
            assert_eq!(&linked, scenario);
        }
    }
}

#[test]
fn sampled_and_exact_odds_agree() {
    const RUNS: u64 = 1500;
    let mut compared = 0;
    for scenario in (0..110).map(|seed| generate::scenario(seed, 3, 2)) {
        let (script, all) = (script(&scenario), run::Grouping::default());
        let Ok(exact) = run::exact(&script, &all).map(by_layout) else { continue };
        let sampled = by_layout(run::sweep(&script, 0..if exact.len() > 1 { RUNS } else { 20 }, &all).unwrap());
        assert!((exact.values().sum::<f64>() - 1.0).abs() < 1e-9);
        assert!(sampled.keys().all(|layout| exact.contains_key(layout)));
        for (layout, chance) in exact.iter().filter(|_| exact.len() > 1) {
            let share = sampled.get(layout).copied().unwrap_or(0.0);
            assert!(
                (share - chance).abs() < 4.5 * (chance * (1.0 - chance) / RUNS as f64).sqrt() + 0.001,
                "{}",
                scenario::print(&scenario)
            );
            compared += 1;
        }
    }
    assert!(compared >= 10, "{compared}");
}
