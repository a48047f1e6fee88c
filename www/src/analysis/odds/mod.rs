//! How the scenario ends over many seeds.

mod expectations;
mod outcomes;
mod picture;

use super::controls::{self, LISTED, use_labels};
use super::figures::runs;
use super::task::{Setup, Task, use_task};
use crate::state::{AnalysisAction, Run, Screen};
use crate::store::{Same, use_store};
use futures_util::future::try_join;
use outcomes::Outcomes;
use placeground::api::sheets;
use placeground::problem::Problem;
use placeground::run::{Grouping, Odds};
use std::ops::{ControlFlow, Range};
use std::rc::Rc;
use yew::prelude::*;

const RUNS: [u64; 4] = [200, 2000, 10_000, 100_000];

#[derive(Default)]
struct Found {
    seeds: Range<u64>,
    sampled: Rc<Odds>,
    /// With the seeds that sampling has found so far.
    exact: Option<Rc<Odds>>,
    too_many_paths: bool,
}

impl Found {
    fn shown(&self) -> Rc<Odds> {
        self.exact.as_ref().unwrap_or(&self.sampled).clone()
    }

    fn lend_seeds(&mut self) {
        self.exact
            .iter_mut()
            .for_each(|exact| Rc::make_mut(exact).take_seeds(&self.sampled));
    }
}

async fn work((setup, grouping, runs): (Setup, Grouping, u64), task: Rc<Task<Found>>) -> Result<(), Problem> {
    let seeds = setup.0.seeds(runs);
    task.report(|found| found.seeds = seeds.clone());
    let sample = crate::engine::in_slices(seeds, async |seeds| {
        let odds = task.pool.sweep(setup.scenario(), seeds, grouping.clone()).await?;
        task.report(|found| {
            Rc::make_mut(&mut found.sampled).merge(odds);
            found.lend_seeds();
        });
        Ok(ControlFlow::Continue(()))
    });
    let exact = async {
        let exact = task.pool.exact(setup.scenario(), grouping.clone()).await.ok();
        task.report(|found| {
            (found.too_many_paths, found.exact) = (exact.is_none(), exact.map(Rc::new));
            found.lend_seeds();
        });
        Ok(())
    };
    try_join(sample, exact).await.map(drop)
}

/// The names that can be counted. Copies and churn go by the name that they share.
fn job_names(run: &Run) -> Vec<String> {
    let families: std::collections::BTreeSet<&String> = run.families().take(LISTED).collect();
    let numbered = |rest: &str| rest.chars().all(|it| it.is_ascii_digit() || it == '-');
    let alone = |name: &&String| {
        !families
            .iter()
            .any(|it| name.strip_prefix(it.as_str()).is_some_and(numbered))
    };
    let others = run.end.jobs().iter().map(|job| &job.name).filter(alone);
    families.iter().copied().chain(others).take(LISTED).cloned().collect()
}

/// It stays mounted behind the other views, so that its results are still there after a seed has been watched.
#[component]
pub fn OddsView() -> Html {
    let (store, wanted) = (use_store(), use_state(|| RUNS[1]));
    let (labels, jobs) = (use_labels(store.run()), use_memo(Same(store.run().clone()), |run| job_names(&run.0)));
    let (shown, grouping) = (store.screen() == Screen::Odds, store.grouping());
    let task = use_task((Setup(store.doc().clone()), grouping.clone(), *wanted), shown, work);
    // The odds stay while one of their own seeds is watched. Any other seed starts them afresh.
    let current = task.clone();
    use_effect_with(store.doc().seed, move |seed| {
        let seeds = current.found().seeds.clone();
        if !seeds.is_empty() && !seeds.contains(seed) {
            current.again.emit(());
        }
    });
    if !shown {
        return Html::default();
    }
    let found = task.found();
    let (odds, made) = (found.shown(), found.sampled.runs.unwrap_or(0));
    let (kind, how) = match (&found.exact, found.too_many_paths) {
        (Some(_), _) => (
            "Exact",
            "Every path that chance can take was followed. The runs only find seeds to watch.".into(),
        ),
        (None, true) => (
            "Sampled",
            format!("Shares of {}, with 95% intervals. There are too many paths for exact chances.", runs(made)),
        ),
        (None, false) => {
            let more = if task.is_running() { " Looking for exact chances…" } else { "" };
            ("Sampled", format!("Shares of {}, with 95% intervals.{more}", runs(made)))
        }
    };
    let done = format!("Seeds {} to {}.", found.seeds.start, found.seeds.end.saturating_sub(1));
    let (count, exported) = (store.reform(|job| AnalysisAction::Job(job).into()), task.clone());
    html! {
        <section class="study odds" role="tabpanel" aria-label="Odds">
            <div class="main">
                <div class="toolbar">
                    <h2 class="grow">{ "How does it end?" }</h2>
                    { controls::name_menu("Count", "all jobs", &jobs, grouping.job.as_ref(), count) }
                    { controls::label_menu(&store, "Per", &labels) }
                    { controls::runs_menu(&wanted, RUNS) }
                </div>
                { controls::progress(&task, made, *wanted, &done) }
                { controls::pins(&store) }
                { controls::failure(&task) }
                if !odds.outcomes.is_empty() {
                    <p class="kind"><strong class="tag">{ kind }</strong>{ " " }{ how }</p>
                    <Outcomes odds={Same(odds.clone())} searching={task.is_running()}>
                        { controls::export(&store, "odds", move || sheets::odds(&exported.found().shown())) }
                    </Outcomes>
                } else if task.is_running() {
                    <p class="empty">{ "Running the first seeds…" }</p>
                }
            </div>
            { expectations::view(&store, &odds) }
        </section>
    }
}
