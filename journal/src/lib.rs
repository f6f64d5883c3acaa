//! What the command `ncpu` tells the libraries in a program, through its environment, and what they tell it, through the
//! *journal*. This is no part of ncpu's public API.
//!
//! The journal is a folder of the command's. Each process writes *chunks* there: files that start with a [`Header`],
//! which is followed by [`Record`]s. It maps them into its memory, so a record costs no system call and outlasts a crash.

#![forbid(unsafe_code)]

mod records;
pub mod variables;

pub use records::{Compilation, Fault, FaultKind, KernelId, Place, Record, Source, TransferKind, Work};

/// A program from `ncpu-cxx` may use the libraries of another installation than the command's.
pub const FORMAT: u64 = 1;

/// The words at the start of a chunk, by their indices.
pub enum Header {
    Format,
    Process,
    /// The bytes of the records that are complete.
    Length,
    /// 1 once no record will be added.
    IsFull,
}

impl Header {
    pub const BYTES: usize = 32;
}
