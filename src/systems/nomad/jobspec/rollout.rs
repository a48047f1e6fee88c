//! Reads the `update`, `migrate` and `reschedule` blocks. A group's block overrides the job's, key by key.

use super::Fallible;
use super::notes::{Notes, problem, unknown_name};
use super::tree::Block;
use crate::model::{GroupSpec, JobKind, Millis, Reschedule, Update};

const DELAY_FUNCTIONS: [&str; 3] = ["constant", "exponential", "fibonacci"];

/// Reads the three blocks into `spec`, which comes with the defaults for its kind of job.
pub fn read(job: &Block, group: &Block, kind: JobKind, spec: &mut GroupSpec, notes: &mut Notes) -> Fallible<()> {
    if let Some(update) = merged_block(job, group, "update") {
        if kind.is_batch() {
            check_batch_update(&update, notes)?;
        } else {
            spec.update = read_update(&update, spec.update, notes);
        }
    }
    if let Some(migrate) = merged_block(job, group, "migrate") {
        if kind == JobKind::Service {
            spec.migrate_parallel = migrate.whole("max_parallel").unwrap_or(1);
        } else if !is_blank(&migrate) {
            notes.nomad_refuses(migrate.line, "only a service takes `migrate`");
        }
    }
    if let Some(reschedule) = merged_block(job, group, "reschedule") {
        if !kind.on_every_node() {
            read_reschedule(&reschedule, kind, &mut spec.reschedule, notes)?;
        } else if !is_blank(&reschedule) {
            notes.nomad_refuses(reschedule.line, "a job for every node takes no `reschedule`");
        }
    }
    Ok(())
}

/// Returns the group's block of this kind, with the keys that it lacks taken from the job's.
pub fn merged_block(job: &Block, group: &Block, kind: &str) -> Option<Block> {
    let of_job = job.block(kind);
    let mut merged = group.block(kind).or(of_job)?.clone();
    if let Some(of_job) = of_job {
        for (key, attribute) in &of_job.attributes {
            merged.attributes.entry(key).or_insert_with(|| attribute.clone());
        }
    }
    Some(merged)
}

/// If a job lacks a block, Nomad's API returns one that is full of zeros. Such a block is no mistake.
fn is_blank(block: &Block) -> bool {
    block.attributes.values().all(|attribute| attribute.value.is_blank())
}

fn check_batch_update(block: &Block, notes: &mut Notes) -> Fallible<()> {
    if block.has("canary") {
        return Err(problem(block.line_of("canary"), "batch work has no deployments, so it takes no `canary`"));
    }
    if !is_blank(block) {
        notes.nomad_refuses(block.line, "batch work takes no `update`");
    }
    Ok(())
}

fn read_update(block: &Block, defaults: Update, notes: &mut Notes) -> Update {
    let update = Update {
        max_parallel: block.whole("max_parallel").unwrap_or(defaults.max_parallel),
        canary: block.whole("canary").unwrap_or(defaults.canary),
        auto_promote: block.has("auto_promote"),
        auto_revert: block.has("auto_revert"),
        min_healthy_time: block.duration("min_healthy_time").unwrap_or(defaults.min_healthy_time),
        healthy_deadline: block.duration("healthy_deadline").unwrap_or(defaults.healthy_deadline),
        progress_deadline: block.duration("progress_deadline").unwrap_or(defaults.progress_deadline),
    };
    if update.auto_promote && update.canary == 0 {
        notes.nomad_refuses(block.line_of("auto_promote"), "`auto_promote` needs a `canary`");
    }
    update
}

fn read_reschedule(block: &Block, kind: JobKind, policy: &mut Reschedule, notes: &mut Notes) -> Fallible<()> {
    let attempts = block.whole("attempts").or(policy.attempts).unwrap_or(0);
    let is_unlimited = block.flag("unlimited").unwrap_or(policy.attempts.is_none());
    if is_unlimited && attempts > 0 {
        let reason = "`reschedule` has both `attempts` and `unlimited`; set `unlimited = false` or `attempts = 0`";
        notes.nomad_refuses(block.line, reason);
    }
    policy.attempts = if is_unlimited { None } else { Some(attempts) };
    policy.interval = block.duration("interval").unwrap_or(policy.interval);
    policy.delay = block.duration("delay").unwrap_or(policy.delay);

    // In the model a delay always grows up to `max_delay`, so a constant one has the two equal.
    let max_delay = block.duration("max_delay").unwrap_or(default_max_delay(kind, policy));
    let function = block.text("delay_function").unwrap_or(default_delay_function(kind));
    policy.is_fibonacci = function == "fibonacci";
    policy.max_delay = match function {
        "constant" => policy.delay,
        "exponential" | "fibonacci" => max_delay.max(policy.delay),
        other => return Err(unknown_name(block.line_of("delay_function"), "delay function", other, DELAY_FUNCTIONS)),
    };
    Ok(())
}

pub fn default_delay_function(kind: JobKind) -> &'static str {
    if kind.is_batch() { "constant" } else { "exponential" }
}

/// Returns the `max_delay` of a jobspec that gives none. `defaults` is the model's policy for this kind of job.
pub fn default_max_delay(kind: JobKind, defaults: &Reschedule) -> Millis {
    if kind.is_batch() { Millis(0) } else { defaults.max_delay }
}
