//! The types that ncpu's front ends and its compiler share. This crate knows nothing of LLVM or of processes.

#![forbid(unsafe_code)]

mod check;
mod options;

pub use check::Check;
pub use options::Options;
