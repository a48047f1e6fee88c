//! The forms for nodes.

use super::{Form, Value};
use crate::edit::{names, nodes};
use crate::state::{Action, Cue, Dialog, Edited, FormAction, State, Submission};
use placeground::limits;
use placeground::model::Labels;
use placeground::scenario::{self, Cpu, NodeSpec, Relabel, Selector, Size};
use std::collections::BTreeSet;

const NAME_TAKEN: &str = "another node has this name";
const LABELS_TO_SET: &str = "Labels to set";
const LABELS_TO_REMOVE: &str = "Labels to remove";

pub fn starter() -> NodeSpec {
    NodeSpec {
        name: "node".into(),
        cpu: Cpu(4000),
        memory: Size(8192),
        ..NodeSpec::default()
    }
}

/// The form that adds nodes at the playhead.
pub fn add(form: &mut Form, state: &State) -> Submission {
    let like = state.doc().nodes.last().cloned().unwrap_or_else(starter);
    let mut spec = NodeSpec { count: Some(4), cpu: like.cpu, memory: like.memory, ..starter() };
    bind_names(form, &mut spec, &names::taken(state.doc(), None));
    bind(form, &mut spec, &state.run().timeline.words.cpu_unit);
    Submission::new(Edited::Nodes(state.step_for_new_nodes()), Action::AddNodes(spec.into(), None))
}

/// The fields of an `add` step whose nodes are all alike. `taken` has the names of all other nodes.
pub fn bind_added(form: &mut Form, specs: &mut Vec<NodeSpec>, taken: &BTreeSet<String>, cpu_unit: &str) {
    let Some(mut spec) = names::folded(specs) else { return };
    let keeps_names = !bind_names(form, &mut spec, taken);
    bind(form, &mut spec, cpu_unit);
    if keeps_names {
        specs
            .iter_mut()
            .for_each(|old| *old = NodeSpec { name: old.name.clone(), count: old.count, ..spec.clone() });
    } else if form.is_valid() {
        *specs = names::unused(&spec, taken);
    }
}

/// The name and number of some new nodes. Returns whether either was changed.
fn bind_names(form: &mut Form, spec: &mut NodeSpec, taken: &BTreeSet<String>) -> bool {
    let mut count = spec.count.unwrap_or(1);
    let is_renamed = form.field("Name", &mut spec.name).key("name").changed;
    let field = form.field("How many", &mut count).key("count").picks([1, 4, 20, 100]);
    let is_too_many = !(1..=limits::NODES).contains(&(count as usize));
    field.refuse_if(is_too_many, &format!("write a number from 1 to {}", limits::NODES));
    let changed = is_renamed || field.changed;
    if is_too_many {
        return changed;
    }

    // A name is only a prefix if it ends in no number, and several nodes share it or it is still the suggested one.
    let is_prefix = !names::ends_in_number(&spec.name) && (count > 1 || !is_renamed);
    spec.count = (count > 1 || is_prefix).then_some(count);
    let named: Vec<String> = names::unused(spec, taken).iter().flat_map(NodeSpec::names).collect();
    let hint = match &named[..] {
        [first, .., last] => format!("They are named {first} to {last}."),
        [only] if changed && is_prefix => format!("It is named {only}."),
        _ => "Several nodes are numbered after it.".into(),
    };
    if let Some(field) = form.find("Name") {
        field
            .hint(&hint)
            .refuse_if(!is_prefix && taken.contains(&spec.name), NAME_TAKEN);
    }
    changed
}

/// A node as its form leaves it.
#[derive(Clone)]
pub struct NodeEdit {
    before: NodeSpec,
    after: NodeSpec,
    /// Whether the other nodes of its entry change with it.
    all_alike: bool,
    /// The `add` step that brings it.
    pub step: Option<usize>,
}

/// The form for one node, if the scenario has an entry for it.
pub fn edit(form: &mut Form, state: &State, name: &str) -> Option<NodeEdit> {
    let (entry, step) = nodes::entry(state.doc(), name)?;
    let before = nodes::alone(state.doc(), name)?;
    let mut after = before.clone();
    let field = form.field("Name", &mut after.name).key("name").wide();
    field.refuse_if(after.name != name && nodes::entry(state.doc(), &after.name).is_some(), NAME_TAKEN);
    bind(form, &mut after, &state.run().timeline.words.cpu_unit);
    form.extra = false;
    let mut all_alike = false;
    if let Some(count) = entry.count.filter(|&count| count > 1) {
        form.field(&format!("Change all {count} nodes like this one"), &mut all_alike);
    }
    Some(NodeEdit { before, after, all_alike, step })
}

impl NodeEdit {
    pub fn submission(self) -> Submission {
        let edited = Edited::Nodes(self.step);
        let action = Action::edit(Cue::Stay, move |doc| {
            if self.all_alike {
                nodes::change_all_like(doc, &self.before.name, &self.after);
            }
            nodes::change(doc, &self.before.name, |node| *node = self.after.clone());
        });
        Submission::new(edited, action)
    }

    /// Saves all but the labels, and carries those to the form of a `relabel` step at the playhead.
    pub fn relabelling(mut self, state: &State) -> Submission {
        let typed = std::mem::replace(&mut self.after.labels, self.before.labels.clone());
        let mut names = vec![self.after.name.clone()];
        if let Some((entry, _)) = nodes::entry(state.doc(), &self.before.name).filter(|_| self.all_alike) {
            names.extend(entry.names().filter(|name| *name != self.before.name));
        }
        let labels = self.before.labels.clone();
        let relabel = Relabel { nodes: Selector::Names(names), labels: labels.clone(), remove: Vec::new() };
        let mut next = Action::open(Dialog::NewStep(state.insertion_index(), scenario::Action::Relabel(relabel).into()));
        if typed != labels {
            let removed: Vec<String> = labels.keys().filter(|key| !typed.contains_key(*key)).cloned().collect();
            let set: Labels = typed
                .into_iter()
                .filter(|(key, value)| labels.get(key) != Some(value))
                .collect();
            let fill = |label: &str, text| Action::Form(FormAction::Fill(label.into(), text));
            next = next
                .then(fill(LABELS_TO_SET, set.show()))
                .then(fill(LABELS_TO_REMOVE, removed.show()));
        }
        self.submission().then(next)
    }
}

/// The fields of a `relabel` step, besides its nodes.
pub fn bind_relabel(form: &mut Form, relabel: &mut Relabel) {
    form.field(LABELS_TO_SET, &mut relabel.labels)
        .key("labels")
        .hint("Such as rack=b");
    form.field(LABELS_TO_REMOVE, &mut relabel.remove).key("remove");
}

/// Every field but the name.
fn bind(form: &mut Form, spec: &mut NodeSpec, cpu_unit: &str) {
    form.field(&format!("CPU ({cpu_unit})"), &mut spec.cpu)
        .key("cpu")
        .picks([2000, 4000, 8000]);
    form.field("Memory", &mut spec.memory)
        .key("memory")
        .picks(["4 GiB", "8 GiB", "16 GiB"]);
    form.field("Labels", &mut spec.labels)
        .key("labels")
        .hint("Such as rack=a, disk=ssd")
        .wide();
    form.extra = true;
    form.field("CPU used from the start", &mut spec.used.cpu).key("used.cpu");
    form.field("Memory used from the start", &mut spec.used.memory)
        .key("used.memory");
    form.field("Disk", &mut spec.disk).key("disk").hint("1 TiB if left empty.");
    form.field("Disk used from the start", &mut spec.used.disk).key("used.disk");
    form.field("Datacenter", &mut spec.datacenter)
        .key("datacenter")
        .hint("dc1 if left empty.");
    form.field("Class", &mut spec.class).key("class");
    form.field("Pool", &mut spec.pool).key("pool");
    form.field("Slots", &mut spec.slots)
        .key("slots")
        .hint("The most pods or gears.");
    form.field("Taints", &mut spec.taints)
        .key("taints")
        .hint("Such as gpu=true:NoSchedule")
        .wide();
    form.field("Attributes", &mut spec.attributes)
        .key("attributes")
        .hint("Such as cpu.arch=arm64")
        .wide();
    form.field("Cores", &mut spec.cores)
        .key("cores")
        .hint("That tasks may reserve whole.");
    form.field("Reserved ports", &mut spec.reserved_ports)
        .key("reserved_ports")
        .hint("Such as 22, 80");
    let devices = form.field("Devices", &mut spec.devices).key("devices").wide();
    devices.hint("Such as nvidia/gpu/T4 x 2 (memory=16 GiB; power=70 W)");
    let extended = form
        .field("Extended resources", &mut spec.allocatable)
        .key("allocatable")
        .wide();
    extended.hint("For pods, such as nvidia.com/gpu=2");
    form.field("Host volumes", &mut spec.volumes)
        .key("volumes")
        .hint("Such as data, certs:ro")
        .wide();
}
