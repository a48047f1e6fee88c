//! Constraints, affinities and spreads.

use super::tree::Block;
use super::{Fallible, Notes, problem, said_at};
use crate::model::{Affinity, Condition, GroupSpec, JobKind, Limit, Operand, Operator, Scope, Spread};
use crate::problem::Problem;
use std::collections::BTreeSet;

const DISTINCT: [&str; 2] = ["distinct_hosts", "distinct_property"];
/// Keys that give an operator and its value at once. The last one present wins.
const SHORT_FORMS: [&str; 6] = ["version", "semver", "regexp", "set_contains_any", "set_contains_all", "set_contains"];
const NODE_FACTS: [&str; 5] =
    ["${node.unique.name}", "${node.unique.id}", "${node.datacenter}", "${node.class}", "${node.pool}"];

#[derive(Clone, Default)]
pub struct Rules {
    pub constraints: Vec<Condition>,
    pub affinities: Vec<Affinity>,
    distinct_hosts: Option<Scope>,
    limits: Vec<Limit>,
    spreads: Vec<Spread>,
    /// Roughly the bytes that the rules take.
    size: usize,
}

impl Rules {
    /// Adds a block's rules. `scope` is `None` for a task or a device.
    pub fn add(&mut self, block: &Block, scope: Option<Scope>, kind: JobKind, notes: &mut Notes) -> Fallible<()> {
        for rule in &block.blocks {
            match rule.shape.kind {
                "constraint" => self.constraint(rule, scope, notes)?,
                soft @ ("affinity" | "spread") if kind == JobKind::System => {
                    return Err(problem(
                        rule.line,
                        format!("a system job runs on every node, so it takes no `{soft}`"),
                    ));
                }
                "affinity" => self.affinity(rule, notes)?,
                "spread" => self.spreads.push(spread(rule, notes)?),
                _ => continue,
            }
            let parts = rule.blocks.iter().chain([rule]);
            let entries = parts.clone().flat_map(|part| part.entries.values());
            self.size += entries
                .map(|entry| entry.value.size())
                .chain(parts.map(|it| 64 + it.label.len()))
                .sum::<usize>();
        }
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn give_to(self, group: &mut GroupSpec) {
        group.constraints = self.constraints;
        group.affinities = self.affinities;
        group.distinct_hosts = self.distinct_hosts;
        group.limits = self.limits;
        group.spreads = self.spreads;
    }

    fn constraint(&mut self, rule: &Block, scope: Option<Scope>, notes: &mut Notes) -> Fallible<()> {
        let short = DISTINCT
            .into_iter()
            .rfind(|key| rule.get(key).is_some_and(|value| *value != "".into()));
        let Some(operator) = short.or(rule.text("operator").filter(|operator| DISTINCT.contains(operator))) else {
            let condition = self.condition(rule, notes)?;
            self.constraints.push(condition);
            return Ok(());
        };
        let scope = scope.ok_or_else(|| problem(rule.line, format!("`{operator}` belongs to a job or a group")))?;
        if operator == "distinct_hosts" {
            let off = ["0", "f", "F", "false", "False", "FALSE"].contains(&rule.text("value").unwrap_or_default());
            if rule.flag("distinct_hosts").unwrap_or(!off) {
                self.distinct_hosts.get_or_insert(scope);
            }
            return Ok(());
        }
        let key = if short.is_some() { operator } else { "attribute" };
        let most = rule
            .text("value")
            .map_or(Some(1), |most| most.parse().ok().filter(|most| *most > 0));
        let most = most.ok_or_else(|| {
            problem(rule.line_of("value"), "the `value` of `distinct_property` is a whole number, 1 or more")
        })?;
        self.limits
            .push(Limit { attribute: attribute(rule, key, notes)?, most, scope });
        Ok(())
    }

    fn affinity(&mut self, rule: &Block, notes: &mut Notes) -> Fallible<()> {
        let condition = self.condition(rule, notes)?;
        if matches!(condition.operator, Operator::IsSet | Operator::IsNotSet) {
            let message = format!("an affinity cannot use `{}`; only a constraint can", condition.operator.spelling());
            return Err(problem(rule.line_of("operator"), message));
        }
        match rule.whole("weight").unwrap_or(50) {
            0 => return Err(problem(rule.line_of("weight"), "an affinity's `weight` cannot be 0")),
            weight => self.affinities.push(Affinity { condition, weight }),
        }
        Ok(())
    }

    fn condition(&mut self, rule: &Block, notes: &mut Notes) -> Fallible<Condition> {
        let short = SHORT_FORMS.into_iter().rfind(|key| rule.has(key));
        let spelling = short.or(rule.text("operator")).unwrap_or("=");
        let operator = Operator::parse(spelling).ok_or_else(|| {
            let known = Operator::SPELLINGS.iter().map(|(spelling, _)| *spelling).chain(DISTINCT);
            said_at(rule.line_of("operator"), Problem::unknown("operator", spelling, known))
        })?;
        let key = short.unwrap_or("value");
        let fault = |message: String| problem(rule.line_of(key), message);
        let left = attribute(rule, "attribute", notes)?;
        let right = match (operator, rule.text(key)) {
            (Operator::IsSet | Operator::IsNotSet, Some(_)) => Err(fault(format!("`{spelling}` takes no `value`"))),
            (Operator::IsSet | Operator::IsNotSet | Operator::Regexp, None) => Ok(Operand::Text(String::new())),
            (_, None) => Err(fault(format!("this {} needs a `value` that is not empty", rule.shape.kind))),
            (_, Some(value)) => Ok(Operand::parse(value)),
        }?;
        if let (Operand::Text(_), Operand::Text(_)) = (&left, &right) {
            let advice = "so it is the same for every node; a node's facts are written as \"${meta.rack}\"";
            notes.warn(rule.line, format!("both sides of this {} are plain text, {advice}", rule.shape.kind));
        }
        if let (Operator::Regexp, Operand::Text(pattern)) = (operator, &right) {
            notes.spend(compiled_size(pattern), rule.line)?;
            self.size += compiled_size(pattern);
        }
        Condition::new(left, operator, right).map_err(fault)
    }
}

/// A rough bound on the bytes of a compiled pattern, in which each `{n}` writes its part out n times.
fn compiled_size(pattern: &str) -> usize {
    let counts = pattern.split('{').skip(1).filter_map(|rest| {
        rest.split('}')
            .next()?
            .split(',')
            .filter_map(|count| count.trim().parse::<usize>().ok())
            .max()
    });
    counts
        .fold(32 * pattern.len(), |size, count| size.saturating_mul(count.max(1)))
        .min(1 << 20)
}

/// Nomad refuses a constraint on a fact that no node can have, but lets an affinity or a spread through.
fn attribute(rule: &Block, key: &str, notes: &mut Notes) -> Fallible<Operand> {
    let line = rule.line_of(key);
    let text = rule
        .text(key)
        .ok_or_else(|| problem(line, format!("this {} needs an `attribute`", rule.shape.kind)))?;
    let open = ["${attr.", "${meta.", "${device."]
        .iter()
        .any(|prefix| text.starts_with(prefix));
    if text.starts_with('$') && !(open && text.ends_with('}')) && !NODE_FACTS.contains(&text) {
        let unknown = Problem::unknown("attribute", text, NODE_FACTS.into_iter().chain(["${attr.…}", "${meta.…}"]));
        if rule.shape.kind == "constraint" {
            return Err(said_at(line, unknown));
        }
        notes.warn(line, format!("no node has the {}", unknown.message));
    }
    Ok(Operand::parse(text))
}

fn spread(rule: &Block, notes: &mut Notes) -> Fallible<Spread> {
    let attribute = attribute(rule, "attribute", notes)?;
    if matches!(attribute, Operand::Text(_)) {
        notes.warn(
            rule.line,
            "this spread's `attribute` is plain text; a node's facts are written as \"${meta.rack}\"",
        );
    }
    let (mut targets, mut seen) = (Vec::new(), BTreeSet::new());
    for target in rule.all("target") {
        let value = target.text("value").unwrap_or(&target.label);
        if !seen.insert(value) {
            return Err(problem(target.line, format!("the spread already has a target `{value}`")));
        }
        targets.push((value.to_owned(), target.whole("percent").unwrap_or(0)));
    }
    match targets.iter().map(|(_, percent)| percent).sum::<u32>() {
        0..=100 => Ok(Spread { attribute, weight: rule.whole("weight").unwrap_or(50), targets }),
        sum => Err(problem(rule.line, format!("the targets of this spread add up to {sum}%, which is past 100%"))),
    }
}
