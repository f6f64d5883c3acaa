//! Why a module cannot be lowered.

use std::panic::{self, AssertUnwindSafe};

use rustc_hash::FxHashSet;

use super::kernel_function;
use crate::llvm::Value;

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
    /// The names of all kernels that it affects. A diagnostic names the first.
    kernels: Vec<Vec<u8>>,
    position: Option<String>,
}

pub type Result<T = ()> = std::result::Result<T, Vec<Error>>;

impl Error {
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Error {
        Error { kind, cause: cause.into(), kernels: Vec::new(), position: None }
    }

    /// Names the line of an instruction or a function, and the kernels that reach it.
    pub fn at(mut self, place: Value) -> Error {
        let function = place.as_function().unwrap_or_else(|| place.function());
        self.position = place.source_position().or_else(|| function.source_position());
        self.also_at([place])
    }

    /// Adds the kernels that reach further instructions or globals with the same fault.
    pub fn also_at<'ir>(mut self, places: impl IntoIterator<Item = Value<'ir>>) -> Error {
        let owner = |value: Value<'ir>| if value.is_instruction() { *value.function() } else { value };
        let mut seen = FxHashSet::default();
        let mut pending: Vec<Value> =
            places.into_iter().map(owner).filter(|&owner| seen.insert(owner)).collect();
        pending.reverse();
        while let Some(value) = pending.pop() {
            if value.as_function().is_some_and(kernel_function::is_kernel) {
                self.kernels.push(value.name_bytes());
            }
            pending.extend(value.users().map(owner).filter(|&owner| seen.insert(owner)));
        }
        self
    }

    /// The kernels that this error refuses. It is empty if the input or ncpu is at fault.
    pub fn refused_kernels(&self) -> impl Iterator<Item = &[u8]> {
        let is_refusal = matches!(self.kind, ErrorKind::Unsupported | ErrorKind::Limit);
        self.kernels.iter().filter(move |_| is_refusal).map(Vec::as_slice)
    }

    /// The position, `subject` and the cause, as one line.
    pub fn describe(&self, subject: &str) -> String {
        let position = self.position.as_ref().map(|position| format!("{position}: ")).unwrap_or_default();
        let kind = match self.kind {
            ErrorKind::Invalid => "",
            ErrorKind::Unsupported => "unsupported: ",
            ErrorKind::Limit => "over a limit: ",
            ErrorKind::Internal => "internal error, please report it: ",
        };
        format!("{position}{subject}{kind}{}", self.cause)
    }
}

/// Names the kernel, for errors that arise once its function is gone.
pub fn in_kernel(mut errors: Vec<Error>, name: &[u8]) -> Vec<Error> {
    errors.iter_mut().for_each(|error| error.kernels = vec![name.to_vec()]);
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

/// All the values, or else the errors of every result that failed. `defer-refusals` starts again after each
/// failure, so one that named a single kernel at a time would take quadratic time.
pub fn collect<T>(results: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(own) => errors.extend(own),
        }
    }
    all_of(errors).map(|()| values)
}

/// Runs `work`, and gives any failure, a panic included, as the text of a diagnostic.
pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> std::result::Result<T, String> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::new(ErrorKind::Internal, message.unwrap_or("a panic")).into())
    });
    outcome.map_err(|errors| describe_all(&errors))
}

/// All errors go into one diagnostic, since `opt` exits inside the first.
fn describe_all(errors: &[Error]) -> String {
    const MOST_SHOWN: usize = 20;
    let mut lines = Vec::new();
    for error in errors.iter().take(MOST_SHOWN) {
        let kernel =
            error.kernels.first().map(|name| format!("in kernel '{}': ", ncpu_names::readable(name)));
        let line = format!("ncpu: {}", error.describe(&kernel.unwrap_or_default()));
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if errors.len() > MOST_SHOWN {
        lines.push(format!("ncpu: and {} more errors", errors.len() - MOST_SHOWN));
    }
    lines.join("\n")
}
