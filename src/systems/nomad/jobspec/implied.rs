//! The constraints that Nomad's server adds to a job when it is submitted.

use super::tasks::has_proxy;
use super::tree::{Block, field, text_field};
use super::value::Value;
use crate::model::{Condition, Operand, Operator};
use std::collections::BTreeSet;

const BRIDGE_PLUGINS: [&str; 5] = ["bridge", "firewall", "host-local", "loopback", "portmap"];

struct Implied<'a>(&'a mut Vec<Condition>);

pub fn add(job: &Block, group: &Block, constraints: &mut Vec<Condition>) {
    let mut implied = Implied(constraints);
    let mut signals = BTreeSet::new();
    for task in group.all("task") {
        let vaults = || inherited(job, group, task, "vault").into_iter().flat_map(Value::bodies);
        for vault in vaults() {
            match text_field(vault, "cluster").filter(|cluster| cluster != "default") {
                Some(cluster) => implied.version(&format!("vault.{cluster}.version"), ">= 1.11.0"),
                None => implied.version("vault.version", ">= 0.6.1"),
            }
        }
        let secrets = [job, group, task].into_iter().flat_map(|block| block.bodies("secret"));
        for provider in secrets.filter_map(|secret| text_field(secret, "provider")) {
            if provider != "nomad" && provider != "vault" {
                implied.require(&format!("plugins.secrets.{provider}.version"), Operator::IsSet, "");
            }
        }
        let signalling = vaults().chain(task.bodies("template"));
        let signalling = signalling.filter(|body| text_field(body, "change_mode").is_some_and(|mode| mode == "signal"));
        let sent = signalling.filter_map(|body| text_field(body, "change_signal"));
        signals.extend(
            sent.chain(task.text("kill_signal").map(String::from))
                .map(|signal| signal.to_uppercase()),
        );
    }
    if !signals.is_empty() {
        implied.require("os.signals", Operator::ContainsAll, &Vec::from_iter(signals).join(","));
    }
    for owner in std::iter::once(group).chain(group.all("task")) {
        owner.all("service").for_each(|service| implied.service(service));
        for partition in owner.bodies("consul").filter_map(|consul| text_field(consul, "partition")) {
            implied.require("consul.partition", Operator::Equal, &partition);
        }
    }
    if group.all("network").any(|network| network.text("mode") == Some("bridge")) {
        BRIDGE_PLUGINS
            .iter()
            .for_each(|name| implied.version(&format!("plugins.cni.version.{name}"), ">= 0.4.0"));
    }
}

/// A task's block, or else its group's or its job's.
pub fn inherited<'a>(job: &'a Block, group: &'a Block, task: &'a Block, key: &str) -> Option<&'a Value> {
    [task, group, job].into_iter().find_map(|block| block.get(key))
}

impl Implied<'_> {
    fn require(&mut self, attribute: &str, operator: Operator, value: &str) {
        let condition = Condition::new(Operand::Attribute(attribute.into()), operator, Operand::Text(value.into()));
        self.0
            .extend(condition.ok().filter(|condition| !self.0.contains(condition)));
    }

    /// The job's own constraint on a version stands in for Nomad's.
    fn version(&mut self, attribute: &str, requirement: &str) {
        if !self
            .0
            .iter()
            .any(|condition| matches!(&condition.left, Operand::Attribute(it) if it == attribute))
        {
            self.require(attribute, Operator::Semver, requirement);
        }
    }

    fn service(&mut self, service: &Block) {
        if service.get("provider").is_some_and(Value::is_unknown) {
            return;
        }
        if service.text("provider") == Some("nomad") {
            self.require("nomad.service_discovery", Operator::Equal, "true");
            if service.has("check") {
                self.require("nomad.version", Operator::Semver, ">= 1.4.0");
            }
            return;
        }
        let consul = match service.text("cluster") {
            None | Some("default") => "consul".into(),
            Some(cluster) => format!("consul.{cluster}"),
        };
        self.version(&format!("{consul}.version"), ">= 1.8.0");
        let Some(connect) = service.one("connect").filter(|connect| has_proxy(connect)) else {
            return;
        };
        self.require(&format!("{consul}.grpc"), Operator::Greater, "0");
        let proxies = connect
            .bodies("sidecar_service")
            .filter_map(|sidecar| field(sidecar, "proxy"));
        if proxies
            .flat_map(Value::bodies)
            .any(|proxy| field(proxy, "transparent_proxy").is_some())
        {
            self.version("plugins.cni.version.consul-cni", ">= 1.4.2");
            self.require("nomad.version", Operator::Semver, ">= 1.8.0-dev");
        }
    }
}
