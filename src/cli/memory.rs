//! Ends the command with status 2 when a scenario takes too much memory, whichever of its numbers multiply to that.

use crate::limits;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

/// What the system keeps beside each block.
const OVERHEAD: isize = 24;
/// A thread adds to the shared count only once it is this far off.
const BATCH: isize = 1 << 20;

static HELD: AtomicIsize = AtomicIsize::new(0);
static ENDING: AtomicBool = AtomicBool::new(false);

thread_local!(static UNCOUNTED: Cell<isize> = const { Cell::new(0) });

/// The system's allocator, with a limit.
pub struct Limited;

fn count(bytes: isize) {
    let sum = UNCOUNTED.get() + bytes;
    UNCOUNTED.set(if sum.abs() < BATCH { sum } else { 0 });
    if sum.abs() >= BATCH && HELD.fetch_add(sum, Relaxed).saturating_add(sum) > limits::MEMORY_BYTES as isize {
        refuse();
    }
}

fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        refuse();
    }
    block
}

#[cold]
fn refuse() {
    if !ENDING.swap(true, Relaxed) {
        let most = limits::MEMORY_BYTES >> 20;
        eprintln!("error: this is past the limit on memory, which is {most} MiB, or less if the system has less");
        std::process::exit(2);
    }
}

// SAFETY: every block comes from `System` and goes back to it, with the caller's own layout, and nothing unwinds.
unsafe impl GlobalAlloc for Limited {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize + OVERHEAD);
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize) - OVERHEAD);
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        checked(unsafe { System.realloc(block, layout, size) })
    }
}
