//! The process's compiler, and how its failures read in a build log.

use ncpu_compile::{Compiler, Error, Installation, Overrides};
use ncpu_protocol::steps::Step;

/// A failure is the text for the log.
pub type Built<T> = Result<T, String>;

pub fn with_compiler<T>(work: impl FnOnce(&Compiler) -> Result<T, Error>) -> Built<T> {
    Installation::with_compiler(work).map_err(|error| {
        let messages = String::from_utf8_lossy(error.messages()).into_owned();
        if matches!(error, Error::Refused(_)) { messages } else { format!("{messages}ncpu: {error}\n") }
    })
}

pub fn overrides() -> Built<&'static Overrides> {
    Overrides::get().map_err(|cause| format!("ncpu: {cause}\n"))
}

/// Gives the step's product, and adds its warnings to the log.
pub fn run<S: Step>(step: S, log: &mut String) -> Built<S::Product> {
    let made = with_compiler(|compiler| compiler.run(step, &()))?;
    log.push_str(&String::from_utf8_lossy(&made.messages));
    Ok(made.product)
}
