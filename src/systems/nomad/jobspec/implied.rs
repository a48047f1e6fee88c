//! The constraints that Nomad's server adds to a job when it is submitted.
//!
//! A job that uses Vault, Consul, a signal or a bridge network can run only on the nodes that support it.

use super::tasks::has_proxy;
use super::tree::{Block, field, text_field};
use super::value::{Map, Value};
use crate::model::{Condition, Operand, Operator};
use std::{collections::BTreeSet, iter};

/// The CNI plugins that a bridge network needs.
const BRIDGE_PLUGINS: [&str; 5] = ["bridge", "firewall", "host-local", "loopback", "portmap"];
/// The providers of a `secret` block that need no plugin on the node.
const BUILT_IN_SECRET_PROVIDERS: [&str; 2] = ["nomad", "vault"];

/// Adds the group's implied constraints after its own.
pub fn add_constraints(job: &Block, group: &Block, constraints: &mut Vec<Condition>) {
    let mut constraints = Constraints(constraints);
    let mut signals = BTreeSet::new();
    for task in group.blocks_of("task") {
        let vaults: Vec<&Map> = inherited(job, group, task, "vault")
            .into_iter()
            .flat_map(Value::bodies)
            .collect();
        for vault in &vaults {
            constraints.add_for_vault(vault);
        }
        for secret in [job, group, task].into_iter().flat_map(|block| block.bodies("secret")) {
            constraints.add_for_secret(secret);
        }
        signals.extend(signals_of(task, &vaults));
    }
    if !signals.is_empty() {
        constraints.require("os.signals", Operator::ContainsAll, &Vec::from_iter(signals).join(","));
    }
    for owner in iter::once(group).chain(group.blocks_of("task")) {
        for service in owner.blocks_of("service") {
            constraints.add_for_service(service);
        }
        for partition in owner.bodies("consul").filter_map(|consul| text_field(consul, "partition")) {
            constraints.require("consul.partition", Operator::Equal, &partition);
        }
    }
    if group
        .blocks_of("network")
        .any(|network| network.text("mode") == Some("bridge"))
    {
        for plugin in BRIDGE_PLUGINS {
            constraints.require_version(&format!("plugins.cni.version.{plugin}"), ">= 0.4.0");
        }
    }
    for constraint in constraints.0 {
        constraint.origin = origin_of(constraint);
    }
}

/// Says for which block Nomad adds such a constraint, if it does. This goes by the constraint alone, since a job that
/// comes back from a server or a link has it written out, and may no longer have the block.
fn origin_of(constraint: &Condition) -> Option<&'static str> {
    let (Operand::Attribute(attribute), Operand::Text(value)) = (&constraint.left, &constraint.right) else {
        return None;
    };
    // The name of a cluster or a plugin may stand between the first and the last part.
    let (family, _) = attribute.split_once('.')?;
    let (_, last_part) = attribute.rsplit_once('.')?;
    Some(match (family, last_part, constraint.operator, value.as_str()) {
        ("vault", "version", Operator::Semver, ">= 0.6.1" | ">= 1.11.0") => "Nomad adds for a `vault` block",
        ("consul", "version", Operator::Semver, ">= 1.7.0" | ">= 1.8.0") => {
            "Nomad adds for a `service` block that uses Consul"
        }
        ("consul", "grpc", Operator::Greater, "0") => "Nomad adds for a service's `connect` block",
        ("consul", "partition", Operator::Equal, _) => "Nomad adds for a `consul` block with a `partition`",
        ("nomad", "service_discovery", Operator::Equal, "true") => {
            "Nomad adds for a `service` block with the provider `nomad`"
        }
        ("nomad", "version", Operator::Semver, ">= 1.4.0") => {
            "Nomad adds for a `check` block in a service with the provider `nomad`"
        }
        ("nomad", "version", Operator::Semver, ">= 1.8.0-dev")
        | ("plugins", "consul-cni", Operator::Semver, ">= 1.4.2") => "Nomad adds for a `transparent_proxy` block",
        ("plugins", _, Operator::Semver, ">= 0.4.0") if BRIDGE_PLUGINS.contains(&last_part) => {
            "Nomad adds for a `network` block in `bridge` mode"
        }
        ("plugins", "version", Operator::IsSet, _) => "Nomad adds for a `secret` block",
        ("os", "signals", Operator::ContainsAll, _) => {
            "Nomad adds for the `change_signal` of a `template` or `vault` block, or a task's `kill_signal`"
        }
        _ => return None,
    })
}

/// Returns the task's value for the key. If the task has none, it returns the group's, or else the job's.
pub fn inherited<'a>(job: &'a Block, group: &'a Block, task: &'a Block, key: &str) -> Option<&'a Value> {
    [task, group, job].into_iter().find_map(|block| block.get(key))
}

/// Returns the signals, in upper case, that Nomad may send to the task.
fn signals_of(task: &Block, vaults: &[&Map]) -> Vec<String> {
    let mut signals = Vec::new();
    for body in vaults.iter().copied().chain(task.bodies("template")) {
        if text_field(body, "change_mode").as_deref() == Some("signal") {
            signals.extend(text_field(body, "change_signal"));
        }
    }
    signals.extend(task.text("kill_signal").map(String::from));
    signals.iter().map(|signal| signal.to_uppercase()).collect()
}

fn has_transparent_proxy(connect: &Block) -> bool {
    let proxies = connect
        .bodies("sidecar_service")
        .filter_map(|sidecar| field(sidecar, "proxy"));
    proxies
        .flat_map(Value::bodies)
        .any(|proxy| field(proxy, "transparent_proxy").is_some())
}

/// A group's constraints, to which no constraint is added twice.
struct Constraints<'a>(&'a mut Vec<Condition>);

impl Constraints<'_> {
    fn require(&mut self, attribute: &str, operator: Operator, value: &str) {
        let condition = Condition::new(Operand::Attribute(attribute.into()), operator, Operand::Text(value.into()));
        if let Ok(condition) = condition
            && !self.0.contains(&condition)
        {
            self.0.push(condition);
        }
    }

    /// Requires a version, unless the job has a constraint of its own on that attribute. Nomad then trusts the job.
    fn require_version(&mut self, attribute: &str, requirement: &str) {
        let is_about_attribute =
            |condition: &Condition| matches!(&condition.left, Operand::Attribute(name) if name == attribute);
        if !self.0.iter().any(is_about_attribute) {
            self.require(attribute, Operator::Semver, requirement);
        }
    }

    fn add_for_vault(&mut self, vault: &Map) {
        match text_field(vault, "cluster").as_deref() {
            None | Some("default") => self.require_version("vault.version", ">= 0.6.1"),
            Some(cluster) => self.require_version(&format!("vault.{cluster}.version"), ">= 1.11.0"),
        }
    }

    fn add_for_secret(&mut self, secret: &Map) {
        if let Some(provider) = text_field(secret, "provider")
            && !BUILT_IN_SECRET_PROVIDERS.contains(&provider.as_str())
        {
            self.require(&format!("plugins.secrets.{provider}.version"), Operator::IsSet, "");
        }
    }

    fn add_for_service(&mut self, service: &Block) {
        if service.get("provider").is_some_and(Value::is_unknown) {
            return;
        }
        if service.text("provider") == Some("nomad") {
            self.add_for_nomad_service(service);
        } else {
            self.add_for_consul_service(service);
        }
    }

    fn add_for_nomad_service(&mut self, service: &Block) {
        self.require("nomad.service_discovery", Operator::Equal, "true");
        if service.has("check") {
            self.require("nomad.version", Operator::Semver, ">= 1.4.0");
        }
    }

    fn add_for_consul_service(&mut self, service: &Block) {
        let prefix = match service.text("cluster") {
            None | Some("default") => "consul".into(),
            Some(cluster) => format!("consul.{cluster}"),
        };
        self.require_version(&format!("{prefix}.version"), ">= 1.8.0");
        let Some(connect) = service.block("connect").filter(|connect| has_proxy(connect)) else {
            return;
        };
        // Envoy talks to Consul over gRPC, so the node's agent must have that port open.
        self.require(&format!("{prefix}.grpc"), Operator::Greater, "0");
        if has_transparent_proxy(connect) {
            self.require_version("plugins.cni.version.consul-cni", ">= 1.4.2");
            self.require("nomad.version", Operator::Semver, ">= 1.8.0-dev");
        }
    }
}
