//! The `placeground` binary. All of its code is in the library's `cli` module.

use placeground::cli::{self, LimitedAllocator};

#[global_allocator]
static ALLOCATOR: LimitedAllocator = LimitedAllocator;

fn main() -> std::process::ExitCode {
    cli::main()
}
