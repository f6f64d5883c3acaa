//! One function for each of OpenCL's, with its name and its parameters. Each rule of the specification stands
//! beside the code that breaking it gets.
#![allow(non_snake_case, clippy::too_many_arguments)]

/// Defines the pair of functions that count references to one kind of object.
macro_rules! counted {
    ($kind:ty: $retain:ident, $release:ident) => {
        pub fn $retain(object: Handle<$kind>) -> Result {
            object.retain()
        }

        pub fn $release(object: Handle<$kind>) -> Result {
            object.release()
        }
    };
}

mod absent;
mod buffer;
mod build;
mod command_buffer;
mod context;
mod device;
mod device_info;
mod event;
mod image;
mod image_transfer;
mod kernel;
mod kernel_info;
mod platform;
mod program;
mod queue;
mod sampler;
mod svm;
mod transfer;
mod unified;
mod variable;

pub use absent::*;
pub use buffer::*;
pub use build::*;
pub use command_buffer::*;
pub use context::*;
pub use device::*;
pub use device_info::*;
pub use event::*;
pub use image::*;
pub use image_transfer::*;
pub use kernel::*;
pub use kernel_info::*;
pub use platform::*;
pub use program::*;
pub use queue::*;
pub use sampler::*;
pub use svm::*;
pub use transfer::*;
pub use unified::*;
pub use variable::*;

use crate::cl::*;
use crate::error::{Result, code_of, require};
use crate::ffi::*;
use crate::objects::*;

/// The list of events that a command waits for, and where its own event goes.
type After<'call> = List<'call, Handle<Event>>;
type NewEvent<'call> = Out<'call, Handle<Event>>;
