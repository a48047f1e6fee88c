//! The fields of a `volume` step, which registers a CSI volume with Nomad.

use super::{Form, Value};
use placeground::model::Labels;
use placeground::record::Picture;
use placeground::scenario::{AccessMode, CsiVolume};

const MAX_PICKS: usize = 4;
/// The plugin that is suggested if no node has one.
const USUAL_PLUGIN: &str = "ebs";

pub fn starter(cluster: &Picture) -> CsiVolume {
    let plugin = plugins(cluster).first().copied().unwrap_or(USUAL_PLUGIN);
    CsiVolume { id: "data".into(), plugin: plugin.into(), ..CsiVolume::default() }
}

pub fn bind(form: &mut Form, volume: &mut CsiVolume, cluster: &Picture) {
    form.field("ID", &mut volume.id)
        .key("id")
        .hint("The `source` that a jobspec asks for.");
    form.field("Plugin", &mut volume.plugin)
        .key("plugin")
        .hint("A node needs it among its CSI plugins.")
        .picks(plugins(cluster));
    form.choice("Access mode", &mut volume.access_mode, &AccessMode::SPELLINGS)
        .key("access_mode");
    let mut topology = Topology(std::mem::take(&mut volume.topology));
    form.field("Topology", &mut topology)
        .key("topology")
        .hint("The labels of the nodes that reach it, such as `zone=a` or `zone=a; zone=b`. Any node if left empty.")
        .wide();
    volume.topology = topology.0;
    form.extra = true;
    form.field("Namespace", &mut volume.namespace)
        .key("namespace")
        .hint("Every one if left empty.");
}

/// Returns the first few of the plugins that the nodes have.
fn plugins(cluster: &Picture) -> Vec<&str> {
    let mut names = Vec::new();
    for plugin in cluster.nodes().iter().flat_map(|view| &view.node.csi) {
        if names.len() < MAX_PICKS && !names.contains(&plugin.name.as_str()) {
            names.push(&plugin.name);
        }
    }
    names
}

/// Sets of labels, of which a node needs any one. Semicolons separate the sets, because commas separate their labels.
struct Topology(Vec<Labels>);

impl Value for Topology {
    fn show(&self) -> String {
        self.0.iter().map(Labels::show).collect::<Vec<_>>().join("; ")
    }

    fn read(text: &str) -> Result<Self, String> {
        let sets = text.split(';').filter(|set| !set.trim().is_empty());
        sets.map(Labels::read).collect::<Result<_, _>>().map(Self)
    }
}
