//! The terms that a note explains where they first appear. The gallery lists them all.

use std::ops::Range;

pub struct Term {
    /// The singular, in lower case.
    pub name: &'static str,
    pub meaning: &'static str,
}

/// This term stands for every amount of CPU that is written in the same way.
const MILLICORES: &str = "100m";

pub const TERMS: &[Term] = &[
    Term {
        name: MILLICORES,
        meaning: "CPU in thousandths of a core. 100m is a tenth of a core, and 4000m is four cores.",
    },
    Term {
        name: "affinity",
        meaning: "A wish for nodes of a certain kind. It raises their score, and never rules a node out.",
    },
    Term {
        name: "allocation",
        meaning: "One running copy of a job, on one node. Kubernetes says pod, Aurora task, OpenShift gear.",
    },
    Term {
        name: "anti-affinity",
        meaning: "A penalty for a node that already runs the same job, so that one failure takes out less of it.",
    },
    Term {
        name: "autoscaler",
        meaning: "A controller that changes a job's count with its load, between a least and a most.",
    },
    Term {
        name: "bin packing",
        meaning: "Filling the fullest node that still fits, so that other nodes stay empty or free for big work.",
    },
    Term {
        name: "blue/green",
        meaning: "A deployment that starts a whole new set beside the old one, and switches when it is promoted.",
    },
    Term {
        name: "canary",
        meaning: "A copy of the new version that runs beside the old ones until someone promotes it.",
    },
    Term { name: "churn", meaning: "Jobs that keep arriving and finishing." },
    Term {
        name: "claim",
        meaning: "A pod's request for a disk. Once it has one, the pod can run only where that disk is in reach.",
    },
    Term {
        name: "constraint",
        meaning: "A hard rule about which nodes a job may use. A node that breaks it is filtered out.",
    },
    Term {
        name: "descheduler",
        meaning: "A program that evicts pods from poor places. The scheduler places them again, maybe where they were.",
    },
    Term {
        name: "filter",
        meaning: "A yes-or-no test of a node. A node that fails one is out, whatever it would have scored.",
    },
    Term {
        name: "gated",
        meaning: "Held back by a scheduling gate. The pod is pending, but no node is tried until the gate is gone.",
    },
    Term { name: "gear", meaning: "OpenShift 2's word for one running copy of an app." },
    Term {
        name: "headroom",
        meaning: "Capacity that is kept free on purpose, for work that must always find a place.",
    },
    Term {
        name: "job",
        meaning: "Work for the cluster to run: what one copy needs, and how many copies there are to be.",
    },
    Term {
        name: "node",
        meaning: "One machine of the cluster, with its own CPU and memory for work to use.",
    },
    Term { name: "pending", meaning: "Waiting, because no node passes every filter." },
    Term { name: "pod", meaning: "Kubernetes' word for one running copy of a workload." },
    Term {
        name: "preemption",
        meaning: "Stopping less important work to make room for more important work.",
    },
    Term {
        name: "quota",
        meaning: "A cap on what a namespace may ask for in all. A pod that would pass it is refused, and never made.",
    },
    Term {
        name: "rack",
        meaning: "Machines that share power and a switch, and so tend to fail together.",
    },
    Term {
        name: "rolling update",
        meaning: "A deployment that replaces the old copies a few at a time.",
    },
    Term {
        name: "scheduler",
        meaning: "The program that decides which node each piece of work runs on.",
    },
    Term {
        name: "score",
        meaning: "A number for how well a node suits a piece of work. It ranks the nodes that passed the filters.",
    },
    Term {
        name: "seed",
        meaning: "The number that fixes every toss of the dice in a run. Another seed is another roll.",
    },
    Term {
        name: "skew",
        meaning: "The most copies in one place, less the fewest. A skew of 0 is perfectly even.",
    },
    Term {
        name: "stranded",
        meaning: "Free, but of no use, because the node has run out of something else.",
    },
    Term {
        name: "taint",
        meaning: "A mark on a node that keeps away, or evicts, each pod that does not tolerate it.",
    },
    Term {
        name: "terminating",
        meaning: "Deleted, but not yet confirmed as stopped. A pod on a dead node stays so until that is back or gone.",
    },
    Term {
        name: "volume",
        meaning: "A disk that outlives the work that uses it. Often only the nodes of one zone can reach it.",
    },
];

/// A term that was found in a text.
#[derive(Debug, PartialEq)]
pub struct Mention {
    pub range: Range<usize>,
    /// The index in [`TERMS`].
    pub term: usize,
}

/// Finds the first mention of a term, in the singular or the plural. `is_wanted` is given each term's index.
pub fn find(text: &str, is_wanted: impl Fn(usize) -> bool) -> Option<Mention> {
    let lower_case = text.to_ascii_lowercase();
    let mention_of = |term: usize| {
        let range = match TERMS[term].name {
            MILLICORES => find_millicores(text),
            name => find_singular_or_plural(&lower_case, name),
        };
        Some(Mention { range: range?, term })
    };
    let wanted = (0..TERMS.len()).filter(|&term| is_wanted(term));
    wanted.filter_map(mention_of).min_by_key(|mention| mention.range.start)
}

fn find_singular_or_plural(text: &str, singular: &str) -> Option<Range<usize>> {
    let plural = match singular.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None => format!("{singular}s"),
    };
    let found = [find_whole_word(text, singular), find_whole_word(text, &plural)];
    found.into_iter().flatten().min_by_key(|range| range.start)
}

fn find_whole_word(text: &str, word: &str) -> Option<Range<usize>> {
    let mut ranges = text.match_indices(word).map(|(start, _)| start..start + word.len());
    ranges.find(|range| !text[..range.start].ends_with(is_in_word) && !text[range.end..].starts_with(is_in_word))
}

/// A hyphen is part of a word, so that `anti-affinity` is no mention of `affinity`.
fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '-'
}

/// Finds the first word such as `500m`. One with fewer than three digits is more likely to mean minutes.
fn find_millicores(text: &str) -> Option<Range<usize>> {
    let is_amount = |word: &&str| {
        let digits = word.strip_suffix('m').unwrap_or_default();
        digits.len() >= 3 && digits.parse::<u64>().is_ok()
    };
    let word = text.split(|letter| !is_in_word(letter)).find(is_amount)?;
    find_whole_word(text, word)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the first mention as it is written, and its term's name.
    fn first_mention(text: &str) -> Option<(&str, &str)> {
        find(text, |_| true).map(|mention| (&text[mention.range], TERMS[mention.term].name))
    }

    #[test]
    fn terms_are_whole_words() {
        assert_eq!(first_mention("Größere Canaries"), Some(("Canaries", "canary")));
        assert_eq!(first_mention("its anti-affinity"), Some(("anti-affinity", "anti-affinity")));
        assert_eq!(first_mention("pod1 is on track"), None);
    }

    #[test]
    fn a_beginner_s_first_words_are_explained() {
        assert_eq!(first_mention("Two nodes"), Some(("nodes", "node")));
        assert_eq!(first_mention("A job"), Some(("job", "job")));
        assert_eq!(first_mention("It scores 1"), Some(("scores", "score")));
        assert_eq!(find("After 30m, ask for 4000m.", |_| true), Some(Mention { range: 19..24, term: 0 }));
    }
}
