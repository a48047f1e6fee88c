//! An error in a manifest that has been read but is not valid. The caller, which has the text, finds its line.

/// What is wrong, and where to point.
pub struct Fault {
    pub message: String,
    /// The error is reported at the first place where the document has this key.
    pub key: &'static str,
}

/// Returns a [`Fault`] as an error.
pub fn fault<T>(message: impl Into<String>, key: &'static str) -> Result<T, Fault> {
    Err(Fault { message: message.into(), key })
}
