//! The sizes past which input is refused.

/// Nodes in a run, added ones included.
pub const NODES: usize = 100_000;
/// Allocations that are running or pending at one time.
pub const ALLOCATIONS: usize = 1_000_000;
/// Steps in a scenario.
pub const STEPS: usize = 100_000;
/// Bytes in a scenario, or in a link once it is unpacked.
pub const SCENARIO_BYTES: usize = 32 * 1024 * 1024;
/// The largest amount of any resource, in its own unit. A million of them still add up exactly.
pub const AMOUNT: u64 = 1 << 40;
/// The longest duration, in seconds: a hundred years.
pub const SECONDS: u64 = 100 * 365 * 24 * 3600;
/// Bytes in the name of a node, job or group.
pub const NAME_BYTES: usize = 253;
