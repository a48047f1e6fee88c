//! Reads where a policy gets live metrics from. A run has none, so it only matters which sources are set up.

use super::Fields;
use crate::problem::Problem;

pub const METRICS_SERVER: &str = "KubernetesMetrics";
pub const PROMETHEUS: &str = "Prometheus";

/// Returns the sources that the policy sets up.
pub fn read_sources<'a>(policy: &mut Fields<'a>) -> Result<Vec<&'a str>, Problem> {
    let mut sources = Vec::new();
    let mut collector = policy.enter("metricsCollector")?;
    if collector.flag("enabled")? {
        sources.push(METRICS_SERVER);
    }
    policy.leave("metricsCollector", collector)?;

    policy.each("metricsProviders", &mut |provider| {
        let source = provider.text("source")?;
        if sources.contains(&source) {
            return provider.refuse("source", format!("the source `{source}` is set up twice"));
        }
        if source == PROMETHEUS {
            check_prometheus(provider)?;
        }
        if [METRICS_SERVER, PROMETHEUS].contains(&source) {
            sources.push(source);
        }
        Ok(())
    })?;
    Ok(sources)
}

fn check_prometheus(provider: &mut Fields) -> Result<(), Problem> {
    let mut prometheus = provider.enter("prometheus")?;
    if !prometheus.has_private_text("url")? {
        return prometheus.refuse("url", "the source Prometheus needs `prometheus.url`");
    }
    let mut token = prometheus.enter("authToken")?;
    let mut secret = token.enter("secretReference")?;
    let is_named = secret.has_private_text("namespace")? && secret.has_private_text("name")?;
    if prometheus.has("authToken") && !is_named {
        return prometheus.refuse("authToken", "`authToken` needs a `secretReference` with `namespace` and `name`");
    }
    token.leave("secretReference", secret)?;
    prometheus.leave("authToken", token)?;
    provider.leave("prometheus", prometheus)
}
