//! Reads a group's `volume` blocks: host volumes into the model's own field, and the rest into its extension.

use super::Fallible;
use super::notes::{Notes, problem, unknown_name};
use super::tree::Block;
use crate::model::{AccessMode, GroupSpec, JobKind, VolumeAsk};
use crate::sorting::Sort;
use crate::systems::nomad::model::{CsiAsk, GroupExtras};

/// The access mode with which one allocation on a node has a host volume to itself.
pub const SINGLE_WRITER: &str = "single-node-single-writer";

/// Reads the volumes of a group whose count and `update` block have been read.
pub fn read(
    job: &Block,
    block: &Block,
    kind: JobKind,
    group: &mut GroupSpec,
    extras: &mut GroupExtras,
    notes: &mut Notes,
) -> Fallible<()> {
    // They are sorted, so that their order in the text makes no difference.
    let mut volumes: Vec<&Block> = block.blocks_of("volume").collect();
    volumes.stable_sort_by_key(|volume| {
        let source = volume.text("source")?;
        Some(format!("{source} {} {}", volume.has("read_only"), volume.has("per_alloc")))
    });
    for volume in volumes {
        if volume.has("per_alloc") && kind.on_every_node() {
            notes.nomad_refuses(volume.line_of("per_alloc"), "a job for every node takes no `per_alloc` volume");
        }
        match volume.text("type").unwrap_or("host") {
            "host" => read_host_volume(volume, group, extras, notes)?,
            "csi" => extras.csi_volumes.extend(read_csi_volume(job, volume, group, notes)?),
            other => return Err(unknown_name(volume.line_of("type"), "volume type", other, ["host", "csi"])),
        }
    }
    Ok(())
}

fn read_host_volume(
    volume: &Block,
    group: &mut GroupSpec,
    extras: &mut GroupExtras,
    notes: &mut Notes,
) -> Fallible<()> {
    let source = volume
        .text("source")
        .ok_or_else(|| problem(volume.line, "a host volume needs a `source`"))?;
    let per_alloc = volume.has("per_alloc");
    if per_alloc && group.update.canary > 0 {
        notes.nomad_refuses(volume.line_of("per_alloc"), "a group with canaries takes no `per_alloc` volume");
    }
    group
        .volumes
        .push(VolumeAsk { source: source.into(), read_only: volume.has("read_only"), per_alloc });
    // With `per_alloc`, each allocation has a volume to itself and returns to it in any case.
    if !per_alloc && volume.text("access_mode") == Some(SINGLE_WRITER) {
        extras.single_writer_volumes.push(source.into());
    }
    if !per_alloc && volume.has("sticky") {
        extras.sticky_volumes.push(source.into());
    }
    Ok(())
}

/// Returns `None` for a volume whose source is not known, of which `unmodelled` warns.
fn read_csi_volume(job: &Block, volume: &Block, group: &GroupSpec, notes: &mut Notes) -> Fallible<Option<CsiAsk>> {
    let Some(source) = volume.text("source") else { return Ok(None) };
    for key in ["access_mode", "attachment_mode"] {
        if !volume.has(key) {
            notes.nomad_refuses(volume.line, &format!("a CSI volume needs an `{key}`"));
        }
    }
    let ask = CsiAsk {
        namespace: job.text("namespace").unwrap_or("default").into(),
        source: source.into(),
        access_mode: read_access_mode(volume)?,
        read_only: volume.has("read_only"),
        per_alloc: volume.has("per_alloc"),
    };
    if !ask.read_only && !ask.access_mode.allows_writing() {
        let message = format!("a volume that is {} needs `read_only = true`", ask.access_mode.spelling());
        return Err(problem(volume.line_of("access_mode"), message));
    }
    match ask.refusal(group) {
        Some(reason) => Err(problem(volume.line, reason)),
        None => Ok(Some(ask)),
    }
}

/// A mode that is missing or not known is taken to be the one that bars nobody.
fn read_access_mode(volume: &Block) -> Fallible<AccessMode> {
    let Some(written) = volume.text("access_mode") else {
        return Ok(AccessMode::MultiNodeMultiWriter);
    };
    AccessMode::parse(written).ok_or_else(|| {
        let known = AccessMode::SPELLINGS.map(|(spelling, _)| spelling);
        unknown_name(volume.line_of("access_mode"), "access mode", written, known)
    })
}
