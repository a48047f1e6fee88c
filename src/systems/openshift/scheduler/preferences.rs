//! The preferences for zones, and for nodes that the app does not use yet.

use super::{Areas, Stage, drop_but_one, facts::load, gears, home_zone, zone};
use crate::engine::pipeline::{Context, NodeInfo, Preference};
use crate::model::{NodeId, NodeStatus};
use crate::record::count;

const SPARED: &str = "; every node was to go, so this one is kept only as the last in the list";

#[derive(Clone)]
pub struct ZoneGears {
    stage: Stage,
    /// By zone.
    gears: Vec<u32>,
    spared: Option<NodeId>,
}

impl ZoneGears {
    pub fn new(stage: Stage) -> Self {
        Self { stage, gears: Vec::new(), spared: None }
    }
}

impl Preference for ZoneGears {
    fn prepare(&mut self, context: &Context) -> bool {
        self.spared = None;
        home_zone(context).is_some()
    }

    fn keep(&mut self, context: &Context, nodes: &mut Vec<NodeId>) {
        let zones = Areas::of(context).zones;
        self.gears = vec![0; zones.count()];
        for (zone, node) in context.cluster.node_ids().filter_map(|node| Some((zones.of(node)?, node))) {
            self.gears[zone] += gears(context, node);
        }
        let listed = || nodes.iter().filter_map(|node| zones.of(*node));
        let any_unused = listed().any(|zone| self.gears[zone] == 0);
        let mut in_play = vec![true; zones.count()];
        if self.stage == Stage::Fixed {
            // By a slip in the source, an unused zone enters the table only if it is listed before the home zone.
            let home = home_zone(context).and_then(|home| zones.named(home));
            let mut table: Vec<Option<u32>> = self.gears.iter().map(|gears| (*gears > 0).then_some(*gears)).collect();
            listed()
                .take_while(|zone| Some(*zone) != home)
                .for_each(|zone| table[zone] = Some(self.gears[zone]));
            let least = table.iter().flatten().min().copied();
            in_play = table.into_iter().map(|gears| gears == least).collect();
        }
        if any_unused {
            // These leave the list outright, so the node that is spared below is never one of theirs.
            nodes.retain(|node| zones.of(*node).is_some_and(|zone| self.gears[zone] == 0));
        }
        self.spared = drop_but_one(nodes, |node| zones.of(node).is_none_or(|zone| !in_play[zone]));
    }

    fn evidence(&mut self, context: &Context, site: NodeInfo) -> Option<(f64, String)> {
        let zone = zone(context, site.id)?;
        let gears = self.gears.get(Areas::of(context).zones.named(zone)?).copied().unwrap_or(0);
        let spared = if self.spared == Some(site.id) { SPARED } else { "" };
        Some((
            gears.into(),
            format!("zone {zone} has {} of this app{spared}", count(gears, &context.words.alloc)),
        ))
    }
}

/// Holds the sum for each zone that is in play, and last that for the nodes with no zone.
#[derive(Clone, Default)]
pub struct ZoneCapacity(Vec<Option<f64>>);

impl Preference for ZoneCapacity {
    fn prepare(&mut self, context: &Context) -> bool {
        self.0.clear();
        home_zone(context).is_some()
    }

    fn keep(&mut self, context: &Context, nodes: &mut Vec<NodeId>) {
        let zones = Areas::of(context).zones;
        let slot = |node: &NodeId| zones.of(*node).unwrap_or(zones.count());
        self.0 = vec![None; zones.count() + 1];
        nodes
            .iter()
            .for_each(|node| *self.0[slot(node)].get_or_insert(0.0) += load(context, *node));
        let least = self.0.iter().flatten().copied().reduce(f64::min);
        nodes.retain(|node| self.0[slot(node)] == least);
    }

    fn evidence(&mut self, context: &Context, site: NodeInfo) -> Option<(f64, String)> {
        let (zone, sum) = (zone(context, site.id)?, (*self.0.get(Areas::of(context).zones.of(site.id)?)?)?);
        Some((sum, format!("the reported loads in zone {zone} add up to {sum:.1}%")))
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

impl Preference for OwnNodes {
    fn prepare(&mut self, _: &Context) -> bool {
        (self.spared, self.ignored) = (None, false);
        true
    }

    fn keep(&mut self, context: &Context, nodes: &mut Vec<NodeId>) {
        let hosts = |node: NodeId| gears(context, node) > 0;
        let open = |node: &NodeId| context.cluster.node(*node).status == NodeStatus::Up && load(context, *node) < 100.0;
        match self.stage {
            Stage::Before => self.spared = drop_but_one(nodes, hosts),
            Stage::Partial if context.cluster.node_ids().filter(open).all(hosts) => self.ignored = true,
            Stage::Fixed if nodes.iter().copied().all(hosts) => {
                let least = context
                    .cluster
                    .node_ids()
                    .map(|node| gears(context, node))
                    .filter(|gears| *gears > 0)
                    .min();
                self.spared = drop_but_one(nodes, |node| Some(gears(context, node)) > least);
            }
            // The partial fix spares none, though the zones may have left only nodes that host.
            Stage::Partial | Stage::Fixed => nodes.retain(|node| !hosts(*node)),
        }
    }

    fn evidence(&mut self, context: &Context, site: NodeInfo) -> Option<(f64, String)> {
        let gears = gears(context, site.id);
        let mark = match () {
            () if self.ignored => "; ignored, since every node has some",
            () if self.spared == Some(site.id) => SPARED,
            () => "",
        };
        let value = if self.stage == Stage::Fixed { gears } else { gears.min(1) };
        Some((value.into(), format!("it has {} of this app{mark}", count(gears, &context.words.alloc))))
    }

    fn remark(&self, context: &Context) -> Option<String> {
        let name = context.cluster.name(self.spared?);
        Some(format!(
            "Every node left already hosts this app, so all were to be dropped. {name} survives only as the last in the list."
        ))
    }
}
