//! How Nomad counts the allocations in a domain, for `distinct_property` and for spread.

use crate::engine::pipeline::Counts;

/// Returns Nomad's count, which can differ from the true one while a plan is being made.
///
/// - An allocation that is updated in place is both existing and proposed, so it counts twice.
/// - One that crashed is taken off, though it was never counted.
/// - Once anything has been added, one of several stops is not taken off.
pub fn count_as_nomad_does(counts: Counts) -> u32 {
    let added = counts.placed + counts.updated;
    let mut removed = counts.stopped + counts.cleared;
    if added > 0 && removed > 1 {
        removed -= 1;
    }
    (counts.existing + added).saturating_sub(removed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts() {
        let three = Counts { existing: 3, ..Counts::default() };
        for (rule, counts, expected) in [
            ("one stop and one placement cancel out", Counts { placed: 1, stopped: 1, ..three }, 3),
            ("an update in place counts twice", Counts { updated: 1, ..three }, 4),
            ("a crash is taken off though it was not counted", Counts { cleared: 1, ..three }, 2),
            ("all stops are taken off until something is added", Counts { stopped: 2, ..three }, 1),
            ("and then one is not", Counts { stopped: 2, placed: 1, ..three }, 3),
            ("the count stops at zero", Counts { cleared: 5, ..three }, 0),
        ] {
            assert_eq!(count_as_nomad_does(counts), expected, "{rule}");
        }
    }
}
