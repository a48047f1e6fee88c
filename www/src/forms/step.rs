//! The fields of each kind of step, and what a new one starts as.

use super::{Form, churn, node, policy};
use crate::state::State;
use placeground::domain::{JobKind, Millis};
use placeground::scenario::{
    Action, Churn, ChurnSize, Cpu, Deploy, Expect, Launch, NodeSpec, OneAlloc, Rebalance, Relabel, Scale, Selector,
    Size, Step, Submit,
};

/// How many names a field offers for one click.
const PICKS: usize = 12;

/// A small service under a name that no job has.
pub fn new_job(state: &State) -> Action {
    let names = ["web", "api", "db", "cache", "queue"].map(String::from).into_iter();
    let mut names = names.chain((1..).map(|number| format!("job{number}")));
    let job = names.find(|name| state.run.end.jobs().iter().all(|job| job.name != *name));
    let (cpu, memory) = (Some(Cpu(250)), Some(Size(512)));
    Action::Submit(Submit { job, count: Some(3), cpu, memory, ..Submit::default() }.into())
}

/// One step of each kind, filled in from the cluster at the playhead, with what it does.
pub fn starters(state: &State) -> Vec<(Action, &'static str)> {
    let picture = state.picture();
    let job = picture.jobs().last().map_or("web".into(), |job| job.name.clone());
    let node = picture.nodes().first().map_or("node1".into(), |it| it.node.name.clone());
    let nodes = || Selector::Names(vec![node.clone()]);
    let running = picture.running().next().map(|it| (&picture.job(it.job).name, &picture.node(it.node).node.name));
    let (its_job, its_node) = running.unwrap_or((&job, &node));
    let alloc = OneAlloc { job: its_job.clone(), node: its_node.clone(), ..OneAlloc::default() };
    let labels = [("rack".into(), "b".into())].into();
    let churn = Churn {
        job: "task".into(),
        duration: Millis::seconds(600),
        rate: vec![2.0],
        sizes: vec![ChurnSize { cpu: Cpu(250), memory: Size(512), ..ChurnSize::default() }],
        lifetime: vec![Millis::seconds(120), Millis::seconds(480)],
        ..Churn::default()
    };
    vec![
        (new_job(state), "Run a job"),
        (Action::Deploy(Deploy { job: job.clone(), canary: Some(1), healthy: None }), "Ship a new version"),
        (Action::Promote(job.clone()), "Accept the canaries"),
        (Action::Rollback(job.clone()), "Return to the last version"),
        (Action::Scale(Scale { job: job.clone(), group: None, count: 5 }), "Change a job's count"),
        (Action::Stop(job.clone()), "End a job"),
        (Action::Launch(Launch { job: job.clone(), times: None }), "Run a periodic job now"),
        (Action::Crash(alloc.clone()), "One fails by itself"),
        (Action::Evict(alloc), "Stop one, to be placed afresh"),
        (Action::Rebalance(Rebalance { job: job.clone(), over: None }), "Even a job out; Placeground's own"),
        (Action::Add(vec![NodeSpec { name: "extra".into(), count: Some(1), ..node::starter() }]), "New nodes join"),
        (Action::Fail(nodes()), "Nodes go down"),
        (Action::Recover(nodes()), "Nodes return to service"),
        (Action::Drain(nodes()), "Move work off nodes"),
        (Action::Cordon(nodes()), "Nodes take no more work"),
        (Action::Relabel(Relabel { nodes: nodes(), labels, remove: Vec::new() }), "Change nodes' labels"),
        (Action::Policy(state.doc().policy.clone()), "Schedule differently from here"),
        (Action::Churn(churn), "Jobs come and go by chance"),
        (Action::Wait(Millis::seconds(60)), "Let time pass"),
        (Action::Expect(Expect { max_skew: Some(1), ..Expect::default() }), "Check the outcome"),
    ]
}

pub fn bind(form: &mut Form, step: &mut Step, state: &State) {
    let jobs = || state.run.end.jobs().iter().map(|job| &job.name).take(PICKS);
    let nodes = || state.run.end.nodes().iter().map(|it| &it.node.name).take(PICKS);
    let bind_job = |form: &mut Form, job: &mut String| {
        form.field("Job", job).picks(jobs().filter(|_| jobs().len() > 1)).wide();
    };
    let bind_nodes = |form: &mut Form, selector: &mut Selector| {
        form.field("Nodes", selector).hint("Names, or labels such as rack=a").picks(nodes()).wide();
    };
    let cpu_unit = &state.run.timeline.words.cpu_unit;
    match &mut step.action {
        Action::Submit(submit) if submit.nomad.is_some() || submit.kubernetes.is_some() => {
            form.extra = true;
            form.field("Duration", &mut submit.duration).hint("Of batch work. It runs for ever if left empty.").wide();
            bind_health(form, &mut submit.healthy);
        }
        Action::Submit(submit) => bind_submit(form, submit, cpu_unit),
        Action::Deploy(deploy) => {
            bind_job(form, &mut deploy.job);
            bind_deploy(form, deploy, state);
        }
        Action::Promote(job) | Action::Rollback(job) | Action::Stop(job) => bind_job(form, job),
        Action::Scale(scale) => {
            bind_job(form, &mut scale.job);
            form.field("Count", &mut scale.count).picks([0, 1, 5, 10, 50]);
            let groups = state.run.end.jobs().iter().filter(|job| job.name == scale.job).flat_map(|job| &job.groups);
            let groups: Vec<_> = groups.map(|group| &group.name).take(PICKS).collect();
            form.extra = groups.len() < 2;
            form.field("Group", &mut scale.group).hint("Where the job has several.").picks(groups);
        }
        Action::Rebalance(rebalance) => {
            bind_job(form, &mut rebalance.job);
            form.field("Over", &mut rebalance.over).hint("A label to even it out over, in place of nodes.").wide();
        }
        Action::Launch(launch) => {
            bind_job(form, &mut launch.job);
            form.field("Times", &mut launch.times);
        }
        Action::Crash(alloc) | Action::Evict(alloc) => {
            bind_job(form, &mut alloc.job);
            form.field("Node", &mut alloc.node).picks(nodes()).wide();
            form.extra = true;
            form.field("Group", &mut alloc.group);
            form.field("Index", &mut alloc.index);
            form.field("Version", &mut alloc.version);
        }
        Action::Add(specs) => {
            if let [spec] = &mut specs[..] {
                node::bind_many(form, spec, cpu_unit);
            }
        }
        Action::Fail(it) | Action::Recover(it) | Action::Drain(it) | Action::Cordon(it) => bind_nodes(form, it),
        Action::Relabel(relabel) => {
            bind_nodes(form, &mut relabel.nodes);
            form.field("Labels to set", &mut relabel.labels).hint("Such as rack=b");
            form.field("Labels to remove", &mut relabel.remove);
        }
        Action::Policy(spec) => policy::bind(form, spec, &state.presets),
        Action::Churn(churn) => churn::bind(form, churn, cpu_unit),
        Action::Wait(time) => _ = form.field("How long", time).picks(["30s", "5m", "1h"]),
        Action::Expect(expect) => {
            form.field("Job", &mut expect.job).hint("All jobs together if left empty.").picks(jobs()).wide();
            form.field("Running", &mut expect.running);
            form.field("Pending", &mut expect.pending);
            form.field("Most per node", &mut expect.max_per_node);
            form.field("Most skew", &mut expect.max_skew).hint("The most on a node, less the fewest.");
            form.field("Skew over", &mut expect.over).hint("A label to measure over, in place of nodes.");
            form.field("In at least", &mut expect.in_runs)
                .hint("Of the runs. All if left empty.")
                .picks(["50%", "95%", "99%"]);
            form.field("Only version", &mut expect.version);
            form.field("Only on node", &mut expect.node).picks(nodes().take(4));
        }
    }
    form.extra = true;
    form.field("Pins", &mut step.pin).hint("The nodes that this step's placements must land on, in order.").wide();
    super::lesson::bind_step(form, step, state);
}

fn bind_submit(form: &mut Form, submit: &mut Submit, cpu_unit: &str) {
    form.field("Name", &mut submit.job).refuse_if(submit.job.is_none(), "a job needs a name");
    form.field("Count", &mut submit.count).picks([1, 3, 10, 50]);
    form.field(&format!("CPU ({cpu_unit})"), &mut submit.cpu).picks([100, 250, 500, 1000]);
    form.field("Memory", &mut submit.memory).picks(["256 MiB", "512 MiB", "2 GiB"]);
    form.extra = true;
    let (mut kind, before) = (submit.kind.unwrap_or_default(), submit.kind.unwrap_or_default());
    let kinds = [("Service", JobKind::Service), ("Batch", JobKind::Batch), ("On every node", JobKind::System)];
    form.choice("Type", &mut kind, &kinds);
    if kind != before {
        submit.kind = Some(kind);
    }
    submit.count.take_if(|_| kind.on_every_node());
    if kind.is_batch() {
        form.field("Duration", &mut submit.duration).hint("It runs for ever if left empty.").wide();
    }
    form.field("Spread over", &mut submit.spread).hint("A label. Soft: never refuses.").picks(["host", "rack"]);
    form.field("Limit", &mut submit.limit).hint("Hard: at most so many per value.").picks(["host=1"]);
    form.field("Require", &mut submit.require).hint("Node labels, such as disk=ssd");
    form.field("Priority", &mut submit.priority).hint("50 if left empty.");
    form.field("Copies", &mut submit.copies).hint("So many like jobs.");
    form.field("Updated at a time", &mut submit.max_parallel);
    form.field("Disk", &mut submit.disk);
    form.field("Production work", &mut submit.production);
    bind_health(form, &mut submit.healthy);
}

fn bind_deploy(form: &mut Form, deploy: &mut Deploy, state: &State) {
    #[derive(Clone, PartialEq)]
    enum Strategy {
        Rolling,
        Canaries,
        BlueGreen,
    }
    let picture = state.picture();
    let job = picture.jobs().iter().chain(state.run.end.jobs()).find(|job| job.name == deploy.job);
    let count = job.and_then(|job| job.groups.iter().map(|group| group.count).max()).unwrap_or(1).max(1);
    let mut strategy = match deploy.canary {
        None | Some(0) => Strategy::Rolling,
        Some(canaries) if canaries == count && count > 1 => Strategy::BlueGreen,
        Some(_) => Strategy::Canaries,
    };
    let all = [("Rolling", Strategy::Rolling), ("Canaries", Strategy::Canaries), ("Blue/green", Strategy::BlueGreen)];
    let field = form.choice("Strategy", &mut strategy, &all);
    match strategy {
        Strategy::Rolling => {
            field.hint("The new version replaces the old, a few at a time.");
            deploy.canary = None;
        }
        Strategy::BlueGreen => {
            field.hint(&format!("All {count} start beside the old version, and wait to be promoted."));
            deploy.canary = Some(count);
        }
        Strategy::Canaries => {
            field.hint("A few start beside the old version, and wait to be promoted.");
            form.field("How many canaries", deploy.canary.get_or_insert(1));
        }
    }
    bind_health(form, &mut deploy.healthy);
}

fn bind_health(form: &mut Form, healthy: &mut Option<bool>) {
    let mut broken = *healthy == Some(false);
    form.field("This version never turns healthy", &mut broken);
    *healthy = if broken { Some(false) } else { healthy.filter(|&healthy| healthy) };
}
