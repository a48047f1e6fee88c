//! The filters for devices, such as GPUs: whether a node has them at all, and whether they are free.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::DeviceGrant;

/// These are two filters because evictions can free a device, but cannot give a node one that it lacks.
pub enum Devices {
    Present,
    Free,
}

impl Devices {
    /// Returns the devices that the request would get, or the position of its first ask that cannot be met.
    pub fn grant(&self, node: NodeInfo) -> Result<Vec<DeviceGrant>, usize> {
        node.grant_devices(self.stock(node))
    }

    /// Returns how many of each of the node's devices this filter counts.
    fn stock(&self, node: NodeInfo) -> Vec<u32> {
        match self {
            Self::Present => node.spec().devices.iter().map(|device| device.count).collect(),
            Self::Free => node.free_devices(),
        }
    }
}

impl Filter for Devices {
    fn kind(&self) -> FilterKind {
        match self {
            Self::Present => FilterKind::Rules,
            Self::Free => FilterKind::Room,
        }
    }

    fn applies(&self, shape: &Shape) -> bool {
        !shape.devices.is_empty()
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        self.grant(node).is_ok()
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let ask = &context.shape.devices[self.grant(node).err().unwrap_or(0)];
        let suitable: Vec<bool> = node
            .spec()
            .devices
            .iter()
            .map(|device| node.device_suits(ask, device))
            .collect();
        // One ask is met from one kind of device, so the largest stock is what counts, and not the sum.
        let stocks = self.stock(node).into_iter().zip(&suitable);
        let largest = stocks
            .filter(|(_, suits)| **suits)
            .map(|(stock, _)| stock)
            .max()
            .unwrap_or(0);
        let reason = format!("needs {} of the device {}, has {largest}", ask.count, ask.name);
        let is_wanted = |grant: &DeviceGrant| suitable.get(grant.device) == Some(&true);
        match self {
            Self::Present => format!("{reason} that would do").into(),
            Self::Free => Objection {
                reason: format!("{reason} free"),
                blockers: node.allocs_where(|alloc| alloc.devices.iter().any(is_wanted)),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::{Device, DeviceAsk};

    fn ask(name: &str, count: u32) -> Vec<DeviceAsk> {
        vec![DeviceAsk { name: name.into(), count, constraints: Vec::new(), affinities: Vec::new() }]
    }

    #[test]
    fn devices() {
        for (rule, filter, wanted, expected) in [
            ("a device in use is still present", Devices::Present, ask("gpu", 2), ""),
            (
                "a device in use is not free",
                Devices::Free,
                ask("gpu", 2),
                "needs 2 of the device gpu, has 1 free",
            ),
            ("the rest are free", Devices::Free, ask("nvidia/gpu", 1), ""),
            (
                "the name must match",
                Devices::Present,
                ask("fpga", 1),
                "needs 1 of the device fpga, has 0 that would do",
            ),
        ] {
            let gpus = Device { name: "nvidia/gpu/T4".into(), count: 2, attributes: Default::default() };
            let fixture = Fixture::new(1)
                .node(0, |node| node.devices = vec![gpus])
                .other("train", &[0], |_, group| group.devices = ask("gpu", 1))
                .group(|group| group.devices = wanted);
            assert_eq!(fixture.reasons(filter), [expected], "{rule}");
        }
    }
}
