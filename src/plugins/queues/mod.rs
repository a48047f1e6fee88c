//! The shared queues. A queue decides which of the waiting jobs is evaluated next.

mod by_arrival;
mod by_priority;
mod production_first;

pub use by_arrival::ByArrival;
pub use by_priority::ByPriority;
pub use production_first::ProductionFirst;

#[cfg(test)]
mod testing {
    use crate::engine::kernel::testing::kernel_with_nodes;
    use crate::engine::queue::Queue;
    use crate::model::{JobKind, JobSpec};

    /// Returns a service with no groups.
    pub fn job(name: &str) -> JobSpec {
        JobSpec::new(name.into(), JobKind::Service)
    }

    /// Returns a job for every node, with no groups.
    pub fn system_job(name: &str) -> JobSpec {
        JobSpec::new(name.into(), JobKind::System)
    }

    /// Pushes the jobs in order, and returns their names in the order in which the queue gives them back.
    pub fn order(mut queue: impl Queue, jobs: Vec<JobSpec>) -> String {
        let mut kernel = kernel_with_nodes(0);
        for spec in jobs {
            let job = kernel.add_job(spec.into());
            queue.push(kernel.cluster(), job);
        }
        let mut names = Vec::new();
        while let Some(job) = queue.pop(kernel.cluster(), kernel.now()) {
            names.push(kernel.cluster().job(job).spec.name.as_str());
        }
        names.join(" ")
    }
}
