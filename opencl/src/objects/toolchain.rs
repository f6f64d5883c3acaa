//! The process's compiler, and how its failures read in a build log.

use std::fs::File;
use std::os::fd::AsRawFd;

use ncpu_compile::{Cache, Compiler, Error};
use ncpu_protocol::steps::Step;
use once_cell::race::OnceBox;

use super::PLATFORM;

/// A failure is the text for the log.
pub type Built<T> = Result<T, String>;

/// No thread ever waits for this, so a `fork` cannot leave it locked.
static COMPILER: OnceBox<Compiler> = OnceBox::new();

/// Fills the standard descriptors that the program has closed, for as long as the result lives. A file that took
/// one of their numbers would get whatever the program prints.
pub fn hold_standard_descriptors() -> Vec<File> {
    let placeholders = std::iter::from_fn(|| File::open("/dev/null").ok());
    placeholders.take_while(|file| file.as_raw_fd() <= libc::STDERR_FILENO).collect()
}

pub fn with_compiler<T>(work: impl FnOnce(&Compiler) -> Result<T, Error>) -> Built<T> {
    let _held = hold_standard_descriptors();
    let make = || Compiler::new(&PLATFORM.prefix, Cache::from_environment()?).map(Box::new);
    COMPILER.get_or_try_init(make).and_then(work).map_err(|error| {
        let messages = String::from_utf8_lossy(error.messages()).into_owned();
        if matches!(error, Error::Refused(_)) { messages } else { format!("{messages}ncpu: {error}\n") }
    })
}

/// Gives the step's product, and adds its warnings to the log.
pub fn run<S: Step>(step: S, log: &mut String) -> Built<S::Product> {
    let made = with_compiler(|compiler| compiler.run(step, &()))?;
    log.push_str(&String::from_utf8_lossy(&made.messages));
    Ok(made.product)
}
