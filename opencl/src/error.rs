//! How a call fails: with one of OpenCL's codes.

use ncpu_runtime::{Error, ErrorKind};

use crate::cl::*;

pub type Result<T = ()> = std::result::Result<T, cl_int>;

/// A rule of the specification, and the code that breaking it gets.
#[inline]
pub fn require(rule: bool, code: cl_int) -> Result {
    if rule { Ok(()) } else { Err(code) }
}

pub fn code_of(error: Error) -> cl_int {
    match error.kind() {
        ErrorKind::KernelNotFound => CL_INVALID_KERNEL_NAME,
        ErrorKind::Library | ErrorKind::KernelFormat | ErrorKind::CpuFeatures => {
            CL_INVALID_PROGRAM_EXECUTABLE
        }
        ErrorKind::ArgumentCount | ErrorKind::Argument => CL_INVALID_KERNEL_ARGS,
        ErrorKind::Dimensions => CL_INVALID_WORK_DIMENSION,
        ErrorKind::GlobalSize => CL_INVALID_GLOBAL_WORK_SIZE,
        ErrorKind::LocalSize => CL_INVALID_WORK_GROUP_SIZE,
        ErrorKind::LocalMemory => CL_OUT_OF_RESOURCES,
        ErrorKind::OutOfMemory => CL_OUT_OF_HOST_MEMORY,
        ErrorKind::InvalidValue | ErrorKind::Setting => CL_INVALID_VALUE,
    }
}
