//! What handles stand for.

mod arguments;
mod buffer;
pub mod capabilities;
mod context;
mod device;
mod event;
mod executable;
mod kernel;
mod program;
mod queue;
mod reach;
mod toolchain;

pub use arguments::Binding;
pub use buffer::Buffer;
pub use context::{Allocation, Context, Destructors};
pub use device::{Device, PLATFORM, Platform};
pub use event::{Event, wait};
pub use executable::Executable;
pub use kernel::{Instance, Kernel};
pub use program::{Executables, Origin, Program};
pub use queue::{Order, Queue};
pub use reach::{IndirectLaunches, Reach};
