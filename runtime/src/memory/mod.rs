//! Memory. The device's is the host's, so nothing moves unless a command asks for a copy.

mod allocations;
mod block;
mod rectangle;
mod span;
mod transfer;

pub use allocations::Allocations;
pub use block::Block;
pub use rectangle::{Placement, Rectangle};
pub use span::Span;
pub use transfer::Transfer;
