//! Generated nodes, with labels, taints, devices and reserved ports.

use super::choices::Choices;

const EXTRAS: &[&str] = &[
    "",
    "",
    "",
    "",
    ", taints: ['team=data:NoSchedule']",
    ", taints: ['spot:PreferNoSchedule']",
    ", devices: [{name: nvidia/gpu/T4, count: 2}], allocatable: {nvidia.com/gpu: 2}",
    ", devices: [{name: nvidia/gpu/A10, count: 1}], allocatable: {nvidia.com/gpu: 1}",
    ", reserved_ports: [8080]",
    ", slots: 4",
];

pub fn node(choices: &mut Choices, name: &str) -> String {
    let cpu = choices.up_to(4) * 1000;
    let memory = choices.up_to(4) * 1024;
    let rack = choices.one_of(&["a", "b", "c"]);
    let disk = choices.one_of(&["ssd", "ssd", "hdd"]);
    let labels = format!("{{rack: {rack}, zone: {rack}, topology.kubernetes.io/zone: {rack}, disk: {disk}}}");
    let extras = choices.one_of(EXTRAS);
    format!("{{name: {name}, cpu: {cpu}, memory: {memory}, labels: {labels}{extras}}}")
}
