//! The runtime's part of `ncpu check`. It serves the front ends too, and is no part of the public API.
//!
//! `blocks` knows each allocation, and which of its bits have been written. Kernels that were compiled for the tool ask
//! `monitor` for those, and hand it their faults. Without the tool, nothing here does anything.

pub(crate) mod blocks;
pub(crate) mod monitor;
pub(crate) mod transfers;

pub use blocks::{forbid_writes, host_writes, track_writes};
