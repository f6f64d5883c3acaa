//! Memory. The device's is the host's, so nothing moves unless a command asks for a copy.

mod block;
pub mod buffer;
pub mod context;
mod rectangle;
pub mod transfer;
pub mod usm;
