//! An autoscaler. No load is simulated, so all that counts of one is its bounds.

use serde::{Deserialize, Serialize};

/// The fewest and the most allocations that an autoscaler gives its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: u32,
    pub max: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Autoscaler {
    /// What messages call it. It replaces an earlier autoscaler of the same name.
    pub name: String,
    /// It scales the job that gives this as its [`scale_target`](super::GroupExtension::scale_target).
    pub target: String,
    pub bounds: Bounds,
    /// A count of 0 switches the autoscaler off.
    pub leaves_zero: bool,
}

impl Autoscaler {
    /// Returns the count that it gives a job which has `count`.
    pub fn count_for(&self, count: u32, at_peak: bool) -> u32 {
        if count == 0 && self.leaves_zero {
            0
        } else if at_peak {
            self.bounds.max
        } else {
            count.max(self.bounds.min).min(self.bounds.max)
        }
    }
}

impl super::JobSpec {
    /// Returns the name by which an autoscaler knows the job, if one can scale it.
    pub fn scale_target(&self) -> Option<&str> {
        self.groups.first()?.extension.as_deref()?.scale_target()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_that_an_autoscaler_of_two_to_five_gives() {
        let cases = [
            ("too few are raised", 1, false, true, 2),
            ("too many are cut", 9, false, true, 5),
            ("a count within the bounds stays", 3, false, true, 3),
            ("the peak is the maximum", 3, true, true, 5),
            ("0 is left alone, even at the peak", 0, true, true, 0),
            ("unless the autoscaler scales from 0", 0, false, false, 2),
        ];
        for (rule, count, at_peak, leaves_zero, expected) in cases {
            let bounds = Bounds { min: 2, max: 5 };
            let autoscaler = Autoscaler { name: String::new(), target: String::new(), bounds, leaves_zero };
            assert_eq!(autoscaler.count_for(count, at_peak), expected, "{rule}");
        }
    }
}
