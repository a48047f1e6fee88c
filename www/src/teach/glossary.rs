//! The terms that notes explain where they appear.

/// The term that stands for every amount of CPU that is written in this way.
const MILLICORES: &str = "100m";

/// How each begins, in lower case, and what it means.
pub const TERMS: &[(&str, &str)] = &[
    (MILLICORES, "CPU in thousandths of a core. 100m is a tenth of a core, and 4000m is four cores."),
    (
        "affinity",
        "A wish for nodes of a certain kind. It raises their score, and never rules a node out.",
    ),
    (
        "allocation",
        "One running copy of a job, on one node. Kubernetes says pod, Aurora task, OpenShift gear.",
    ),
    (
        "anti-affinity",
        "A penalty for a node that already runs the same job, so that one failure takes out less of it.",
    ),
    (
        "bin packing",
        "Filling the fullest node that still fits, so that other nodes stay empty or free for big work.",
    ),
    (
        "blue/green",
        "A deployment that starts a whole new set beside the old one, and switches when it is promoted.",
    ),
    ("canary", "A copy of the new version that runs beside the old ones until someone promotes it."),
    ("churn", "Jobs that keep arriving and finishing."),
    (
        "constraint",
        "A hard rule about which nodes a job may use. A node that breaks it is filtered out.",
    ),
    (
        "filter",
        "A yes-or-no test of a node. A node that fails one is out, whatever it would have scored.",
    ),
    ("gear", "OpenShift 2's word for one running copy of an app."),
    ("headroom", "Capacity that is kept free on purpose, for work that must always find a place."),
    ("job", "Work for the cluster to run: what one copy needs, and how many copies there are to be."),
    ("node", "One machine of the cluster, with its own CPU and memory for work to use."),
    ("pending", "Waiting, because no node passes every filter."),
    ("pod", "Kubernetes' word for one running copy of a workload."),
    ("preemption", "Stopping less important work to make room for more important work."),
    ("rack", "Machines that share power and a switch, and so tend to fail together."),
    ("rolling update", "A deployment that replaces the old copies a few at a time."),
    ("scheduler", "The program that decides which node each piece of work runs on."),
    (
        "score",
        "A number for how well a node suits a piece of work. It ranks the nodes that passed the filters.",
    ),
    ("seed", "The number that fixes every toss of the dice in a run. Another seed is another roll."),
    ("skew", "The most copies in one place, less the fewest. A skew of 0 is perfectly even."),
    ("stranded", "Free, but of no use, because the node has run out of something else."),
];

/// The first whole word or phrase in the text that is a `wanted` term or its plural: where it is, and which.
pub fn find(text: &str, wanted: impl Fn(usize) -> bool) -> Option<(std::ops::Range<usize>, usize)> {
    let (lower, joins) = (text.to_ascii_lowercase(), |c: char| c.is_alphanumeric() || c == '-');
    let first = |(index, (term, _)): (usize, &(&str, &str))| {
        if *term == MILLICORES {
            return Some((find_millicores(text)?, index));
        }
        let plural = term
            .strip_suffix('y')
            .map_or(format!("{term}s"), |stem| format!("{stem}ies"));
        let found = [*term, &plural].map(|word| {
            let mut spots = lower.match_indices(word).map(|(at, word)| at..at + word.len());
            spots.find(|it| !lower[..it.start].ends_with(joins) && !lower[it.end..].starts_with(joins))
        });
        Some((found.into_iter().flatten().min_by_key(|it| it.start)?, index))
    };
    TERMS
        .iter()
        .enumerate()
        .filter(|(index, _)| wanted(*index))
        .filter_map(first)
        .min_by_key(|(it, _)| it.start)
}

/// The first word such as `500m`. One with fewer than three digits is more likely to mean minutes.
fn find_millicores(text: &str) -> Option<std::ops::Range<usize>> {
    let is_amount = |word: &&str| {
        word.strip_suffix('m')
            .is_some_and(|it| it.len() >= 3 && it.parse::<u64>().is_ok())
    };
    let word = text.split(|c: char| !c.is_alphanumeric() && c != '-').find(is_amount)?;
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    Some(start..start + word.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_whole_words() {
        let found = |text: &'static str| find(text, |_| true).map(|(at, term)| (&text[at], TERMS[term].0));
        assert_eq!(found("Größere Canaries"), Some(("Canaries", "canary")));
        assert_eq!(found("its anti-affinity"), Some(("anti-affinity", "anti-affinity")));
        assert_eq!(found("pod1 is on track"), None);
    }

    #[test]
    fn a_beginner_s_first_words_are_explained() {
        let term = |text| find(text, |_| true).map(|(_, term)| TERMS[term].0);
        assert_eq!(["Two nodes", "A job", "It scores 1"].map(term), ["node", "job", "score"].map(Some));
        assert_eq!(find("After 30m, ask for 4000m.", |_| true), Some((19..24, 0)));
    }
}
