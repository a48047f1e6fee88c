//! Amounts of resources by name, and how Kubernetes writes them in its messages.

use std::collections::BTreeMap;

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const DISK: &str = "ephemeral-storage";
/// The resources that are not extended resources.
pub const STANDARD_RESOURCES: [&str; 3] = [CPU, MEMORY, DISK];
/// The name of each size of huge page begins with this.
pub const HUGE_PAGES: &str = "hugepages-";

const DECIMAL_SUFFIXES: [&str; 6] = ["", "k", "M", "G", "T", "P"];
const BINARY_SUFFIXES: [&str; 6] = ["", "Ki", "Mi", "Gi", "Ti", "Pi"];

/// CPU is counted in millicores, and everything else in whole units.
pub type Amounts = BTreeMap<String, u64>;

/// Returns whether the name is that of CPU, bare or as a quota has it.
pub fn is_cpu(name: &str) -> bool {
    matches!(name, CPU | "requests.cpu" | "limits.cpu")
}

/// Writes an amount of a resource as the API server does, such as `1500m` or `512Mi`.
pub fn amount_text(name: &str, amount: u64) -> String {
    if is_cpu(name) {
        return thousandths_text(amount);
    }
    let decimal = with_suffix(amount, 1000, DECIMAL_SUFFIXES);
    let binary = with_suffix(amount, 1024, BINARY_SUFFIXES);
    let is_bytes = name.ends_with(MEMORY) || name.ends_with("storage") || name.contains(HUGE_PAGES);
    // The API server keeps to the kind of suffix that the user wrote, which is nearly always the shorter one.
    if is_bytes && binary.len() <= decimal.len() {
        binary
    } else {
        decimal
    }
}

/// Writes a number of thousandths as `2` or `1500m`.
pub fn thousandths_text(thousandths: u64) -> String {
    if thousandths.is_multiple_of(1000) {
        with_suffix(thousandths / 1000, 1000, DECIMAL_SUFFIXES)
    } else {
        format!("{thousandths}m")
    }
}

/// Uses the largest suffix that leaves a whole number.
fn with_suffix(mut amount: u64, step: u64, suffixes: [&str; 6]) -> String {
    let mut power = 0;
    while amount > 0 && amount.is_multiple_of(step) && power + 1 < suffixes.len() {
        amount /= step;
        power += 1;
    }
    format!("{amount}{}", suffixes[power])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_written_as_the_api_server_writes_them() {
        let cases = [
            ("requests.cpu", 1500, "1500m"),
            ("cpu", 2000, "2"),
            ("cpu", 0, "0"),
            ("limits.memory", 3 << 29, "1536Mi"),
            ("memory", 1000 << 20, "1000Mi"),
            ("memory", 2_000_000_000, "2G"),
            ("hugepages-2Mi", 1 << 30, "1Gi"),
            ("pods", 1024, "1024"),
            ("pods", 2000, "2k"),
        ];
        for (name, amount, text) in cases {
            assert_eq!(amount_text(name, amount), text, "{name}");
        }
    }
}
