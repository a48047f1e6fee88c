//! What a text asks for, and what is wrong with it.

use super::reading::{Reading, line};
use crate::forms::source::Language;
use crate::state::State;
use crate::ui::{Editor, prose};
use crate::words::{capitalized, size};
use placeground::problem::Problem;
use placeground::record::{count, list};
use placeground::systems::nomad::jobspec::{GroupSummary, JobSummary};
use yew::prelude::*;

const LISTED: usize = 50;

pub fn asks(state: &State, index: usize, language: Language, reading: &Reading, editor: &Option<Editor>) -> Html {
    let lacking: Vec<_> = reading
        .variables
        .iter()
        .filter(|it| it.needed)
        .map(|it| format!("`{}`", it.name))
        .collect();
    let jobs = || reading.jobs.iter().take(LISTED).map(|it| &it.1);
    let known = list(
        jobs()
            .filter(|it| state.run().exists_before(index, &it.name))
            .map(|it| &it.name),
    );
    let on_call = list(jobs().filter(|it| it.on_demand).map(|it| &it.name));
    html! {
        <>
            if !lacking.is_empty() {
                <p class="callout" role="status">
                    { prose(&format!("Where it lands depends on {}. Fill in what is marked below.", list(lacking))) }
                </p>
            } else if let Some(error) = &reading.error {
                { fault(error, editor) }
            }
            { table(language, &reading.jobs) }
            if !known.is_empty() {
                <p class="muted">
                    { format!("This updates {known}. A change to what runs is deployed as a new version.") }
                </p>
            }
            if !on_call.is_empty() {
                <p class="muted">{ format!("For {on_call}, nothing is placed until you press Launch.") }</p>
            }
            { tags("Also read", &reading.others) }
        </>
    }
}

fn table(language: Language, jobs: &[(String, JobSummary)]) -> Html {
    let tagged = |name: &str, kind: &str| html! { <>{ name }{ " " }<span class="tag">{ kind }</span></> };
    let (caption, heads) = match (language, jobs) {
        (_, []) => return Html::default(),
        (Language::Nomad, [(kind, job), ..]) => (tagged(&job.name, kind), ["group", "count", "MHz", "memory"]),
        (Language::Kubernetes, _) => (count(jobs.len(), "workload").into(), ["name", "pods", "millicores", "memory"]),
    };
    let groups = jobs
        .iter()
        .flat_map(|(kind, job)| job.groups.iter().map(move |group| (kind, job, group)));
    let row = |(kind, job, group): (&String, &JobSummary, &GroupSummary)| {
        let kind = (language == Language::Kubernetes).then(|| html! { <>{ " " }<small>{ kind }</small></> });
        let cpu = match (group.ask.cpu, group.cores) {
            (cpu, 0) => cpu.to_string(),
            (0, cores) => count(cores, "core"),
            (cpu, cores) => format!("{cpu} + {}", count(cores, "core")),
        };
        html! {
            <tr>
                <th scope="row">{ &group.name }{ kind }</th>
                <td>{ if job.kind.on_every_node() { format!("{}/node", group.count) } else { group.count.to_string() } }</td>
                <td>{ cpu }</td>
                <td>{ size(group.ask.memory) }</td>
            </tr>
        }
    };
    let unlisted = groups.clone().skip(LISTED).count();
    html! {
        <div class="scores">
            <table>
                <caption>{ caption }</caption>
                <thead><tr>{ for heads.map(|head| html! { <th scope="col">{ head }</th> }) }</tr></thead>
                <tbody>{ for groups.take(LISTED).map(row) }</tbody>
            </table>
            if unlisted > 0 { <p class="muted">{ format!("And {unlisted} more.") }</p> }
        </div>
    }
}

pub fn tags(title: &'static str, items: &[String]) -> Html {
    html! {
        if !items.is_empty() {
            <h3>{ title }</h3>
            <div class="row wrap">
                { for items.iter().take(LISTED).map(|item| html! { <span class="tag">{ item }</span> }) }
                if items.len() > LISTED { <span class="muted">{ format!("and {} more", items.len() - LISTED) }</span> }
            </div>
        }
    }
}

pub fn fault(error: &Problem, editor: &Option<Editor>) -> Html {
    html! { <p class="callout bad" role="alert">{ located(error, editor) }</p> }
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
    // One with no line may begin with a name, which must keep its case.
    let message = if go_to.is_some() {
        capitalized(&problem.message)
    } else {
        problem.message.clone()
    };
    html! { <>{ go_to }{ prose(&message) }</> }
}
