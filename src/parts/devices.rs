//! The filters for devices: whether a node has them, and whether they are free.

use crate::domain::{DeviceAsk, DeviceGrant};
use crate::place::{Concern, Cx, Filter, Objection, Sight, Site};

#[derive(Clone)]
pub enum Devices {
    Present,
    Free,
}

impl Devices {
    fn stock(&self, cx: &Cx, site: Site) -> Vec<u32> {
        match self {
            Self::Present => site.node().devices.iter().map(|device| device.count).collect(),
            Self::Free => cx.cluster.free_devices(site.id, site.without),
        }
    }

    pub fn grant(&self, cx: &Cx, site: Site) -> Result<Vec<DeviceGrant>, usize> {
        let (asks, devices) = (&cx.spec().devices, &site.node().devices);
        match asks.iter().position(|ask| !cx.spend(devices.iter().map(|device| ask.effort(device)).sum())) {
            Some(unaffordable) => Err(unaffordable),
            None => DeviceAsk::grant(asks, devices, self.stock(cx, site)),
        }
    }
}

impl Filter for Devices {
    fn concern(&self) -> Concern {
        match self {
            Self::Present => Concern::Rules,
            Self::Free => Concern::Room,
        }
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        !cx.spec().devices.is_empty()
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        self.grant(cx, site).is_ok()
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        let ask = &cx.spec().devices[self.grant(cx, site).err().unwrap_or(0)];
        let devices = &site.node().devices;
        let suits = |at: usize| devices.get(at).is_some_and(|device| cx.spend(ask.effort(device)) && ask.suits(device));
        let most = self.stock(cx, site).into_iter().enumerate().filter(|(at, _)| suits(*at)).map(|(_, n)| n).max();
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
