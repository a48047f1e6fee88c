//! Edits to jobs, that keep the steps which name them working.

use placeground::record::JobView;
use placeground::scenario::{Action, Cpu, Scenario, Size, Submit};
use std::{collections::BTreeSet, ops::Range};

/// A small service, under a name that neither a step nor any of the `known` jobs has.
pub fn starter(doc: &Scenario, known: &[JobView]) -> Action {
    let submitted = doc.steps.iter().filter_map(|step| submitted_name(&step.action));
    let taken: BTreeSet<&str> = known.iter().map(|job| job.name.as_str()).chain(submitted).collect();
    let usual = ["web", "api", "db", "cache", "queue"].map(String::from);
    let mut names = usual.into_iter().chain((1..).map(|number| format!("job{number}")));
    let job = names.find(|name| !taken.contains(name.as_str()));
    let submit = Submit {
        job,
        count: Some(3),
        cpu: Some(Cpu(250)),
        memory: Some(Size(512)),
        ..Submit::default()
    };
    Action::Submit(submit.into())
}

/// The name that a plain `submit` or a `churn` gives its jobs.
pub fn submitted_name(action: &Action) -> Option<&str> {
    match action {
        Action::Submit(submit) => submit.job.as_deref(),
        Action::Churn(churn) => Some(&churn.job),
        _ => None,
    }
}

/// A job's new name, to be carried to everything that names it.
#[derive(Clone)]
pub struct Renaming {
    pub old: String,
    pub new: String,
    /// The jobs that are named after it, such as its numbered copies.
    pub members: BTreeSet<String>,
    /// Whether its group has its name, as a plain job's does.
    pub names_group: bool,
    /// The steps in which the old name means this job.
    pub steps: Range<usize>,
}

impl Renaming {
    pub fn apply(&self, doc: &mut Scenario) {
        for step in doc.steps.iter_mut().take(self.steps.end).skip(self.steps.start) {
            self.rename_in(&mut step.action);
            step.teaching.point.iter_mut().for_each(|name| self.rename(name));
            if let Some(goal) = &mut step.teaching.goal {
                goal.expect
                    .iter_mut()
                    .flat_map(|expect| &mut expect.job)
                    .for_each(|job| self.rename(job));
                goal.cures
                    .iter_mut()
                    .flat_map(|cure| &mut cure.instead)
                    .for_each(|action| self.rename_in(action));
            }
        }
        doc.cures
            .iter_mut()
            .flat_map(|cure| &mut cure.instead)
            .for_each(|action| self.rename_in(action));
    }

    fn rename_in(&self, action: &mut Action) {
        let (job, group) = match action {
            Action::Submit(submit) => (submit.job.as_mut(), None),
            Action::Churn(churn) => (Some(&mut churn.job), None),
            Action::Deploy(deploy) => (Some(&mut deploy.job), None),
            Action::Promote(job) | Action::Rollback(job) | Action::Stop(job) => (Some(job), None),
            Action::Scale(scale) => (Some(&mut scale.job), scale.group.as_mut()),
            Action::Launch(launch) => (Some(&mut launch.job), None),
            Action::Crash(alloc) | Action::Evict(alloc) => (Some(&mut alloc.job), alloc.group.as_mut()),
            Action::Rebalance(rebalance) => (Some(&mut rebalance.job), None),
            Action::Expect(expect) => (expect.job.as_mut(), None),
            _ => (None, None),
        };
        let Some(job) = job else { return };
        if let Some(group) = group.filter(|group| self.names_group && **group == *job) {
            self.rename(group);
        }
        self.rename(job);
    }

    fn rename(&self, name: &mut String) {
        if let Some(suffix) = name.strip_prefix(&self.old)
            && (suffix.is_empty() || self.members.contains(name))
        {
            *name = format!("{}{suffix}", self.new);
        }
    }
}
