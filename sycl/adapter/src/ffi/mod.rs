//! The types that the API's parameters and results have in Rust, and what the adapter must know of its process.
//! `ncpu_boundary` explains the method, and has the types that OpenCL shares.

mod callback;
pub mod default_device;
mod failure;
mod handle;
mod image;
pub mod libraries;
mod parameters;
mod pixels;
pub mod release;
pub mod remade;

pub use callback::{Deleter, EventCallback};
pub(crate) use failure::failure;
pub use failure::{Failure, Reply, Result, UNKNOWN_QUERY, Ur, allocation_failure, last_failure};
pub use handle::{
    Guarded, Guards, Handle, Locked, Nullable, Object, Released, Singleton, UrType, set_tables,
};
pub use image::Images;
pub use ncpu_boundary::{
    Address, Bytes, Host, HostAt, HostCopy, HostFill, Ignored, Lasting, LastingFill, List, Memory, Out, Room,
    Sizes, Unused, Work,
};
pub use parameters::{
    ArgumentValue, HostRectangle, HostRows, NewBuffer, Partition, Targets, corner, extent, place,
};
pub use pixels::{CopySide, GivenSampler, HostPixels, ImageQuestion, NewImage, PixelCopy, layout_from};
