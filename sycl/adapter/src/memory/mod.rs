//! Memory. The device's is the host's, so nothing moves unless a command asks for a copy.

pub mod allocations;
pub mod block;
pub mod rectangle;
pub mod transfer;
