//! Which lessons and challenges have been finished in this browser.

use crate::course::COURSE;
use crate::browser::{local_storage, session_storage};
use web_sys::Storage;

/// Every release keeps progress under these keys.
fn key(name: &str) -> String {
    format!("placeground.done.{name}")
}

/// Forgotten progress waits in the tab's own storage, so that it can be restored until the tab is closed.
fn forgotten() -> Option<Storage> {
    session_storage()
}

fn holds(storage: Option<Storage>, name: &str) -> bool {
    storage.is_some_and(|storage| matches!(storage.get_item(&key(name)), Ok(Some(_))))
}

/// Moves each mark from one storage to the other. A mark that the other refuses stays where it is.
fn move_marks(from: Option<Storage>, to: Option<Storage>) {
    let (Some(from), Some(to)) = (from, to) else { return };
    for key in COURSE.iter().map(|entry| key(entry.name)) {
        if let Ok(Some(mark)) = from.get_item(&key) {
            drop(to.set_item(&key, &mark).and_then(|()| from.remove_item(&key)));
        }
    }
}

pub fn is_done(name: &str) -> bool {
    holds(local_storage(), name)
}

pub fn mark_done(name: &str) {
    if let Some(storage) = local_storage() {
        drop(storage.set_item(&key(name), "yes"));
    }
}

pub fn forget() {
    move_marks(local_storage(), forgotten());
}

/// Whether [`restore`] would bring anything back.
pub fn can_restore() -> bool {
    COURSE
        .iter()
        .any(|entry| holds(forgotten(), entry.name) && !is_done(entry.name))
}

/// Undoes [`forget`], and keeps what has been finished since.
pub fn restore() {
    move_marks(forgotten(), local_storage());
}
