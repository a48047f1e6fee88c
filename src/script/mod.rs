//! A scenario, checked and made ready to run. All that can be found wrong without running is found here.

mod bundle;
mod checks;
mod cores;
mod custom_scorers;
mod demand;
mod left_out;
mod plain_job;

pub(crate) use bundle::Bundle;
pub(crate) use demand::Demand;

use crate::catalog::Policy;
use crate::limits;
use crate::model::{GroupSpec, JobSpec, Node, NodeDefaults, NodeStatus, Resources, Volume};
use crate::problem::Problem;
use crate::scenario::{Action, LARGEST_SEED, LeftOut, NodeSpec, Scenario, Step, Submit};
use crate::systems::kubernetes::manifest::{self, Quantity};
use crate::systems::kubernetes::model::Taint;
use crate::systems::nomad::jobspec::Series;
use std::{collections::BTreeSet, rc::Rc};

const DEFAULT_DISK: u64 = 1024 * 1024;

pub(crate) type Nodes = Vec<(Rc<Node>, NodeStatus)>;

pub struct Script {
    pub(crate) policy: Policy,
    pub(crate) nodes: Nodes,
    pub(crate) start: Vec<(Submit, Prepared)>,
    pub(crate) steps: Vec<(Step, Prepared)>,
    pub warnings: Vec<Problem>,
    /// Why it cannot run at all, where that was found after it had been compiled.
    pub(crate) refusal: Option<Problem>,
    left_out: LeftOut,
    names: BTreeSet<String>,
    node_bytes: usize,
    jobspecs: Series,
    manifests: manifest::Reader,
}

/// What a step's action comes to, for those that need working out.
pub(crate) enum Prepared {
    Nothing,
    Job(Rc<JobSpec>),
    Bundle(Box<Bundle>),
    Nodes(Nodes),
    Policy(Box<Policy>),
}

impl Prepared {
    /// The jobs that it submits.
    pub fn jobs(&self) -> &[Rc<JobSpec>] {
        match self {
            Self::Job(job) => std::slice::from_ref(job),
            Self::Bundle(bundle) => &bundle.jobs,
            _ => &[],
        }
    }

    /// The nodes that it adds.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let nodes = match self {
            Self::Nodes(nodes) => nodes.as_slice(),
            Self::Bundle(bundle) => &bundle.nodes,
            _ => &[],
        };
        nodes.iter().map(|(node, _)| &**node)
    }

    fn job_names(&self) -> Vec<String> {
        self.jobs().iter().map(|job| job.name.clone()).collect()
    }
}

impl Script {
    pub fn compile(scenario: &Scenario) -> Result<Self, Problem> {
        match Self::compile_until_fault(scenario)? {
            (script, None) => Ok(script),
            (_, Some(fault)) => Err(fault),
        }
    }

    /// A fault in a step ends the script before it, and comes back beside it.
    pub fn compile_until_fault(scenario: &Scenario) -> Result<(Self, Option<Problem>), Problem> {
        if scenario.steps.len() > limits::STEPS {
            let message = format!("{} steps is past the limit of {}", scenario.steps.len(), limits::STEPS);
            return Err(Problem::new(message).within("steps"));
        }
        if scenario.seed > LARGEST_SEED {
            return Err(Problem::new(format!("the seed is past the limit of {LARGEST_SEED}")).within("seed"));
        }
        let policy = Policy::build(&scenario.policy).map_err(|problem| problem.within("policy"))?;
        let warnings = policy
            .warnings
            .iter()
            .map(|warning| warning.clone().within("policy"))
            .collect();
        let (nodes, start, steps, names, node_bytes, jobspecs, manifests) = Default::default();
        let left_out = scenario.left_out.clone();
        let mut script = Self {
            policy,
            nodes,
            start,
            steps,
            warnings,
            refusal: None,
            left_out,
            names,
            node_bytes,
            jobspecs,
            manifests,
        };
        script.nodes = script
            .read_nodes(&scenario.nodes)
            .map_err(|problem| problem.within("nodes"))?;
        let ignored = script.policy.unhonoured_nodes(script.nodes.iter().map(|(node, _)| &**node));
        script.warnings.extend(ignored.map(|warning| warning.within("nodes")));
        script.read_start(&scenario.start)?;
        for (at, step) in scenario.steps.iter().enumerate() {
            let in_step = |problem: Problem| problem.within(at).within("steps");
            let in_action = |problem: Problem| in_step(problem.within(step.action.key()));
            let mut warnings = Vec::new();
            let prepared = script.prepare(&step.action, &mut warnings).map_err(in_action);
            match prepared.and_then(|prepared| script.check_pins(step).map(|()| prepared).map_err(in_step)) {
                Ok(prepared) => {
                    warnings.extend(left_out::warnings(&script.left_out, &step.action, &prepared));
                    script.steps.push((step.clone(), prepared));
                }
                Err(fault) => return Ok((script, Some(fault))),
            }
            script.warnings.extend(warnings.into_iter().map(in_action));
            script.warnings.extend(
                step.teaching
                    .fault()
                    .map(|(key, fault)| in_step(Problem::new(fault).within(key))),
            );
        }
        script.warnings.extend(script.unknown_labels());
        script.warnings.extend(cores::warning(scenario, &script));
        Ok((script, None))
    }

    /// The share of runs in which the `expect` at this step must hold.
    pub fn share_needed(&self, step: u32) -> f64 {
        match &self.steps[step as usize].0.action {
            Action::Expect(expect) => expect.in_runs.map_or(1.0, |share| share.0),
            _ => 1.0,
        }
    }

    /// The steps that submit a text, each with the names of its jobs.
    pub fn sources(&self) -> impl Iterator<Item = (usize, Vec<String>)> {
        self.steps
            .iter()
            .enumerate()
            .filter_map(|(at, (step, prepared))| match &step.action {
                Action::Submit(submit) if submit.holds_source() => Some((at, prepared.job_names())),
                _ => None,
            })
    }

    /// For each entry of `start`, the names of its jobs.
    pub fn starting_jobs(&self) -> Vec<Vec<String>> {
        self.start.iter().map(|(_, prepared)| prepared.job_names()).collect()
    }

    /// Gives a problem its step. If that step names meta which an import left out, that is the likely cause.
    pub(crate) fn place_in_step(&self, mut problem: Problem, at: usize) -> Problem {
        let (step, prepared) = &self.steps[at];
        if let Some(cause) = left_out::warnings(&self.left_out, &step.action, prepared).first() {
            problem.message = format!("{}; {}", problem.message, cause.message);
        }
        problem.within(at).within("steps")
    }

    fn read_start(&mut self, entries: &[Submit]) -> Result<(), Problem> {
        for (at, entry) in entries.iter().enumerate() {
            let in_entry = |problem: Problem| problem.within(at).within("start");
            let mut warnings = Vec::new();
            let job = Submit { pending: 0, ..entry.clone() };
            let prepared = self.prepare_submit(&job, &mut warnings).map_err(in_entry)?;
            checks::check_start(entry, prepared.jobs()).map_err(in_entry)?;
            self.warnings.extend(warnings.into_iter().map(in_entry));
            self.start.push((entry.clone(), prepared));
        }
        Ok(())
    }

    fn check_pins(&self, step: &Step) -> Result<(), Problem> {
        let Some((slot, name)) = step.pin.iter().find(|(_, name)| !self.names.contains(*name)) else {
            return Ok(());
        };
        let known = self.names.iter().map(String::as_str);
        Err(Problem::unknown("node", name, known)
            .within(step.pin.key(slot))
            .within("pin"))
    }

    fn prepare_submit(&mut self, submit: &Submit, warnings: &mut Vec<Problem>) -> Result<Prepared, Problem> {
        if submit.pending > 0 {
            return Err(Problem::new("`pending` is for an entry of `start`").within("pending"));
        }
        if let Some(text) = &submit.kubernetes {
            return self
                .read_manifests(submit, text, warnings)
                .map(|bundle| Prepared::Bundle(bundle.into()));
        }
        let spec = read_job(submit, &mut self.jobspecs, warnings)?;
        Demand::of(&spec).check(submit.copies.unwrap_or(1), self.names.len())?;
        Ok(Prepared::Job(spec.into()))
    }

    fn prepare(&mut self, action: &Action, warnings: &mut Vec<Problem>) -> Result<Prepared, Problem> {
        match action {
            Action::Submit(submit) => return self.prepare_submit(submit, warnings),
            Action::Add(nodes) => return self.read_nodes(nodes).map(Prepared::Nodes),
            Action::Policy(spec) => {
                let policy = Policy::build(spec)?;
                warnings.clone_from(&policy.warnings);
                return Ok(Prepared::Policy(policy.into()));
            }
            Action::Churn(workload) => checks::check_churn(workload)?,
            Action::Expect(expectation) => checks::check_expect(expectation)?,
            Action::Relabel(relabel) if relabel.labels.is_empty() && relabel.remove.is_empty() => {
                return Err(Problem::new("a `relabel` needs `labels` to give or `remove` to take away"));
            }
            _ => {}
        }
        Ok(Prepared::Nothing)
    }

    fn read_manifests(&mut self, submit: &Submit, text: &str, warnings: &mut Vec<Problem>) -> Result<Bundle, Problem> {
        Bundle::check_keys(submit)?;
        let mut read = self.manifests.read(text).map_err(|problem| problem.within("kubernetes"))?;
        warnings.extend(read.warnings.drain(..).map(|warning| warning.within("kubernetes")));
        // A Node that is known already is brought up to date.
        let specs: Vec<NodeSpec> = read.nodes.drain(..).map(NodeSpec::from).collect();
        specs.iter().for_each(|spec| _ = self.names.remove(&spec.name));
        let nodes = self
            .read_nodes(&specs)
            .map_err(|problem| Problem::new(problem.message).within("kubernetes"))?;
        let bundle = Bundle::new(submit, read, nodes)?;
        bundle
            .jobs
            .iter()
            .try_for_each(|job| Demand::of(job).check(1, self.names.len()))?;
        Ok(bundle)
    }

    fn read_nodes(&mut self, specs: &[NodeSpec]) -> Result<Nodes, Problem> {
        let all = specs
            .iter()
            .fold(self.names.len() as u64, |all, spec| all + u64::from(spec.count.unwrap_or(1)));
        if all > limits::NODES as u64 {
            return Err(Problem::new(format!("{all} nodes is past the limit of {}", limits::NODES)));
        }
        let defaults = crate::systems::node_defaults();
        let mut nodes = Vec::new();
        for (at, spec) in specs.iter().enumerate() {
            let like = read_node(spec, &defaults).map_err(|problem| problem.within(at))?;
            self.node_bytes = self
                .node_bytes
                .saturating_add(like.approximate_bytes().saturating_mul(spec.count.unwrap_or(1) as usize));
            check_node_bytes(self.node_bytes).map_err(|problem| problem.within(at))?;
            for name in spec.names() {
                if !self.names.insert(name.clone()) {
                    return Err(Problem::new(format!("there is already a node named `{name}`"))
                        .within("name")
                        .within(at));
                }
                nodes.push((Node { name, ..like.clone() }.into(), spec.status));
            }
        }
        Ok(nodes)
    }
}

impl Script {
    /// The `expect` steps, from 0.
    pub fn expectations(&self) -> impl Iterator<Item = u32> {
        let steps = (0..).zip(&self.steps);
        steps
            .filter(|(_, (step, _))| matches!(step.action, Action::Expect(_)))
            .map(|(index, _)| index)
    }
}

fn read_job(submit: &Submit, jobspecs: &mut Series, warnings: &mut Vec<Problem>) -> Result<JobSpec, Problem> {
    match (&submit.running, submit.copies) {
        (None, _) if submit.deployment_failed => return Err(Problem::new("`deployment_failed` goes with `running`")),
        (Some(_), Some(_)) => return Err(Problem::new("`running` is for one job, so it cannot go with `copies`")),
        _ => {}
    }
    let Some(text) = &submit.nomad else {
        return plain_job::read(submit, warnings);
    };
    let (nomad, vars, healthy, duration, running, deployment_failed) = Default::default();
    if (Submit { nomad, vars, healthy, duration, running, deployment_failed, ..submit.clone() }) != Submit::default() {
        return Err(Problem::new(
            "a jobspec describes its job in full; beside it go only `vars`, `healthy`, `duration` and `running`",
        ));
    }
    let read = jobspecs
        .read(text, &submit.vars)
        .map_err(|problem| problem.within("nomad"))?;
    let name = jobspecs.name(&read);
    warnings.extend(read.warnings.into_iter().map(|warning| warning.within("nomad")));
    if submit.duration.is_some() && !read.spec.kind.is_batch() {
        return Err(Problem::new("only batch work ends by itself").within("duration"));
    }
    let (healthy, duration) = (submit.healthy.unwrap_or(true), submit.duration);
    let groups = read
        .spec
        .groups
        .iter()
        .map(|group| GroupSpec { healthy, duration, ..(**group).clone() }.into());
    Ok(JobSpec { name, groups: groups.collect(), ..read.spec })
}

fn read_node(spec: &NodeSpec, defaults: &Rc<NodeDefaults>) -> Result<Node, Problem> {
    check_name(&spec.name).map_err(|problem| problem.within("name"))?;
    let capacity = Resources {
        cpu: spec.cpu.0,
        memory: spec.memory.0,
        disk: spec.disk.map_or(DEFAULT_DISK, |it| it.0),
    };
    let preloaded = Resources { cpu: spec.used.cpu.0, memory: spec.used.memory.0, disk: spec.used.disk.0 };
    let excesses = [
        ("cpu", preloaded.cpu > capacity.cpu),
        ("memory", preloaded.memory > capacity.memory),
        ("disk", preloaded.disk > capacity.disk),
    ];
    if let Some((key, _)) = excesses.into_iter().find(|(_, exceeds)| *exceeds) {
        return Err(Problem::new("more is used than the node has").within(key).within("used"));
    }
    if let Some(at) = spec.taints.iter().position(|taint| Taint::parse(taint).is_none()) {
        let message = "a taint is `key=value:Effect` or `key:Effect`, with NoSchedule, PreferNoSchedule or NoExecute";
        return Err(Problem::new(message).within(at).within("taints"));
    }
    let allocatable = spec.allocatable.iter().map(|(name, text)| match Quantity::parse(text) {
        Ok(amount) => Ok((name.clone(), amount.units())),
        Err(message) => Err(Problem::new(message).within(name.as_str()).within("allocatable")),
    });
    let volume = |text: &String| match text.strip_suffix(":ro") {
        Some(name) => Volume { name: name.into(), read_only: true },
        None => Volume { name: text.clone(), read_only: false },
    };
    Ok(Node {
        name: String::new(),
        id: spec.id.clone(),
        capacity,
        preloaded,
        datacenter: spec.datacenter.clone().unwrap_or_else(|| "dc1".into()),
        class: spec.class.clone().unwrap_or_default(),
        pool: spec.pool.as_deref().unwrap_or("default").into(),
        labels: spec.labels.clone().into(),
        attributes: spec.attributes.clone(),
        taints: spec.taints.clone(),
        slots: spec.slots,
        allocatable: allocatable.collect::<Result<_, _>>()?,
        cores: spec.cores.unwrap_or(0),
        devices: spec.devices.clone(),
        volumes: spec.volumes.iter().map(volume).collect(),
        reserved_ports: spec.reserved_ports.clone(),
        defaults: defaults.clone(),
    })
}

pub(crate) fn check_node_bytes(bytes: usize) -> Result<(), Problem> {
    let most = limits::NODE_BYTES >> 20;
    match bytes <= limits::NODE_BYTES {
        true => Ok(()),
        false => Err(Problem::new(format!("the nodes' labels and the like are past the limit of {most} MiB in all"))),
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), Problem> {
    match name.len() {
        _ if name.trim().is_empty() => Err(Problem::new("a name cannot be empty")),
        ..=limits::NAME_BYTES => Ok(()),
        _ => Err(Problem::new(format!("this name is past the limit of {} bytes", limits::NAME_BYTES))),
    }
}
