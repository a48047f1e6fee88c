//! The sizes past which input is refused.

/// Nodes in a run, added ones included.
pub const NODES: usize = 100_000;
/// Allocations that are running or pending at one time.
pub const ALLOCATIONS: usize = 1_000_000;
/// Placements in a whole run.
pub const PLACEMENTS: usize = 5_000_000;
/// Work in a whole run. One unit is about a look at a node whose answers are remembered.
pub const WORK: u64 = 1_000_000_000;
/// Events and their effects in a run that is recorded.
pub const LOGGED: usize = 6_000_000;
/// Rows in the report of a run: placements, stops, each step's state, and explanations.
pub const ROWS: usize = 2_500_000;
/// Bytes of labels and the like on all the nodes together.
pub const NODE_BYTES: usize = 256 * 1024 * 1024;
/// Bytes that the command line holds at one time.
pub const MEMORY_BYTES: usize = 1700 * 1024 * 1024;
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
/// Seeds that a lesson's goal is judged on.
pub const GOAL_RUNS: u32 = 10_000;
/// Bytes in all the files of an export from a live cluster.
pub const EXPORT_BYTES: usize = 512 * 1024 * 1024;
