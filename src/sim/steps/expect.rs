//! The `expect` step, which compares the cluster with what the scenario says it should be.

use crate::engine::cluster::{Cluster, NodeState};
use crate::engine::kernel::Kernel;
use crate::problem::Problem;
use crate::record::Verdict;
use crate::scenario::Expect;
use crate::sim::{counts, dead_nodes, names};
use std::cmp::Reverse;

/// The work of counting one allocation, in the units of [`crate::limits::WORK`].
const WORK_PER_ALLOC: u64 = 3;

/// The result for one key of an expectation.
struct Clause {
    key: &'static str,
    holds: bool,
    wanted: String,
    found: String,
}

pub fn check(kernel: &mut Kernel, expect: &Expect) -> Result<Verdict, Problem> {
    kernel.count_work(WORK_PER_ALLOC * kernel.cluster().placed() as u64);
    let mut verdict = verdict(expect, &clauses(kernel, expect)?);
    let is_count_wrong = verdict.broken.iter().any(|key| key == "running" || key == "pending");
    if is_count_wrong && let Some(withheld) = describe_withheld(kernel, expect)? {
        verdict.text += &format!(" {withheld}.");
    }
    if is_count_wrong
        && let Some(wait) =
            dead_nodes::describe_first_wait(kernel, names::family_or_all(kernel, expect.job.as_deref())?)
    {
        verdict.text += &format!(" {wait}");
    }
    kernel.log_action(|_| verdict.text.clone());
    Ok(verdict)
}

fn clauses(kernel: &Kernel, expect: &Expect) -> Result<Vec<Clause>, Problem> {
    let cluster = kernel.cluster();
    let per_node = counts::counted(kernel, expect)?;
    let mut clauses = Vec::new();
    if let Some(wanted) = expect.running {
        clauses.push(exact_count("running", wanted, per_node.iter().sum()));
    }
    if let Some(wanted) = expect.pending {
        let groups = counts::pending_groups(kernel, expect.job.as_deref())?;
        let pending = groups.iter().map(|group| cluster.group(*group).pending).sum();
        clauses.push(exact_count("pending", wanted, pending));
    }
    if let Some(most) = expect.max_per_node {
        clauses.push(max_per_node(cluster, &per_node, most));
    }
    if let Some(most) = expect.max_skew {
        clauses.push(max_skew(cluster, &per_node, most, expect.over.as_deref())?);
    }
    Ok(clauses)
}

/// Describes the first refused or gated work of the expectation's jobs, since that may be why a count is wrong.
fn describe_withheld(kernel: &Kernel, expect: &Expect) -> Result<Option<String>, Problem> {
    let cluster = kernel.cluster();
    for job in names::family_or_all(kernel, expect.job.as_deref())? {
        for group in cluster.groups_of(job) {
            if let Some(work) = cluster.group(*group).withheld.first() {
                return Ok(Some(work.describe(&kernel.words().alloc, &cluster.job(job).spec.name)));
            }
        }
    }
    Ok(None)
}

fn exact_count(key: &'static str, wanted: u32, found: u32) -> Clause {
    Clause {
        key,
        holds: found == wanted,
        wanted: format!("{wanted} {key}"),
        found: format!("found {found}"),
    }
}

fn max_per_node(cluster: &Cluster, per_node: &[u32], most: u32) -> Clause {
    // Of several nodes that are equally full, this names the first.
    let fullest = cluster.node_ids().min_by_key(|node| Reverse(per_node[node.index()]));
    let name = fullest.map_or("", |node| cluster.name(node));
    let found = fullest.map_or(0, |node| per_node[node.index()]);
    Clause {
        key: "max_per_node",
        holds: found <= most,
        wanted: format!("at most {most} on a node"),
        found: format!("{name} has {found}"),
    }
}

/// The skew is the difference between the fullest and the emptiest node in service, or value of a label.
fn max_skew(cluster: &Cluster, per_node: &[u32], most: u32, label: Option<&str>) -> Result<Clause, Problem> {
    let in_service = |state: &NodeState| state.status.keeps_work();
    let counts = match label {
        Some(label) => {
            counts::per_value(cluster, per_node, label, in_service).map_err(|problem| problem.within("over"))?
        }
        None => {
            let nodes = cluster.node_ids().filter(|id| in_service(cluster.node(*id)));
            nodes.map(|id| per_node[id.index()]).collect()
        }
    };
    let fullest = counts.iter().max().unwrap_or(&0);
    let emptiest = counts.iter().min().unwrap_or(&0);
    let skew = fullest - emptiest;
    Ok(Clause {
        key: "max_skew",
        holds: skew <= most,
        wanted: format!("a skew of at most {most} over {}", label.unwrap_or("nodes")),
        found: format!("it is {skew}"),
    })
}

fn verdict(expect: &Expect, clauses: &[Clause]) -> Verdict {
    let mut findings = Vec::new();
    let mut broken = Vec::new();
    for clause in clauses {
        if clause.holds {
            findings.push(clause.wanted.clone());
        } else {
            findings.push(format!("{}, but {}", clause.wanted, clause.found));
            broken.push(clause.key.to_owned());
        }
    }
    let opening = if broken.is_empty() {
        "As expected of"
    } else if expect.in_runs.is_some_and(|share| share.0 < 1.0) {
        "Missed in this run: expected of"
    } else {
        "Broken: expected of"
    };
    let job = expect.job.as_deref().unwrap_or("all jobs");
    let version = expect.version.map_or(String::new(), |version| format!(" v{version}"));
    let node = expect.node.as_ref().map_or(String::new(), |node| format!(" on {node}"));
    let text = format!("{opening} {job}{version}{node}: {}.", findings.join("; "));
    Verdict { held: broken.is_empty(), text, broken }
}
