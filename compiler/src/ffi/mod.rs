//! Clang, LLVM, LLD and the C library, as safe functions. This holds all of the crate's `unsafe`.

pub mod clang;
pub mod llvm;
pub mod system;
