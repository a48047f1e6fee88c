//! Finding what is wrong with an edited scenario, before the page takes the edit.

use crate::problem::{Key, Problem};
use crate::scenario::{Action, Ask, Goal, Scenario};
use crate::sim::{Log, Progress, Script, Sim};
use crate::{limits, record::count};

/// The work after which the trial run is given up, so that a form answers within about a second.
const MOST_WORK: u64 = limits::WORK / 20;

/// The problems that keep a scenario from running, and those of the question and goal of its `edited` step.
///
/// The whole scenario is compiled, but a very long run is tried only in part. What goes wrong later in such a run
/// is reported by the run itself.
pub(super) fn validate(scenario: &Scenario, edited: Option<usize>) -> Vec<Problem> {
    let trial = Trial::of(scenario);
    let mut problems = trial.problems;
    if let Some(step) = edited
        && let Some(&placements) = trial.placements.get(step)
    {
        let teaching = &scenario.steps[step].teaching;
        let of_question = teaching.ask.as_ref().and_then(|ask| question_problem(ask, placements));
        let of_goal = teaching.goal.as_ref().and_then(|goal| goal_problem(scenario, step, goal));
        problems.extend(
            of_question
                .into_iter()
                .chain(of_goal)
                .map(|problem| problem.within(step).within("steps")),
        );
    }
    problems
}

/// A run of which nothing is recorded but its problems.
#[derive(Default)]
struct Trial {
    problems: Vec<Problem>,
    /// How many placements were made by each step that was finished.
    placements: Vec<u32>,
}

impl Trial {
    fn of(scenario: &Scenario) -> Self {
        let mut trial = Self::default();
        match Script::compile_until_fault(scenario) {
            Ok((script, fault)) => {
                let outcome = trial.run(Sim::new(script.into(), scenario.seed));
                trial.problems.extend(outcome.err().into_iter().chain(fault));
            }
            Err(problem) => trial.problems.push(problem),
        }
        trial
    }

    fn run(&mut self, mut sim: Sim) -> Result<(), Problem> {
        let mut log = Log::mute();
        while sim.work() < MOST_WORK {
            let (_, placements) = sim.position();
            match sim.tick(&mut log, None)? {
                Progress::Decided(..) => {}
                Progress::StepDone(_) => self.placements.push(placements),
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

/// Tries what a goal expects as `expect` steps, which is how it is judged in a lesson.
fn goal_problem(scenario: &Scenario, step: usize, goal: &Goal) -> Option<Problem> {
    let mut judged = scenario.clone();
    judged.steps.truncate(step + 1);
    judged
        .steps
        .extend(goal.expect.iter().map(|expect| Action::Expect(expect.clone()).into()));
    let mut problem = Trial::of(&judged).problems.into_iter().next()?;
    let expectation = problem.step()?.checked_sub(step + 1)?;
    // Its path begins `steps`, the index, `expect`.
    problem
        .path
        .splice(..problem.path.len().min(3), ["goal".into(), "expect".into(), Key::Item(expectation)]);
    Some(problem)
}
