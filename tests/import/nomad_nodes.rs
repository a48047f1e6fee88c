//! What a Nomad export says of CSI volumes, ports, networks, slots and disconnected nodes.

use super::*;

/// Returns the snapshot in which `web` mounts a shared volume, and `app1` and `app2` run its plugin in zones of
/// their own.
fn with_plugins() -> Vec<File> {
    let mut files = files(&["api-node-", "api-job-", "api-allocations"]);
    for (node, zone) in [("api-node-app1", "a"), ("api-node-app2", "b")] {
        edit(&mut files, node, |node| {
            let info = json!({"ID": "hunter2", "MaxVolumes": 25, "AccessibleTopology": {"Segments": {"ebs/zone": zone, "psk": "hunter2"}}});
            node["CSINodePlugins"] = json!({"ebs": {"Healthy": true, "NodeInfo": info}, "sick": {"Healthy": false}});
        });
    }
    edit(&mut files, "api-job-web", |job| {
        job["TaskGroups"][0]["Volumes"] = json!({"data": {
            "Type": "csi", "Source": "files", "AccessMode": "multi-node-multi-writer", "AttachmentMode": "file-system",
            "MountOptions": {"MountFlags": ["password=hunter2"]},
        }});
    });
    files
}

fn volume_file() -> File {
    let secret = json!({"key": "hunter2"});
    let volume = json!({
        "ID": "files", "Namespace": "default", "PluginID": "ebs", "ExternalID": "hunter2", "Name": "hunter2",
        "Secrets": secret, "Parameters": secret, "Context": secret, "MountOptions": {"MountFlags": ["hunter2"]},
        "AccessMode": "", "Topologies": [null, {"Segments": {"ebs/zone": "a"}}],
        "RequestedCapabilities": [{"AccessMode": "multi-node-multi-writer"}, {"AccessMode": "single-node-reader-only"}],
    });
    File { name: "volume.json".into(), text: volume.to_string() }
}

#[test]
fn volumes_and_plugins_are_imported_without_their_secrets() {
    let mut files = with_plugins();
    files.push(volume_file());
    let imported = import(&files).unwrap();
    assert!(!imported.text.contains("hunter2"), "{}", imported.text);
    let scenario = json!(imported.scenario);
    assert_eq!(
        scenario["volumes"],
        json!([{"id": "files", "plugin": "ebs", "access_mode": "multi-node-multi-writer", "topology": [{"ebs/zone": "a"}]}])
    );
    assert_eq!(scenario["nodes"][0]["csi"], json!(["ebs:25"]));
    assert_says(&imported, "not healthy are left out, on: app1, app2");

    let step = after(&imported.text, &["drain: [app1]"]);
    let web = step.pending.iter().find(|row| row.job == "web").unwrap();
    assert!(web.reason.contains("the volume files is in zone a"), "{}", web.reason);
}

#[test]
fn an_export_without_its_volumes_leaves_their_jobs_free_to_move() {
    let imported = import(&with_plugins()).unwrap();
    assert_says(&imported, "has no CSI volumes");
    assert!(imported.scenario.nodes.iter().all(|node| node.csi.is_empty()));
}

#[test]
fn a_node_keeps_its_slots_networks_and_dynamic_ports() {
    let mut files = files(&["api-node-app1"]);
    edit(&mut files, "api-node-app1", |node| {
        node["NodeMaxAllocs"] = json!(12);
        let resources = &mut node["NodeResources"];
        resources["MinDynamicPort"] = json!(31000);
        resources["Networks"] = json!([{"Mode": "host"}, {"Mode": "cni/mesh"}]);
        resources["NodeNetworks"] = json!([{"Addresses": [{"Alias": "default"}, {"Alias": "private"}]}]);
    });
    let node = &json!(import(&files).unwrap().scenario)["nodes"][0];
    assert_eq!(node["slots"], 12);
    assert_eq!(node["dynamic_ports"], "31000-32000");
    assert_eq!(node["networks"], json!(["cni/mesh", "private"]));
}

#[test]
fn an_unknown_allocation_waits_for_its_node() {
    let mut files = files(&["api-node-", "api-job-db", "api-allocations"]);
    let mut silent_node = Value::Null;
    edit(&mut files, "api-node-app1", |node| {
        node["Status"] = json!("disconnected");
        silent_node = node["ID"].clone();
    });
    edit(&mut files, "api-job-db", |job| {
        job["TaskGroups"][0]["Disconnect"] = json!({"LostAfter": 3_600_000_000_000u64, "Replace": false});
    });
    edit(&mut files, "api-allocations", |all| {
        let all = all.as_array_mut().unwrap();
        all.retain(|alloc| alloc["JobID"] == "db");
        for alloc in all.iter_mut().filter(|alloc| alloc["NodeID"] == silent_node) {
            alloc["ClientStatus"] = json!("unknown");
        }
    });
    let imported = import(&files).unwrap();
    assert_says(&imported, "start their `lost_after` afresh");
    let at_start = after(&imported.text, &[]);
    assert_eq!((layout(&at_start, "db").as_str(), pending(&at_start)), ("app2 v1", vec![]));

    let recovered = after(&imported.text, &["recover: [app1]"]);
    assert_eq!((layout(&recovered, "db").as_str(), recovered.placements.len()), ("app1 v1, app2 v1", 0));
    assert_eq!(after(&imported.text, &["wait: 2h"]).placements.len(), 1);
}
