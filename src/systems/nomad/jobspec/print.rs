//! Writes a job as HCL again. It is written from what the scheduler sees, so nothing else can get in.

use super::Jobspec;
use super::job::{KINDS, Outline};
use super::tasks::{Phase, Task};
use crate::model::{Affinity, Condition, GroupSpec, JobKind, JobSpec, Limit, Millis, Operator, Scope, Spread};
use std::fmt::Display;

/// The lines of a block's body.
#[derive(Default)]
struct Body(Vec<String>);

impl Jobspec {
    /// The job with only what bears on placement. `revision` numbers each group's tasks, to stand
    /// for all that is left out: two groups get the same number only if their fingerprints are equal.
    pub fn print(&self, mut revision: impl FnMut(&GroupSpec) -> usize) -> String {
        let (spec, usual) = (&self.spec, JobSpec::new(String::new(), JobKind::Service));
        let mut job = Body::default();
        let kind = KINDS
            .iter()
            .find(|(_, kind)| *kind == spec.kind)
            .map_or("", |(name, _)| name);
        job.text("namespace", self.namespace.as_deref().unwrap_or_default(), "");
        job.text("type", kind, "service");
        job.key("priority", spec.priority, usual.priority);
        job.key("datacenters", list(&spec.datacenters), list(&usual.datacenters));
        job.text("node_pool", &spec.pool, &usual.pool);
        job.0.extend(spec.on_demand.then(|| "parameterized {}".into()));
        if let Some((group, outline)) = spec.groups.first().zip(self.outlines.first()) {
            job.stubs(outline, "job");
            job.distinct(group, Scope::Job);
        }
        for (group, outline) in spec.groups.iter().zip(&self.outlines) {
            job.block(&named("group", &group.name), |body| body.group(group, outline, spec.kind, revision(group)));
        }
        let mut file = Body::default();
        file.block(&named("job", &spec.name), |body| *body = job);
        file.0.join("\n") + "\n"
    }
}

impl Body {
    fn key<T: Display + PartialEq>(&mut self, key: &str, value: T, default: T) {
        if value != default {
            self.0.push(format!("{key} = {value}"));
        }
    }

    fn text(&mut self, key: &str, value: &str, default: &str) {
        self.key(key, quoted(value), quoted(default));
    }

    /// Nomad has no unit longer than the hour.
    fn duration(&mut self, key: &str, value: Millis, default: Millis) {
        let spelt = |Millis(millis)| {
            let units = [("h", 3_600_000), ("m", 60_000), ("s", 1000)];
            let (unit, size) = units.into_iter().find(|(_, size)| millis % size == 0).unwrap_or(("ms", 1));
            format!("{}{unit}", millis / size)
        };
        self.text(key, &spelt(value), &spelt(default));
    }

    /// A block with no label is left out if it would be empty.
    fn block(&mut self, header: &str, fill: impl FnOnce(&mut Self)) {
        let mut body = Self::default();
        fill(&mut body);
        match body.0.as_slice() {
            [] if !header.ends_with('"') => {}
            [] => self.0.push(format!("{header} {{}}")),
            [only] if !only.ends_with('}') => self.0.push(format!("{header} {{ {only} }}")),
            lines => {
                self.0.push(format!("{header} {{"));
                self.0.extend(lines.iter().map(|line| format!("  {line}")));
                self.0.push("}".into());
            }
        }
    }

    fn stubs(&mut self, outline: &Outline, inside: &str) {
        self.0.extend(
            outline
                .unmodelled
                .iter()
                .filter(|rule| rule.inside == inside)
                .map(|rule| rule.stub.into()),
        );
    }

    fn group(&mut self, group: &GroupSpec, outline: &Outline, kind: JobKind, revision: usize) {
        let usual = GroupSpec::new(String::new(), kind);
        self.key("count", group.count, usual.count);
        self.block("meta", |body| body.key("revision", revision, 1));
        self.distinct(group, Scope::Group);
        self.conditions(&group.constraints, &group.affinities);
        group.spreads.iter().for_each(|spread| self.spread(spread));
        self.rollout(group, &usual, outline, kind);
        self.block("ephemeral_disk", |body| {
            body.key("size", group.ask.disk, usual.ask.disk);
            body.key("sticky", group.sticky, false);
        });
        self.block("network", |body| {
            body.stubs(outline, "network");
            for (at, port) in group.ports.iter().enumerate() {
                body.block(&format!("port \"port{}\"", at + 1), |body| {
                    body.key("static", port.number, 0);
                    body.text("host_network", &port.network, "default");
                });
            }
        });
        for (at, volume) in group.volumes.iter().enumerate() {
            self.block(&format!("volume \"volume{}\"", at + 1), |body| {
                body.text("type", "host", "");
                body.text("source", &volume.source, "");
                body.key("read_only", volume.read_only, false);
                body.key("per_alloc", volume.per_alloc, false);
                body.stubs(outline, "volume");
            });
        }
        self.stubs(outline, "group");
        for task in &outline.tasks {
            self.block(&named("task", &task.name), |body| body.task(task, outline));
        }
    }

    fn distinct(&mut self, group: &GroupSpec, scope: Scope) {
        self.block("constraint", |body| body.key("distinct_hosts", group.distinct_hosts == Some(scope), false));
        for Limit { attribute, most, .. } in group.limits.iter().filter(|limit| limit.scope == scope) {
            self.block("constraint", |body| {
                body.text("distinct_property", &attribute.to_string(), "");
                body.text("value", &most.to_string(), "1");
            });
        }
    }

    fn conditions(&mut self, constraints: &[Condition], affinities: &[Affinity]) {
        let sides = |body: &mut Self, condition: &Condition| {
            body.text("attribute", &condition.left.to_string(), "");
            body.text("operator", condition.operator.spelling(), Operator::Equal.spelling());
            body.text("value", &condition.right.to_string(), "");
        };
        constraints
            .iter()
            .for_each(|condition| self.block("constraint", |body| sides(body, condition)));
        for affinity in affinities {
            self.block("affinity", |body| {
                sides(body, &affinity.condition);
                body.key("weight", affinity.weight, 50);
            });
        }
    }

    fn spread(&mut self, spread: &Spread) {
        self.block("spread", |body| {
            body.text("attribute", &spread.attribute.to_string(), "");
            body.key("weight", spread.weight, 50);
            for (value, percent) in &spread.targets {
                body.block(&named("target", value), |body| body.0.push(format!("percent = {percent}")));
            }
        });
    }

    fn rollout(&mut self, group: &GroupSpec, usual: &GroupSpec, outline: &Outline, kind: JobKind) {
        self.block("update", |body| {
            let (it, usual) = (group.update, usual.update);
            body.key("max_parallel", it.max_parallel, usual.max_parallel);
            body.key("canary", it.canary, usual.canary);
            body.key("auto_promote", it.auto_promote, false);
            body.key("auto_revert", it.auto_revert, false);
            body.duration("min_healthy_time", it.min_healthy_time, usual.min_healthy_time);
            body.duration("healthy_deadline", it.healthy_deadline, usual.healthy_deadline);
            body.duration("progress_deadline", it.progress_deadline, usual.progress_deadline);
            body.stubs(outline, "update");
        });
        self.block("migrate", |body| body.key("max_parallel", group.migrate_parallel, usual.migrate_parallel));
        self.block("reschedule", |body| {
            let (it, usual) = (group.reschedule, usual.reschedule);
            body.stubs(outline, "reschedule");
            let grows = it.max_delay > it.delay || !body.0.is_empty();
            if body.0.is_empty() {
                let name = |grows| if grows { "exponential" } else { "constant" };
                body.text("delay_function", name(grows), name(!kind.is_batch()));
            }
            body.key("unlimited", it.attempts.is_none(), usual.attempts.is_none());
            body.key("attempts", it.attempts.unwrap_or(0), usual.attempts.unwrap_or(0));
            body.duration("interval", it.interval, usual.interval);
            body.duration("delay", it.delay, usual.delay);
            if grows {
                body.duration("max_delay", it.max_delay, if kind.is_batch() { Millis(0) } else { usual.max_delay });
            }
        });
    }

    fn task(&mut self, task: &Task, outline: &Outline) {
        self.text("driver", task.driver.as_deref().unwrap_or_default(), "");
        self.block("lifecycle", |body| {
            let hook = match task.phase {
                Phase::Before | Phase::BeforeAndMain => "prestart",
                Phase::Main => "",
                Phase::After => "poststop",
            };
            body.text("hook", hook, "");
            body.key("sidecar", task.phase == Phase::BeforeAndMain, false);
        });
        self.block("resources", |body| {
            body.key("cpu", task.ask.cpu, 0);
            body.key("cores", task.cores, 0);
            body.key("memory", task.ask.memory, 0);
            body.stubs(outline, "resources");
            for device in &task.devices {
                body.block(&named("device", &device.name), |body| {
                    body.key("count", device.count, 1);
                    body.conditions(&device.constraints, &device.affinities);
                });
            }
        });
    }
}

fn named(kind: &str, label: &str) -> String {
    format!("{kind} {}", escaped(label))
}

fn list(texts: &[String]) -> String {
    format!("[{}]", texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(", "))
}

/// A plain reference to a node's facts reads back as it is; any other `${` must be escaped.
fn quoted(text: &str) -> String {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
    };
    let path = text
        .strip_prefix("${")
        .and_then(|text| text.strip_suffix('}'))
        .and_then(|it| it.split_once('.'));
    match path {
        Some(("node" | "attr" | "meta" | "device", rest))
            if rest.split('.').all(is_name) && rest.len() < crate::limits::NAME_BYTES =>
        {
            format!("\"{text}\"")
        }
        _ => escaped(text),
    }
}

fn escaped(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace("${", "\\u0024{").replace("%{", "\\u0025{")
}
