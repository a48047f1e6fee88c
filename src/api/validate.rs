//! Finds what is wrong with an edited scenario, before the page accepts the edit.

use crate::problem::{Key, Problem};
use crate::scenario::{Action, Ask, Goal, Scenario};
use crate::sim::{Log, Progress, Script, Sim};
use crate::{limits, record::count};

/// The work after which a dry run is given up, so that a form answers within about a second.
const MOST_WORK: u64 = limits::WORK / 20;

/// Returns the problems that keep a scenario from running, and those of the question and goal of its `edited` step.
///
/// The whole scenario is compiled, but only the beginning of a very long run is tried. What goes wrong later in such
/// a run is reported by the run itself.
pub(super) fn validate(scenario: &Scenario, edited: Option<usize>) -> Vec<Problem> {
    let DryRun { mut problems, placements_by_step } = DryRun::of(scenario);
    if let Some(index) = edited
        && let Some(&placements) = placements_by_step.get(index)
    {
        let teaching = &scenario.steps[index].teaching;
        let of_question = teaching.ask.as_ref().and_then(|ask| question_problem(ask, placements));
        let of_goal = teaching.goal.as_ref().and_then(|goal| goal_problem(scenario, index, goal));
        for problem in of_question.into_iter().chain(of_goal) {
            problems.push(problem.within(index).within("steps"));
        }
    }
    problems
}

/// A run that is made only to find its problems.
#[derive(Default)]
struct DryRun {
    problems: Vec<Problem>,
    /// How many placements each finished step made.
    placements_by_step: Vec<u32>,
}

impl DryRun {
    fn of(scenario: &Scenario) -> Self {
        let mut dry_run = Self::default();
        match Script::compile_until_fault(scenario) {
            Ok((script, fault)) => {
                let outcome = dry_run.play(Sim::new(script.into(), scenario.seed));
                dry_run.problems.extend(outcome.err());
                dry_run.problems.extend(fault);
            }
            Err(problem) => dry_run.problems.push(problem),
        }
        dry_run
    }

    fn play(&mut self, mut sim: Sim) -> Result<(), Problem> {
        let mut log = Log::mute();
        while sim.work() < MOST_WORK {
            let (_, placements) = sim.position();
            match sim.tick(&mut log, None)? {
                Progress::Decided(..) => {}
                Progress::StepDone(_) => self.placements_by_step.push(placements),
                Progress::Finished => break,
            }
        }
        Ok(())
    }
}

/// A question without choices has to be about a placement that its step makes.
fn question_problem(ask: &Ask, placements: u32) -> Option<Problem> {
    if !ask.choices.is_empty() || ask.placement.unwrap_or(1) <= placements {
        return None;
    }
    let problem = match placements {
        0 => Problem::new("this step places nothing, so there is no node to predict; give choices").within("choices"),
        _ => Problem::new(format!("this step makes only {}", count(placements, "placement"))).within("placement"),
    };
    Some(problem.within("ask"))
}

/// Tries what a goal expects as `expect` steps after its own step, which is also how a lesson checks it.
fn goal_problem(scenario: &Scenario, step: usize, goal: &Goal) -> Option<Problem> {
    let mut with_expects = scenario.clone();
    with_expects.steps.truncate(step + 1);
    for expect in &goal.expect {
        with_expects.steps.push(Action::Expect(expect.clone()).into());
    }
    let mut problem = DryRun::of(&with_expects).problems.into_iter().next()?;
    let expectation = problem.step()?.checked_sub(step + 1)?;
    // The path begins with `steps`, an index and `expect`. Those three keys become the path within the goal.
    let in_goal = [Key::from("goal"), Key::from("expect"), Key::Item(expectation)];
    let replaced = problem.path.len().min(in_goal.len());
    problem.path.splice(..replaced, in_goal);
    Some(problem)
}
