//! The well-known labels that the kubelet puts on every node.

use crate::model::{LabelSource, NodeDefaults};

pub fn add_node_defaults(defaults: &mut NodeDefaults) {
    defaults.add_label("kubernetes.io/hostname", LabelSource::NodeName);
    defaults.add_label("kubernetes.io/os", LabelSource::Attribute("kernel.name".into()));
    defaults.add_label("kubernetes.io/arch", LabelSource::Attribute("cpu.arch".into()));
    // The kubelet still sets these older spellings, to the same values.
    defaults.add_label("beta.kubernetes.io/os", LabelSource::Label("kubernetes.io/os".into()));
    defaults.add_label("beta.kubernetes.io/arch", LabelSource::Label("kubernetes.io/arch".into()));
}
