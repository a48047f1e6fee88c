//! The arguments `namespaces` and `labelSelector`, with which most plugins can be kept to some pods.

use super::pod::RunningPod;
use super::policy::Fields;
use super::snapshot::Snapshot;
use crate::problem::Problem;
use crate::systems::kubernetes::model::Requirements;

#[derive(Default)]
pub struct Scope {
    namespaces: Names,
    labels: Requirements,
}

/// Names to `include` or to `exclude`. With neither, every name passes.
#[derive(Default)]
pub struct Names {
    pub include: Vec<String>,
    exclude: Vec<String>,
}

impl Names {
    pub fn read(args: &mut Fields, key: &'static str) -> Result<Self, Problem> {
        let mut fields = args.enter(key)?;
        let names = Self { include: fields.texts("include")?, exclude: fields.texts("exclude")? };
        args.leave(key, fields)?;
        if !names.include.is_empty() && !names.exclude.is_empty() {
            return args.refuse(key, format!("`{key}` takes `include` or `exclude`, not both"));
        }
        Ok(names)
    }

    pub fn admit(&self, snapshot: &Snapshot, name: &str) -> bool {
        let is_among = |names: &[String]| names.iter().any(|listed| listed == name);
        snapshot.spend(self.include.len() + self.exclude.len())
            && (self.include.is_empty() || is_among(&self.include))
            && !is_among(&self.exclude)
    }
}

impl Scope {
    pub fn read(args: &mut Fields) -> Result<Self, Problem> {
        Ok(Self { labels: args.selector("labelSelector")?, ..Self::read_namespaces(args)? })
    }

    /// Reads the scope of a plugin that takes no `labelSelector`.
    pub fn read_namespaces(args: &mut Fields) -> Result<Self, Problem> {
        Ok(Self {
            namespaces: Names::read(args, "namespaces")?,
            labels: Requirements::default(),
        })
    }

    /// Returns why the plugin does not look at the pod, if it does not.
    pub fn exclusion(&self, snapshot: &Snapshot, pod: RunningPod) -> Option<&'static str> {
        if !self.namespaces.admit(snapshot, pod.namespace()) {
            return Some("outside the plugin's `namespaces`");
        }
        let has_labels = snapshot.spend(self.labels.size()) && pod.has_labels(&self.labels);
        (!has_labels).then_some("outside the plugin's `labelSelector`")
    }
}
