//! What ncpu's front ends share to take device code to objects: a cache of the results, on disk.

#![forbid(unsafe_code)]

mod cache;
mod key;

pub use cache::{Cache, Compiled};
pub use key::Key;
