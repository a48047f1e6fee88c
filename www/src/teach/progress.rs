//! Which lessons and challenges have been finished in this browser.

use crate::browser::local_storage;

fn key(name: &str) -> String {
    format!("placeground.done.{name}")
}

pub fn is_done(name: &str) -> bool {
    local_storage().is_some_and(|storage| matches!(storage.get_item(&key(name)), Ok(Some(_))))
}

pub fn set_done(name: &str, done: bool) {
    if let Some(storage) = local_storage() {
        drop(if done { storage.set_item(&key(name), "yes") } else { storage.remove_item(&key(name)) });
    }
}
