//! Admission for claims. A LimitRange bounds the size of each, and a ResourceQuota limits their number and their total
//! size, in all or of one class.

use crate::engine::cluster::Cluster;
use crate::systems::kubernetes::model::storage::Claim;
use crate::systems::kubernetes::model::{Bounded, amount_text};

/// This stands between a class and a name that counts only the claims of that class.
const CLASS_INFIX: &str = ".storageclass.storage.k8s.io/";
const CLAIMS: &str = "persistentvolumeclaims";
const CLAIM_OBJECTS: &str = "count/persistentvolumeclaims";
const STORAGE: &str = "storage";
const BYTES: &str = "requests.storage";

/// The limits on claims in one namespace, with what counts toward each.
pub struct StorageQuotas {
    sizes: Vec<SizeBounds>,
    lines: Vec<Line>,
    /// How many claims and limits were compared to find those amounts.
    pub work: u64,
}

/// The least and the most bytes that a LimitRange allows one claim.
struct SizeBounds {
    range: String,
    least: u64,
    most: u64,
}

struct Line {
    quota: String,
    name: String,
    hard: u64,
    used: u64,
}

/// Why a claim is not made.
pub struct Excess {
    pub rule: String,
    /// A clause in plain words.
    pub reason: String,
    pub advice: String,
    /// What the API server says.
    pub message: String,
}

/// Returns what a claim counts for under one of a quota's names.
fn amount(name: &str, claim: &Claim) -> u64 {
    let name = match name.split_once(CLASS_INFIX) {
        Some((class, name)) if class == claim.class_name() => name,
        _ => name,
    };
    match name {
        CLAIMS | CLAIM_OBJECTS => 1,
        BYTES => claim.spec.bytes,
        _ => 0,
    }
}

fn size_bounds(cluster: &Cluster, namespace: &str) -> Vec<SizeBounds> {
    let mut sizes = Vec::new();
    for range in cluster
        .admission_rules()
        .into_iter()
        .flat_map(|rules| rules.limit_ranges(namespace))
    {
        for bounds in range.bounds.iter().filter(|bounds| bounds.subject == Bounded::Claim) {
            sizes.push(SizeBounds {
                range: range.name.clone(),
                least: bounds.min.get(STORAGE).copied().unwrap_or(0),
                most: bounds.max.get(STORAGE).copied().unwrap_or(u64::MAX),
            });
        }
    }
    sizes
}

impl SizeBounds {
    fn check(&self, claim: &Claim) -> Result<(), Excess> {
        let (word, bound) = match claim.spec.bytes {
            // A claim has no size only where an import has had to make it up.
            0 => return Ok(()),
            bytes if bytes < self.least => ("minimum", self.least),
            bytes if bytes > self.most => ("maximum", self.most),
            _ => return Ok(()),
        };
        let bound = amount_text(STORAGE, bound);
        let size = amount_text(STORAGE, claim.spec.bytes);
        let rule = format!("LimitRange {}", self.range);
        Err(Excess {
            reason: format!("the {rule} has a {word} of {bound} for a claim, and {} asks for {size}", claim.name),
            advice: "Change the claim's size, or widen the range".into(),
            message: format!("{word} storage usage per PersistentVolumeClaim is {bound}, but request is {size}"),
            rule,
        })
    }
}

impl StorageQuotas {
    pub fn of(cluster: &Cluster, namespace: &str) -> Self {
        let mut lines = Vec::new();
        let quotas = cluster
            .admission_rules()
            .into_iter()
            .flat_map(|rules| rules.quotas(namespace));
        // A quota with a scope counts only pods.
        for quota in quotas.filter(|quota| quota.scopes.0.is_empty()) {
            for (name, &hard) in &quota.hard {
                if name.ends_with(CLAIMS) || name.ends_with(BYTES) {
                    lines.push(Line { quota: quota.name.clone(), name: name.clone(), hard, used: 0 });
                }
            }
        }
        let mut quotas = Self { sizes: size_bounds(cluster, namespace), lines, work: 0 };
        if !quotas.lines.is_empty() {
            for claim in cluster.storage().claims() {
                quotas.work += 1;
                if claim.is_admitted && claim.namespace() == namespace {
                    quotas.count(claim);
                }
            }
        }
        quotas
    }

    /// Counts a new claim, unless it is out of bounds or some quota has no room for it.
    pub fn admit(&mut self, claim: &Claim) -> Result<(), Excess> {
        self.sizes.iter().try_for_each(|bounds| bounds.check(claim))?;
        let is_exceeded = |line: &&Line| match amount(&line.name, claim) {
            0 => false,
            requested => line.used.saturating_add(requested) > line.hard,
        };
        let Some(first) = self.lines.iter().find(is_exceeded) else {
            self.count(claim);
            return Ok(());
        };
        let amounts = |amount_of: &dyn Fn(&Line) -> u64| {
            let lines = self
                .lines
                .iter()
                .filter(is_exceeded)
                .filter(|line| line.quota == first.quota);
            let pairs = lines.map(|line| format!("{}={}", line.name, amount_text(&line.name, amount_of(line))));
            pairs.collect::<Vec<String>>().join(",")
        };
        let Line { quota, name, hard, used } = first;
        let requested = amount(name, claim);
        let text = |amount| amount_text(name, amount);
        Err(Excess {
            rule: format!("ResourceQuota {quota}"),
            reason: format!(
                "the ResourceQuota {quota} limits {name} to {}; {} is used, and the claim {} needs {}",
                text(*hard),
                text(*used),
                claim.name,
                text(requested)
            ),
            advice: format!("Raise the quota on {name} to {}", text(used.saturating_add(requested))),
            message: format!(
                "exceeded quota: {quota}, requested: {}, used: {}, limited: {}",
                amounts(&|line| amount(&line.name, claim)),
                amounts(&|line| line.used),
                amounts(&|line| line.hard)
            ),
        })
    }

    fn count(&mut self, claim: &Claim) {
        self.work += self.lines.len() as u64;
        for line in &mut self.lines {
            line.used = line.used.saturating_add(amount(&line.name, claim));
        }
    }
}
