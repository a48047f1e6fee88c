//! The `deschedule` step, for the rules that no recording covers and for all that it says.

mod narration;
mod policies;
mod rules;

use crate::support::run;

const TWO_NODES: &str = "policy: kubernetes
nodes: [{name: a, cpu: 4000, memory: 8 GiB, labels: {zone: a}}, {name: b, cpu: 4000, memory: 8 GiB, labels: {zone: b}}]
steps:
";

/// Returns a step that submits a Deployment whose pods all land on node `a`. `metadata` and `spec` are further keys of
/// its pod template.
fn crowded(name: &str, replicas: usize, metadata: &str, spec: &str) -> String {
    let containers = "containers: [{name: app, resources: {requests: {cpu: 500m}}}]";
    let template = format!("{{metadata: {{labels: {{app: {name}}}, {metadata}}}, spec: {{{containers}, {spec}}}}}");
    let deployment =
        format!("kind: Deployment, metadata: {{name: {name}}}, spec: {{replicas: {replicas}, template: {template}}}");
    format!("{}  pin: [{}]\n", submit(&deployment), vec!["a"; replicas].join(", "))
}

fn submit(manifest: &str) -> String {
    format!("- submit: {{kubernetes: '{{{manifest}}}'}}\n")
}

/// Returns a step that runs one plugin with these arguments, and those of the DefaultEvictor.
fn pass(plugin: &str, args: &str, evictor: &str) -> String {
    let is_balance = ["Duplicates", "Utilization", "Spread"]
        .iter()
        .any(|word| plugin.contains(word));
    let heading = if is_balance { "balance" } else { "deschedule" };
    format!(
        "- deschedule: {{profiles: [{{plugins: {{{heading}: {{enabled: [{plugin}]}}}}, \
         pluginConfig: [{{name: {plugin}, args: {{{args}}}}}, {{name: DefaultEvictor, args: {{{evictor}}}}}]}}]}}\n"
    )
}

/// Returns the job of each pod that the last step evicts, in order.
fn evicted(steps: &str) -> Vec<String> {
    let last = run(&format!("{TWO_NODES}{steps}")).steps.pop().unwrap();
    last.stops.into_iter().map(|stop| stop.job).collect()
}
