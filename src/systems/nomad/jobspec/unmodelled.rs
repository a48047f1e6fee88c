//! Rules that a jobspec may have and the simulation does not follow.

use super::Notes;
use super::rollout::merged;
use super::tree::Block;

#[derive(Debug)]
pub struct Unmodelled {
    /// The kind of block that holds it.
    pub inside: &'static str,
    /// The least that spells it, so that a shared jobspec still gives the warning.
    pub stub: &'static str,
    warning: &'static str,
    /// Its line, if such a block has it.
    line: fn(&Block) -> Option<usize>,
}

static ALL: [Unmodelled; 10] = [
    Unmodelled {
        inside: "job",
        stub: "multiregion {}",
        warning: "`multiregion` is not modelled: the job runs once, with its own counts and datacenters",
        line: |job| key(job, &["multiregion"]),
    },
    Unmodelled {
        inside: "group",
        stub: "disconnect {}",
        warning: "what to do when a node disconnects is not modelled: its allocations are lost, and replaced at once",
        line: |group| {
            let older = ["max_client_disconnect", "stop_after_client_disconnect", "prevent_reschedule_on_lost"];
            key(group, &["disconnect"]).or(key(group, &older))
        },
    },
    Unmodelled {
        inside: "group",
        stub: "max_run_duration = \"1h\"",
        warning: "`max_run_duration` is not modelled: allocations are not stopped for their age",
        line: |group| key(group, &["max_run_duration"]),
    },
    Unmodelled {
        inside: "group",
        stub: "volume \"csi\" { type = \"csi\" }",
        warning: "CSI volumes are not modelled: any node can mount one, for any number of allocations",
        line: |group| {
            group
                .all("volume")
                .find(|volume| volume.text("type") == Some("csi"))
                .map(|volume| volume.line)
        },
    },
    Unmodelled {
        inside: "volume",
        stub: "sticky = true",
        warning: "claims on a host volume (`sticky`, or a single reader or writer) are not modelled",
        line: |volume| {
            let single = volume
                .text("access_mode")
                .is_some_and(|mode| mode.ends_with("single-writer"));
            ((single || volume.has("sticky")) && volume.text("type") != Some("csi")).then_some(volume.line)
        },
    },
    Unmodelled {
        inside: "network",
        stub: "mode = \"cni/custom\"",
        warning: "CNI networks are not modelled: every node is taken to have this one",
        line: |network| network.text("mode")?.starts_with("cni/").then(|| network.line_of("mode")),
    },
    Unmodelled {
        inside: "network",
        stub: "port \"dynamic\" { host_network = \"named\" }",
        warning: "which nodes have a `host_network` is not modelled: every node is taken to have this one",
        line: |network| {
            let named = |port: &&Block| port.text("host_network").is_some_and(|name| name != "default");
            network.ports().find(named).map(|port| port.line_of("host_network"))
        },
    },
    Unmodelled {
        inside: "resources",
        stub: "numa {}",
        warning: "`numa` is not modelled: any of a node's cores will do",
        line: |resources| key(resources, &["numa"]),
    },
    Unmodelled {
        inside: "update",
        stub: "health_check = \"manual\"",
        warning: "`health_check = \"manual\"` is not modelled: allocations turn healthy by themselves",
        line: |update| (update.text("health_check")? == "manual").then(|| update.line_of("health_check")),
    },
    Unmodelled {
        inside: "reschedule",
        stub: "delay_function = \"fibonacci\"",
        warning: "a `fibonacci` delay is not modelled: the delay doubles with each crash",
        line: |policy| (policy.text("delay_function")? == "fibonacci").then(|| policy.line_of("delay_function")),
    },
];

fn key(block: &Block, keys: &[&str]) -> Option<usize> {
    keys.iter().find(|key| block.has(key)).map(|key| block.line_of(key))
}

/// Warns of those that bear on a group, and lists them.
pub fn find(job: &Block, group: &Block, notes: &mut Notes) -> Vec<&'static Unmodelled> {
    let policies = ["update", "reschedule"].map(|kind| merged(job, group, kind));
    let mut blocks = vec![job, group];
    blocks.extend(policies.iter().flatten());
    blocks.extend(group.all("volume").chain(group.all("network")));
    for resources in group.all("task").filter_map(|task| task.one("resources")) {
        blocks.extend(resources.all("network").chain([resources]));
    }
    let mut found = Vec::new();
    for rule in &ALL {
        if let Some(line) = blocks
            .iter()
            .filter(|block| block.shape.kind == rule.inside)
            .find_map(|it| (rule.line)(it))
        {
            notes.warn(line, rule.warning);
            found.push(rule);
        }
    }
    found
}
