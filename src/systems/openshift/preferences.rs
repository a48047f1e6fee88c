//! The preferences for zones, and for nodes that the app does not use yet.

use super::{Stage, drop_but_one, facts::load, gears, home_zone, zone};
use crate::domain::{NodeId, NodeStatus};
use crate::place::{Cx, Narrow, Site};
use crate::record::count;
use std::collections::{BTreeMap, BTreeSet};

const SPARED: &str = "; every node was to go, so this one is kept only as the last in the list";

fn gears_by_zone<'a>(cx: &Cx<'a>) -> BTreeMap<&'a str, u32> {
    let mut table = BTreeMap::new();
    for node in cx.cluster.node_ids() {
        if let (gears @ 1.., Some(zone)) = (gears(cx, node), zone(cx, node)) {
            *table.entry(zone).or_default() += gears;
        }
    }
    table
}

#[derive(Clone)]
pub struct ZoneGears {
    stage: Stage,
    gears: BTreeMap<String, u32>,
    spared: Option<NodeId>,
}

impl ZoneGears {
    pub fn new(stage: Stage) -> Self {
        Self { stage, gears: BTreeMap::new(), spared: None }
    }
}

impl Narrow for ZoneGears {
    fn prepare(&mut self, cx: &Cx) -> bool {
        self.spared = None;
        home_zone(cx).is_some()
    }

    fn keep(&mut self, cx: &Cx, nodes: &mut Vec<NodeId>) {
        let mut table = gears_by_zone(cx);
        self.gears = table.iter().map(|(zone, gears)| (zone.to_string(), *gears)).collect();
        let mut in_play: BTreeSet<&str> = nodes.iter().filter_map(|node| zone(cx, *node)).collect();
        if in_play.iter().any(|zone| !table.contains_key(zone)) {
            in_play.retain(|zone| !table.contains_key(zone));
        }
        if self.stage == Stage::Fixed {
            // By a slip in the source, an unused zone enters the table only if it is listed before the home zone.
            let (home, listed) = (home_zone(cx), nodes.iter().filter_map(|node| zone(cx, *node)));
            listed.take_while(|zone| Some(*zone) != home).for_each(|zone| _ = table.entry(zone).or_default());
            in_play.retain(|zone| table.get(zone) == table.values().min());
        }
        self.spared = drop_but_one(nodes, |node| zone(cx, node).is_none_or(|zone| !in_play.contains(zone)));
    }

    fn evidence(&mut self, cx: &Cx, site: Site) -> Option<(f64, String)> {
        let zone = zone(cx, site.id)?;
        let gears = self.gears.get(zone).copied().unwrap_or(0);
        let spared = if self.spared == Some(site.id) { SPARED } else { "" };
        Some((gears.into(), format!("zone {zone} has {} of this app{spared}", count(gears, &cx.words.alloc))))
    }
}

/// Holds each zone's sum.
#[derive(Clone, Default)]
pub struct ZoneCapacity(BTreeMap<String, f64>);

impl Narrow for ZoneCapacity {
    fn prepare(&mut self, cx: &Cx) -> bool {
        self.0.clear();
        home_zone(cx).is_some()
    }

    fn keep(&mut self, cx: &Cx, nodes: &mut Vec<NodeId>) {
        let mut sums: BTreeMap<Option<&str>, f64> = BTreeMap::new();
        nodes.iter().for_each(|node| *sums.entry(zone(cx, *node)).or_default() += load(cx, *node));
        let least = sums.values().copied().fold(f64::INFINITY, f64::min);
        nodes.retain(|node| sums[&zone(cx, *node)] == least);
        self.0 = sums.into_iter().filter_map(|(zone, sum)| Some((zone?.into(), sum))).collect();
    }

    fn evidence(&mut self, cx: &Cx, site: Site) -> Option<(f64, String)> {
        let (zone, sum) = self.0.get_key_value(zone(cx, site.id)?)?;
        Some((*sum, format!("the reported loads in zone {zone} add up to {sum:.1}%")))
    }
}

#[derive(Clone)]
pub struct OwnNodes {
    stage: Stage,
    spared: Option<NodeId>,
    ignored: bool,
}

impl OwnNodes {
    pub fn new(stage: Stage) -> Self {
        Self { stage, spared: None, ignored: false }
    }
}

impl Narrow for OwnNodes {
    fn prepare(&mut self, _: &Cx) -> bool {
        (self.spared, self.ignored) = (None, false);
        true
    }

    fn keep(&mut self, cx: &Cx, nodes: &mut Vec<NodeId>) {
        let hosts = |node: NodeId| gears(cx, node) > 0;
        let open = |node: &NodeId| cx.cluster.node(*node).status == NodeStatus::Up && load(cx, *node) < 100.0;
        match self.stage {
            Stage::Before => self.spared = drop_but_one(nodes, hosts),
            Stage::Partial if cx.cluster.node_ids().filter(open).all(hosts) => self.ignored = true,
            Stage::Fixed if nodes.iter().copied().all(hosts) => {
                let least = cx.cluster.node_ids().map(|node| gears(cx, node)).filter(|gears| *gears > 0).min();
                self.spared = drop_but_one(nodes, |node| Some(gears(cx, node)) > least);
            }
            // The partial fix spares none, though the zones may have left only nodes that host.
            Stage::Partial | Stage::Fixed => nodes.retain(|node| !hosts(*node)),
        }
    }

    fn evidence(&mut self, cx: &Cx, site: Site) -> Option<(f64, String)> {
        let gears = gears(cx, site.id);
        let mark = match () {
            () if self.ignored => "; ignored, since every node has some",
            () if self.spared == Some(site.id) => SPARED,
            () => "",
        };
        let value = if self.stage == Stage::Fixed { gears } else { gears.min(1) };
        Some((value.into(), format!("it has {} of this app{mark}", count(gears, &cx.words.alloc))))
    }

    fn remark(&self, cx: &Cx) -> Option<String> {
        let name = cx.cluster.name(self.spared?);
        Some(format!(
            "Every node left already hosts this app, so all were to be dropped. {name} survives only as the last in the list."
        ))
    }
}
