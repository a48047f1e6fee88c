//! The features that a jobspec may use and that the simulation, or Nomad itself, does not follow. Each one gives a warning.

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
        stub: "max_client_disconnect = \"1h\"",
        warning: "Nomad 1.11.3 ignores `max_client_disconnect`, as this run does; write `disconnect { lost_after = … }`",
        find_line: |group| line_of_any(group, &["max_client_disconnect"]),
    },
    Unmodelled {
        inside: "group",
        stub: "stop_after_client_disconnect = \"1h\"",
        warning: "Nomad 1.11.3 ignores `stop_after_client_disconnect`, as this run does; write \
                  `disconnect { stop_on_client_after = … }`",
        find_line: |group| line_of_any(group, &["stop_after_client_disconnect"]),
    },
    Unmodelled {
        inside: "group",
        stub: "prevent_reschedule_on_lost = true",
        warning: "Nomad 1.11.3 ignores `prevent_reschedule_on_lost`, as this run does; write `replace = false` and \
                  `lost_after` in a `disconnect` block",
        find_line: |group| line_of_any(group, &["prevent_reschedule_on_lost"]),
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
        warning: "a CSI volume whose `source` is not known is left out: any node can mount it, for any number of allocations",
        find_line: sourceless_volume_line,
    },
    Unmodelled {
        inside: "resources",
        stub: "network { mbits = 1 }",
        warning: "a task's `mbits` is not modelled: a node's bandwidth never runs out",
        find_line: |resources| {
            resources
                .blocks_of("network")
                .find_map(|network| line_of_any(network, &["mbits"]))
        },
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
];

/// Warns of the features that apply to the group, and returns them.
pub fn find(job: &Block, group: &Block, notes: &mut Notes) -> Vec<&'static Unmodelled> {
    let update = merged_block(job, group, "update");
    let mut blocks = vec![job, group];
    blocks.extend(&update);
    blocks.extend(group.blocks_of("task").filter_map(|task| task.block("resources")));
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

fn sourceless_volume_line(group: &Block) -> Option<usize> {
    let is_sourceless = |volume: &&Block| volume.text("type") == Some("csi") && volume.text("source").is_none();
    group.blocks_of("volume").find(is_sourceless).map(|volume| volume.line)
}
