//! The summary beside the editor: what the text asks for, and what is wrong with it.

use super::inspection::{InspectedJob, Inspection, line_of};
use crate::forms::source::Language;
use crate::state::State;
use crate::ui::{Editor, level_class, prose};
use crate::words::{capitalized, size};
use placeground::problem::{Level, Problem};
use placeground::record::{count, list};
use placeground::systems::nomad::jobspec::GroupSummary;
use yew::prelude::*;

/// How many items a list shows before it says how many more there are.
const MAX_LISTED: usize = 50;

/// Shows what a text holds, and what submitting it as the step at `index` will do.
pub fn contents(
    state: &State,
    index: usize,
    language: Language,
    inspection: &Inspection,
    editor: &Option<Editor>,
) -> Html {
    let needed = list(inspection.needed_variables().map(|variable| format!("`{}`", variable.name)));
    let jobs = || inspection.jobs.iter().take(MAX_LISTED).map(|job| &job.summary);
    let updated = list(
        jobs()
            .filter(|job| state.run().exists_before(index, &job.name))
            .map(|job| &job.name),
    );
    let on_demand = list(jobs().filter(|job| job.on_demand).map(|job| &job.name));
    html! {
        <>
            if !needed.is_empty() {
                <p class="callout" role="status">
                    { prose(&format!("Where it lands depends on {needed}. Fill in what is marked below.")) }
                </p>
            } else if let Some(problem) = &inspection.error {
                { error(problem, editor) }
            }
            { table(language, &inspection.jobs) }
            if !updated.is_empty() {
                <p class="muted">
                    { format!("This updates {updated}. A change to what runs is deployed as a new version.") }
                </p>
            }
            if !on_demand.is_empty() {
                <p class="muted">{ format!("For {on_demand}, nothing is placed until you press Launch.") }</p>
            }
            { tags("Also read", &inspection.other_contents) }
        </>
    }
}

/// Shows a row for each group of a jobspec, or for each workload of some manifests.
fn table(language: Language, jobs: &[InspectedJob]) -> Html {
    let Some(first) = jobs.first() else { return Html::default() };
    let caption = match language {
        Language::Nomad => html! { <>{ &first.summary.name }{ " " }<span class="tag">{ &first.kind }</span></> },
        Language::Kubernetes => count(jobs.len(), "workload").into(),
    };
    let headings = match language {
        Language::Nomad => ["group", "count", "MHz", "memory"],
        Language::Kubernetes => ["name", "pods", "millicores", "memory"],
    };
    let groups = || {
        jobs.iter()
            .flat_map(|job| job.summary.groups.iter().map(move |group| (job, group)))
    };
    let unlisted = groups().count().saturating_sub(MAX_LISTED);
    html! {
        <div class="scores">
            <table>
                <caption>{ caption }</caption>
                <thead><tr>{ for headings.map(|heading| html! { <th scope="col">{ heading }</th> }) }</tr></thead>
                <tbody>{ for groups().take(MAX_LISTED).map(|(job, group)| row(language, job, group)) }</tbody>
            </table>
            if unlisted > 0 { <p class="muted">{ format!("And {unlisted} more.") }</p> }
        </div>
    }
}

fn row(language: Language, job: &InspectedJob, group: &GroupSummary) -> Html {
    let per_node = if job.summary.kind.on_every_node() { "/node" } else { "" };
    let cpu = match (group.ask.cpu, group.cores) {
        (cpu, 0) => cpu.to_string(),
        (0, cores) => count(cores, "core"),
        (cpu, cores) => format!("{cpu} + {}", count(cores, "core")),
    };
    html! {
        <tr>
            <th scope="row">
                { &group.name }
                if language == Language::Kubernetes { { " " }<small>{ &job.kind }</small> }
            </th>
            <td>{ format!("{}{per_node}", group.count) }</td>
            <td>{ cpu }</td>
            <td>{ size(group.ask.memory) }</td>
        </tr>
    }
}

/// Shows some short texts under a title, or nothing if there are none.
pub fn tags(title: &'static str, items: &[String]) -> Html {
    let unlisted = items.len().saturating_sub(MAX_LISTED);
    html! {
        if !items.is_empty() {
            <h3>{ title }</h3>
            <div class="row wrap">
                { for items.iter().take(MAX_LISTED).map(|item| html! { <span class="tag">{ item }</span> }) }
                if unlisted > 0 { <span class="muted">{ format!("and {unlisted} more") }</span> }
            </div>
        }
    }
}

pub fn error(problem: &Problem, editor: &Option<Editor>) -> Html {
    html! { <p class="callout bad" role="alert">{ with_line_button(problem, editor) }</p> }
}

pub fn warnings(inspection: &Inspection, editor: &Option<Editor>) -> Html {
    let warnings = &inspection.warnings;
    let at = |level: Level| warnings.iter().filter(move |warning| warning.level == level);
    let item = |warning| html! { <li class={level_class(warning)}>{ with_line_button(warning, editor) }</li> };
    let serious = warnings.len() - at(Level::Quiet).count();
    let title = if serious > 0 {
        count(serious, "warning")
    } else {
        count(warnings.len(), "note")
    };
    html! {
        if !warnings.is_empty() {
            <h3>{ title }</h3>
            <ul class="warnings" aria-label="Warnings">
                { for [Level::Loud, Level::Usual, Level::Quiet].into_iter().flat_map(at).map(item) }
            </ul>
        }
    }
}

/// Shows a problem, after a button that takes the editor to its line.
fn with_line_button(problem: &Problem, editor: &Option<Editor>) -> Html {
    // A problem with no line may begin with a name, so it is not capitalised.
    let Some(line) = line_of(problem) else { return prose(&problem.message) };
    let editor = editor.clone();
    let onclick = move |_| {
        if let Some(editor) = &editor {
            editor.reveal(line, 0);
        }
    };
    html! {
        <>
            <button type="button" class="chip" {onclick}>{ format!("Line {line}") }</button>
            { " " }
            { prose(&capitalized(&problem.message)) }
        </>
    }
}
