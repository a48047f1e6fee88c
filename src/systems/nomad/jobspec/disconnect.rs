//! Reads a group's `disconnect` block.

use super::Fallible;
use super::notes::{Notes, problem, unknown_name};
use super::schema::ValueType;
use super::tree::{Block, convert};
use crate::limits;
use crate::model::{JobKind, Millis};
use crate::systems::nomad::model::{Disconnect, Reconcile};

pub fn read(group: &Block, kind: JobKind, notes: &mut Notes) -> Fallible<Disconnect> {
    let defaults = Disconnect::default();
    let Some(block) = group.block("disconnect") else { return Ok(defaults) };
    let mut disconnect = Disconnect {
        lost_after: block.duration("lost_after").unwrap_or(defaults.lost_after),
        replace: block.flag("replace").unwrap_or(defaults.replace),
        reconcile: read_reconcile(block)?.unwrap_or(defaults.reconcile),
        ..defaults
    };
    let Some(stop_after) = block.duration("stop_on_client_after").filter(|time| *time > Millis(0)) else {
        return Ok(disconnect);
    };
    let line = block.line_of("stop_on_client_after");
    if disconnect.lost_after > Millis(0) {
        return Err(problem(line, "a `disconnect` block takes `lost_after` or `stop_on_client_after`, not both"));
    }
    if kind.on_every_node() {
        notes.nomad_refuses(line, "a job for every node takes no `stop_on_client_after`");
    } else {
        let total = stop_after + Disconnect::extra_time_to_kill(longest_kill_timeout(group));
        disconnect.stop_on_client_after = total.min(Millis::seconds(limits::SECONDS));
    }
    Ok(disconnect)
}

fn read_reconcile(block: &Block) -> Fallible<Option<Reconcile>> {
    let Some(written) = block.text("reconcile") else { return Ok(None) };
    match Reconcile::SPELLINGS.into_iter().find(|(spelling, _)| *spelling == written) {
        Some((_, reconcile)) => Ok(Some(reconcile)),
        None => {
            let known = Reconcile::SPELLINGS.map(|(spelling, _)| spelling);
            Err(unknown_name(block.line_of("reconcile"), "way to reconcile", written, known))
        }
    }
}

fn longest_kill_timeout(group: &Block) -> Millis {
    let written = group.blocks_of("task").filter_map(|task| task.get("kill_timeout"));
    let millis = written.filter_map(|value| convert(value, ValueType::Duration).ok()?.whole().ok());
    Millis(millis.max().unwrap_or(0).unsigned_abs())
}
