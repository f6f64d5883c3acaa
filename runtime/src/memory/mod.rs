//! Memory that outlasts the commands that use it. The device's is the host's, so nothing moves unless a
//! command asks for a copy.

mod allocations;
mod block;

pub use allocations::Allocations;
pub use block::Block;
