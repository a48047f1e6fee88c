//! The text output of `placeground run`: each step with its events, and the layout after it.

use super::layout::write_layout;
use crate::analysis::Replay;
use crate::api::report;
use crate::catalog::Policy;
use crate::cli::Failure;
use crate::cli::explanation::write_explanation;
use crate::cli::input::Input;
use crate::cli::terminal::write_line;
use crate::engine::pipeline::Detail;
use crate::record::{Event, EventKind, Picture, Timeline, count};
use crate::scenario::{Action, Scenario, Step};
use std::io::{self, Write};

/// Without `--explain`, a step shows only this many of its first events, its last, and those that sum it up.
const MAX_EVENTS: usize = 40;
/// After a step, at most this many groups say why they are pending.
const MAX_PENDING_REASONS: usize = 5;

/// Runs the scenario and tells what happened. With `explain`, each placement is followed by its explanation.
pub(super) fn write(out: &mut dyn Write, input: &Input, explain: bool) -> Result<(), Failure> {
    let fail = |problem| input.fail(problem);
    let scenario = &input.scenario;
    let (replay, timeline) = report::replay(scenario).map_err(fail)?;
    let decisions = timeline.events.iter().filter_map(Event::decision);
    let nodes_examined: Vec<u32> = decisions.map(|decision| decision.examined).collect();
    if explain {
        report::check_rows(nodes_examined.len().saturating_mul(timeline.nodes.len())).map_err(fail)?;
    }
    input.warn(timeline.warnings.clone());
    write_heading(out, input)?;

    let mut narrator = Narrator { out, input, explain, replay, picture: Picture::at_start(&timeline) };
    if shows_start(scenario) {
        narrator.write_start(&timeline)?;
    }
    narrator.write_steps(&timeline)?;
    write_totals(out, &nodes_examined)?;
    Ok(())
}

fn write_heading(out: &mut dyn Write, input: &Input) -> Result<(), Failure> {
    let scenario = &input.scenario;
    if !scenario.title.is_empty() {
        write_line(out, &scenario.title)?;
    }
    let policy = Policy::build(&scenario.policy).map_err(|problem| input.fail(problem))?;
    write_line(out, &format!("Policy {}, seed {}", policy.summary, scenario.seed))?;
    Ok(())
}

/// The start is worth showing if work is already running, or if no step changes the cluster first.
fn shows_start(scenario: &Scenario) -> bool {
    !scenario.start.is_empty() || scenario.steps.first().is_none_or(|first| *first == Step::as_imported())
}

/// `nodes_examined` has one number for each placement.
fn write_totals(out: &mut dyn Write, nodes_examined: &[u32]) -> io::Result<()> {
    if nodes_examined.is_empty() {
        return Ok(());
    }
    let total: f64 = nodes_examined.iter().copied().map(f64::from).sum();
    let mean = total / nodes_examined.len() as f64;
    let placements = count(nodes_examined.len(), "placement");
    write_line(out, "")?;
    write_line(out, &format!("{placements}, with {mean:.1} nodes examined for each."))
}

/// Goes through a run's events in order, and writes them.
struct Narrator<'a> {
    out: &'a mut dyn Write,
    input: &'a Input,
    explain: bool,
    replay: Replay,
    /// The cluster after the last event that was written.
    picture: Picture,
}

impl Narrator<'_> {
    fn write_start(&mut self, timeline: &Timeline) -> Result<(), Failure> {
        write_line(self.out, "")?;
        write_line(self.out, &format!("At the start: {}.", self.picture.census(&timeline.words)))?;
        self.write_state(0)
    }

    /// Writes the layout once this many steps have been played, and why work is pending then.
    fn write_state(&mut self, steps_played: usize) -> Result<(), Failure> {
        write_layout(self.out, &self.picture)?;
        // A gate is explained with the layout already.
        let is_gated = |group| self.picture.withheld_of(group).iter().any(|work| !work.is_refused());
        let pending = self.picture.pending().filter(|(_, group, _)| !is_gated(group.id));
        let shown: Vec<_> = pending.take(MAX_PENDING_REASONS).collect();
        if shown.is_empty() {
            return Ok(());
        }
        let job_of = |id| shown.iter().find(|(_, group, _)| group.id == id).map(|(job, _, _)| job);
        let reasons = self.replay.pending_reasons(steps_played as u32, &|id| job_of(id).is_some());
        for pending in reasons.map_err(|problem| self.input.fail(problem))? {
            let Some(job) = job_of(pending.group) else { continue };
            write_line(self.out, &format!("   why {} waits: {}", job.name, pending.reason))?;
            if let Some(message) = pending.message {
                write_line(self.out, &format!("      {message}"))?;
            }
        }
        Ok(())
    }

    fn write_steps(&mut self, timeline: &Timeline) -> Result<(), Failure> {
        let scenario = &self.input.scenario;
        let loading_steps = scenario.steps_to_load();
        for (index, (record, step)) in timeline.steps.iter().zip(&scenario.steps).enumerate() {
            let number = index + 1;
            let events = &timeline.events[record.events.clone()];
            self.write_events(number, step, events)?;

            // An import that release 0.1.0 saved loads its cluster in many steps. Only the last one shows the layout.
            let is_loading = matches!(&step.action, Action::Submit(submit) if submit.is_imported());
            let has_more_to_load = is_loading && number < loading_steps;
            let changed_cluster = events.iter().any(|event| !event.effects.is_empty());
            if changed_cluster && !has_more_to_load {
                self.write_state(number)?;
            }
        }
        Ok(())
    }

    /// Writes the events of one step. The first event is the step itself.
    fn write_events(&mut self, step_number: usize, step: &Step, events: &[Event]) -> Result<(), Failure> {
        let mut hidden = 0;
        for (index, event) in events.iter().enumerate() {
            self.picture.advance(event);
            let is_last = index + 1 == events.len();
            let sums_up = matches!(event.kind, EventKind::Action(_) | EventKind::Waits { .. });
            if index == 0 {
                self.write_step_heading(step_number, step, event)?;
            } else if self.explain || index < MAX_EVENTS || is_last || sums_up {
                if hidden > 0 {
                    write_line(self.out, &format!("   … {} …", count(hidden, "more event")))?;
                    hidden = 0;
                }
                write_line(self.out, &format!("   {}", self.picture.narrate(event)))?;
            } else {
                hidden += 1;
            }
            if self.explain
                && let Some(moment) = event.moment()
            {
                let explained = self.replay.explain(moment, Detail::Full(None));
                let explanation = explained.map_err(|problem| self.input.fail(problem))?;
                write_explanation(self.out, &self.picture, &explanation)?;
            }
        }
        Ok(())
    }

    fn write_step_heading(&mut self, number: usize, step: &Step, event: &Event) -> io::Result<()> {
        write_line(self.out, "")?;
        write_line(self.out, &format!("{number}. {}", self.picture.narrate(event)))?;
        for line in step.note.as_deref().unwrap_or_default().lines() {
            write_line(self.out, &format!("   # {line}"))?;
        }
        Ok(())
    }
}
