//! The fields of a `taint` step.

use super::Form;
use placeground::record::Picture;
use placeground::scenario::{Selector, Taint};

/// One taint of each effect, to start from.
const SAMPLES: [&str; 3] = ["dedicated=db:NoSchedule", "spot=true:PreferNoSchedule", "maintenance:NoExecute"];
const MAX_PICKS: usize = 6;

/// Binds the fields other than the step's nodes.
pub fn bind(form: &mut Form, taint: &mut Taint, cluster: &Picture) {
    form.field("Taints to add", &mut taint.add)
        .key("add")
        .hint("Of the pods that do not tolerate it, `NoSchedule` keeps new ones away, and `NoExecute` also evicts.")
        .picks(SAMPLES)
        .wide();
    let keys = keys_on(&taint.nodes, cluster);
    form.field("Taints to remove", &mut taint.remove)
        .key("remove")
        .hint("By their keys.")
        .picks(keys)
        .wide();
}

/// Returns the keys of the taints that the named nodes have or, if the step selects by labels, that any node has.
fn keys_on<'a>(nodes: &Selector, cluster: &'a Picture) -> Vec<&'a str> {
    let mut keys = Vec::new();
    for view in cluster.nodes().iter().filter(|view| !view.node.taints.is_empty()) {
        if matches!(nodes, Selector::Names(names) if !names.contains(&view.node.name)) {
            continue;
        }
        for key in view.node.taints.iter().filter_map(|taint| taint.split(['=', ':']).next()) {
            if keys.len() < MAX_PICKS && !keys.contains(&key) {
                keys.push(key);
            }
        }
    }
    keys
}
