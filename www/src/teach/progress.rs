//! Saves which lessons and challenges have been finished in this browser.
//!
//! Each finished lesson has a mark in local storage. Components draw from a copy in the store, which every function
//! here brings up to date.

use crate::browser::{local_storage, session_storage};
use crate::course::{COURSE, CourseLesson};
use crate::state::{Action, Progress};
use crate::store::{Dispatcher, use_dispatcher};
use web_sys::Storage;
use yew::prelude::*;

/// Every release keeps its marks under these keys.
fn key(lesson: &CourseLesson) -> String {
    format!("placeground.done.{}", lesson.name)
}

/// Forgotten marks wait in the tab's own storage, so that they can be restored until the tab is closed.
fn forgotten_storage() -> Option<Storage> {
    session_storage()
}

/// Reads the progress when the component appears, because another tab may have changed it.
#[hook]
pub fn use_saved_progress() {
    let dispatcher = use_dispatcher();
    use_effect_with(dispatcher, load);
}

fn load(dispatcher: &Dispatcher) {
    let done = marked_lessons(local_storage());
    let can_restore = marked_lessons(forgotten_storage()).iter().any(|name| !done.contains(name));
    dispatcher.send(Action::Progress(Progress { done, can_restore }));
}

fn marked_lessons(storage: Option<Storage>) -> Vec<&'static str> {
    let Some(storage) = storage else { return Vec::new() };
    let marked = COURSE
        .iter()
        .filter(|lesson| matches!(storage.get_item(&key(lesson)), Ok(Some(_))));
    marked.map(|lesson| lesson.name).collect()
}

pub fn mark_done(dispatcher: &Dispatcher, lesson: &CourseLesson) {
    if let Some(storage) = local_storage() {
        storage.set_item(&key(lesson), "yes").ok();
    }
    load(dispatcher);
}

pub fn forget(dispatcher: &Dispatcher) {
    move_marks(local_storage(), forgotten_storage());
    load(dispatcher);
}

/// Undoes [`forget`], and keeps what has been finished since.
pub fn restore(dispatcher: &Dispatcher) {
    move_marks(forgotten_storage(), local_storage());
    load(dispatcher);
}

/// Moves each mark from one storage to the other. A mark that the other refuses stays where it is.
fn move_marks(from: Option<Storage>, to: Option<Storage>) {
    let Some((from, to)) = from.zip(to) else { return };
    for key in COURSE.iter().map(key) {
        if let Ok(Some(mark)) = from.get_item(&key)
            && to.set_item(&key, &mark).is_ok()
        {
            from.remove_item(&key).ok();
        }
    }
}
