//! Ranges of bytes, and the copies and fills that work on them.

mod job;
mod rectangle;
mod span;

pub use job::Transfer;
pub use rectangle::{Placement, Rectangle};
pub use span::Span;
