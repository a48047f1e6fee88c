//! The features that a jobspec may use and that the simulation does not follow. Each one gives a warning.

use super::notes::Notes;
use super::rollout::merged_block;
use super::tree::Block;

/// One feature that is not modelled.
#[derive(Debug)]
pub struct Unmodelled {
    /// The kind of block that holds it.
    pub inside: &'static str,
    /// The shortest HCL that uses it. A printed jobspec has this, so that a share link still gives the warning.
    pub stub: &'static str,
    warning: &'static str,
    /// Returns the line where a block of the kind `inside` uses the feature, if it does.
    find_line: fn(&Block) -> Option<usize>,
}

static FEATURES: &[Unmodelled] = &[
    Unmodelled {
        inside: "job",
        stub: "multiregion {}",
        warning: "`multiregion` is not modelled: the job runs once, with its own counts and datacenters",
        find_line: |job| line_of_any(job, &["multiregion"]),
    },
    Unmodelled {
        inside: "group",
        stub: "disconnect {}",
        warning: "what to do when a node disconnects is not modelled: its allocations are lost, and replaced at once",
        find_line: disconnect_line,
    },
    Unmodelled {
        inside: "group",
        stub: "max_run_duration = \"1h\"",
        warning: "`max_run_duration` is not modelled: allocations are not stopped for their age",
        find_line: |group| line_of_any(group, &["max_run_duration"]),
    },
    Unmodelled {
        inside: "group",
        stub: "volume \"csi\" { type = \"csi\" }",
        warning: "CSI volumes are not modelled: any node can mount one, for any number of allocations",
        find_line: csi_volume_line,
    },
    Unmodelled {
        inside: "volume",
        stub: "sticky = true",
        warning: "claims on a host volume (`sticky`, or a single reader or writer) are not modelled",
        find_line: volume_claim_line,
    },
    Unmodelled {
        inside: "network",
        stub: "mode = \"cni/custom\"",
        warning: "CNI networks are not modelled: every node is taken to have this one",
        find_line: cni_network_line,
    },
    Unmodelled {
        inside: "network",
        stub: "port \"dynamic\" { host_network = \"named\" }",
        warning: "which nodes have a `host_network` is not modelled: every node is taken to have this one",
        find_line: host_network_line,
    },
    Unmodelled {
        inside: "resources",
        stub: "numa {}",
        warning: "`numa` is not modelled: any of a node's cores will do",
        find_line: |resources| line_of_any(resources, &["numa"]),
    },
    Unmodelled {
        inside: "update",
        stub: "health_check = \"manual\"",
        warning: "`health_check = \"manual\"` is not modelled: allocations turn healthy by themselves",
        find_line: |update| line_of_value(update, "health_check", "manual"),
    },
    Unmodelled {
        inside: "reschedule",
        stub: "delay_function = \"fibonacci\"",
        warning: "a `fibonacci` delay is not modelled: the delay doubles with each crash",
        find_line: |reschedule| line_of_value(reschedule, "delay_function", "fibonacci"),
    },
];

/// Warns of the features that apply to the group, and returns them.
pub fn find(job: &Block, group: &Block, notes: &mut Notes) -> Vec<&'static Unmodelled> {
    let merged = ["update", "reschedule"].map(|kind| merged_block(job, group, kind));
    let mut blocks = vec![job, group];
    blocks.extend(merged.iter().flatten());
    blocks.extend(group.blocks_of("volume"));
    blocks.extend(group.blocks_of("network"));
    for resources in group.blocks_of("task").filter_map(|task| task.block("resources")) {
        blocks.extend(resources.blocks_of("network"));
        blocks.push(resources);
    }
    let mut found = Vec::new();
    for feature in FEATURES {
        let mut candidates = blocks.iter().copied().filter(|block| block.kind() == feature.inside);
        if let Some(line) = candidates.find_map(feature.find_line) {
            notes.warn(line, feature.warning);
            found.push(feature);
        }
    }
    found
}

/// Returns the line of the first of the keys that the block has.
fn line_of_any(block: &Block, keys: &[&str]) -> Option<usize> {
    keys.iter().find(|key| block.has(key)).map(|key| block.line_of(key))
}

/// Returns the key's line if it has this value.
fn line_of_value(block: &Block, key: &str, value: &str) -> Option<usize> {
    (block.text(key) == Some(value)).then(|| block.line_of(key))
}

/// The `disconnect` block replaced the three other keys.
fn disconnect_line(group: &Block) -> Option<usize> {
    let keys = ["disconnect", "max_client_disconnect", "stop_after_client_disconnect", "prevent_reschedule_on_lost"];
    line_of_any(group, &keys)
}

fn is_csi(volume: &Block) -> bool {
    volume.text("type") == Some("csi")
}

fn csi_volume_line(group: &Block) -> Option<usize> {
    group
        .blocks_of("volume")
        .find(|volume| is_csi(volume))
        .map(|volume| volume.line)
}

fn volume_claim_line(volume: &Block) -> Option<usize> {
    let has_single_writer = volume
        .text("access_mode")
        .is_some_and(|mode| mode.ends_with("single-writer"));
    let is_claimed = has_single_writer || volume.has("sticky");
    (is_claimed && !is_csi(volume)).then_some(volume.line)
}

fn cni_network_line(network: &Block) -> Option<usize> {
    network.text("mode")?.starts_with("cni/").then(|| network.line_of("mode"))
}

fn host_network_line(network: &Block) -> Option<usize> {
    let names_a_network = |port: &&Block| port.text("host_network").is_some_and(|name| name != "default");
    network
        .ports()
        .find(names_a_network)
        .map(|port| port.line_of("host_network"))
}
