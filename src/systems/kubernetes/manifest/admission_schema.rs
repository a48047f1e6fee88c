//! The fields of ResourceQuotas, LimitRanges and RuntimeClasses.
//!
//! As in `pod_schema`, whatever has no field here is not read, and so is never written to a share link.

use super::pod_schema::{Amounts, Operator, Toleration, fields};
use crate::model::Labels;

/// One of the three kinds, without its metadata.
#[derive(Clone, Debug)]
pub enum AdmissionBody {
    Quota(QuotaFields),
    LimitRange(LimitRangeFields),
    RuntimeClass(RuntimeClassFields),
}

fields! {
    QuotaFields {
        spec: QuotaSpec,
        status: QuotaStatus,
    }
    #[serde(deny_unknown_fields)]
    QuotaSpec {
        hard: Amounts,
        scopes: Vec<String>,
        scope_selector: ScopeSelector,
    }
    QuotaStatus {
        used: Amounts,
    }
    #[serde(deny_unknown_fields)]
    ScopeSelector {
        match_expressions: Vec<ScopeExpression>,
    }
    #[serde(deny_unknown_fields)]
    ScopeExpression {
        scope_name: String,
        operator: Option<Operator>,
        values: Vec<String>,
    }
    LimitRangeFields {
        spec: LimitRangeSpec,
    }
    #[serde(deny_unknown_fields)]
    LimitRangeSpec {
        limits: Vec<LimitRangeItem>,
    }
    #[serde(deny_unknown_fields)]
    LimitRangeItem {
        #[serde(rename = "type")]
        kind: String,
        min: Amounts,
        max: Amounts,
        default: Amounts,
        default_request: Amounts,
        max_limit_request_ratio: Amounts,
    }
    RuntimeClassFields {
        overhead: Overhead,
        scheduling: Scheduling,
    }
    #[serde(deny_unknown_fields)]
    Overhead {
        pod_fixed: Amounts,
    }
    #[serde(deny_unknown_fields)]
    Scheduling {
        node_selector: Labels,
        tolerations: Vec<Toleration>,
    }
}
