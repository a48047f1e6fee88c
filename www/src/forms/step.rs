//! The fields of each kind of step, and what a new one starts as.

use super::save::{StepEdit, Target};
use super::{Form, churn, node, policy};
use crate::edit::{jobs, names};
use crate::state::{State, Submission};
use placeground::model::{JobKind, Millis};
use placeground::record::Picture;
use placeground::scenario::{
    Action, Churn, ChurnSize, Cpu, Deploy, Expect, Launch, NodeSpec, OneAlloc, Rebalance, Relabel, Scale, Selector,
    Size, Step, Submit,
};

/// How many names a field offers for one click.
const PICKS: usize = 12;

/// A small service under a name that no job has.
pub fn new_job(state: &State) -> Action {
    jobs::starter(state.doc(), state.run().end.jobs())
}

/// One step of each kind, filled in from the cluster that it would find at `index`, with what it does.
pub fn starters(state: &State, index: usize) -> Vec<(Action, &'static str)> {
    let picture = state.picture_before(index);
    let job = picture.jobs().last().map_or("web".into(), |job| job.name.clone());
    let node = picture.nodes().first().map_or("node1".into(), |it| it.node.name.clone());
    let nodes = || Selector::Names(vec![node.clone()]);
    let running = picture
        .running()
        .next()
        .map(|it| (&picture.job(it.job).name, &picture.node(it.node).node.name));
    let (its_job, its_node) = running.unwrap_or((&job, &node));
    let alloc = OneAlloc { job: its_job.clone(), node: its_node.clone(), ..OneAlloc::default() };
    let labels = [("rack".into(), "b".into())].into();
    let extra = NodeSpec { name: "extra".into(), count: Some(1), ..node::starter() };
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
        (
            Action::Deploy(Deploy { job: job.clone(), canary: Some(1), healthy: None }),
            "Ship a new version",
        ),
        (Action::Promote(job.clone()), "Accept the canaries"),
        (Action::Rollback(job.clone()), "Return to the last version"),
        (Action::Scale(Scale { job: job.clone(), group: None, count: 5 }), "Change a job's count"),
        (Action::Stop(job.clone()), "End a job"),
        (Action::Launch(Launch { job: job.clone(), times: None }), "Run a periodic job now"),
        (Action::Crash(alloc.clone()), "One fails by itself"),
        (Action::Evict(alloc), "Stop one, to be placed afresh"),
        (
            Action::Rebalance(Rebalance { job: Rebalance::ALL_JOBS.into(), over: None }),
            "Even work out; Placeground's own",
        ),
        (Action::Add(names::unused(&extra, &names::taken(state.doc(), None))), "New nodes join"),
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

/// The form for a step that holds no text of a scheduler's own.
pub fn form(form: &mut Form, state: &State, target: Target, step: &Step) -> Submission {
    let mut step = step.clone();
    bind(form, &mut step, state, target);
    StepEdit::new(state, target, step, &[]).submission()
}

pub fn bind(form: &mut Form, step: &mut Step, state: &State, target: Target) {
    form.scope = step.action.key();
    bind_action(form, &mut step.action, state, target);
    form.scope = "";
    form.extra = true;
    let pins = form.field("Pins", &mut step.pin).key("pin").wide();
    pins.hint("The nodes that this step's placements must land on, in order.");
    super::lesson::bind_step(form, step, state);
}

fn bind_action(form: &mut Form, action: &mut Action, state: &State, target: Target) {
    let picture = state.picture_before(target.index);
    let jobs = || picture.jobs().iter().map(|job| &job.name).take(PICKS);
    let nodes = || picture.nodes().iter().map(|it| &it.node.name).take(PICKS);
    let bind_job = |form: &mut Form, key: &str, job: &mut String| {
        form.field("Job", job)
            .key(key)
            .picks(jobs().filter(|_| jobs().len() > 1))
            .wide();
    };
    let bind_nodes = |form: &mut Form, key: &str, selector: &mut Selector| {
        form.field("Nodes", selector)
            .key(key)
            .hint("Names, or labels such as rack=a")
            .picks(nodes())
            .wide();
    };
    let cpu_unit = &state.run().timeline.words.cpu_unit;
    match action {
        Action::Submit(submit) if submit.nomad.is_some() || submit.kubernetes.is_some() => {
            form.extra = true;
            let duration = form.field("Duration", &mut submit.duration).key("duration").wide();
            duration.hint("Of batch work. It runs for ever if left empty.");
            bind_health(form, &mut submit.healthy);
        }
        Action::Submit(submit) => {
            let name = form.field(crate::state::JOB_NAME_FIELD, &mut submit.job).key("job");
            name.refuse_if(submit.job.is_none(), "a job needs a name");
            if let Some(hint) = submit.job.as_deref().and_then(|job| namesake(state, target, &picture, job)) {
                name.hint(&hint);
            }
            bind_submit(form, submit, cpu_unit);
        }
        Action::Deploy(deploy) => {
            bind_job(form, "job", &mut deploy.job);
            bind_deploy(form, deploy, &picture);
        }
        Action::Promote(job) | Action::Rollback(job) | Action::Stop(job) => bind_job(form, "", job),
        Action::Scale(scale) => {
            bind_job(form, "job", &mut scale.job);
            form.field("Count", &mut scale.count).key("count").picks([0, 1, 5, 10, 50]);
            let groups = picture
                .jobs()
                .iter()
                .filter(|job| job.name == scale.job)
                .flat_map(|job| &job.groups);
            let groups: Vec<_> = groups.map(|group| &group.name).take(PICKS).collect();
            form.extra = groups.len() < 2;
            form.field("Group", &mut scale.group)
                .key("group")
                .hint("Where the job has several.")
                .picks(groups);
        }
        Action::Rebalance(rebalance) => {
            bind_job(form, "job", &mut rebalance.job);
            let over = form.field("Over", &mut rebalance.over).key("over").wide();
            over.hint("A label to even it out over, in place of nodes.");
        }
        Action::Launch(launch) => {
            bind_job(form, "job", &mut launch.job);
            form.field("Times", &mut launch.times).key("times");
        }
        Action::Crash(alloc) | Action::Evict(alloc) => {
            bind_job(form, "job", &mut alloc.job);
            form.field("Node", &mut alloc.node).key("node").picks(nodes()).wide();
            form.extra = true;
            form.field("Group", &mut alloc.group).key("group");
            form.field("Index", &mut alloc.index).key("index");
            form.field("Version", &mut alloc.version).key("version");
        }
        Action::Add(specs) => {
            let taken = names::taken(state.doc(), target.replaces.then_some(target.index));
            node::bind_added(form, specs, &taken, cpu_unit);
        }
        Action::Fail(it) | Action::Recover(it) | Action::Drain(it) | Action::Cordon(it) => bind_nodes(form, "", it),
        Action::Relabel(relabel) => {
            bind_nodes(form, "nodes", &mut relabel.nodes);
            node::bind_relabel(form, relabel);
        }
        Action::Policy(spec) => policy::bind(form, spec, state.presets()),
        Action::Churn(churn) => churn::bind(form, churn, cpu_unit),
        Action::Wait(time) => _ = form.field("How long", time).key("").picks(["30s", "5m", "1h"]),
        Action::Expect(expect) => {
            let job = form.field("Job", &mut expect.job).key("job").picks(jobs()).wide();
            job.hint("All jobs together if left empty.");
            bind_figures(form, expect);
            form.field("Only on node", &mut expect.node)
                .key("node")
                .picks(nodes().take(4));
        }
    }
}

fn bind_figures(form: &mut Form, expect: &mut Expect) {
    form.field("Running", &mut expect.running).key("running");
    form.field("Pending", &mut expect.pending).key("pending");
    form.field("Most per node", &mut expect.max_per_node).key("max_per_node");
    form.field("Most skew", &mut expect.max_skew)
        .key("max_skew")
        .hint("The most on a node, less the fewest.");
    form.field("Skew over", &mut expect.over)
        .key("over")
        .hint("A label to measure over, in place of nodes.");
    let share = form.field("In at least", &mut expect.in_runs).key("in_runs");
    share.hint("Of the runs. All if left empty.").picks(["50%", "95%", "99%"]);
    form.field("Only version", &mut expect.version).key("version");
}

/// Says so if the name is another job's too, since a `submit` then replaces that job and adds none.
fn namesake(state: &State, target: Target, picture: &Picture, name: &str) -> Option<String> {
    if picture.jobs().iter().any(|job| job.name == name && !job.stopped) {
        return Some(format!("{name} already runs. This replaces it, and adds no job."));
    }
    let steps = &state.doc().steps;
    let submits_it = |step: &Step| jobs::submitted_name(&step.action) == Some(name);
    if target.replaces && steps.get(target.index).is_some_and(submits_it) {
        return None;
    }
    let is_later = state.run().end.jobs()[picture.jobs().len()..]
        .iter()
        .any(|job| job.name == name);
    is_later.then(|| format!("A later step submits {name} too, and replaces this job."))
}

/// The fields of a plain job, after its name. Those that its type has no use for are left out, and save nothing.
fn bind_submit(form: &mut Form, submit: &mut Submit, cpu_unit: &str) {
    form.extra = true;
    let mut kind = submit.kind.unwrap_or_default();
    let kinds = [("Service", JobKind::Service), ("Batch", JobKind::Batch), ("On every node", JobKind::System)];
    if form.choice("Type", &mut kind, &kinds).key("type").changed {
        submit.kind = Some(kind);
        submit.count.take_if(|_| kind.on_every_node());
        submit.duration.take_if(|_| !kind.is_batch());
    }

    // A value that the text gave to the wrong type of job keeps its field, so that it can be taken out.
    form.extra = false;
    if !kind.on_every_node() || submit.count.is_some() {
        form.field("Count", &mut submit.count).key("count").picks([1, 3, 10, 50]);
    }
    form.field(&format!("CPU ({cpu_unit})"), &mut submit.cpu)
        .key("cpu")
        .picks([100, 250, 500, 1000]);
    form.field("Memory", &mut submit.memory)
        .key("memory")
        .picks(["256 MiB", "512 MiB", "2 GiB"]);
    form.extra = true;
    if kind.is_batch() || submit.duration.is_some() {
        form.field("Duration", &mut submit.duration)
            .key("duration")
            .hint("It runs for ever if left empty.")
            .wide();
    }
    let spread = form.field("Spread over", &mut submit.spread).key("spread");
    spread.hint("A label. Soft: never refuses.").picks(["host", "rack"]);
    form.field("Limit", &mut submit.limit)
        .key("limit")
        .hint("Hard: at most so many per value.")
        .picks(["host=1"]);
    form.field("Require", &mut submit.require)
        .key("require")
        .hint("Node labels, such as disk=ssd");
    form.field("Priority", &mut submit.priority)
        .key("priority")
        .hint("50 if left empty.");
    form.field("Copies", &mut submit.copies)
        .key("copies")
        .hint("So many like jobs.");
    form.field("Updated at a time", &mut submit.max_parallel)
        .key("max_parallel");
    form.field("Disk", &mut submit.disk).key("disk");
    form.field("Production work", &mut submit.production);
    bind_health(form, &mut submit.healthy);
}

/// `picture` is the cluster that the deployment finds, since blue/green goes by the job's count at that moment.
fn bind_deploy(form: &mut Form, deploy: &mut Deploy, picture: &Picture) {
    #[derive(Clone, PartialEq)]
    enum Strategy {
        Rolling,
        Canaries,
        BlueGreen,
    }
    let job = picture.jobs().iter().find(|job| job.name == deploy.job);
    let count = job
        .and_then(|job| job.groups.iter().map(|group| group.count).max())
        .unwrap_or(1)
        .max(1);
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
            deploy.canary.take_if(|canaries| *canaries > 0);
        }
        Strategy::BlueGreen => {
            field.hint(&format!("All {count} start beside the old version, and wait to be promoted."));
            deploy.canary = Some(count);
        }
        Strategy::Canaries => {
            field.hint("A few start beside the old version, and wait to be promoted.");
            let mut canaries = deploy.canary.unwrap_or(0).max(1);
            let field = form.field("How many canaries", &mut canaries).key("canary");
            field.refuse_if(canaries == 0, "write at least 1, or choose Rolling");
            deploy.canary = Some(canaries);
        }
    }
    bind_health(form, &mut deploy.healthy);
}

fn bind_health(form: &mut Form, healthy: &mut Option<bool>) {
    let mut broken = *healthy == Some(false);
    form.field("This version never turns healthy", &mut broken);
    *healthy = if broken { Some(false) } else { healthy.filter(|&healthy| healthy) };
}
