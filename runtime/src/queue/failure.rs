//! Why a command did not complete.

use std::fmt;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::Error;

/// Why a command that was accepted did not complete. Those that depend on it fail with the same cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Failure {
    Error(Error),
    /// A [`UserEvent`](crate::UserEvent) or a [`Command::Call`](crate::Command::Call) gave this code.
    Cancelled(i32),
    /// A user event was dropped unfinished, or a call panicked.
    Abandoned,
    /// It had not finished when this process was forked, and goes on only in the parent.
    Forked,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Error(error) => error.fmt(formatter),
            Self::Cancelled(code) => write!(formatter, "the command was cancelled with the code {code}"),
            Self::Abandoned => formatter.write_str("the event was given up before it had finished"),
            Self::Forked => formatter.write_str("the command had not finished when this process was forked"),
        }
    }
}

impl std::error::Error for Failure {}

/// A failure, shared by all the commands that it stopped, and whether the user has been told.
pub struct Incident {
    failure: Failure,
    is_known: AtomicBool,
}

impl Incident {
    pub fn new(failure: Failure) -> Arc<Self> {
        Arc::new(Self { failure, is_known: AtomicBool::new(false) })
    }

    pub fn is_known(&self) -> bool {
        self.is_known.load(Relaxed)
    }

    /// Gives the failure to the user.
    pub fn report(&self) -> Failure {
        self.is_known.store(true, Relaxed);
        self.failure.clone()
    }

    /// The last resort for an error that nobody has asked about.
    pub fn print_if_unknown(&self) {
        if let Failure::Error(error) = &self.failure
            && !self.is_known.swap(true, Relaxed)
        {
            let _ = writeln!(std::io::stderr(), "ncpu: a command failed, and nothing waited for it: {error}");
        }
    }
}

impl Drop for Incident {
    fn drop(&mut self) {
        self.print_if_unknown();
    }
}
