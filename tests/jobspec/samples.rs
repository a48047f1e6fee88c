//! Other people's jobspecs, which are not kept in this repository.

use placeground::systems::nomad::jobspec;
use serde_json::{Value, json};
use std::{collections::BTreeMap, fs, path::PathBuf};

/// The folder holds jobspecs, and `expected.json` and `expected-with-vars.json` with each one's totals.
#[test]
#[ignore = "needs a folder of jobspecs in JOBSPEC_SAMPLES"]
fn samples_give_nomads_totals() {
    let folder = PathBuf::from(std::env::var_os("JOBSPEC_SAMPLES").expect("JOBSPEC_SAMPLES names a folder"));
    let text = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    for list in ["expected.json", "expected-with-vars.json"] {
        for (name, expected) in serde_json::from_str::<BTreeMap<String, Value>>(&text(list)).unwrap() {
            let vars = serde_json::from_value(expected["vars"].clone()).unwrap_or_default();
            let result = jobspec::read(&text(&name), &vars);
            if expected.get("error").is_some() {
                assert!(result.is_err() || !result.unwrap().warnings.is_empty(), "{name} loads in silence");
                continue;
            }
            let spec = result.unwrap_or_else(|error| panic!("{name}: {error}")).spec;
            assert_eq!(json!(spec.name), expected["job"], "{name}");
            assert_eq!(json!(spec.kind), expected["type"], "{name}");
            let mut groups = json!({});
            for group in &spec.groups {
                groups[&group.name] = json!({"count": group.count, "cpu": group.ask.cpu, "memory": group.ask.memory});
                if group.cores > 0 {
                    groups[&group.name]["cores"] = json!(group.cores);
                }
            }
            assert_eq!(groups, expected["groups"], "{name}");
        }
    }
}
