//! The DefaultEvictor, which protects some pods from every plugin of its profile.

use super::pod::{Owner, RunningPod};
use super::policy::{Fields, Surroundings, read_node_selector};
use super::snapshot::Snapshot;
use crate::engine::cluster::{AllocStatus, Cluster};
use crate::model::Millis;
use crate::problem::Problem;
use crate::record::count;
use crate::systems::kubernetes::model::Requirements;
use crate::systems::kubernetes::model::storage::{Mount, Mounter};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;

pub const NAME: &str = "DefaultEvictor";

/// The lowest priority of a system-critical pod.
const CRITICAL_PRIORITY: i64 = 2_000_000_000;

const LOCAL_STORAGE: &str = "PodsWithLocalStorage";
const DAEMON_SETS: &str = "DaemonSetPods";
const CRITICAL: &str = "SystemCriticalPods";
/// No pod stays in the phase Failed here, so this protection changes nothing.
const FAILED_BARE_PODS: &str = "FailedBarePods";
const WITH_CLAIMS: &str = "PodsWithPVC";
const WITHOUT_BUDGET: &str = "PodsWithoutPDB";
const WITH_RESOURCE_CLAIMS: &str = "PodsWithResourceClaims";

const ON_BY_DEFAULT: [&str; 4] = [LOCAL_STORAGE, DAEMON_SETS, CRITICAL, FAILED_BARE_PODS];
const OFF_BY_DEFAULT: [&str; 3] = [WITH_CLAIMS, WITHOUT_BUDGET, WITH_RESOURCE_CLAIMS];

/// The older flags, each with the protection that it switches from its default.
const OLDER_FLAGS: [(&str, &str); 6] = [
    ("evictLocalStoragePods", LOCAL_STORAGE),
    ("evictDaemonSetPods", DAEMON_SETS),
    ("evictSystemCriticalPods", CRITICAL),
    ("evictFailedBarePods", FAILED_BARE_PODS),
    ("ignorePvcPods", WITH_CLAIMS),
    ("ignorePodsWithoutPDB", WITHOUT_BUDGET),
];

#[derive(Default)]
pub struct Evictor {
    /// The protections that the policy switches from their defaults.
    switched: Vec<String>,
    /// If there are any, `PodsWithPVC` protects only the claims of these storage classes.
    storage_classes: Vec<String>,
    priority_threshold: Option<i64>,
    /// The name in `priorityThreshold`, if no such PriorityClass has been submitted.
    pub missing_class: Option<String>,
    labels: Requirements,
    namespace_labels: Requirements,
    min_replicas: u64,
    pub min_age: Option<Millis>,
    /// With `noEvictionPolicy: Mandatory`, a pod's wish to stay protects it. Otherwise it only goes last.
    obeys_wish_to_stay: bool,
    /// With `nodeFit`, this selects the nodes of which a pod must fit one.
    pub node_fit: Option<Requirements>,
}

/// How many pods each owner has. They are counted when `minReplicas` first asks.
#[derive(Default)]
pub struct ReplicaCounts<'a>(OnceCell<BTreeMap<Owner<'a>, u64>>);

impl Evictor {
    pub fn read(args: &mut Fields, surroundings: &Surroundings) -> Result<Self, Problem> {
        let node_selector = read_node_selector(args)?;
        let mut evictor = Self {
            labels: args.selector("labelSelector")?,
            namespace_labels: args.selector("namespaceLabelSelector")?,
            min_replicas: args.count("minReplicas")?.unwrap_or(0),
            min_age: read_min_age(args)?,
            obeys_wish_to_stay: args.choice("noEvictionPolicy", &["Preferred", "Mandatory"])? == "Mandatory",
            node_fit: args.flag("nodeFit")?.then_some(node_selector),
            ..Self::default()
        };
        evictor.read_priority_threshold(args, surroundings)?;
        evictor.read_protections(args)?;
        Ok(evictor)
    }

    fn read_priority_threshold(&mut self, args: &mut Fields, surroundings: &Surroundings) -> Result<(), Problem> {
        const KEY: &str = "priorityThreshold";
        let mut fields = args.enter(KEY)?;
        self.priority_threshold = fields.integer("value")?;
        let class = fields.text("name")?;
        args.leave(KEY, fields)?;
        if !class.is_empty() {
            if self.priority_threshold.is_some() {
                return args.refuse(KEY, "`priorityThreshold` takes `value` or `name`, not both");
            }
            self.priority_threshold = (surroundings.priority_of_class)(class).map(i64::from);
            self.missing_class = self.priority_threshold.is_none().then(|| class.into());
        }
        if self.priority_threshold > Some(CRITICAL_PRIORITY) {
            return args.refuse(KEY, format!("`priorityThreshold` cannot be above {CRITICAL_PRIORITY}"));
        }
        Ok(())
    }

    fn read_protections(&mut self, args: &mut Fields) -> Result<(), Problem> {
        let mut fields = args.enter("podProtections")?;
        for (key, allowed) in [("defaultDisabled", &ON_BY_DEFAULT[..]), ("extraEnabled", &OFF_BY_DEFAULT)] {
            for protection in fields.choices(key, "protection", allowed)? {
                if self.switched.contains(&protection) {
                    return fields.refuse(key, format!("`{key}` lists {protection} twice"));
                }
                self.switched.push(protection);
            }
        }
        self.storage_classes = read_storage_classes(&mut fields)?;
        args.leave("podProtections", fields)?;

        let has_lists = !self.switched.is_empty();
        for (flag, protection) in OLDER_FLAGS {
            if !args.flag(flag)? {
                continue;
            }
            if has_lists {
                return args.refuse(flag, format!("`{flag}` cannot go with `podProtections`; list {protection} there"));
            }
            self.switched.push(protection.into());
        }
        Ok(())
    }

    fn protects(&self, protection: &str) -> bool {
        ON_BY_DEFAULT.contains(&protection) != self.switched.iter().any(|switched| switched == protection)
    }

    /// Returns why no plugin may evict the pod, if none may. The caller has seen to the annotation that overrules this.
    pub fn protection<'a>(
        &self,
        snapshot: &Snapshot<'a>,
        replicas: &ReplicaCounts<'a>,
        pod: RunningPod<'a>,
    ) -> Option<Cow<'static, str>> {
        snapshot.spend(self.labels.size() + self.storage_classes.len());
        let by_setting = || self.protection_by_setting(snapshot, replicas, pod).map(Cow::from);
        self.protection_by_kind(snapshot, pod).map(Cow::from).or_else(by_setting)
    }

    fn protection_by_kind(&self, snapshot: &Snapshot, pod: RunningPod) -> Option<&'static str> {
        let facts = pod.facts();
        let Some(owner) = pod.owner() else {
            return Some("a pod with no owner is protected");
        };
        let reason = if pod.is_static() {
            "a static pod is protected"
        } else if self.obeys_wish_to_stay && facts.prefers_to_stay {
            "protected by the annotation prefer-no-eviction"
        } else if self.protects(DAEMON_SETS) && owner.kind == "DaemonSet" {
            "DaemonSetPods are protected"
        } else if self.protects(CRITICAL) && pod.priority() >= CRITICAL_PRIORITY {
            "SystemCriticalPods are protected"
        } else if self.protects(LOCAL_STORAGE) && facts.has_local_storage {
            "an emptyDir or a hostPath is local storage, and PodsWithLocalStorage are protected"
        } else if self.protects(WITH_CLAIMS) && self.has_protected_claim(snapshot.cluster, pod) {
            "PodsWithPVC are protected"
        } else if self.protects(WITH_RESOURCE_CLAIMS) && facts.has_resource_claims {
            "PodsWithResourceClaims are protected"
        } else if self.protects(WITHOUT_BUDGET) && !has_budget(snapshot, pod) {
            "PodsWithoutPDB are protected"
        } else if !pod.has_labels(&self.labels) {
            "outside the DefaultEvictor's `labelSelector`"
        } else {
            return None;
        };
        Some(reason)
    }

    fn protection_by_setting<'a>(
        &self,
        snapshot: &Snapshot<'a>,
        replicas: &ReplicaCounts<'a>,
        pod: RunningPod<'a>,
    ) -> Option<String> {
        // Giving up the protection of critical pods also cancels the threshold.
        if let Some(threshold) = self.priority_threshold
            && self.protects(CRITICAL)
            && pod.priority() >= threshold
        {
            return Some(format!("a priority of {} is not below the `priorityThreshold`, {threshold}", pod.priority()));
        }
        if self.min_replicas > 1 {
            let pods = replicas.of(snapshot, pod.owner()?);
            if pods < self.min_replicas {
                return Some(format!(
                    "the owner has {}, and `minReplicas` is {}",
                    count(pods, "pod"),
                    self.min_replicas
                ));
            }
        }
        let min_age = self.min_age.filter(|age| snapshot.now < pod.alloc.started + *age)?;
        Some(format!("younger than the `minPodAge`, {min_age}"))
    }

    /// A claim whose class cannot be told protects its pod too.
    fn has_protected_claim(&self, cluster: &Cluster, pod: RunningPod) -> bool {
        let is_protected = |mount: &Mount| {
            let class = cluster.storage().claim(&mount.name).map_or("", |claim| claim.class_name());
            class.is_empty() || self.storage_classes.is_empty() || self.storage_classes.iter().any(|name| name == class)
        };
        let mounts = Mounter::of_alloc(cluster, pod.alloc)
            .map(Mounter::mounts)
            .unwrap_or_default();
        mounts.iter().filter(|mount| !mount.is_ephemeral()).any(is_protected)
    }

    /// Returns whether the pod's namespace matches the `namespaceLabelSelector`.
    pub fn selects_namespace(&self, snapshot: &Snapshot, pod: RunningPod) -> bool {
        let objects = snapshot.cluster.kubernetes_objects();
        let mut requirements = self.namespace_labels.0.iter();
        snapshot.spend(self.namespace_labels.size())
            && requirements
                .all(|requirement| requirement.accepts(objects.namespace_label(pod.namespace(), &requirement.key)))
    }
}

fn read_min_age(args: &mut Fields) -> Result<Option<Millis>, Problem> {
    const KEY: &str = "minPodAge";
    let text = args.text(KEY)?;
    if text.is_empty() {
        return Ok(None);
    }
    // Go knows no unit longer than an hour, and no unit that is spelled out.
    let mut units = text.split(|character: char| character.is_ascii_digit() || character == '.');
    let is_for_go = units.all(|unit| ["", "h", "m", "s", "ms", "us", "ns"].contains(&unit));
    match text.parse() {
        Ok(age) if is_for_go => Ok(Some(age)),
        _ => args.refuse(KEY, "`minPodAge` is a duration in h, m or s, such as 5m or 1h30m"),
    }
}

fn read_storage_classes(protections: &mut Fields) -> Result<Vec<String>, Problem> {
    let mut config = protections.enter("config")?;
    let mut of_claims = config.enter(WITH_CLAIMS)?;
    let mut classes = Vec::new();
    of_claims.each("protectedStorageClasses", &mut |class| {
        let name = class.text("name")?;
        if name.is_empty() {
            return class.refuse("name", "a protected storage class needs a `name`");
        }
        classes.push(name.to_owned());
        Ok(())
    })?;
    config.leave(WITH_CLAIMS, of_claims)?;
    protections.leave("config", config)?;
    Ok(classes)
}

fn has_budget(snapshot: &Snapshot, pod: RunningPod) -> bool {
    let budgets = snapshot.cluster.kubernetes_objects().budgets(pod.namespace());
    let mut selectors = budgets.filter_map(|budget| budget.selector.as_ref());
    pod.manifest.is_some() && selectors.any(|selector| snapshot.spend(selector.size()) && pod.has_labels(selector))
}

impl<'a> ReplicaCounts<'a> {
    fn of(&self, snapshot: &Snapshot<'a>, owner: Owner<'a>) -> u64 {
        let counts = self.0.get_or_init(|| count_replicas(snapshot));
        counts.get(&owner).copied().unwrap_or(0)
    }
}

/// Counts every pod that the API would list: on any node, pending or finished.
fn count_replicas<'a>(snapshot: &Snapshot<'a>) -> BTreeMap<Owner<'a>, u64> {
    let cluster = snapshot.cluster;
    let mut counts = BTreeMap::new();
    for group in cluster.groups() {
        let finished = group
            .ended
            .iter()
            .copied()
            .filter(|id| cluster.alloc(*id).status == AllocStatus::Finished);
        let mut pending = u64::from(group.pending);
        for id in group.present().chain(finished).take_while(|_| snapshot.spend(0)) {
            let pod = RunningPod::new(cluster, id);
            let Some(owner) = pod.owner() else { continue };
            let pods = counts.entry(owner).or_default();
            *pods += 1;
            if owner.version == 0 || owner.version == cluster.job(group.job).version {
                *pods += std::mem::take(&mut pending);
            }
        }
    }
    counts
}
