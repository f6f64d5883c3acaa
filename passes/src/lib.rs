//! All of ncpu that reads or rewrites IR.

pub mod builtins;
pub mod error;
pub mod ids;
pub mod kernel;
pub mod llvm;
pub mod options;
pub mod primitive;
pub mod target;
