//! What handles stand for.

mod buffer;
pub mod capabilities;
mod context;
mod device;
mod event;
mod executable;
mod image;
mod kernel;
mod order;
mod program;
mod queue;
mod reach;
mod recording;
mod toolchain;
mod uneven;

pub use buffer::{Buffer, DEVICE_PRIVATE_ADDRESS};
pub use context::{Allocation, Context, Destructors};
pub use device::{Device, PLATFORM, Platform};
pub use event::{Event, flush_prints, wait};
pub use executable::Executable;
pub use image::{Pixels, Sampler};
pub use kernel::{Instance, Kernel};
pub use order::Order;
pub use program::{Executables, Origin, Program};
pub use queue::Queue;
pub use reach::{IndirectLaunches, Reach};
pub use recording::{CommandBuffer, Recording};
