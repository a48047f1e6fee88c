//! The ids of nodes, jobs, groups and allocations. Each kind is counted from 0 in order of arrival, so an id is also a
//! position in a list.

use serde::{Deserialize, Serialize};

macro_rules! id_type {
    ($name:ident, $doc:literal) => {
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            /// Returns the id for a position in a list.
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            /// Returns the id as a position in a list.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id_type!(NodeId, "The id of a node.");
id_type!(JobId, "The id of a job.");
id_type!(GroupId, "The id of a group. It is unique among the groups of all jobs.");
id_type!(AllocId, "The id of an allocation.");
