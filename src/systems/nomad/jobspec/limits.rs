//! The limits on a jobspec. With them, no jobspec can hang the reader, overflow its stack or fill the memory.

/// The bytes of one jobspec's text.
pub const MAX_TEXT_BYTES: usize = 4 * 1024 * 1024;
/// The levels of blocks, brackets and quotes, one inside another.
pub const MAX_DEPTH: usize = 40;
/// The keys, or the blocks, that stand side by side in one place.
pub const MAX_SIBLINGS: usize = 2000;
/// The bytes of all the values that one jobspec's expressions and loops make.
pub const MAX_WORK: usize = 32 * 1024 * 1024;
/// The same bytes for all of a scenario's jobspecs together, beyond what the length of their texts accounts for.
pub const MAX_SCENARIO_WORK: usize = 256 * 1024 * 1024;
