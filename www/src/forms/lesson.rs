//! The fields that make a scenario a lesson.

use super::{Field, Form, Input};
use crate::state::State;
use placeground::catalog::PolicySpec;
use placeground::limits::GOAL_RUNS;
use placeground::scenario::{Ask, Expect, Goal, Lesson, Step, WhatIf};
use std::collections::BTreeSet;

const MARKDOWN: &str = "Markdown works: **bold**, *italic*, code, lists and links.";
const RIGHT_CHOICE: &str = "Right choice";

fn prose<'a>(form: &'a mut Form, label: &str, text: &mut Option<String>) -> &'a mut Field {
    let field = form.field(label, text).wide();
    field.input = Input::Prose;
    field
}

pub fn bind_frame(form: &mut Form, title: &mut String, lesson: &mut Lesson) {
    form.field("Title", title).wide();
    prose(form, "Opening", &mut lesson.intro).hint(&format!("The situation, before the first step. {MARKDOWN}"));
    prose(form, "Ending", &mut lesson.takeaway).hint("What to take away, and the real setting to use.");
}

pub fn bind_step(form: &mut Form, step: &mut Step, state: &State) {
    prose(form, "Note", &mut step.note).hint(&format!("Shown while the step plays. {MARKDOWN}"));
    let nodes = state.run().end.nodes().iter().map(|it| it.node.name.as_str()).take(8);
    let jobs = state.run().end.jobs().iter().map(|job| job.name.as_str()).take(4);
    let point = form
        .field("Point at", &mut step.teaching.point)
        .picks(nodes.chain(jobs).chain(["pending"]));
    point
        .hint("In a lesson, these are ringed on the board beside the note.")
        .wide();

    let mut question = step.teaching.ask.as_ref().map(|ask| ask.question.clone());
    prose(form, "Question", &mut question).hint("Asked before the step plays.");
    let ask = step.teaching.ask.take().unwrap_or_default();
    step.teaching.ask = question.map(|question| bind_ask(form, Ask { question, ..*ask }).into());

    let mut task = step.teaching.goal.as_ref().map(|goal| goal.task.clone());
    prose(form, "Goal", &mut task).hint("What the learner is to bring about, once the step has played.");
    let goal = step.teaching.goal.take().unwrap_or_default();
    step.teaching.goal = task.map(|task| bind_goal(form, Goal { task, ..*goal }, state).into());
}

fn bind_ask(form: &mut Form, mut ask: Ask) -> Ask {
    let before = ask.clone();
    let mut lines = (!ask.choices.is_empty()).then(|| ask.choices.join("\n"));
    let field = prose(form, "Choices", &mut lines).key("ask.choices");
    field.hint("One to a line. With none, the learner predicts a node on the board.");
    if field.changed {
        let choices = lines
            .iter()
            .flat_map(|lines| lines.lines())
            .map(str::trim)
            .filter(|line| !line.is_empty());
        ask.choices = choices.map(String::from).collect();
        let distinct: BTreeSet<&String> = ask.choices.iter().collect();
        field.refuse_if(distinct.len() < ask.choices.len(), "two choices are the same");
        // Only one of these two has a field, and the other must not stay behind.
        ask.placement.take_if(|_| !ask.choices.is_empty());
        ask.answer = carried_answer(&before, &ask.choices);
    }
    if ask.choices.is_empty() {
        let field = form.field("Placement to predict", &mut ask.placement).key("ask.placement");
        field
            .hint("The step's first if left empty.")
            .refuse_if(ask.placement == Some(0), "placements count from 1");
        return ask;
    }

    // The right choice is picked by its words, so that no line above it can move it.
    if form.typed.contains_key(RIGHT_CHOICE) {
        ask.answer = None;
    }
    let numbered: Vec<_> = ask
        .choices
        .iter()
        .zip(1..)
        .map(|(text, number)| (text.as_str(), Some(number)))
        .collect();
    let field = form.choice(RIGHT_CHOICE, &mut ask.answer, &numbered).key("ask.answer");
    field.refuse_if(numbered.iter().all(|choice| choice.1 != ask.answer), "pick the one that is right");
    ask
}

/// The number of the right choice among the edited `choices`: that of its words or, if it was reworded, the same.
fn carried_answer(before: &Ask, choices: &[String]) -> Option<u32> {
    let right = before.choices.get((before.answer? as usize).checked_sub(1)?)?;
    let moved_to = choices
        .iter()
        .zip(1..)
        .find(|(choice, _)| *choice == right.trim())
        .map(|(_, number)| number);
    moved_to.or(before.answer.filter(|_| choices.len() == before.choices.len()))
}

fn bind_goal(form: &mut Form, mut goal: Goal, state: &State) -> Goal {
    if goal.expect.is_empty() {
        goal.expect.push(Expect { pending: Some(0), ..Expect::default() });
    }
    let expect = &mut goal.expect[0];
    form.field("Goal: job", &mut expect.job)
        .key("goal.expect.job")
        .hint("All jobs together if left empty.");
    form.field("Goal: pending", &mut expect.pending).key("goal.expect.pending");
    form.field("Goal: running", &mut expect.running).key("goal.expect.running");
    form.field("Goal: most per node", &mut expect.max_per_node)
        .key("goal.expect.max_per_node");
    let field = form
        .field("Goal: most skew", &mut expect.max_skew)
        .key("goal.expect.max_skew");
    let figures = [expect.pending, expect.running, expect.max_per_node, expect.max_skew];
    field.refuse_if(figures.iter().all(Option::is_none), "a goal needs one of these four figures");
    form.field("Goal: skew over", &mut expect.over)
        .key("goal.expect.over")
        .hint("A label, in place of nodes.");
    let field = form
        .field("Goal: seeds", &mut goal.runs)
        .hint("It must hold for so many.")
        .picks([1, 100, 1000])
        .wide();
    let is_out_of_range = goal.runs.is_some_and(|runs| !(1..=GOAL_RUNS).contains(&runs));
    field.refuse_if(field.changed && is_out_of_range, &format!("write a number from 1 to {GOAL_RUNS}"));
    form.field("The learner places the work by hand", &mut goal.by_hand);

    // Cures that are more than a preset are written in the text, and stay as they are.
    let is_preset = |cure: &WhatIf| cure.policy == Some(PolicySpec::preset(&cure.label));
    let before: Vec<String> = goal
        .cures
        .iter()
        .filter(|it| is_preset(it))
        .map(|it| it.label.clone())
        .collect();
    let mut presets = before.clone();
    let field = form
        .field("Policies to try", &mut presets)
        .picks(state.presets().iter().map(|it| &it.name))
        .wide();
    let is_known = |name: &String| state.presets().iter().any(|preset| preset.name.eq_ignore_ascii_case(name));
    field.refuse_if(field.changed && !presets.iter().all(is_known), "use only the names of presets");
    if presets != before {
        goal.cures.retain(|cure| !is_preset(cure));
        let cure = |label: String| WhatIf { policy: Some(PolicySpec::preset(&label)), label, ..WhatIf::default() };
        goal.cures.extend(presets.into_iter().map(cure));
    }
    let preset = state.presets().iter().find(|preset| preset.name == state.doc().policy.preset);
    let options = preset
        .into_iter()
        .flat_map(|preset| &preset.options)
        .map(|option| &option.key);
    form.field("Options to tune", &mut goal.tune).picks(options).wide();
    prose(form, "Hint", &mut goal.hint);
    goal
}
