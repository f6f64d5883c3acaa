//! Pipes, queues on the device, native kernels and sharing with OpenGL.

use std::ffi::c_void;

use super::*;

pub fn absent(_: Ignored) -> Result {
    Err(CL_INVALID_OPERATION)
}

pub fn absent_for<T: Kind>(object: Handle<T>, _: Ignored) -> Result {
    object.get().and(Err(CL_INVALID_OPERATION))
}

/// For a function that would make an object.
pub fn not_made<T: Kind>(object: Handle<T>, _: UpToCode) -> Result<*mut c_void> {
    object.get().and(Err(CL_INVALID_OPERATION))
}

/// No handle is that of a pipe or of an object of OpenGL.
pub fn no_such_memory(_: Ignored) -> Result {
    Err(CL_INVALID_MEM_OBJECT)
}
