//! The options that Nomad's plugins read, and the checks that involve more than one of them.

use super::scheduler::Release;
use crate::limits;
use crate::model::JobKind;
use crate::policy::{About, ChoiceOption, FlagOption, NumberOption, Options, PolicyOption, Settings, TextOption};
use crate::problem::Problem;

pub(super) const ALL: &[&dyn PolicyOption] = &[
    &ALGORITHM,
    &ANTI_AFFINITY,
    &SERVICES_PREEMPT,
    &BATCH_JOBS_PREEMPT,
    &SYSTEM_JOBS_PREEMPT,
    &SYSBATCH_JOBS_PREEMPT,
    &RELEASE,
    &SEARCH_LIMIT,
];

/// The values of `scheduler_algorithm` in Nomad's scheduler configuration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Algorithm {
    Binpack,
    Spread,
}

pub(super) const ALGORITHM: ChoiceOption<Algorithm> = ChoiceOption {
    about: About::new("algorithm", "Algorithm", "binpack prefers the fullest node, spread the emptiest.").at(10),
    choices: &[("binpack", Algorithm::Binpack), ("spread", Algorithm::Spread)],
};

/// Which versions of a group the anti-affinity penalty counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CountedVersions {
    Any,
    /// Only the version that is being placed.
    Same,
}

pub(super) const ANTI_AFFINITY: ChoiceOption<CountedVersions> = ChoiceOption {
    about: About::new("anti_affinity", "Anti-affinity counts", "Nomad counts any version.").at(20),
    choices: &[("any-version", CountedVersions::Any), ("same-version", CountedVersions::Same)],
};

const SERVICES_PREEMPT: FlagOption = FlagOption {
    about: About::new(
        "preemption.service",
        "Services preempt",
        "A service job may evict work whose priority is at least 10 lower.",
    )
    .at(30),
    default: false,
};

const BATCH_JOBS_PREEMPT: FlagOption = FlagOption {
    about: About::new(
        "preemption.batch",
        "Batch jobs preempt",
        "A batch job may evict work whose priority is at least 10 lower.",
    )
    .at(40),
    default: false,
};

const SYSTEM_JOBS_PREEMPT: FlagOption = FlagOption {
    about: About::new(
        "preemption.system",
        "System jobs preempt",
        "A system job may evict work whose priority is at least 10 lower.",
    )
    .at(50),
    default: true,
};

const SYSBATCH_JOBS_PREEMPT: FlagOption = FlagOption {
    about: About::new(
        "preemption.sysbatch",
        "System batch jobs preempt",
        "A sysbatch job may evict work whose priority is at least 10 lower.",
    )
    .at(60),
    default: false,
};

pub(super) const RELEASE: TextOption<Release> = TextOption {
    about: About::new(
        "release",
        "Release",
        "Scores and searches as this release did, which differs before 1.10.2, 1.5.6 and 1.2.4. All else follows 1.11.3.",
    )
    .at(70),
    default: "1.11.3",
    parse: |version| {
        Release::parse(version).ok_or_else(|| Problem::new("a release is a version of Nomad from 0.9 on, such as 1.9.7"))
    },
};

pub(super) const SEARCH_LIMIT: NumberOption<Option<u32>> = NumberOption {
    about: About::new("search_limit", "Search limit", "How many nodes the search takes, in place of Nomad's rule.")
        .at(80),
    least: 1.0,
    most: limits::NODES as f64,
    default: None,
};

/// Returns the kinds of job that may evict other work.
pub(super) fn kinds_that_preempt(options: &Options) -> impl Iterator<Item = JobKind> + use<> {
    let switches = [
        (JobKind::Service, options.get(&SERVICES_PREEMPT)),
        (JobKind::Batch, options.get(&BATCH_JOBS_PREEMPT)),
        (JobKind::System, options.get(&SYSTEM_JOBS_PREEMPT)),
        (JobKind::Sysbatch, options.get(&SYSBATCH_JOBS_PREEMPT)),
    ];
    switches.into_iter().filter(|(_, is_on)| *is_on).map(|(kind, _)| kind)
}

/// Refuses the spread algorithm for a release that did not have it.
pub(super) fn check_algorithm(settings: &Settings) -> Result<(), Problem> {
    if settings.get(&ALGORITHM) == Algorithm::Spread && !settings.get(&RELEASE).has_spread_algorithm {
        return Err(Problem::new("the spread algorithm came with Nomad 0.11.2").within(ALGORITHM.about.key));
    }
    Ok(())
}

/// Warns that an old release is modelled only in part. The rest starts to matter when an allocation stops.
pub(super) fn warn_of_old_release(settings: &Settings, options_in_use: &[&str]) -> Option<Problem> {
    let version = settings.chosen(&RELEASE.about)?;
    if !options_in_use.contains(&RELEASE.about.key) || !settings.get(&RELEASE).is_old {
        return None;
    }
    Some(Problem::new(format!(
        "`release: {version}` changes only how nodes are searched and scored; deployments, rescheduling and what \
         follows a preemption are those of Nomad 1.11.3"
    )))
}
