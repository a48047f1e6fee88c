//! The `rebalance` step, which gives the rebalancer its goal.

use crate::actors::rebalance::{Goal, Rebalancer};
use crate::engine::kernel::Kernel;
use crate::model::{GroupId, JobId};
use crate::problem::Problem;
use crate::scenario::Rebalance;
use crate::sim::{counts, names, narration};
use crate::sorting::CollectSorted;
use std::collections::BTreeSet;

pub fn start(kernel: &mut Kernel, step: &Rebalance) -> Result<(), Problem> {
    let name = (step.job != Rebalance::ALL_JOBS).then_some(step.job.as_str());
    let sets = sets_to_even_out(kernel, name).map_err(|problem| problem.within("job"))?;
    if let Some(label) = &step.over {
        counts::check_label(kernel.cluster(), label).map_err(|problem| problem.within("over"))?;
    }
    let goal = Goal {
        subject: name.unwrap_or("all work").to_owned(),
        sets,
        label: step.over.clone(),
    };
    kernel.log_action(|kernel| narration::with_real_way_to_rebalance(kernel, &narration::rebalance(&goal)));
    kernel.act(|rebalancer: &mut Rebalancer, _| rebalancer.start(goal));
    Ok(())
}

/// One job's groups are evened out one by one. Many jobs, such as copies, are evened out together, because each may
/// be even by itself while all of them crowd one node.
fn sets_to_even_out(kernel: &Kernel, name: Option<&str>) -> Result<Vec<BTreeSet<GroupId>>, Problem> {
    let cluster = kernel.cluster();
    let can_move = |job: &JobId| !cluster.job(*job).spec.kind.on_every_node();
    if let Some(name) = name
        && kernel.family(name).is_none()
    {
        let job = names::live_job(cluster, name)?;
        if !can_move(&job) {
            return Err(Problem::new(format!("{name} runs on every node, so there is nothing to even out")));
        }
        return Ok(cluster
            .groups_of(job)
            .iter()
            .map(|group| BTreeSet::from([*group]))
            .collect());
    }
    let jobs = names::family_or_all(kernel, name)?.into_iter().filter(can_move);
    Ok(vec![jobs.flat_map(|job| cluster.groups_of(job)).copied().collect_sorted()])
}
