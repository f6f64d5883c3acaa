//! Why a module cannot be lowered.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::kernel_function;
use crate::llvm::{Function, Module, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input or a parameter is wrong.
    Invalid,
    /// The input is valid, but uses what ncpu does not provide.
    Unsupported,
    /// The input is past a documented limit.
    Limit,
    /// A fault of ncpu.
    Internal,
}

/// One cause of failure. It holds no handle, so the IR may change before it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    cause: String,
    kernel: Option<String>,
    position: Option<String>,
}

pub type Result<T = ()> = std::result::Result<T, Vec<Error>>;

impl Error {
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Error {
        Error { kind, cause: cause.into(), kernel: None, position: None }
    }

    /// Names the line of an instruction or a function, and a kernel that reaches it.
    pub fn at(mut self, place: Value) -> Error {
        let function = place.as_function().unwrap_or_else(|| place.function());
        self.position = place.source_position().or_else(|| function.source_position());
        self.kernel = kernel_that_reaches(function).map(|kernel| kernel.name());
        self
    }
}

/// Names the kernel, for errors that arise once its function is gone.
pub fn in_kernel(mut errors: Vec<Error>, name: &[u8]) -> Vec<Error> {
    errors.iter_mut().for_each(|error| error.kernel = Some(String::from_utf8_lossy(name).into_owned()));
    errors
}

impl From<Error> for Vec<Error> {
    fn from(error: Error) -> Self {
        vec![error]
    }
}

/// Fails if there are any errors.
pub fn all_of(errors: Vec<Error>) -> Result {
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn kernel_that_reaches(function: Function) -> Option<Function> {
    let mut seen = FxHashSet::default();
    let mut pending = vec![*function];
    while let Some(value) = pending.pop() {
        match value.as_function() {
            Some(function) if kernel_function::is_kernel(function) => return Some(function),
            _ => {
                let owners =
                    value.users().map(|user| if user.is_instruction() { *user.function() } else { user });
                pending.extend(owners.filter(|&owner| seen.insert(owner)));
            }
        }
    }
    None
}

/// Shows all errors as one diagnostic, since `opt` exits inside the first.
pub fn report(module: Module, errors: &[Error]) {
    const MOST_SHOWN: usize = 20;
    let mut lines = Vec::new();
    for error in errors.iter().take(MOST_SHOWN) {
        let mut line = String::from("ncpu: ");
        if let Some(position) = &error.position {
            let _ = write!(line, "{position}: ");
        }
        if let Some(kernel) = &error.kernel {
            let _ = write!(line, "in kernel '{kernel}': ");
        }
        line += match error.kind {
            ErrorKind::Invalid => "",
            ErrorKind::Unsupported => "unsupported: ",
            ErrorKind::Limit => "over a limit: ",
            ErrorKind::Internal => "internal error, please report it: ",
        };
        line += &error.cause;
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if errors.len() > MOST_SHOWN {
        lines.push(format!("ncpu: and {} more errors", errors.len() - MOST_SHOWN));
    }
    module.emit_error(&lines.join("\n"));
}
