//! The facts about a pod that only the descheduler goes by.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EvictionFacts {
    /// The kind of the object that directly owns the pod, such as `ReplicaSet` for a Deployment. A bare pod has none.
    pub owner_kind: Option<String>,
    /// The name of that object, if it is an operator's and so has no manifest here.
    pub operator: Option<String>,
    /// It has the annotation `evict`, which lifts every protection.
    pub is_always_evictable: bool,
    /// It has the annotation `prefer-no-eviction`.
    pub prefers_to_stay: bool,
    /// It has an `emptyDir` or a `hostPath` volume.
    pub has_local_storage: bool,
    pub has_resource_claims: bool,
}

impl EvictionFacts {
    /// The facts of a job with no manifest.
    pub const NONE: Self = Self {
        owner_kind: None,
        operator: None,
        is_always_evictable: false,
        prefers_to_stay: false,
        has_local_storage: false,
        has_resource_claims: false,
    };
}
