//! Reads the volumes of a pod template: its claims, its claim templates, and the disks that it names itself.

use super::fault::{Fault, fault};
use super::object_schema::WorkloadSpec;
use super::pod_schema::{PodSpec, Volume};
use super::storage::read_claim;
use super::storage_schema::{ClaimTemplateFields, DiskSource, Retention};
use crate::sorting::CollectSorted;
use crate::systems::kubernetes::model::storage::{ClaimTemplate, InlineDisk, PodVolumes, full_name};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Returns the volumes that affect placement, if there are any.
pub fn read(kind: &str, namespace: &str, spec: &WorkloadSpec, pod: &PodSpec) -> Result<Option<Rc<PodVolumes>>, Fault> {
    let retention = &spec.persistent_volume_claim_retention_policy;
    let mut volumes = PodVolumes {
        deletes_when_scaled: retention.when_scaled == Some(Retention::Delete),
        deletes_when_deleted: retention.when_deleted == Some(Retention::Delete),
        ..PodVolumes::default()
    };
    if kind == "StatefulSet" {
        for fields in &spec.volume_claim_templates {
            let template = read_template(fields.metadata.name.as_deref(), volumes.templates.len(), fields)?;
            volumes.templates.push(template);
        }
    }
    let mut seen_claims = BTreeSet::new();
    for volume in &pod.volumes {
        if let Some(name) = volume.claim_name()
            && seen_claims.insert(name.to_owned())
        {
            volumes.claims.push(full_name(namespace, name));
        }
        if let Some(source) = &volume.ephemeral {
            let template =
                read_template(volume.name.as_deref(), volumes.ephemeral.len(), &source.volume_claim_template);
            volumes.ephemeral.push(template?);
        }
        for (source, disk) in volume.clone().disks_mut() {
            let Some(id) = disk.id.take() else {
                return fault(format!("`{source}` does not say which disk"), source);
            };
            volumes
                .disks
                .push(InlineDisk { source, id, is_read_only: disk.read_only == Some(true) });
        }
    }
    Ok((volumes.count() > 0).then(|| volumes.into()))
}

/// The links of early releases hold templates with no contents, so one with no name goes by its position.
fn read_template(name: Option<&str>, position: usize, fields: &ClaimTemplateFields) -> Result<ClaimTemplate, Fault> {
    let mut spec = read_claim(&fields.spec)?;
    spec.class = fields.metadata.annotations.class.clone().or(spec.class);
    let name = name.map_or_else(|| format!("volume{}", position + 1), String::from);
    Ok(ClaimTemplate { name, spec: spec.into() })
}

/// Returns a warning if the pod has a claim with no name, as the links of early releases do.
pub fn warning(spec: &WorkloadSpec, pod: &PodSpec) -> Option<String> {
    let is_nameless = |volume: &Volume| volume.persistent_volume_claim.is_some() && volume.claim_name().is_none();
    // An import of that time also listed a StatefulSet's own claims in this way.
    let stands_for_templates = spec.volume_claim_templates.contains(&ClaimTemplateFields::default());
    (pod.volumes.iter().any(is_nameless) && !stands_for_templates)
        .then(|| "has a `persistentVolumeClaim` with no `claimName`, so it is not tied to that disk".into())
}

impl Volume {
    pub fn claim_name(&self) -> Option<&str> {
        let name = self.persistent_volume_claim.as_ref()?.claim_name.as_deref()?;
        (!name.is_empty()).then_some(name)
    }

    /// Returns the disks that it names itself, each after the key of its source.
    fn disks_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut DiskSource)> {
        let sources = [
            ("awsElasticBlockStore", &mut self.aws_elastic_block_store),
            ("gcePersistentDisk", &mut self.gce_persistent_disk),
            ("azureDisk", &mut self.azure_disk),
            ("cinder", &mut self.cinder),
            ("iscsi", &mut self.iscsi),
            ("rbd", &mut self.rbd),
        ];
        sources
            .into_iter()
            .filter_map(|(source, disk)| Some((source, disk.as_mut()?)))
    }
}

impl PodSpec {
    /// Replaces the name of each disk that the pod names itself by a number. It matters only which are the same.
    pub(super) fn number_disks(&mut self, numbers: &mut BTreeMap<String, usize>) {
        for (_, disk) in self.volumes.iter_mut().flat_map(Volume::disks_mut) {
            let next = numbers.len() + 1;
            let number = *numbers.entry(disk.id.take().unwrap_or_default()).or_insert(next);
            disk.id = Some(format!("disk-{number}"));
        }
    }
}

impl WorkloadSpec {
    /// Drops each volume of a StatefulSet's pod template that has the name of a claim template, which takes its place.
    pub fn drop_replaced_volumes(&mut self) {
        let Some(template) = &mut self.template else { return };
        let claim_templates = self.volume_claim_templates.iter();
        let names: BTreeSet<String> = claim_templates
            .filter_map(|fields| fields.metadata.name.clone())
            .collect_sorted();
        let volumes = &mut template.spec.volumes;
        volumes.retain(|volume| volume.name.as_ref().is_none_or(|name| !names.contains(name)));
    }
}
