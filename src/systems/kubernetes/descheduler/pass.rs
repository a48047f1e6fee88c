//! One pass of the descheduler: every profile's `deschedule` plugins in turn, and then every profile's `balance` ones.

use super::plugins::Stage;
use super::policy::{Policy, Profile};
use super::snapshot::Snapshot;
use super::turn::{Progress, Turn};
use crate::engine::kernel::Kernel;
use crate::format::{Descheduler, DeschedulerPass};
use crate::problem::Problem;
use crate::record::{count, list};

/// With fewer nodes than this, the descheduler skips its pass.
const FEWEST_NODES: usize = 2;
/// About what it costs to start a plugin and to write its note, in the units of [`crate::limits::WORK`].
const WORK_PER_TURN: usize = 1000;

impl Descheduler for Policy {
    fn plan_pass(&self, kernel: &Kernel) -> Result<DeschedulerPass, Problem> {
        if let Some(class) = self
            .profiles
            .iter()
            .find_map(|profile| profile.evictor.missing_class.as_ref())
        {
            return Err(Problem::new(format!(
                "`priorityThreshold` names the PriorityClass {class}, which has not been submitted; \
                 the descheduler does not start without it"
            )));
        }
        let snapshot = Snapshot::new(kernel, &self.node_selector);
        let mut progress = Progress::default();
        let notes = match self.why_no_plugin_runs(&snapshot) {
            Some(reason) => vec![format!("Nothing is evicted: {reason}.")],
            None => self.run_plugins(&snapshot, &mut progress),
        };
        Ok(DeschedulerPass {
            sentence: self.sentence(),
            notes,
            evictions: progress.evictions,
            warning: self.warning_about_ages(kernel),
            work: snapshot.work(),
        })
    }
}

impl Policy {
    fn sentence(&self) -> String {
        let plugins = self.profiles.iter().flat_map(|profile| &profile.plugins);
        let names: Vec<&str> = plugins.map(|plugin| plugin.definition.name).collect();
        let plugins = if (1..=2).contains(&names.len()) {
            list(names)
        } else {
            count(names.len(), "plugin")
        };
        format!("Run the descheduler once, with {plugins}.")
    }

    fn why_no_plugin_runs(&self, snapshot: &Snapshot) -> Option<String> {
        if self.profiles.iter().all(|profile| profile.plugins.is_empty()) {
            return Some("the policy enables no plugin".into());
        }
        if snapshot.nodes.len() >= FEWEST_NODES {
            return None;
        }
        let selected = if self.node_selector.0.is_empty() {
            "the cluster has".into()
        } else {
            format!("its `nodeSelector`, {}, matches", self.node_selector)
        };
        Some(format!(
            "the descheduler needs {FEWEST_NODES} ready nodes, and {selected} {}",
            snapshot.nodes.len()
        ))
    }

    /// Returns a note for each plugin.
    fn run_plugins<'a>(&self, snapshot: &Snapshot<'a>, progress: &mut Progress<'a>) -> Vec<String> {
        let mut notes = Vec::new();
        for stage in Stage::IN_ORDER {
            for profile in &self.profiles {
                let plugins = profile.plugins.iter().filter(|plugin| plugin.definition.stage == stage);
                for configured in plugins.take_while(|_| snapshot.spend(WORK_PER_TURN + profile.name.len())) {
                    let name = configured.definition.name;
                    let mut turn = Turn::new(snapshot, name, &profile.evictor, &self.limits, progress);
                    configured.plugin.run(&mut turn);
                    notes.push(turn.report.into_note(snapshot.cluster, &self.title(profile, name)));
                }
            }
        }
        notes
    }

    fn title(&self, profile: &Profile, plugin: &str) -> String {
        if self.profiles.len() > 1 && !profile.name.is_empty() {
            format!("{plugin}, of the profile {},", profile.name)
        } else {
            plugin.into()
        }
    }

    fn warning_about_ages(&self, kernel: &Kernel) -> Option<Problem> {
        let goes_by_age = |profile: &Profile| {
            profile.evictor.min_age.is_some() || profile.plugins.iter().any(|plugin| plugin.plugin.goes_by_age())
        };
        let message = "this policy goes by the age of pods, and those that were found running count as new when the \
                       scenario begins; a `wait` before this step makes them older";
        (kernel.adopted() > 0 && self.profiles.iter().any(goes_by_age)).then(|| Problem::new(message))
    }
}
