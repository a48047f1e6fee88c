//! Starts work in the background that ends when its component no longer needs it.

use futures_util::future::{AbortHandle, abortable};
use wasm_bindgen_futures::spawn_local;

/// Work that is under way. Dropping this ends it.
#[must_use]
pub struct Spawned(AbortHandle);

pub fn spawn_until_dropped(work: impl Future<Output = ()> + 'static) -> Spawned {
    let (work, handle) = abortable(work);
    spawn_local(async move { work.await.unwrap_or_default() });
    Spawned(handle)
}

impl Drop for Spawned {
    fn drop(&mut self) {
        self.0.abort();
    }
}
