//! `update`, `migrate` and `reschedule`, each of which a group overrides key by key.

use super::tree::Block;
use super::{Fallible, Notes, problem, said_at};
use crate::model::{GroupSpec, JobKind, Millis, Reschedule, Update};
use crate::problem::Problem;

pub fn read(job: &Block, block: &Block, kind: JobKind, group: &mut GroupSpec, notes: &mut Notes) -> Fallible<()> {
    if let Some(it) = merged(job, block, "update") {
        update(&it, kind, &mut group.update, notes)?;
    }
    match merged(job, block, "migrate") {
        Some(it) if kind == JobKind::Service => group.migrate_parallel = it.whole("max_parallel").unwrap_or(1),
        Some(it) if !is_blank(&it) => notes.nomad_refuses(it.line, "only a service takes `migrate`"),
        _ => {}
    }
    match merged(job, block, "reschedule") {
        Some(it) if !kind.on_every_node() => reschedule(&it, kind, &mut group.reschedule, notes)?,
        Some(it) if !is_blank(&it) => notes.nomad_refuses(it.line, "a job for every node takes no `reschedule`"),
        _ => {}
    }
    Ok(())
}

pub fn merged(job: &Block, group: &Block, kind: &str) -> Option<Block> {
    let mut merged = group.one(kind).or(job.one(kind))?.clone();
    for (key, entry) in job.one(kind).into_iter().flat_map(|outer| &outer.entries) {
        merged.entries.entry(key).or_insert_with(|| entry.clone());
    }
    Some(merged)
}

/// A server writes a block that a job lacks as one full of zeros.
fn is_blank(block: &Block) -> bool {
    block.entries.values().all(|entry| entry.value.is_blank())
}

fn update(it: &Block, kind: JobKind, update: &mut Update, notes: &mut Notes) -> Fallible<()> {
    if kind.is_batch() {
        if it.has("canary") {
            return Err(problem(it.line_of("canary"), "batch work has no deployments, so it takes no `canary`"));
        }
        if !is_blank(it) {
            notes.nomad_refuses(it.line, "batch work takes no `update`");
        }
        return Ok(());
    }
    *update = Update {
        max_parallel: it.whole("max_parallel").unwrap_or(update.max_parallel),
        canary: it.whole("canary").unwrap_or(update.canary),
        auto_promote: it.has("auto_promote"),
        auto_revert: it.has("auto_revert"),
        min_healthy_time: it.duration("min_healthy_time").unwrap_or(update.min_healthy_time),
        healthy_deadline: it.duration("healthy_deadline").unwrap_or(update.healthy_deadline),
        progress_deadline: it.duration("progress_deadline").unwrap_or(update.progress_deadline),
    };
    if update.auto_promote && update.canary == 0 {
        notes.nomad_refuses(it.line_of("auto_promote"), "`auto_promote` needs a `canary`");
    }
    Ok(())
}

fn reschedule(it: &Block, kind: JobKind, policy: &mut Reschedule, notes: &mut Notes) -> Fallible<()> {
    let attempts = it.whole("attempts").or(policy.attempts).unwrap_or(0);
    let unlimited = it.flag("unlimited").unwrap_or(policy.attempts.is_none());
    if unlimited && attempts > 0 {
        let message = "`reschedule` has both `attempts` and `unlimited`; set `unlimited = false` or `attempts = 0`";
        notes.nomad_refuses(it.line, message);
    }
    policy.attempts = (!unlimited).then_some(attempts);
    policy.interval = it.duration("interval").unwrap_or(policy.interval);
    policy.delay = it.duration("delay").unwrap_or(policy.delay);
    let most = it
        .duration("max_delay")
        .unwrap_or(if kind.is_batch() { Millis(0) } else { policy.max_delay });
    policy.max_delay =
        match it
            .text("delay_function")
            .unwrap_or(if kind.is_batch() { "constant" } else { "exponential" })
        {
            "constant" => policy.delay,
            "exponential" | "fibonacci" => most.max(policy.delay),
            other => {
                let unknown = Problem::unknown("delay function", other, ["constant", "exponential", "fibonacci"]);
                return Err(said_at(it.line_of("delay_function"), unknown));
            }
        };
    Ok(())
}
