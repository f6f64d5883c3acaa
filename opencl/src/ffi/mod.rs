//! The types that OpenCL's parameters and results have in Rust. `ncpu_boundary` explains the method, and has those
//! that SYCL's API shares.

mod callback;
mod code;
mod handle;
mod images;
mod parameters;
mod process;
mod result;

pub use callback::{Callback, ErrorCallback, EventCallback, FreeCallback};
pub use code::Library;
pub use handle::{Handle, Kind, Object, Ref, set_table};
pub use images::{Colour, HostPixels, NewImage};
pub use ncpu_boundary::{
    Address, Bytes, Host, HostAt, HostCopy, HostFill, Ignored, Lasting, LastingFill, List, Memory, Out, Room,
    Rows, Sizes, Text, Work,
};
pub use parameters::{
    Binaries, Headers, HostRectangle, HostSet, Migrated, NewBuffer, Partition, ProgramQuery, Properties,
    Region, SizesToSuggest, Sources, Triple,
};
pub use process::flush_stdout;
pub use result::{OpenCl, Outcome, Reply, UpToCode};
