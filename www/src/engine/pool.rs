//! Long work, on workers apart from the page's own. Dropping a request's future ends its worker.

use super::Engine;
use futures_util::future::try_join_all;
use placeground::api::{Reply, Request, Shared};
use placeground::problem::Problem;
use placeground::run::{Chart, Comparison, Grouping, Move, Odds, Scorecard, Shrunk};
use placeground::scenario::Scenario;
use std::cell::{Cell, RefCell};
use std::ops::{ControlFlow, Range};

/// How long a slice of seeds should take, and so how often progress shows.
const SLICE_MS: f64 = 250.0;
const MOST_WORKERS: usize = 4;

thread_local! {
    static IDLE: RefCell<Vec<Engine>> = RefCell::default();
}

async fn ask(request: Request) -> Result<Reply, Problem> {
    let engine = IDLE.with_borrow_mut(Vec::pop).unwrap_or_default();
    let reply = engine.ask(request, None).await;
    IDLE.with_borrow_mut(|idle| idle.extend((idle.len() < MOST_WORKERS).then_some(engine)));
    reply
}

pub async fn sweep(scenario: Scenario, seeds: Range<u64>, grouping: Grouping) -> Result<Odds, Problem> {
    expect!(ask(Request::Sweep { scenario, seeds, grouping }).await, Reply::Odds)
}

pub async fn exact(scenario: Scenario, grouping: Grouping) -> Result<Odds, Problem> {
    expect!(ask(Request::Exact { scenario, grouping }).await, Reply::Odds)
}

pub async fn score(scenario: Scenario, seeds: Range<u64>, over: Option<String>) -> Result<Scorecard, Problem> {
    expect!(ask(Request::Score { scenario, seeds, over }).await, Reply::Scorecard)
}

pub async fn compare(variants: Vec<Scenario>) -> Result<Box<Comparison>, Problem> {
    expect!(ask(Request::Compare { variants }).await, Reply::Comparison)
}

pub async fn chart(scenario: Scenario, over: Option<String>) -> Result<Box<Chart>, Problem> {
    expect!(ask(Request::Chart { scenario, over }).await, Reply::Chart)
}

pub async fn shrink(scenario: Scenario, step: usize) -> Result<Option<Box<Shrunk>>, Problem> {
    expect!(ask(Request::Shrink { scenario, step }).await, Reply::Shrunk)
}

pub async fn share(scenario: Scenario) -> Result<Shared, Problem> {
    expect!(ask(Request::Share { scenario, at: None }).await, Reply::Shared)
}

pub async fn moves(scenario: Scenario) -> Result<Vec<Move>, Problem> {
    expect!(ask(Request::Moves { scenario }).await, Reply::Moves)
}

/// Hands the seeds out in order, to as many workers as leave a core for the page. After a slice breaks off,
/// those under way still finish, so the seeds that were tried have no gaps.
pub async fn in_slices(
    seeds: Range<u64>,
    work: impl AsyncFn(Range<u64>) -> Result<ControlFlow<()>, Problem>,
) -> Result<(), Problem> {
    let next = Cell::new(seeds.start);
    let lane = async || {
        let mut size = 1;
        while next.get() < seeds.end {
            let (slice, began) = (next.get()..seeds.end.min(next.get() + size), js_sys::Date::now());
            next.set(slice.end);
            if work(slice).await?.is_break() {
                next.set(seeds.end);
            }
            size = next_size(size, js_sys::Date::now() - began);
        }
        Ok::<_, Problem>(())
    };
    let cores = gloo_utils::window().navigator().hardware_concurrency() as usize;
    try_join_all((0..cores.saturating_sub(1).clamp(1, MOST_WORKERS)).map(|_| lane()))
        .await
        .map(drop)
}

fn next_size(size: u64, took_ms: f64) -> u64 {
    ((size as f64 * SLICE_MS / took_ms.max(1.0)) as u64).clamp(1, size * 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_grow_gradually_and_shrink_at_once_but_never_to_nothing() {
        assert_eq!([0.0, 125.0, 2500.0, 1e9].map(|took| next_size(100, took)), [400, 200, 10, 1]);
    }
}
