//! What the worker makes of the text in the dialog, asked again as it is typed.

use crate::engine::Engine;
use crate::forms::{policy, source::Language};
use crate::ui::Mark;
use gloo_timers::callback::Timeout;
use placeground::catalog::Setting;
use placeground::problem::{Key, Problem};
use placeground::systems::kubernetes::manifest::WorkloadSummary;
use placeground::systems::nomad::jobspec::{GroupSummary, JobSummary, Variable};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// How long typing must pause before the text is read.
const TYPING_MS: u32 = 150;

pub type Vars = BTreeMap<String, Setting>;
type Question = (Rc<str>, Vars);

/// What the text is to be read as.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Submit(Language),
    Configuration,
}

#[derive(Default)]
pub struct Reading {
    about: Option<Question>,
    /// The name of a jobspec's job, which is known even while a variable lacks its value.
    pub name: Option<String>,
    /// Each with what its language calls it.
    pub jobs: Vec<(String, JobSummary)>,
    /// All else that it holds, a few words each.
    pub others: Vec<String>,
    pub error: Option<Problem>,
    pub warnings: Vec<Problem>,
    pub variables: Vec<Variable>,
    /// The variables that placement has needed at any time, so that a field stays in its place once it is filled.
    pub needed: BTreeSet<String>,
}

impl Reducible for Reading {
    type Action = Self;

    fn reduce(self: Rc<Self>, mut next: Self) -> Rc<Self> {
        // Broken syntax hides the variables, and their fields should outlast a half-typed line.
        if next.error.is_some() && next.variables.is_empty() {
            next.variables = self
                .variables
                .iter()
                .map(|it| Variable { needed: false, ..it.clone() })
                .collect();
            next.name = next.name.or_else(|| self.name.clone());
        }
        let needed = next.variables.iter().filter(|it| it.needed).map(|it| it.name.clone());
        next.needed = needed.chain(self.needed.iter().cloned()).collect();
        next.into()
    }
}

impl Reading {
    pub fn marks(&self) -> Vec<Mark> {
        let all = self
            .error
            .iter()
            .map(|it| ("error", it))
            .chain(self.warnings.iter().map(|it| ("warning", it)));
        all.filter_map(|(severity, it)| {
            Some(Mark { line: line(it)?, column: 0, severity, message: it.message.clone() })
        })
        .collect()
    }
}

/// A problem's line in the text itself.
pub fn line(problem: &Problem) -> Option<u32> {
    if let Some(Key::Line(line)) = problem.path.last() {
        Some(*line as u32)
    } else {
        None
    }
}

/// Keeps the `reading` up to date. Returns whether it is of this very text and these values.
#[hook]
pub fn use_reading(
    engine: &Engine,
    reading: &UseReducerHandle<Reading>,
    kind: Kind,
    text: &Rc<str>,
    vars: &Vars,
) -> bool {
    let question = (text.clone(), vars.clone());
    let current = reading.about.as_ref() == Some(&question);
    let (engine, answer, pause) =
        (engine.clone(), reading.dispatcher(), reading.about.as_ref().map_or(0, |_| TYPING_MS));
    use_effect_with(question, move |question| {
        let question = question.clone();
        let ask = async move {
            let read = match question.0.trim() {
                "" => Ok(Reading::default()),
                _ => read(&engine, kind, &question).await,
            };
            let read = read.unwrap_or_else(|problem| Reading { error: Some(problem), ..Reading::default() });
            answer.dispatch(Reading { about: Some(question), ..read });
        };
        let timer = Timeout::new(pause, move || spawn_local(ask));
        move || drop(timer)
    });
    current
}

async fn read(engine: &Engine, kind: Kind, (text, vars): &Question) -> Result<Reading, Problem> {
    let mut read = Reading::default();
    match kind {
        Kind::Submit(Language::Nomad) => {
            let it = *engine.inspect(text, vars).await?;
            (read.warnings, read.variables, read.error) = (it.warnings, it.variables, it.job.clone().err());
            read.name = it.name;
            read.jobs
                .extend(it.job.map(|job| (format!("{:?}", job.kind).to_lowercase(), job)));
        }
        Kind::Submit(Language::Kubernetes) => {
            let it = *engine.inspect_manifests(text).await?;
            (read.warnings, read.others) = (it.warnings, it.others);
            read.jobs = it.workloads?.into_iter().map(as_job).collect();
        }
        Kind::Configuration => {
            let (options, warnings) = engine.inspect_configuration(text).await?;
            read.others = options
                .iter()
                .map(|(key, value)| format!("{key}: {}", policy::text(value)))
                .collect();
            read.warnings = warnings.into_iter().map(Problem::new).collect();
        }
    }
    Ok(read)
}

/// A workload is a job of one group, which may run anywhere.
fn as_job(workload: WorkloadSummary) -> (String, JobSummary) {
    let WorkloadSummary { name, source, kind, on_demand, count, ask, labels } = workload;
    let groups = vec![GroupSummary { name: name.clone(), count, ask, cores: 0 }];
    (
        source,
        JobSummary {
            name,
            kind,
            on_demand,
            groups,
            datacenters: vec!["*".into()],
            pool: "all".into(),
            labels,
        },
    )
}
