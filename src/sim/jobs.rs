//! The actions on jobs: submit, deploy, scale, stop, launch, crash and evict.

use super::{Log, Sim, versions::Versioning};
use crate::engine::cluster::{AllocStatus, Change, Job};
use crate::engine::controller::Trigger;
use crate::engine::pipeline::Rule;
use crate::model::{GroupSpec, JobId, JobKind, JobSpec, Update};
use crate::problem::Problem;
use crate::record::{StopReason, count, cpu_asked};
use crate::scenario::{Deploy, Launch, OneAlloc, Scale};
use crate::script::Demand;
use std::{collections::BTreeSet, rc::Rc};

impl Sim {
    pub(super) fn known_job(&self, name: &str) -> Result<JobId, Problem> {
        self.cluster
            .job_named(name)
            .ok_or_else(|| match self.cluster.job_ids().len() {
                0 => Problem::new(format!("unknown job `{name}`; no job has been submitted yet")),
                _ => Problem::unknown("job", name, self.cluster.job_ids().map(|job| &*self.cluster.job(job).spec.name)),
            })
    }

    pub(super) fn live_job(&self, name: &str) -> Result<JobId, Problem> {
        let job = self.known_job(name)?;
        match self.cluster.job(job).stopped {
            true => Err(Problem::new(format!("{name} has been stopped; submit it again first"))),
            false => Ok(job),
        }
    }

    /// The job of that name, and all that go by it.
    pub(super) fn family(&self, name: &str) -> Result<Vec<JobId>, Problem> {
        match self.families.get(name) {
            Some(members) => Ok(self.cluster.job_named(name).iter().chain(members).copied().collect()),
            None => Ok(vec![self.known_job(name)?]),
        }
    }

    /// Puts a new revision of a job in the cluster, and has it evaluated.
    pub(super) fn put_job(&mut self, id: JobId, job: Job, log: &mut Log) {
        self.enter_job(id, job, log);
        self.agenda.enqueue(&self.cluster, id);
        self.reconsider_budgets();
    }

    pub(super) fn enter_job(&mut self, id: JobId, job: Job, log: &mut Log) {
        let demand = |job: &Job| if job.stopped { Demand::default() } else { Demand::of(&job.spec) };
        let old = if id.index() < self.cluster.job_ids().len() {
            demand(self.cluster.job(id))
        } else {
            Demand::default()
        };
        self.demand.counted = self.demand.counted - old.counted + demand(&job).counted;
        self.demand.per_node = self.demand.per_node - old.per_node + demand(&job).per_node;
        match job.spec.kind.on_every_node() && !job.stopped {
            true => self.every_node_jobs.insert(id),
            false => self.every_node_jobs.remove(&id),
        };
        self.change(Change::Job(id, job), log);
    }

    /// Adds a job, or updates the one of that name.
    pub(super) fn register(
        &mut self,
        spec: Rc<JobSpec>,
        family: Option<&Rc<str>>,
        log: &mut Log,
    ) -> Result<JobId, Problem> {
        let known = self.cluster.job_named(&spec.name);
        let id = known.unwrap_or(JobId::at(self.cluster.job_ids().len()));
        if let Some(family) = family {
            self.families.entry(family.clone()).or_default().insert(id);
        }
        if known.is_none() {
            let (deployment, previous) = (None, None);
            let job = Job {
                spec,
                revision: 1,
                version: 1,
                highest_version: 1,
                stopped: false,
                deployment,
                previous,
            };
            self.put_job(id, job, log);
            return Ok(id);
        }
        let old = self.cluster.job(id);
        if old.spec.kind != spec.kind && !old.stopped {
            return Err(Problem::new(format!("{} runs as another type of job; stop it first", spec.name)));
        }
        self.revise(id, spec, Versioning::RisesIfItReplaces, log);
        Ok(id)
    }

    pub(super) fn submit(&mut self, spec: &Rc<JobSpec>, copies: Option<u32>, log: &mut Log) -> Result<(), Problem> {
        let Some(copies) = copies else {
            let sentence = self.submit_quietly(spec, log)?;
            log.action(|| sentence);
            return Ok(());
        };
        self.policy.unhonoured(spec).for_each(|warning| log.warn(warning));
        let family = spec.name.as_str().into();
        for number in 1..=copies {
            self.register(renamed(spec, format!("{}{number}", spec.name)), Some(&family), log)?;
        }
        log.action(|| format!("Submit {} named {}, each {}.", count(copies, "job"), spec.name, self.describe(spec)));
        Ok(())
    }

    /// Returns the sentence for it, if a log is kept.
    pub(super) fn submit_quietly(&mut self, spec: &Rc<JobSpec>, log: &mut Log) -> Result<String, Problem> {
        self.policy.unhonoured(spec).for_each(|warning| log.warn(warning));
        let before = self
            .cluster
            .job_named(&spec.name)
            .map(|id| self.cluster.job(id))
            .filter(|job| !job.stopped);
        let before = before.map(|job| (job.version, job.revision));
        let id = self.register(spec.clone(), None, log)?;
        let (name, job) = (&spec.name, self.cluster.job(id));
        Ok(match before {
            _ if !log.is_kept() => String::new(),
            None => format!("Submit {name}: {}.", self.describe(spec)),
            Some((version, _)) if version != job.version => {
                format!("Submit {name} again: {}", self.describe_rollout(id))
            }
            Some((_, revision)) if revision != job.revision => format!("Submit {name} again: it is updated in place."),
            Some(_) => format!("Submit {name} again, unchanged."),
        })
    }

    pub(super) fn describe(&self, spec: &JobSpec) -> String {
        let words = &self.policy.words;
        let many = match &spec.groups[..] {
            groups if !spec.kind.on_every_node() => {
                count(groups.iter().map(|group| u64::from(group.count)).sum::<u64>(), &words.alloc)
            }
            [group] if group.count != 1 && self.policy.honours(Rule::CountPerNode) => count(group.count, &words.alloc),
            _ => format!("one {}", words.alloc),
        };
        let size = match &spec.groups[..] {
            [group] => {
                format!("of {} and {} MiB", cpu_asked(group.ask.cpu, group.cores, &words.cpu_unit), group.ask.memory)
            }
            groups if spec.kind.on_every_node() => format!("of each of {} groups", groups.len()),
            groups => format!("in {} groups", groups.len()),
        };
        let everywhere = if spec.kind.on_every_node() { " on every node" } else { "" };
        format!("{many} {size}{everywhere}{}", if spec.on_demand { ", at each launch" } else { "" })
    }

    fn with_groups(&self, id: JobId, change: impl Fn(&GroupSpec) -> GroupSpec) -> Rc<JobSpec> {
        let spec = &self.cluster.job(id).spec;
        Rc::new(JobSpec {
            groups: spec.groups.iter().map(|group| change(group).into()).collect(),
            ..(**spec).clone()
        })
    }

    pub(super) fn deploy(&mut self, deploy: &Deploy, log: &mut Log) -> Result<(), Problem> {
        let id = self.live_job(&deploy.job).map_err(|problem| problem.within("job"))?;
        let spec = self.with_groups(id, |group| GroupSpec {
            fingerprint: format!("deploy {}", self.step),
            healthy: deploy.healthy.unwrap_or(true),
            update: Update { canary: deploy.canary.unwrap_or(0), ..group.update },
            ..group.clone()
        });
        self.revise(id, spec, Versioning::Rises, log);
        log.action(|| format!("Deploy {}: {}", deploy.job, self.describe_rollout(id)));
        Ok(())
    }

    pub(super) fn scale(&mut self, scale: &Scale, log: &mut Log) -> Result<(), Problem> {
        let id = self.live_job(&scale.job).map_err(|problem| problem.within("job"))?;
        let old = self.cluster.job(id).spec.clone();
        let names = || old.groups.iter().map(|group| group.name.as_str());
        let group = match (&scale.group, &old.groups[..]) {
            _ if old.kind.on_every_node() && !self.policy.honours(Rule::CountPerNode) => {
                Err(Problem::new(format!("{} runs on every node: it has no count", old.name)))
            }
            _ if old.kind == JobKind::System && scale.count > 1 => {
                Err(Problem::new(format!("{} runs on every node, so its count is 0 or 1", old.name)).within("count"))
            }
            (Some(name), groups) => {
                let unknown = || Problem::unknown("group", name, names()).within("group");
                groups.iter().find(|group| group.name == *name).ok_or_else(unknown)
            }
            (None, [group]) => Ok(group),
            (None, _) => {
                let groups = names().collect::<Vec<_>>().join(", ");
                Err(Problem::new(format!("{} has several groups; say which with `group`: {groups}", old.name)))
            }
        }?;
        let count_of = |each: &GroupSpec| if each.name == group.name { scale.count } else { each.count };
        let spec = self.with_groups(id, |each| GroupSpec { count: count_of(each), ..each.clone() });
        self.revise(id, spec, Versioning::Stays, log);
        let of = if old.groups.len() > 1 {
            format!("{}.{}", old.name, group.name)
        } else {
            old.name.clone()
        };
        log.action(|| format!("Scale {of} from {} to {}.", group.count, scale.count));
        Ok(())
    }

    pub(super) fn stop(&mut self, name: &str, log: &mut Log) -> Result<(), Problem> {
        for id in self.family(name)? {
            let old = self.cluster.job(id);
            let job = Job {
                stopped: true,
                revision: old.revision + 1,
                deployment: None,
                previous: None,
                ..old.clone()
            };
            self.put_job(id, job, log);
        }
        log.action(|| format!("Stop {name}."));
        Ok(())
    }

    pub(super) fn launch(&mut self, launch: &Launch, log: &mut Log) -> Result<(), Problem> {
        let (name, times) = (launch.job.as_str(), launch.times.unwrap_or(1));
        let parent = &self
            .cluster
            .job(self.live_job(name).map_err(|problem| problem.within("job"))?)
            .spec;
        if !parent.on_demand {
            return Err(Problem::new(format!("{name} is neither periodic nor parameterized, so it runs already")));
        }
        let (spec, family) = (JobSpec { on_demand: false, ..(**parent).clone() }, name.into());
        Demand::of(&spec).check(times, self.cluster.node_ids().len())?;
        for _ in 0..times {
            let number = self.families.get(name).map_or(0, BTreeSet::len) + 1;
            self.register(
                JobSpec { name: format!("{name}/launch-{number}"), ..spec.clone() }.into(),
                Some(&family),
                log,
            )?;
        }
        log.action(|| format!("Launch {name}{}.", if times == 1 { String::new() } else { format!(" {times} times") }));
        Ok(())
    }

    /// Ends one allocation, by a crash or by hand.
    pub(super) fn end_one(&mut self, which: &OneAlloc, crash: bool, log: &mut Log) -> Result<(), Problem> {
        let job = self.known_job(&which.job).map_err(|problem| problem.within("job"))?;
        let node = self.known_node(&which.node).map_err(|problem| problem.within("node"))?;
        let found = self.cluster.node(node).allocs.iter().copied().find(|id| {
            let alloc = self.cluster.alloc(*id);
            alloc.job == job
                && which.group.as_ref().is_none_or(|group| *group == alloc.spec.name)
                && which.index.is_none_or(|index| index == alloc.index)
                && which.version.is_none_or(|version| version == alloc.version)
        });
        let Some(id) = found else {
            let hosts: BTreeSet<_> = self.cluster.allocs_of(job).map(|id| self.cluster.alloc(id).node).collect();
            let hosts = if hosts.is_empty() {
                "no node".into()
            } else {
                self.cluster.node_names(hosts)
            };
            let what = format!("{} has no such {} on {}", which.job, self.policy.words.alloc, which.node);
            return Err(Problem::of_this_run(format!("{what}; it runs on {hosts}")).within("node"));
        };
        let verb = if crash { "Crash" } else { "Stop" };
        log.action(|| format!("{verb} {} on {}.", self.cluster.alloc_names(&[id]), which.node));
        if crash {
            self.stop_alloc(id, AllocStatus::Crashed(self.now), StopReason::Crashed, log);
            self.watch_unhealthy(id, log);
            self.trigger(job, Trigger::Crash);
        } else {
            self.stop_alloc(id, AllocStatus::Evicted, StopReason::Evicted, log);
            self.agenda.enqueue(&self.cluster, job);
        }
        Ok(())
    }
}

/// A plain job under another name, its group too.
pub(super) fn renamed(spec: &JobSpec, name: String) -> Rc<JobSpec> {
    let groups = spec
        .groups
        .iter()
        .map(|group| GroupSpec { name: name.clone(), ..(**group).clone() }.into());
    Rc::new(JobSpec { groups: groups.collect(), name, ..spec.clone() })
}
