//! `placeground run`.

use super::input::{Input, Overrides};
use super::{Failure, Format, table, terminal::line, write_json};
use crate::api::{report, sheets};
use crate::engine::pipeline::Detail;
use crate::record::{Event, Explanation, Moment, Picture, Words, count, decimal, list, whole_percent};
use crate::scenario::{Action, Step};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Without `--explain`, a step's events and a layout's nodes are cut short at this many.
const SHOWN: usize = 40;
/// The rows of a score table, and the rejections under it.
const TABLE_ROWS: usize = 12;

#[derive(clap::Args)]
pub struct Arguments {
    file: String,
    /// Show each placement's scores, and why nodes were rejected
    #[arg(long)]
    explain: bool,
    /// Explain just this placement, formulas and all; both numbers count from 1
    #[arg(long, value_name = "STEP.PLACEMENT", conflicts_with = "summary")]
    at: Option<Moment>,
    /// Show only how much was placed, runs and is pending
    #[arg(long, conflicts_with = "explain")]
    summary: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn main(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::load(&arguments.file, &arguments.overrides)?;
    let (scenario, fail) = (&input.scenario, |problem| input.fail(problem));
    if let Some(at) = arguments.at {
        return explain_one(&input, at, arguments.format, out);
    }
    if arguments.summary {
        let (totals, warnings, end) = report::summary_with_end(scenario).map_err(fail)?;
        std::mem::forget(end);
        input.warn(warnings);
        let report::Summary { placed, running, pending } = totals;
        return Ok(match arguments.format {
            Format::Text => writeln!(out, "{placed} placed, {running} running, {pending} pending"),
            Format::Json => write_json(out, &totals),
            Format::Csv => write!(out, "placed,running,pending\r\n{placed},{running},{pending}\r\n"),
        }?);
    }
    match arguments.format {
        Format::Text => narrate(&input, arguments.explain, out),
        Format::Json => Ok(write_json(out, &report::run(scenario, arguments.explain).map_err(fail)?)?),
        Format::Csv if arguments.explain => {
            Err(Failure::Input("CSV holds one table of scores: choose it with --at".into()))
        }
        Format::Csv => {
            let (_, timeline) = report::replay(scenario).map_err(fail)?;
            input.warn(timeline.warnings.clone());
            Ok(write!(out, "{}", sheets::placements(&timeline).csv())?)
        }
    }
}

fn explain_one(input: &Input, at: Moment, format: Format, out: &mut dyn Write) -> Result<(), Failure> {
    let fail = |problem| input.fail(problem);
    let (mut replay, timeline) = report::replay(&input.scenario).map_err(fail)?;
    let (event, mut picture) = (report::find(&timeline, at).map_err(fail)?, Picture::at_start(&timeline));
    input.warn(timeline.warnings.clone());
    picture.seek(&timeline, event);
    let why = replay.explain(at, Detail::Full(None)).map_err(fail)?;
    match format {
        Format::Json => write_json(out, &report::explained(&input.scenario, at).map_err(fail)?)?,
        Format::Csv => {
            write!(out, "{}", sheets::scores(&picture, &replay.explain(at, Detail::Reasons).map_err(fail)?).csv())?
        }
        Format::Text => {
            line(out, &format!("{at}  {}", picture.narrate(&timeline.events[event])))?;
            write_explanation(out, &picture, &why)?;
            line(out, &why.search)?;
            for chosen in why.candidates.iter().filter(|candidate| Some(candidate.node) == why.node) {
                for (column, score) in why
                    .columns
                    .iter()
                    .zip(&chosen.scores)
                    .filter_map(|(it, score)| Some((it, score.as_ref()?)))
                {
                    line(out, &format!("{}: {}", column.name, column.help))?;
                    score
                        .working
                        .lines()
                        .try_for_each(|working| line(out, &format!("   {working}")))?;
                }
                line(out, &format!("final score: {}", chosen.working))?;
            }
        }
    }
    Ok(())
}

fn narrate(input: &Input, explain: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let scenario = &input.scenario;
    let (mut replay, timeline) = report::replay(scenario).map_err(|problem| input.fail(problem))?;
    let examined: Vec<u32> = timeline
        .events
        .iter()
        .filter_map(Event::decision)
        .map(|it| it.examined)
        .collect();
    if explain {
        report::check_rows(examined.len().saturating_mul(timeline.nodes.len())).map_err(|it| input.fail(it))?;
    }
    input.warn(timeline.warnings.clone());
    if !scenario.title.is_empty() {
        line(out, &scenario.title)?;
    }
    let policy = crate::catalog::Policy::build(&scenario.policy).map_err(|problem| input.fail(problem))?;
    line(out, &format!("Policy {}, seed {}", policy.summary, scenario.seed))?;
    let mut picture = Picture::at_start(&timeline);
    if !scenario.start.is_empty() || scenario.steps.is_empty() || scenario.steps[0] == Step::as_imported() {
        write_start(out, &picture, &timeline.words)?;
    }
    // Where steps load the cluster, as in an import that release 0.1.0 saved, it is shown once they all have.
    let loaded = scenario.steps_to_load();
    let is_loading = |step: &Step| matches!(&step.action, Action::Submit(submit) if submit.is_imported());
    for (number, (record, step)) in timeline.steps.iter().zip(&scenario.steps).enumerate() {
        let events = &timeline.events[record.events.clone()];
        for (at, event) in events.iter().enumerate() {
            picture.advance(event);
            match at {
                0 => line(out, "").and(line(out, &format!("{}. {}", number + 1, picture.narrate(event))))?,
                _ if explain || at < SHOWN || at + 1 == events.len() => {
                    line(out, &format!("   {}", picture.narrate(event)))?
                }
                SHOWN => line(out, &format!("   … {} …", count(events.len() - SHOWN - 1, "more event")))?,
                _ => {}
            }
            if at == 0 {
                step.note
                    .iter()
                    .flat_map(|note| note.lines())
                    .try_for_each(|note| line(out, &format!("   # {note}")))?;
            }
            if let Some(at) = event.moment().filter(|_| explain) {
                let why = replay
                    .explain(at, Detail::Full(None))
                    .map_err(|problem| input.fail(problem))?;
                write_explanation(out, &picture, &why)?;
            }
        }
        let more_to_load = is_loading(step) && number + 1 < loaded;
        if events.iter().any(|event| !event.effects.is_empty()) && !more_to_load {
            write_layout(out, &picture)?;
        }
    }
    if !examined.is_empty() {
        let mean = examined.iter().copied().map(f64::from).sum::<f64>() / examined.len() as f64;
        line(out, "")?;
        line(out, &format!("{}, with {mean:.1} nodes examined for each.", count(examined.len(), "placement")))?;
    }
    Ok(())
}

fn write_start(out: &mut dyn Write, picture: &Picture, words: &Words) -> io::Result<()> {
    line(out, "")?;
    line(out, &format!("At the start: {}.", picture.census(words)))?;
    write_layout(out, picture)
}

pub fn write_explanation(out: &mut dyn Write, picture: &Picture, why: &Explanation) -> io::Result<()> {
    const INDENT: usize = 6;
    let name = |node| picture.node(node).node.name.clone();
    let say = |out: &mut dyn Write, text: &str| line(out, &format!("{:INDENT$}{text}", ""));
    [&why.headline]
        .into_iter()
        .chain(&why.remarks)
        .try_for_each(|text| say(out, text))?;
    let head = ["Node"]
        .into_iter()
        .chain(why.columns.iter().map(|column| &*column.name))
        .chain(["final score"]);
    let mut rows = vec![head.map(String::from).collect::<Vec<_>>()];
    for candidate in why.candidates.iter().take(TABLE_ROWS) {
        let number = |value: f64| decimal(value).replace('−', "-");
        let scores = candidate
            .scores
            .iter()
            .map(|score| score.as_ref().map_or(String::new(), |it| number(it.value)));
        let marks = [
            (Some(candidate.node) == why.node, "chosen"),
            (candidate.tied, "tied"),
            (candidate.reached.is_none(), "not searched"),
        ];
        let marks: Vec<&str> = marks
            .into_iter()
            .filter_map(|(applies, mark)| applies.then_some(mark))
            .collect();
        rows.push(
            [name(candidate.node)]
                .into_iter()
                .chain(scores)
                .chain([number(candidate.total), marks.join(", ")])
                .collect(),
        );
    }
    if rows.len() > 1 {
        table::write(out, INDENT, &rows, 1..why.columns.len() + 2)?;
    }
    for rejection in why.rejected.iter().take(TABLE_ROWS) {
        say(out, &format!("{} is out ({}): {}", name(rejection.node), rejection.filter, rejection.reason))?;
    }
    if let more @ 1.. = why.candidates.len().saturating_sub(TABLE_ROWS) + why.rejected.len().saturating_sub(TABLE_ROWS)
    {
        say(out, &format!("… and {}; --format json has them all", count(more, "more node")))?;
    }
    line(out, "")
}

fn write_layout(out: &mut dyn Write, picture: &Picture) -> io::Result<()> {
    let rows = picture.nodes().iter().take(SHOWN).map(|view| {
        let (used, all) = (picture.used(view.id), view.node.capacity);
        let gauge = |name: &str, used: u64, all: u64| {
            let share = if all == 0 { 0.0 } else { used as f64 / all as f64 };
            format!("{name} {} {:>4}", table::bar(share, 10), whole_percent(share))
        };
        let mut kinds: BTreeMap<_, usize> = BTreeMap::new();
        picture
            .running_on(view.id)
            .for_each(|it| *kinds.entry((it.job, it.version, it.canary)).or_default() += 1);
        let contents = list(kinds.into_iter().map(|((job, version, canary), many)| {
            let times = if many > 1 { format!(" ×{many}") } else { String::new() };
            format!("{} v{version}{}{times}", picture.job(job).name, if canary { " canary" } else { "" })
        }));
        let status = if view.status == Default::default() {
            String::new()
        } else {
            format!("({}) ", view.status.word())
        };
        let running = picture.running_on(view.id).len().to_string();
        vec![
            view.node.name.clone(),
            gauge("cpu", used.cpu, all.cpu),
            gauge("mem", used.memory, all.memory),
            running,
            status + &contents,
        ]
    });
    line(out, "")?;
    table::write(out, 3, &rows.collect::<Vec<_>>(), 3..4)?;
    if let more @ 1.. = picture.nodes().len().saturating_sub(SHOWN) {
        line(out, &format!("   … and {}", count(more, "more node")))?;
    }
    match list(
        picture
            .pending()
            .map(|(job, _, waiting)| format!("{} ×{waiting}", job.name)),
    )
    .as_str()
    {
        "" => Ok(()),
        pending => line(out, &format!("   pending: {pending}")),
    }
}
