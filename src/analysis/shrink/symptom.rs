//! How a scenario's last step fails, in enough detail to tell one cause from another.

use crate::analysis::trial::{Trial, finish};
use crate::engine::pipeline::Detail;
use crate::problem::Problem;
use crate::scenario::Expect;
use crate::sim::{Log, Progress, Script, Sim};
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

/// What two failures must share to count as the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Symptom {
    /// The keys of the expectation that broke. There are none if the step could not be taken.
    broken: Vec<String>,
    /// If `running` broke: whether too few or too many run, and whether the job even asks for so many.
    running: Option<(Ordering, bool)>,
    /// If `pending` broke: whether too few or too many wait.
    pending: Option<Ordering>,
    /// The filters that kept the waiting work off the nodes.
    obstacles: BTreeSet<String>,
}

#[derive(Clone)]
pub(super) struct Failure {
    pub seed: u64,
    pub symptom: Symptom,
    /// What went wrong, in a sentence.
    pub text: String,
}

/// What became of the last step in one run.
pub(super) enum Ending {
    Passed,
    Failed(Failure),
    /// The run could not take this earlier step, from 0.
    NotReached(usize),
}

/// A scenario that is ready to run, and is judged by its last step.
pub(super) struct Subject<'a> {
    pub script: Rc<Script>,
    pub steps: usize,
    /// The last step, if that is an `expect`.
    pub expect: Option<&'a Expect>,
}

impl Subject<'_> {
    /// Plays one seed, and adds the work that it takes to `spent`.
    pub fn play(&self, seed: u64, spent: &mut u64) -> Result<Ending, Problem> {
        let mut sim = Sim::new(self.script.clone(), seed);
        let trial = finish(&mut sim).map_err(|problem| problem.with_seed(seed))?;
        *spent += trial.work;
        let (mut symptom, text) = match (&trial.halt, self.expect.zip(trial.verdicts.last())) {
            (Some(halt), _) if (halt.step as usize) < self.steps => {
                return Ok(Ending::NotReached(halt.step as usize - 1));
            }
            (Some(halt), _) => (Symptom::default(), format!("The run cannot finish: {}.", halt.reason)),
            (None, Some((expect, (_, verdict)))) if !verdict.held => {
                (Symptom::of(expect, &verdict.broken, &sim)?, verdict.text.clone())
            }
            (None, _) => return Ok(Ending::Passed),
        };
        if trial.halt.is_some() || symptom.running.is_some() || symptom.pending.is_some() {
            symptom.obstacles = self.obstacles(seed, &sim, &trial)?;
            *spent += trial.work;
        }
        Ok(Ending::Failed(Failure { seed, symptom, text }))
    }

    /// Plays the run again, to explain the last attempt of each group that waits at its `end`.
    fn obstacles(&self, seed: u64, end: &Sim, trial: &Trial) -> Result<BTreeSet<String>, Problem> {
        let waiting = end.pending_groups(self.expect.and_then(|expect| expect.job.as_deref()))?;
        let attempts: BTreeSet<_> = waiting
            .iter()
            .filter_map(|group| trial.misses.get(group))
            .copied()
            .collect();
        let mut sim = Sim::new(self.script.clone(), seed);
        let mut log = Log::mute();
        let mut obstacles = BTreeSet::new();
        while attempts.last().is_some_and(|last| sim.position() <= *last) {
            let detail = attempts.contains(&sim.position()).then_some(Detail::Reasons);
            if let Progress::Decided(_, Some(why)) = sim.tick(&mut log, detail)? {
                obstacles.extend(why.rejected.into_iter().map(|rejection| rejection.filter));
            }
        }
        Ok(obstacles)
    }
}

impl Symptom {
    fn of(expect: &Expect, broken: &[String], sim: &Sim) -> Result<Self, Problem> {
        let job = expect.job.as_deref();
        let counted: u32 = sim.counted(expect)?.iter().sum();
        let pending: u32 = sim
            .pending_groups(job)?
            .iter()
            .map(|group| sim.cluster().group(*group).pending)
            .sum();
        let asked_for = sim.per_node(job, None)?.iter().sum::<u32>() + pending;
        let running = expect.running.filter(|wanted| *wanted != counted);
        Ok(Self {
            broken: broken.to_vec(),
            running: running.map(|wanted| (counted.cmp(&wanted), asked_for >= wanted)),
            pending: expect
                .pending
                .filter(|wanted| *wanted != pending)
                .map(|wanted| pending.cmp(&wanted)),
            obstacles: BTreeSet::new(),
        })
    }
}
