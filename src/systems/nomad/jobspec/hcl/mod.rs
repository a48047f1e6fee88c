//! Reads HCL. hcl-rs's parser gives the syntax; it is evaluated here, since that library's evaluator
//! has no unknown values, no lines and no bounds.

mod blocks;
mod eval;
mod functions;
mod glance;
mod json_form;
mod operators;
mod reference;
mod template;
mod tidy;
mod variables;

pub use json_form::to_hcl;

use super::schema::JOB;
use super::tree::Block;
use super::{Fallible, Notes, Vars, problem, said_at};
use crate::limits;
use crate::problem::Problem;
use eval::{Evaluator, Local};
use hcl_edit::expr::Expression;
use hcl_edit::structure::{Body, Structure};
use tidy::Tidied;

const TOP: [&str; 4] = ["job", "variable", "variables", "locals"];

/// `typed` is false for text made from JSON, whose spelling is not the user's.
pub fn read(text: &str, typed: bool, vars: &Vars, submission: usize, notes: &mut Notes) -> Fallible<Block> {
    let (source, body) = parse(text).map_err(|error| hint_at_templates(text, error))?;
    if let Some((spelling, line)) = source.older.filter(|_| typed) {
        notes.warn(line, format!("{spelling} is HCL1, which Nomad no longer reads; it is read here as HCL1 had it"));
    }
    let mut evaluator = Evaluator::new(&source, submission);
    let (mut job, mut declarations) = (None, Vec::new());
    for structure in body.iter() {
        let line = evaluator.line_of(structure);
        let Structure::Block(block) = structure else {
            return Err(problem(line, "a key cannot stand outside a block; a jobspec is `job \"name\" { … }`"));
        };
        match source.key(&block.ident) {
            "job" if job.is_some() => return Err(problem(line, "a jobspec has one job; submit this one by itself")),
            "job" => job = Some((block, line)),
            "variable" | "variables" => declarations.extend(evaluator.declarations(block)?),
            "locals" => {
                for local in block.body.attributes() {
                    let name = source.key(&local.key);
                    if evaluator.locals.insert(name, Local::Unread(&local.value)).is_some() {
                        return Err(problem(evaluator.line_of(local), format!("local `{name}` is defined twice")));
                    }
                }
            }
            other => return Err(said_at(line, Problem::unknown("top-level block", other, TOP))),
        }
    }
    notes.name = job.and_then(|(job, _)| job.labels.first()).map(|name| name.as_str().into());
    notes.variables = declarations
        .iter()
        .map(|it| evaluator.describe(it, vars.contains_key(it.name)))
        .collect();
    declarations
        .iter()
        .try_for_each(|it| evaluator.assign(it, vars.get(it.name)))?;
    declarations.iter().try_for_each(|it| evaluator.validate(it))?;

    let (job, line) = job.ok_or_else(|| problem(1, "there is no job here; a jobspec is `job \"name\" { … }`"))?;
    let name = job
        .labels
        .first()
        .ok_or_else(|| problem(line, "a `job` needs a name, as in `job \"web\" { … }`"))?;
    let mut tree = Block::new(&JOB, name.as_str().into(), line);
    evaluator.fill(&mut tree, &job.body)?;
    notes.spend(limits::JOBSPEC_WORK - evaluator.budget, line)?;
    Ok(tree)
}

fn parse(text: &str) -> Fallible<(Tidied, Body)> {
    let source = tidy::tidy(text)?;
    let body = hcl_edit::parser::parse_body(&source.text).map_err(|error| {
        problem(source.line(error.location().offset()), format!("this is not valid HCL: {}", error.message()))
    })?;
    Ok((source, body))
}

fn attribute<'a>(source: &Tidied, body: &'a Body, key: &str) -> Option<&'a Expression> {
    body.attributes().find(|it| source.key(&it.key) == key).map(|it| &it.value)
}

fn hint_at_templates(text: &str, mut error: Problem) -> Problem {
    let line = text
        .lines()
        .nth(super::line_in(&error).saturating_sub(1))
        .unwrap_or_default();
    if ["[[", "{{", "{%", "<%"].iter().any(|mark| line.contains(mark)) {
        error.message += "; if this is a template, such as Nomad Pack's or Levant's, render it first";
    }
    error
}
