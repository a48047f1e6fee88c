//! What a text asks for, and what is wrong with it.

use super::reading::{Reading, line};
use crate::forms::source::Language;
use crate::state::State;
use crate::ui::{Editor, button, prose};
use crate::words::{capitalized, size};
use placeground::jobspec::{GroupSummary, JobSummary};
use placeground::problem::Problem;
use placeground::record::{count, list};
use yew::prelude::*;

const JOBS_LISTED: usize = 30;

pub fn blank(language: Language, start: Callback<MouseEvent>) -> Html {
    let about = match language {
        Language::Nomad => "A Nomad jobspec as you have it, in HCL or JSON, with its variables.",
    };
    html! {
        <>
            <p>{ about }</p>
            <p class="muted">{ "It is read in your browser. Links leave out whatever has no bearing on placement." }</p>
            <div class="row">{ button("small", None, "Start from a sample", start) }</div>
        </>
    }
}

pub fn asks(state: &State, index: usize, reading: &Reading, editor: &Option<Editor>) -> Html {
    let lacking: Vec<_> = reading.variables.iter().filter(|it| it.needed).map(|it| format!("`{}`", it.name)).collect();
    html! {
        <>
            if !lacking.is_empty() {
                <p class="callout" role="status">
                    { prose(&format!("Where it lands depends on {}. Fill in what is marked below.", list(lacking))) }
                </p>
            } else if let Some(error) = &reading.error {
                <p class="callout bad" role="alert">{ located(error, editor) }</p>
            }
            { for reading.jobs.iter().take(JOBS_LISTED).map(|(kind, it)| job(state, index, kind, it)) }
            if reading.jobs.len() > JOBS_LISTED {
                <p class="muted">{ format!("And {} more.", reading.jobs.len() - JOBS_LISTED) }</p>
            }
        </>
    }
}

fn job(state: &State, index: usize, kind: &str, job: &JobSummary) -> Html {
    let unit = &state.run.timeline.words.cpu_unit;
    let row = |group: &GroupSummary| {
        let cpu = match (group.ask.cpu, group.cores) {
            (cpu, 0) => cpu.to_string(),
            (0, cores) => count(cores, "core"),
            (cpu, cores) => format!("{cpu} + {}", count(cores, "core")),
        };
        html! {
            <tr>
                <th scope="row">{ &group.name }</th>
                <td>{ if job.kind.on_every_node() { "1 a node".into() } else { group.count.to_string() } }</td>
                <td>{ cpu }</td>
                <td>{ size(group.ask.memory) }</td>
            </tr>
        }
    };
    let heads = ["group", "count", unit, "memory"].map(|head| html! { <th scope="col">{ head }</th> });
    html! {
        <div class="scores">
            <table>
                <caption>{ &job.name }{ " " }<span class="tag">{ kind }</span></caption>
                <thead><tr>{ for heads }</tr></thead>
                <tbody>{ for job.groups.iter().map(row) }</tbody>
            </table>
            if state.run.exists_before(index, &job.name) {
                <p class="muted">{ "This updates the job of that name, and deploys it if its tasks have changed." }</p>
            }
            if job.on_demand {
                <p class="muted">{ "It places nothing until you launch it from its card." }</p>
            }
        </div>
    }
}

pub fn warnings(reading: &Reading, editor: &Option<Editor>) -> Html {
    html! {
        if !reading.warnings.is_empty() {
            <h3>{ count(reading.warnings.len(), "warning") }</h3>
            <ul class="warnings" aria-label="Warnings">
                { for reading.warnings.iter().map(|it| html! { <li>{ located(it, editor) }</li> }) }
            </ul>
        }
    }
}

/// A problem, with a way to its line.
fn located(problem: &Problem, editor: &Option<Editor>) -> Html {
    let go_to = line(problem).map(|line| {
        let editor = editor.clone();
        let onclick = move |_| editor.iter().for_each(|editor| editor.reveal(line, 0));
        html! { <><button type="button" class="chip" {onclick}>{ format!("Line {line}") }</button>{ " " }</> }
    });
    html! { <>{ go_to }{ prose(&capitalized(&problem.message)) }</> }
}
