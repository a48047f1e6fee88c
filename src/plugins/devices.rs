//! The filters for devices: whether a node has them, and whether they are free.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::{DeviceAsk, DeviceGrant};

#[derive(Clone)]
pub enum Devices {
    Present,
    Free,
}

impl Devices {
    fn stock(&self, context: &Context, site: NodeInfo) -> Vec<u32> {
        match self {
            Self::Present => site.node().devices.iter().map(|device| device.count).collect(),
            Self::Free => context.cluster.free_devices(site.id, site.without),
        }
    }

    pub fn grant(&self, context: &Context, site: NodeInfo) -> Result<Vec<DeviceGrant>, usize> {
        let (asks, devices) = (&context.spec().devices, &site.node().devices);
        match asks
            .iter()
            .position(|ask| !context.spend(devices.iter().map(|device| ask.effort(device)).sum()))
        {
            Some(unaffordable) => Err(unaffordable),
            None => DeviceAsk::grant(asks, devices, self.stock(context, site)),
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

    fn prepare(&mut self, context: &Context) -> bool {
        !context.spec().devices.is_empty()
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        self.grant(context, site).is_ok()
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let ask = &context.spec().devices[self.grant(context, site).err().unwrap_or(0)];
        let devices = &site.node().devices;
        let suits = |at: usize| {
            devices
                .get(at)
                .is_some_and(|device| context.spend(ask.effort(device)) && ask.suits(device))
        };
        let most = self
            .stock(context, site)
            .into_iter()
            .enumerate()
            .filter(|(at, _)| suits(*at))
            .map(|(_, n)| n)
            .max();
        let reason = format!("needs {} of the device {}, has {}", ask.count, ask.name, most.unwrap_or(0));
        match self {
            Self::Present => format!("{reason} that would do").into(),
            Self::Free => Objection {
                reason: format!("{reason} free"),
                blockers: site.allocs_where(|alloc| alloc.devices.iter().any(|grant| suits(grant.device))),
            },
        }
    }
}
