//! Why a step has no product.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::{fmt, io};

#[derive(Debug)]
pub enum Error {
    /// The code is wrong, unsupported or past a limit. These are the compiler's messages, which say so.
    Refused(Vec<u8>),
    /// The compiler ended without an answer. A program that reaps every child takes its status away.
    Crashed { status: Option<ExitStatus>, messages: Vec<u8> },
    /// What was being done, and why that failed.
    Io(String, io::Error),
    /// A variable of the environment has a wrong value.
    Setting(String),
    /// The product is no longer wanted.
    Cancelled,
}

impl Error {
    /// What the compiler printed, which belongs before this error's own text.
    pub fn messages(&self) -> &[u8] {
        match self {
            Self::Refused(messages) | Self::Crashed { messages, .. } => messages,
            _ => &[],
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused(_) => formatter.write_str("the build failed"),
            Self::Crashed { status, .. } => match status.and_then(|status| status.signal()) {
                Some(signal) => write!(formatter, "ncpu-compiler was killed by signal {signal}"),
                None => formatter.write_str("ncpu-compiler ended without an answer"),
            },
            Self::Io(action, error) => write!(formatter, "{action}: {error}"),
            Self::Setting(cause) => formatter.write_str(cause),
            Self::Cancelled => formatter.write_str("the build was cancelled"),
        }
    }
}

impl std::error::Error for Error {}
