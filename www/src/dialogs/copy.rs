//! What a dialog shows of an attempt to copy something to the clipboard.

use crate::ui::{self, Icon};
use wasm_bindgen_futures::spawn_local;
use yew::UseStateSetter;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CopyStatus {
    #[default]
    NotTried,
    Copied,
    Refused,
}

impl CopyStatus {
    /// Returns the icon for the button that copies.
    pub fn icon(self) -> Icon {
        if self == Self::Copied { Icon::Check } else { Icon::Copy }
    }

    /// Returns what to tell the user. `advice` is for when the browser has refused.
    pub fn message(self, advice: &'static str) -> Option<&'static str> {
        match self {
            Self::NotTried => None,
            Self::Copied => Some("Copied."),
            Self::Refused => Some(advice),
        }
    }
}

/// Copies a text to the clipboard, and then sets the status.
pub fn copy(text: String, status: UseStateSetter<CopyStatus>) {
    spawn_local(async move {
        let is_copied = ui::copy(&text).await;
        status.set(if is_copied { CopyStatus::Copied } else { CopyStatus::Refused });
    });
}
