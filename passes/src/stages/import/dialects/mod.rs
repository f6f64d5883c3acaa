//! One file for each dialect. A module may mix them.

pub mod c;
pub mod clang;
pub mod cuda;
pub mod host_opencl;
pub mod mux;
pub mod opencl;
pub mod spirv;
