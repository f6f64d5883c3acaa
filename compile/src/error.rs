//! Why there is no object.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::{fmt, io};

#[derive(Debug)]
pub enum Error {
    /// A tool refused the code, or crashed. `messages` is what it printed.
    Tool { name: String, status: ExitStatus, messages: Vec<u8> },
    /// What was being done, and why that failed.
    Io(String, io::Error),
    /// The [`Observer`](crate::Observer) asked to stop.
    Cancelled,
}

impl Error {
    pub(crate) fn starting(tool: &str, error: io::Error) -> Self {
        let remedy = "Install LLVM 22 (on Debian and Ubuntu, the package llvm-22)";
        match error.kind() {
            io::ErrorKind::NotFound => Self::Io(format!("{tool} is not on PATH. {remedy}"), error),
            _ => Self::Io(format!("cannot run {tool}"), error),
        }
    }

    pub(crate) fn temporary_file(error: io::Error) -> Self {
        Self::Io("cannot use a temporary file".to_owned(), error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tool { name, status, .. } => match status.signal() {
                Some(signal) => write!(formatter, "{name} was killed by signal {signal}"),
                None => write!(formatter, "{name} failed"),
            },
            Self::Io(action, error) => write!(formatter, "{action}: {error}"),
            Self::Cancelled => formatter.write_str("the build was cancelled"),
        }
    }
}

impl std::error::Error for Error {}
