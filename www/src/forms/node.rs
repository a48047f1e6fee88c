//! The fields of a node.

use super::Form;
use placeground::scenario::{Cpu, NodeSpec, Size};

pub fn starter() -> NodeSpec {
    NodeSpec { name: "node".into(), cpu: Cpu(4000), memory: Size(8192), ..NodeSpec::default() }
}

/// The fields of an entry that may stand for several nodes.
pub fn bind_many(form: &mut Form, spec: &mut NodeSpec, cpu_unit: &str) {
    form.field("Name", &mut spec.name).hint("Several nodes are numbered after it.");
    let field = form.field("How many", &mut spec.count).picks([1, 4, 20, 100]);
    let count = spec.count.unwrap_or(1) as usize;
    field.refuse_if(!(1..=placeground::limits::NODES).contains(&count), "write a number from 1 to 100000");
    bind(form, spec, cpu_unit);
}

/// Every field but the name.
pub fn bind(form: &mut Form, spec: &mut NodeSpec, cpu_unit: &str) {
    form.field(&format!("CPU ({cpu_unit})"), &mut spec.cpu).picks([2000, 4000, 8000]);
    form.field("Memory", &mut spec.memory).picks(["4 GiB", "8 GiB", "16 GiB"]);
    form.field("Labels", &mut spec.labels).hint("Such as rack=a, disk=ssd").wide();
    form.extra = true;
    form.field("CPU used from the start", &mut spec.used.cpu);
    form.field("Memory used from the start", &mut spec.used.memory);
    form.field("Disk", &mut spec.disk).hint("1 TiB if left empty.");
    form.field("Datacenter", &mut spec.datacenter).hint("dc1 if left empty.");
    form.field("Class", &mut spec.class);
    form.field("Pool", &mut spec.pool);
    form.field("Taints", &mut spec.taints).hint("Such as gpu=true:NoSchedule");
    form.field("Slots", &mut spec.slots).hint("The most pods or gears.");
    form.field("Attributes", &mut spec.attributes).hint("Such as cpu.arch=arm64").wide();
    form.field("Cores", &mut spec.cores).hint("That tasks may reserve whole.");
    form.field("Reserved ports", &mut spec.reserved_ports).hint("Such as 22, 80");
    form.field("Devices", &mut spec.devices).hint("Such as nvidia/gpu/T4 x 2 (memory=16 GiB; power=70 W)").wide();
    form.field("Extended resources", &mut spec.allocatable).hint("For pods, such as nvidia.com/gpu=2").wide();
    form.field("Host volumes", &mut spec.volumes).hint("Such as data, certs:ro").wide();
}
