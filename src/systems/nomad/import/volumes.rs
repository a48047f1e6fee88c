//! Imports CSI volumes, and the plugins through which nodes reach them.
//!
//! A volume's record may hold secrets, parameters, a context and mount options. Only what placement needs is read.

use super::allow_list::AllowList;
use super::json::{entries, items, number, text};
use super::nodes::LiveNode;
use super::records::Records;
use crate::format::{Gaps, NodeSpec};
use crate::model::{AccessMode, CsiVolume, Labels};
use crate::sorting::CollectSorted;
use serde_json::Value;

pub fn describe(records: &Records, gaps: &mut Gaps) -> Vec<CsiVolume> {
    let job_keys = records.jobs.keys().chain(records.listed_jobs.keys());
    let has_namespaces = job_keys.chain(records.volumes.keys()).any(|key| key.namespace.is_some());
    let mut volumes = Vec::new();
    for (key, record) in &records.volumes {
        if key.id.trim().is_empty() || text(&record["PluginID"]).trim().is_empty() {
            gaps.note_unreadable(&format!("volume {key}"), "it has no ID or no plugin");
            continue;
        }
        if record["Schedulable"] == false {
            let sentence = "Nomad places nothing on these volumes while their plugin is unhealthy, \
                            but the scenario does: {}.";
            gaps.note_about(&key.to_string(), sentence);
        }
        volumes.push(CsiVolume {
            id: key.id.clone(),
            plugin: text(&record["PluginID"]).into(),
            access_mode: widest_mode(record),
            topology: items(&record["Topologies"])
                .filter(|place| !place.is_null())
                .map(segments)
                .collect(),
            namespace: has_namespaces.then(|| key.namespace.as_deref().unwrap_or("default").into()),
        });
    }
    volumes
}

/// An item of the list of volumes has no capabilities, but only the mode of its present claims. The mode of a volume
/// that is not claimed is then unknown, and matters only if it forbids writing.
fn widest_mode(record: &Value) -> AccessMode {
    let capabilities = items(&record["RequestedCapabilities"]).chain([record]);
    let modes = capabilities.filter_map(|capability| AccessMode::parse(text(&capability["AccessMode"])));
    modes.max_by_key(|mode| *mode as u8).unwrap_or_default()
}

fn segments(topology: &Value) -> Labels {
    entries(&topology["Segments"])
        .map(|(key, value)| (key.clone(), text(value).into()))
        .collect_sorted()
}

/// Gives a node its healthy plugins, and what is kept of their topology as labels.
pub fn add_plugins(
    spec: &mut NodeSpec,
    node: &LiveNode,
    volumes: &[CsiVolume],
    allow_list: &mut AllowList,
    gaps: &mut Gaps,
) {
    for (name, plugin) in entries(node.get("CSINodePlugins")) {
        if plugin["Healthy"] != true {
            gaps.note_about(&spec.name, "CSI plugins that are not healthy are left out, on: {}.");
            continue;
        }
        // A plugin with no limit reports the largest number there is.
        let most_volumes = u32::try_from(number(&plugin["NodeInfo"]["MaxVolumes"])).ok();
        spec.csi.push(match most_volumes.filter(|most| *most > 0) {
            Some(most) => format!("{name}:{most}"),
            None => name.clone(),
        });
        for (key, value) in segments(&plugin["NodeInfo"]["AccessibleTopology"]) {
            if allow_list.keeps_segment(&key, volumes)
                && *spec.labels.entry(key).or_insert_with(|| value.clone()) != value
            {
                let sentence = "A CSI plugin's topology differs from the meta, or from another plugin's, \
                                under the same key. Volumes go by the label that is kept, on: {}.";
                gaps.note_about(&spec.name, sentence);
            }
        }
    }
}
