//! Seeded scenarios that use every step under every preset.

use crate::support::parse;
use placeground::api::report;
use placeground::random::Rng;
use placeground::scenario::Scenario;

/// With how many times larger jobs are than the least.
struct Dice(Rng, u32);

impl Dice {
    fn up_to(&mut self, most: u32) -> u32 {
        1 + self.0.below(most)
    }

    fn of<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.0.below(choices.len() as u32) as usize]
    }

    fn node(&mut self, name: &str) -> String {
        let (cpu, memory, rack) = (self.up_to(4) * 1000, self.up_to(4) * 1024, self.of(&["a", "b", "c"]));
        let disk = self.of(&["ssd", "ssd", "hdd"]);
        format!("{{name: {name}, cpu: {cpu}, memory: {memory}, labels: {{rack: {rack}, zone: {rack}, disk: {disk}}}}}")
    }

    fn step(&mut self, nodes: u32, serial: u32, presets: &[&str]) -> String {
        let (job, node) = (self.of(&["web", "api", "db"]), format!("n{}", self.up_to(nodes)));
        match if serial < 2 { 0 } else { self.0.below(23) } {
            0..=3 => {
                let kind = self.of(&["", "", "", "type: system, ", "type: batch, ", "type: batch, duration: 90s, "]);
                let rule = self.of(&["", "", "spread: rack, ", "limit: {rack: 2}, ", "limit: {host: 1}, ", "require: {disk: ssd}, "]);
                let rank = self.of(&["", "", "priority: 80, ", "production: true, ", "max_parallel: 2, "]);
                let (count, cpu, memory) = (self.up_to(6 * self.1), self.up_to(9) * 100, self.up_to(8) * 128);
                format!("submit: {{job: {job}, {kind}{rule}{rank}count: {count}, cpu: {cpu}, memory: {memory}}}")
            }
            4 => format!("deploy: {{job: {job}, healthy: {}}}", self.of(&["true", "true", "false"])),
            5 | 6 => format!("deploy: {{job: {job}, canary: {}}}", self.up_to(3)),
            7..=9 => format!("{}: {job}", self.of(&["promote", "promote", "promote", "rollback", "stop"])),
            10 | 11 => format!("scale: {{job: {job}, count: {}}}", self.0.below(9 * self.1)),
            12 | 13 => format!("{}: {{job: {job}, node: {node}}}", self.of(&["crash", "evict"])),
            14..=16 => format!("{}: [{node}]", self.of(&["fail", "drain", "recover", "recover", "cordon"])),
            17 => format!("add: [{}]", self.node(&format!("spare{serial}"))),
            18 => format!("relabel: {{nodes: [{node}], labels: {{disk: hdd, rack: d}}}}"),
            19 => format!("wait: {}", self.of(&["30s", "11m", "2h"])),
            21 => format!("rebalance: {{job: {job}{}}}", self.of(&["", ", over: rack"])),
            20 => format!("policy: {}", self.of(presets)),
            _ => "churn: {job: work, for: 3m, rate: [1, 3], sizes: [{cpu: 300, memory: 256}], lifetime: [30s, 4m], production: 0.5}".into(),
        }
    }
}

/// A scenario that runs to its end: a step that would be refused is left out.
pub fn scenario(seed: u64, most_nodes: u32, tries: u32) -> Scenario {
    let presets = placeground::catalog::presets().unwrap();
    let presets: Vec<&str> = presets.iter().map(|preset| preset.name.as_str()).collect();
    let mut dice = Dice(Rng::seeded(seed), 1);
    let count = dice.up_to(most_nodes - 1) + 1;
    let nodes: Vec<String> = (1..=count).map(|number| dice.node(&format!("n{number}"))).collect();
    let policy = match presets[seed as usize % presets.len()] {
        "nomad" => "{preset: nomad, preemption: {service: true, batch: true}}",
        preset => preset,
    };
    let mut scenario = parse(&format!("seed: {seed}\npolicy: {policy}\nnodes: [{}]", nodes.join(", ")));
    (0..tries).for_each(|serial| try_step(&mut scenario, &dice.step(count, serial, &presets)));
    scenario
}

fn try_step(scenario: &mut Scenario, step: &str) {
    scenario.steps.extend(parse(&format!("steps:\n  - {step}")).steps);
    if report::summary(scenario).is_err() {
        scenario.steps.pop();
    }
}

const JOBSPEC: &str = r#"job "mixed" {
  affinity {
    attribute = "${meta.disk}"
    value = "ssd"
    weight = WEIGHT
  }
  spread {
    attribute = "${meta.rack}"
    target "a" { percent = 60 }
    target "b" { percent = SHARE }
  }
  dynamic "group" {
    for_each = ["one", "two"]
    labels = [group.value]
    content {
      count = 20
      task "main" { driver = "docker" }
    }
  }
}"#;

/// Like [`scenario`], on enough nodes, with large enough jobs, for the engine to remember answers and sort nodes.
pub fn large(seed: u64, policy: &str) -> Scenario {
    let mut dice = Dice(Rng::seeded(seed), 12);
    let count = 32 + dice.up_to(if seed.is_multiple_of(4) { 90 } else { 16 });
    let nodes: Vec<String> = (1..=count).map(|number| dice.node(&format!("n{number}"))).collect();
    let mut scenario = parse(&format!("seed: {seed}\npolicy: {policy}\nnodes: [{}]", nodes.join(", ")));
    for serial in 0..10 {
        let step = match dice.up_to(8) {
            1 => {
                let (count, rule) = (dice.up_to(3), dice.of(&["", "spread: rack, ", "limit: {rack: 1}, "]));
                format!("submit: {{job: many{serial}-, {rule}count: {count}, copies: 15, memory: 128}}")
            }
            2 => {
                let text = JOBSPEC
                    .replace("WEIGHT", dice.of(&["50", "-30"]))
                    .replace("SHARE", dice.of(&["0", "25"]));
                format!("submit: {{nomad: {text:?}}}")
            }
            _ => dice.step(count, serial, &[policy]),
        };
        try_step(&mut scenario, &step);
    }
    scenario
}
