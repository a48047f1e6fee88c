//! `placeground compare`.

use super::input::{Input, Overrides};
use super::seeds::{self, Seeds};
use super::terminal::{line, tell};
use super::{Failure, Format, run::write_explanation, table, write_json};
use crate::analysis::{self, Comparison, MEASURES, Scorecard, percent};
use crate::api::sheets;
use crate::catalog::Policy;
use crate::record::{Picture, count};
use crate::scenario::Scenario;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

const RUNS: u64 = 200;

#[derive(clap::Args)]
pub struct Arguments {
    /// One scenario to try in several ways, or several to set side by side
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// A variant under this preset; repeat it, or list several with commas
    #[arg(long, visible_alias = "policies", value_name = "PRESET", value_delimiter = ',')]
    policy: Vec<String>,
    /// A variant with this option changed; where files or policies already make several, it changes them all
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Use this seed in place of the file's
    #[arg(long, value_parser = super::input::seed_parser())]
    seed: Option<u64>,
    #[command(flatten)]
    seeds: Seeds,
    /// Take skew and the worst failure over this label's values, in place of nodes
    #[arg(long, value_name = "LABEL")]
    over: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Each variant with its name. A lone policy, or a lone change, is set beside the file as it is.
fn variants(arguments: &Arguments) -> Result<Vec<(String, Input)>, Failure> {
    let Arguments { files, policy, set, seed, .. } = arguments;
    let with =
        |policy: Option<&String>, set: &[String]| Overrides { seed: *seed, policy: policy.cloned(), set: set.into() };
    let mut changes: Vec<Overrides> = policy.iter().map(|policy| with(Some(policy), set)).collect();
    match (files.len(), policy.len()) {
        (1, 0) => changes.extend(
            [with(None, &[])]
                .into_iter()
                .chain(set.chunks(1).map(|set| with(None, set))),
        ),
        (1, 1) => changes.insert(0, with(None, &[])),
        (_, 0) => changes.push(with(None, set)),
        _ => {}
    }
    let mut variants = Vec::new();
    for file in files {
        let plain = Input::load(file, &Overrides::default())?;
        for change in &changes {
            let input = plain.clone().with(change)?;
            let policy =
                Policy::build(&input.scenario.policy).map_err(|problem| input.fail(problem.within("policy")))?;
            variants.push((
                if files.len() > 1 {
                    format!("{}, {}", input.name, policy.summary)
                } else {
                    policy.summary
                },
                input,
            ));
        }
    }
    if !(2..=4).contains(&variants.len()) {
        let hint = "give two files, or --policy A,B, or --set KEY=VALUE";
        return Err(Failure::Input(format!(
            "compare takes two to four variants, and this makes {}: {hint}",
            variants.len()
        )));
    }
    let plain_names: Vec<_> = variants
        .iter()
        .map(|(name, input)| (name.clone(), &input.scenario.policy))
        .collect();
    let names = analysis::distinct_names(&plain_names);
    Ok(names
        .into_iter()
        .zip(variants)
        .map(|(name, (_, input))| (name, input))
        .collect())
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let variants = variants(arguments)?;
    let (seeds, mut cards) = (arguments.seeds.of(&variants[0].1.scenario, RUNS), Vec::new());
    for (name, input) in &variants {
        let score = |script: &_, seeds| analysis::score(script, seeds, arguments.over.as_deref());
        let card =
            seeds::across_cores(name, &input.scenario, seeds.clone(), score, |sum: &mut Scorecard, it| sum.merge(&it));
        cards.push((name.clone(), card.map_err(|problem| input.fail(problem))?));
    }
    let scenarios: Vec<Scenario> = variants
        .iter()
        .map(|(_, it)| Scenario { seed: seeds.start, ..it.scenario.clone() })
        .collect();
    let comparison = analysis::compare(&scenarios).map_err(|problem| variants[0].1.fail(problem))?;
    variants
        .iter()
        .zip(&comparison.timelines)
        .for_each(|((_, input), timeline)| input.warn(timeline.warnings.clone()));
    let overridden = analysis::overridden(&scenarios.iter().map(|it| (it, &it.policy)).collect::<Vec<_>>());
    overridden.iter().for_each(|warning| tell("warning", warning));
    Ok(match arguments.format {
        Format::Csv => write!(out, "{}", sheets::scoreboard(&cards).csv()),
        Format::Json => write_json(out, &as_json(&cards, &comparison)),
        Format::Text => {
            let expects: Vec<bool> = scenarios.iter().map(Scenario::has_expectations).collect();
            write_parting(out, &cards, &comparison, seeds.start)?;
            write_scoreboard(out, &cards, &comparison, &expects)
        }
    }?)
}

fn as_json(cards: &[(String, Scorecard)], comparison: &Comparison) -> Value {
    let variants = cards.iter().map(|(name, card)| {
        let means: Map<String, Value> = MEASURES
            .iter()
            .zip(card.means())
            .map(|(it, mean)| (it.key.into(), mean.into()))
            .collect();
        json!({"name": name, "runs": card.runs, "held": card.held, "unfinished": card.unfinished, "means": means})
    });
    let parting = comparison.parting.as_ref().map(|parting| {
        let sides = parting.sides.iter().map(|side| {
            side.as_ref()
                .map(|it| json!({"what": it.sentence, "why": it.explanation.headline}))
        });
        json!({"at": parting.at.to_string(), "sides": sides.collect::<Vec<_>>()})
    });
    json!({"variants": variants.collect::<Vec<_>>(), "parting": parting})
}

fn write_parting(
    out: &mut dyn Write,
    cards: &[(String, Scorecard)],
    comparison: &Comparison,
    seed: u64,
) -> io::Result<()> {
    let letters = || ('A'..).zip(cards);
    letters().try_for_each(|(letter, (name, _))| line(out, &format!("{letter}  {name}")))?;
    line(out, "")?;
    match &comparison.parting {
        None => line(out, &format!("With seed {seed}, every placement lands alike.")).and(line(out, ""))?,
        Some(parting) => {
            line(out, &format!("With seed {seed}, they part at placement {}:", parting.at))?;
            for ((letter, _), (side, timeline)) in letters().zip(parting.sides.iter().zip(&comparison.timelines)) {
                line(
                    out,
                    &format!(
                        "   {letter}  {}",
                        side.as_ref().map_or("It makes no such placement.", |side| &side.sentence)
                    ),
                )?;
                let mut picture = Picture::at_start(timeline);
                picture.seek(timeline, usize::MAX);
                side.iter()
                    .try_for_each(|side| write_explanation(out, &picture, &side.explanation))?;
            }
        }
    }
    Ok(())
}

/// `expects` says of each variant whether it has any expectation.
fn write_scoreboard(
    out: &mut dyn Write,
    cards: &[(String, Scorecard)],
    comparison: &Comparison,
    expects: &[bool],
) -> io::Result<()> {
    let letters = || ('A'..).zip(cards);
    let head = format!("At the end, mean of {}", count(cards[0].1.runs, "run"));
    let mut rows = vec![
        [head]
            .into_iter()
            .chain(letters().map(|(letter, _)| format!("{letter}  ")))
            .collect::<Vec<_>>(),
    ];
    let means: Vec<Vec<f64>> = cards.iter().map(|(_, card)| card.means()).collect();
    let ranked = Scorecard::are_comparable(cards.iter().map(|(_, card)| card));
    for (at, measure) in MEASURES.iter().enumerate() {
        let all: Vec<f64> = means.iter().map(|means| means[at]).collect();
        let cells = means.iter().zip(&comparison.timelines).map(|(own, timeline)| {
            let best = ranked && measure.better.is_best(own[at], &all);
            format!("{} {}", measure.show(own[at], &timeline.words.cpu_unit), if best { '*' } else { ' ' })
        });
        rows.push([measure.label.into()].into_iter().chain(cells).collect());
    }
    let shares = |label: &str, runs_of: fn(&Scorecard) -> u64| {
        let cells = cards
            .iter()
            .map(|(_, card)| format!("{}  ", percent(card.share(runs_of(card)))));
        [label.to_owned()].into_iter().chain(cells).collect()
    };
    if expects.contains(&true) {
        let mut held: Vec<String> = shares("Every expectation held", |card| card.held);
        held[1..]
            .iter_mut()
            .zip(expects)
            .filter(|(_, any)| !**any)
            .for_each(|(cell, _)| *cell = "none  ".into());
        rows.push(held);
    }
    if !ranked {
        rows.push(shares("Cannot finish", |card| card.unfinished));
    }
    table::write(out, 0, &rows, 1..cards.len() + 1)?;
    if ranked {
        return line(out, "* the best");
    }
    analysis::why_unranked(cards.iter().map(|(_, card)| card))
        .iter()
        .try_for_each(|sentence| line(out, sentence))
}
