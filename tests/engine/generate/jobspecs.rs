//! Generated jobspecs with CSI volumes, dynamic ports and `disconnect` blocks, and the steps that they need.

use super::choices::Choices;

const DISCONNECTS: &[&str] = &[
    "",
    "lost_after = \"1h\"",
    "lost_after = \"1h\"\nreconcile = \"keep_replacement\"",
    "lost_after = \"10m\"\nreplace = false",
    "lost_after = \"20s\"",
    "stop_on_client_after = \"5m\"",
];

pub fn step(choices: &mut Choices, serial: u32) -> String {
    match choices.up_to(6) {
        1 => volume(choices),
        2 => {
            let plugin = choices.one_of(&["ebs", "'ebs:1'"]);
            let ports = choices.one_of(&["dynamic_ports: 20000-20002", "reserved_ports: [8000-31995]"]);
            let zone = choices.one_of(&["a", "b"]);
            let keys = format!("csi: [{plugin}], {ports}, networks: [], labels: {{zone: {zone}, rack: {zone}}}");
            format!("add: [{{name: storage{serial}, cpu: 3000, memory: 4096, {keys}}}]")
        }
        _ => jobspec(choices),
    }
}

fn volume(choices: &mut Choices) -> String {
    let topology = choices.one_of(&["[]", "{zone: a}", "[{zone: a}, {zone: b}]"]);
    format!("volume: {{id: files, plugin: ebs, access_mode: multi-node-multi-writer, topology: {topology}}}")
}

/// Nomad would refuse some later `scale` or `deploy` of a job with a single writer or with `per_alloc`, so the CSI
/// volume is one that all may share.
fn jobspec(choices: &mut Choices) -> String {
    let (name, kind, count) = match choices.up_to(4) {
        1 => ("probe", "system", 1),
        2 => ("sync", "batch", choices.up_to(2 * choices.scale)),
        _ => ("till", "service", choices.up_to(4 * choices.scale)),
    };
    let volume = "volume \"v\" {\ntype = \"csi\"\nsource = \"files\"\naccess_mode = \"multi-node-multi-writer\"\n\
                  attachment_mode = \"file-system\"\n}";
    let ports = "network {\nport \"a\" {}\nport \"b\" {}\n}";
    let private_port = "network {\nport \"a\" { host_network = \"private\" }\n}";
    let needs = choices.one_of(&["", "", volume, ports, private_port]);
    let disconnect = choices.one_of(DISCONNECTS);
    let task = "task \"main\" { driver = \"docker\" }";
    let group = format!("group \"{name}\" {{\ncount = {count}\n{needs}\ndisconnect {{\n{disconnect}\n}}\n{task}\n}}");
    let text = format!("job \"{name}\" {{\ntype = \"{kind}\"\n{group}\n}}");
    format!("submit: {{nomad: {text:?}}}")
}
