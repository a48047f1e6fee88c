//! Clusters that are caught in an awkward state, and steps taken from there.

use super::*;

/// Changes the running allocation of that name.
fn edit_allocation(files: &mut [File], name: &str, change: impl FnOnce(&mut Value)) {
    edit(files, "api-allocations", |all| {
        let is_wanted = |alloc: &&mut Value| alloc["Name"] == name && alloc["DesiredStatus"] == "run";
        change(all.as_array_mut().unwrap().iter_mut().find(is_wanted).unwrap());
    });
}

/// Returns the snapshot in which `web` has a new, larger version, which none of its allocations runs.
fn with_new_version(canary: u32) -> Vec<File> {
    let mut files = files(&["api-"]);
    edit(&mut files, "api-job-web", |job| {
        job["Version"] = json!(7);
        job["TaskGroups"][0]["Update"]["Canary"] = json!(canary);
        job["TaskGroups"][0]["Tasks"][1]["Resources"]["MemoryMB"] = json!(1000);
    });
    files
}

#[test]
fn later_steps_follow_the_jobs_rules() {
    let text = import(&files(&[""])).unwrap().text;
    let drained = after(&text, &["drain: [app1]"]);
    assert_eq!(pending(&drained), [("db", 1), ("train", 1)]);
    assert_eq!(layout(&drained, "logs"), "app2 v1, app3 v1, gpu1 v1");
    assert_eq!(layout(&after(&text, &["scale: {job: web, count: 2}"]), "web"), "app1 v1, app2 v1");
    let added = after(&text, &["add: [{name: gpu2, cpu: 24000, memory: 64000, pool: gpu}]"]);
    assert_eq!(layout(&added, "train"), "gpu1 v1, gpu1 v1, gpu2 v1");
    assert_eq!(pending(&added), vec![]);
}

#[test]
fn work_stays_on_nodes_that_are_cordoned_overfull_or_unsuited() {
    let mut files = files(&["api-node-", "api-job-", "api-allocations"]);
    edit(&mut files, "api-node-app1", |node| node["NodeClass"] = json!("other"));
    edit(&mut files, "api-node-app2", |node| node["NodeResources"]["Memory"]["MemoryMB"] = json!(2000));
    edit(&mut files, "api-node-app3", |node| {
        node["Drain"] = json!(true);
        node["SchedulingEligibility"] = json!("ineligible");
    });
    let imported = import(&files).unwrap();
    assert_says(&imported, "start cordoned, with their work still there: app3.");
    let step = after(&imported.text, &["wait: 2h"]);
    assert_eq!(layout(&step, "web"), "app1 v1, app2 v1, app2 v1, app3 v1");
    assert_eq!(layout(&step, "db"), "app1 v1, app2 v1");
}

#[test]
fn canaries_wait_to_be_promoted_or_rolled_back() {
    let mut files = with_new_version(1);
    edit(&mut files, "api-allocations", |all| {
        let all = all.as_array_mut().unwrap();
        let mut canary = all.iter().find(|alloc| alloc["Name"] == "web.web[0]").unwrap().clone();
        canary["ID"] = json!("c");
        canary["JobVersion"] = json!(7);
        canary["DeploymentStatus"] = json!({"Canary": true});
        canary["AllocatedResources"]["Tasks"]["main"]["Memory"]["MemoryMB"] = json!(1000);
        all.push(canary);
    });
    let text = import(&files).unwrap().text;
    assert!(text.contains("{node: app2, index: 0, behind: 1, memory: 768}"), "{text}");
    assert_eq!(layout(&after(&text, &[]), "web"), "app1 v1, app2 v1, app2 v1, app2 v2, app3 v1");
    let promoted = after(&text, &["promote: web"]);
    let of_web = promoted.placements.iter().filter(|placement| placement.job == "web");
    let placed: Vec<_> = of_web.map(|placement| (placement.index, placement.memory)).collect();
    assert_eq!(placed, [(1, 1000), (2, 1000), (3, 1000)]);
    let rolled_back = after(&text, &["rollback: web"]);
    assert_eq!(layout(&rolled_back, "web"), "app1 v1, app2 v1, app2 v1, app3 v1");
    assert_eq!(rolled_back.stops.len(), 1);
}

#[test]
fn an_unfinished_update_goes_on_unless_it_has_failed() {
    let mut files = with_new_version(0);
    let crash = ["crash: {job: web, node: app3}"];
    let imported = import(&files).unwrap();
    assert_says(&imported, "Older versions still run");
    assert_eq!(layout(&after(&imported.text, &crash), "web").matches("v2").count(), 4);

    let deployment = json!([{"ID": "d", "JobID": "web", "JobVersion": 7, "Status": "failed", "TaskGroups": {}}]);
    files.push(File { name: "deployments".into(), text: deployment.to_string() });
    // Only the one that crashed is replaced, and by the job's current version, though that is the one that failed.
    let replaced = layout(&after(&import(&files).unwrap().text, &crash), "web");
    assert_eq!(["v1", "v2"].map(|version| replaced.matches(version).count()), [3, 1]);
}

#[test]
fn a_crashed_allocation_whose_replacement_found_no_node_is_pending() {
    let mut files = files(&["api-"]);
    edit_allocation(&mut files, "web.web[0]", |alloc| {
        alloc["ClientStatus"] = json!("failed");
        alloc["RescheduleTracker"] = json!({"LastReschedule": "no placement"});
    });
    let step = after(&import(&files).unwrap().text, &["expect: {job: web, pending: 1}"]);
    assert!(step.expect.unwrap().held);
}

#[test]
fn finished_batch_work_is_not_run_again() {
    let mut files = files(&["api-"]);
    edit_allocation(&mut files, "train.train[0]", |alloc| alloc["ClientStatus"] = json!("complete"));
    let step = after(&import(&files).unwrap().text, &["recover: [old1]"]);
    let placed: Vec<_> = step
        .placements
        .iter()
        .filter(|placement| placement.job == "train")
        .map(|placement| placement.index)
        .collect();
    assert_eq!((placed, pending(&step)), (vec![2], vec![]));
}

#[test]
fn nodes_offer_their_cores_devices_volumes_and_healthy_drivers() {
    let mut files = files(&["api-node-gpu1"]);
    edit(&mut files, "api-node-gpu1", |node| {
        let instances = json!([{"Healthy": true}, {"Healthy": true}, {"Healthy": false}]);
        let memory = json!({"memory": {"Int": 16, "Unit": "GiB", "Float": null}});
        node["NodeResources"]["Devices"] =
            json!([{"Vendor": "nvidia", "Type": "gpu", "Name": "T4", "Instances": instances, "Attributes": memory}]);
        node["NodeResources"]["Cpu"]["ReservableCpuCores"] = json!([0, 1, 2, 3]);
        node["ReservedResources"] =
            json!({"Cpu": {"ReservedCpuCores": [0]}, "Networks": {"ReservedHostPorts": "81-83, 22,82"}});
        node["HostVolumes"] = json!({"certs": {"ReadOnly": true}, "data": {"ReadOnly": false}});
        node["Drivers"]["docker"]["Healthy"] = json!(false);
        node["Attributes"]["nomad.version"] = json!("1.8.4");
    });
    let scenario = json!(import(&files).unwrap().scenario);
    let node = &scenario["nodes"][0];
    assert_eq!(
        node["devices"],
        json!([{"name": "nvidia/gpu/T4", "count": 2, "attributes": {"memory": "16 GiB"}}])
    );
    assert_eq!(node["cores"], json!(3));
    assert_eq!(node["reserved_ports"], json!([22, "81-83"]));
    assert_eq!(node["volumes"], json!(["certs:ro", "data"]));
    assert_eq!(node["attributes"]["driver.docker"], json!(""));
    assert_eq!(scenario["policy"]["release"], "1.8.4");
}

#[test]
fn shared_names_are_told_apart() {
    let mut files = files(&["api-node-", "api-job-", "api-allocations"]);
    edit(&mut files, "api-node-old1", |node| node["Name"] = json!("app1"));
    let mut other = super::files(&["api-job-db"]);
    edit(&mut other, "api-job-db", |job| job["Namespace"] = json!("test"));
    files.extend(other);
    let imported = import(&files).unwrap();
    assert!(imported.scenario.nodes.iter().any(|node| node.name == "app1-710fdd1f"));
    let step = after(&imported.text, &[]);
    assert_eq!(layout(&step, "db"), "app1 v1, app2 v1");
    assert_eq!(pending(&step), vec![("train", 1), ("test/db", 2)]);
}

#[test]
fn meta_like_a_manifests_keys_does_not_make_it_kubectls() {
    let mut files = files(&["api-"]);
    edit(&mut files, "api-job-web", |job| job["Meta"] = json!({"apiVersion": "v1", "kind": "web"}));
    assert_eq!(import(&files).unwrap().scenario.policy.preset, "nomad");
}

#[test]
fn work_on_a_node_that_is_down_does_not_run() {
    let mut files = files(&["api-node-", "api-job-", "api-allocations"]);
    edit(&mut files, "api-node-app3", |node| node["Status"] = json!("down"));
    let imported = import(&files).unwrap();
    assert_says(&imported, "taken as lost, of: logs, web.");
    let step = after(&imported.text, &[]);
    assert_eq!(layout(&step, "web"), "app1 v1, app2 v1, app2 v1");
    assert_eq!(pending(&step), vec![("train", 1), ("web", 1)]);
}
