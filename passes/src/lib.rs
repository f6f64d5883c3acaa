//! All of ncpu that reads or rewrites IR. `pipeline` is the table of contents.
//!
//! Each module below uses only those before it.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod llvm;

mod model;

mod analysis;

mod emit;

mod stages;

mod pipeline;

mod refusals;

mod processors;

mod passes;

mod pieces;

pub mod whole;

/// The names of built-in functions.
pub mod builtins {
    pub use crate::model::mangling;
}

pub use passes::{ClangProcessor, Pass, run};
