//! The scores for affinities: to nodes, and to devices.

use super::{Release, searches};
use crate::engine::pipeline::{Context, NodeInfo, Quirk, Scorer, Sight};
use crate::model::Affinity;
use crate::plugins::{constraints::NodeMemo, devices::Devices};
use crate::record::{decimal, short};

#[derive(Clone)]
pub struct NodeAffinity {
    counts_zero: bool,
    met: NodeMemo<i32>,
}

fn all_weights<'a>(affinities: impl IntoIterator<Item = &'a Affinity>) -> f64 {
    affinities
        .into_iter()
        .map(|affinity| f64::from(affinity.weight.abs()))
        .sum()
}

impl NodeAffinity {
    pub fn new(release: Release) -> Self {
        Self { counts_zero: release.counts_zero_affinity, met: NodeMemo::default() }
    }

    fn met(&mut self, context: &Context, site: NodeInfo) -> f64 {
        let met = context
            .spec()
            .affinities
            .iter()
            .filter(|affinity| affinity.condition.holds(site.node()));
        self.met
            .get(context, site, || met.map(|affinity| affinity.weight).sum())
            .into()
    }
}

impl Scorer for NodeAffinity {
    fn prepare(&mut self, context: &Context) -> bool {
        let any = searches(context) && all_weights(&context.spec().affinities) > 0.0;
        if any {
            self.met.prepare(context);
        }
        any
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        let met = self.met(context, site);
        (met != 0.0 || self.counts_zero).then(|| met / all_weights(&context.spec().affinities))
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let lines = context.spec().affinities.iter().map(|Affinity { condition, weight }| {
            let answer = if condition.holds(site.node()) { "met" } else { "not met" };
            format!("{condition}, weight {}: {answer}\n", short((*weight).into()))
        });
        let (met, all) = (self.met(context, site), all_weights(&context.spec().affinities));
        let note = if met == 0.0 { ", which still counts toward the mean" } else { "" };
        format!("{}{} / {all} = {}{note}", lines.collect::<String>(), short(met), decimal(met / all))
    }

    fn quirk(&mut self, context: &Context, site: NodeInfo) -> Option<Quirk> {
        let quirk = match self.counts_zero {
            true => Quirk {
                text: "Since Nomad 1.10.2, an affinity score of 0 counts toward the mean.",
                fair: None,
            },
            false => Quirk {
                text: "Before Nomad 1.10.2, an affinity score of 0 is left out of the mean.",
                fair: Some(0.0),
            },
        };
        (self.met(context, site) == 0.0).then_some(quirk)
    }
}

#[derive(Clone)]
pub struct DeviceAffinity;

impl DeviceAffinity {
    fn met_and_all(context: &Context, site: NodeInfo) -> (f64, f64) {
        let met: i32 = Devices::Free
            .grant(context, site)
            .iter()
            .flatten()
            .map(|grant| grant.liked)
            .sum();
        (met.into(), all_weights(context.spec().devices.iter().flat_map(|ask| &ask.affinities)))
    }
}

impl Scorer for DeviceAffinity {
    fn prepare(&mut self, context: &Context) -> bool {
        all_weights(context.spec().devices.iter().flat_map(|ask| &ask.affinities)) > 0.0
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        let (met, all) = Self::met_and_all(context, site);
        Some(met / all)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let (met, all) = Self::met_and_all(context, site);
        format!("weights that its devices meet / all weights\n{} / {all} = {}", short(met), decimal(met / all))
    }
}
