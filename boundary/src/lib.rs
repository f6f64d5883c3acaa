//! What the OpenCL driver and the SYCL adapter share at their C boundaries.
//!
//! A function of either API is written in safe Rust, and [`entry!`] makes a C function of it. Each of its
//! parameters stands for one or more of the C function's: a [`List`], for one, stands for a count and a pointer. Only
//! an entry can make such a value, and none outlives the call. So the C caller's promise is trusted once, where a
//! [`Parameter`] is defined, and safe code cannot pair a pointer with another size.
//!
//! In the same way a queue takes only [`Work`] on [`Memory`] that the caller has vouched for, or that we own.

mod arguments;
mod entry;
mod memory;
mod parameters;
mod reply;
mod work;

pub use arguments::{Arguments, Mismatch};
pub use entry::{Fault, Function, Parameter, Returned, Slot};
pub use memory::{
    Address, Host, HostAt, HostCopy, HostFill, HostPointer, Lasting, LastingFill, Memory, OfCommand, Rows,
    Storage,
};
pub use parameters::{Alike, Bytes, Ignored, List, Out, Room, Sizes, Text, Unused};
pub use reply::{Refusal, Reply};
pub use work::Work;
