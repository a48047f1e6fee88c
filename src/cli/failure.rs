//! The error that ends a subcommand, and the exit statuses.

use super::terminal::print_error;
use std::{fmt, io};

/// The exit status when `check` finds an expectation that does not hold.
pub const EXIT_CHECK_FAILED: u8 = 1;
/// The exit status after any [`Failure`]. `clap` uses the same status for wrong usage.
pub const EXIT_BAD_INPUT: u8 = 2;

/// Why a subcommand could not do its work.
pub enum Failure {
    /// Something that the user gave is wrong. The text is the whole message.
    Input(String),
    /// Standard output could not be written.
    Output(io::Error),
}

impl Failure {
    /// Writes the failure to standard error.
    pub fn report(&self) {
        print_error(&self.to_string());
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(message) => f.write_str(message),
            Self::Output(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}
