//! Draws a job's card, whose header has its name, its version and how much of it runs.

use crate::state::Run;
use crate::ui::hue;
use placeground::model::JobId;
use placeground::record::{JobView, Picture};
use yew::prelude::*;

/// The job whose card the user has opened, in a list whose cards fold.
pub type Folding = UseStateHandle<Option<JobId>>;

/// With `folding`, the header is a button that opens and closes the card. With `details`, the card is open.
pub fn view(run: &Run, picture: &Picture, id: JobId, folding: Option<&Folding>, details: Option<Html>) -> Html {
    let job = picture.job(id);
    let summary = summary(job, picture.running_of(id));
    let header = match folding {
        Some(open_job) => {
            let is_expanded = **open_job == Some(id);
            let set_open_job = open_job.setter();
            let onclick = move |_| set_open_job.set((!is_expanded).then_some(id));
            html! { <button class="head" aria-expanded={is_expanded.to_string()} {onclick}>{ summary }</button> }
        }
        None => html! { <div class="head">{ summary }</div> },
    };
    let class = classes!("job", hue(run, id), details.is_some().then_some("open"));
    html! {
        <li key={id.0} {class} aria-label={job.name.clone()}>
            { header }
            { details }
        </li>
    }
}

fn summary(job: &JobView, running: usize) -> Html {
    let figures = if job.stopped {
        "stopped".into()
    } else if job.on_demand {
        "on call".into()
    } else if job.kind.on_every_node() {
        running.to_string()
    } else {
        let wanted: u64 = job.groups.iter().map(|group| u64::from(group.count)).sum();
        format!("{running}/{wanted}")
    };
    let namespace_length = job.name.rfind('/').map_or(0, |slash| slash + 1);
    let (namespace, short_name) = job.name.split_at(namespace_length);
    html! {
        <>
            <i class="swatch" />
            <strong title={job.name.clone()}>
                if !namespace.is_empty() {
                    <span class="namespace">{ namespace }</span>
                }
                { short_name }
            </strong>
            <span class="muted">{ format!(" v{} ", job.version) }</span>
            <span class="figures" title="Running, and wanted">{ figures }</span>
        </>
    }
}
