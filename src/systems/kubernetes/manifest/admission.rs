//! Turns ResourceQuotas, LimitRanges and RuntimeClasses into the rules of admission, and refuses what the API server
//! would. It also reads the fields of a pod that those rules go by.

use super::admission_schema::{AdmissionBody, LimitRangeItem, QuotaFields, ScopeExpression};
use super::fault::{Fault, fault};
use super::lookup::at_path;
use super::pod_schema::{Meta, Operator, PodSpec, PodTerm};
use super::priority::{self, Classes};
use super::requests::read_amounts;
use super::rules;
use crate::problem::Problem;
use crate::record::list;
use crate::sorting::CollectSorted;
use crate::systems::kubernetes::model::{AdmissionFields, AdmissionRule, Amounts, Bounded, Bounds, HUGE_PAGES};
use crate::systems::kubernetes::model::{LimitRange, Quota, Requirement, Requirements, RuntimeClass};
use crate::systems::kubernetes::model::{STANDARD_RESOURCES, ScopeTraits, Test};
use crate::yaml::Tree;

const SCOPES: [&str; 7] = [
    "Terminating",
    "NotTerminating",
    "BestEffort",
    "NotBestEffort",
    "PriorityClass",
    "CrossNamespacePodAffinity",
    "VolumeAttributesClass",
];

/// The names that a quota may have without a `/` in them, besides those of huge pages.
const QUOTA_NAMES: [&str; 19] = [
    "cpu",
    "memory",
    "ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
    "requests.storage",
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
    "pods",
    "persistentvolumeclaims",
    "replicationcontrollers",
    "resourcequotas",
    "services",
    "services.loadbalancers",
    "services.nodeports",
    "configmaps",
    "secrets",
];

/// A quota on the number of these can keep pods from being made, but here every workload is accepted.
const COUNTS_OF_WORKLOADS: [&str; 8] = [
    "replicationcontrollers",
    "count/replicationcontrollers",
    "count/deployments.apps",
    "count/replicasets.apps",
    "count/statefulsets.apps",
    "count/daemonsets.apps",
    "count/jobs.batch",
    "count/cronjobs.batch",
];

impl AdmissionBody {
    /// Reads the fields of one of the three kinds.
    pub(super) fn read(kind: &str, tree: &Tree) -> Result<Self, Problem> {
        match kind {
            "ResourceQuota" => {
                check_depth(tree, &["hard", "scopes", "scopeSelector"], "under `spec`")?;
                Ok(Self::Quota(tree.read()?))
            }
            "LimitRange" => {
                check_depth(tree, &["limits"], "under `spec`")?;
                Ok(Self::LimitRange(tree.read()?))
            }
            _ => {
                check_depth(tree, &["nodeSelector", "tolerations"], "under `scheduling`")?;
                check_depth(tree, &["spec"], "to other kinds; a RuntimeClass has its fields beside `metadata`")?;
                Ok(Self::RuntimeClass(tree.read()?))
            }
        }
    }

    /// Returns the rule of the object with this name.
    pub(super) fn rule(&self, name: String) -> Result<AdmissionRule, Fault> {
        Ok(match self {
            Self::Quota(fields) => AdmissionRule::Quota(read_quota(name, fields)?),
            Self::LimitRange(fields) => AdmissionRule::LimitRange(read_limit_range(name, &fields.spec.limits)?),
            Self::RuntimeClass(fields) => AdmissionRule::RuntimeClass(RuntimeClass {
                name,
                overhead: read_amounts(&fields.overhead.pod_fixed),
                node_selector: fields.scheduling.node_selector.clone(),
                tolerations: rules::read_tolerations(&fields.scheduling.tolerations)?,
            }),
        })
    }

    /// Returns the warnings about the object. Each is written to follow its kind and name.
    pub(super) fn warnings(&self) -> Vec<String> {
        let Self::Quota(fields) = self else { return Vec::new() };
        let names_that = |test: fn(&str) -> bool| list(fields.spec.hard.keys().filter(|name| test(name)));
        let mut warnings = Vec::new();
        let counts = names_that(|name| COUNTS_OF_WORKLOADS.contains(&name));
        if !counts.is_empty() {
            warnings.push(format!("limits {counts}; only pods are counted here, so every workload is accepted"));
        }
        let idle = names_that(is_extended_without_requests);
        if !idle.is_empty() {
            warnings.push(format!(
                "has {idle}, which Kubernetes does not enforce; a quota on an extended resource begins with `requests.`"
            ));
        }
        warnings
    }
}

/// Refuses keys that stand at the top of a document by mistake, where they would be ignored in silence.
fn check_depth(tree: &Tree, keys: &[&str], belongs: &str) -> Result<(), Problem> {
    for key in keys {
        if let Some(misplaced) = at_path(tree, &[key]) {
            return Err(Problem::new(format!("`{key}` does not go here; it belongs {belongs}")).at(misplaced.place));
        }
    }
    Ok(())
}

fn is_extended_without_requests(name: &str) -> bool {
    let Some((domain, _)) = name.split_once('/') else { return false };
    let counts_objects = domain == "count" || domain.ends_with("k8s.io") || domain == "openshift.io";
    !counts_objects && !domain.starts_with("requests.")
}

fn read_quota(name: String, fields: &QuotaFields) -> Result<Quota, Fault> {
    let spec = &fields.spec;
    for name in spec.hard.keys() {
        let is_huge_pages = name.trim_start_matches("requests.").starts_with(HUGE_PAGES);
        if !name.contains('/') && !is_huge_pages && !QUOTA_NAMES.contains(&name.as_str()) {
            return fault(Problem::unknown("resource", name, QUOTA_NAMES).message, "hard");
        }
    }
    let mut scopes = Vec::new();
    for scope in &spec.scopes {
        scopes.push(scope_requirement(scope, Test::Exists, "scopes")?);
    }
    for expression in &spec.scope_selector.match_expressions {
        scopes.push(scope_requirement(&expression.scope_name, scope_test(expression)?, "scopeSelector")?);
    }
    let is_for_best_effort = scopes.iter().any(|scope| scope.key == "BestEffort");
    if is_for_best_effort && let Some(name) = spec.hard.keys().find(|name| *name != "pods" && !name.contains('/')) {
        return fault(format!("the scope BestEffort can limit only `pods`, and not `{name}`"), "hard");
    }
    Ok(Quota {
        name,
        hard: read_amounts(&spec.hard),
        scopes: Requirements(scopes),
        reported_use: read_amounts(&fields.status.used),
    })
}

fn scope_requirement(scope: &str, test: Test, key: &'static str) -> Result<Requirement, Fault> {
    if !SCOPES.contains(&scope) {
        return fault(Problem::unknown("scope", scope, SCOPES).message, key);
    }
    if !scope.ends_with("Class") && test != Test::Exists {
        return fault(format!("the scope {scope} takes only the operator Exists"), key);
    }
    Ok(Requirement { key: scope.into(), test })
}

fn scope_test(expression: &ScopeExpression) -> Result<Test, Fault> {
    let values = expression.values.clone();
    match (expression.operator, values.is_empty()) {
        (Some(Operator::In), false) => Ok(Test::In(values)),
        (Some(Operator::NotIn), false) => Ok(Test::NotIn(values)),
        (Some(Operator::Exists), true) => Ok(Test::Exists),
        (Some(Operator::DoesNotExist), true) => Ok(Test::DoesNotExist),
        _ => fault(
            "a scope's `operator` is In or NotIn with `values`, or Exists or DoesNotExist without",
            "scopeSelector",
        ),
    }
}

fn read_limit_range(name: String, items: &[LimitRangeItem]) -> Result<LimitRange, Fault> {
    let mut range = LimitRange { name, ..LimitRange::default() };
    // A type with a `/` belongs to some extension, such as OpenShift's images.
    for item in items.iter().filter(|item| !item.kind.contains('/')) {
        let Some(subject) = Bounded::ALL.into_iter().find(|subject| subject.name() == item.kind) else {
            return fault(Problem::unknown("type", &item.kind, Bounded::ALL.map(Bounded::name)).message, "limits");
        };
        if range.bounds.iter().any(|bounds| bounds.subject == subject) {
            return fault(format!("it has two items of the type {}", item.kind), "limits");
        }
        let ratios = item.max_limit_request_ratio.iter();
        let bounds = Bounds {
            subject,
            min: read_amounts(&item.min),
            max: read_amounts(&item.max),
            max_ratio: ratios
                .map(|(name, ratio)| (name.clone(), ratio.thousandths()))
                .collect_sorted(),
        };
        if subject == Bounded::Container {
            range.default_limits = with_fallback(read_amounts(&item.default), &bounds.max);
            let requests = with_fallback(read_amounts(&item.default_request), &range.default_limits);
            range.default_requests = with_fallback(requests, &bounds.min);
            check_order(&[&bounds.min, &range.default_requests, &range.default_limits, &bounds.max])?;
        } else if subject == Bounded::Pod && !(item.default.is_empty() && item.default_request.is_empty()) {
            return fault("only an item of the type Container has defaults", "limits");
        }
        check_item(&bounds, &range.default_requests)?;
        range.bounds.push(bounds);
    }
    Ok(range)
}

/// Adds the amounts of `fallback` that are missing.
fn with_fallback(amounts: Amounts, fallback: &Amounts) -> Amounts {
    let mut all = fallback.clone();
    all.extend(amounts);
    all
}

/// `defaults` are the default requests, which have the name of every default limit too.
fn check_item(bounds: &Bounds, defaults: &Amounts) -> Result<(), Fault> {
    let is_resource = |name: &str| STANDARD_RESOURCES.contains(&name) || name.starts_with(HUGE_PAGES);
    for name in [&bounds.min, &bounds.max, &bounds.max_ratio, defaults]
        .into_iter()
        .flat_map(Amounts::keys)
    {
        if bounds.subject != Bounded::Claim && !name.contains('/') && !is_resource(name) {
            return fault(Problem::unknown("resource", name, STANDARD_RESOURCES).message, "limits");
        }
    }
    if bounds.max_ratio.values().any(|thousandths| *thousandths < 1000) {
        return fault("a `maxLimitRequestRatio` cannot be below 1", "maxLimitRequestRatio");
    }
    check_order(&[&bounds.min, &bounds.max])
}

/// Refuses an amount that is higher than the one of its name in the next list.
fn check_order(lists: &[&Amounts]) -> Result<(), Fault> {
    for pair in lists.windows(2) {
        let is_too_high = |(name, amount): &(&String, &u64)| pair[1].get(*name).is_some_and(|next| next < amount);
        if let Some((name, _)) = pair[0].iter().find(is_too_high) {
            return fault(
                format!("its {name} must not fall from `min` to `defaultRequest`, `default` and `max`"),
                "limits",
            );
        }
    }
    Ok(())
}

/// Returns what admission reads of a pod. `meta` is that of the pod's workload.
pub(super) fn read_pod_fields(meta: &Meta, spec: &PodSpec, classes: &Classes) -> AdmissionFields {
    let affinities = [&spec.affinity.pod_affinity, &spec.affinity.pod_anti_affinity];
    let crosses_namespaces = |term: &PodTerm| !term.namespaces.is_empty() || term.namespace_selector.is_some();
    let traits = ScopeTraits {
        priority_class: priority::class_of(spec, classes),
        has_deadline: spec.active_deadline_seconds.is_some(),
        crosses_namespaces: affinities.iter().any(|affinity| {
            let preferred = affinity.preferred.iter().map(|weighted| &weighted.pod_affinity_term);
            affinity.required.iter().chain(preferred).any(crosses_namespaces)
        }),
    };
    let gate_names = spec
        .scheduling_gates
        .iter()
        .map(|gate| gate.name.as_deref().unwrap_or("with no name"));
    let pending = meta.annotations.pending.as_deref().and_then(|number| number.parse().ok());
    let defaults = meta.annotations.defaults.as_deref().unwrap_or_default();
    AdmissionFields {
        traits,
        runtime_class: spec.runtime_class_name.clone().filter(|name| !name.is_empty()),
        gates: gate_names.map(String::from).collect(),
        pending_when_found: pending.unwrap_or(0),
        defaults_when_found: defaults.trim_start_matches("LimitRanger plugin set: ").into(),
        ..AdmissionFields::default()
    }
}
