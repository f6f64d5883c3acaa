//! Images, samplers, pipes, queues on the device, native kernels and sharing with OpenGL.

use std::ffi::c_void;

use super::*;

pub fn absent(_: Ignored) -> Result {
    Err(CL_INVALID_OPERATION)
}

pub fn absent_for<T: Kind>(object: Handle<T>, _: Ignored) -> Result {
    object.get().and(Err(CL_INVALID_OPERATION))
}

/// For a function that would make or map an object.
pub fn not_made<T: Kind>(object: Handle<T>, _: UpToCode) -> Result<*mut c_void> {
    object.get().and(Err(CL_INVALID_OPERATION))
}

/// No handle is that of an image or a pipe.
pub fn no_such_memory(_: Ignored) -> Result {
    Err(CL_INVALID_MEM_OBJECT)
}

pub fn no_sampler(_: Ignored) -> Result {
    Err(CL_INVALID_SAMPLER)
}

pub fn clGetSupportedImageFormats(
    context: Handle<Context>,
    _flags: Unused,
    _kind: Unused,
    _room: Unused,
    _formats: Unused,
    count: Out<u32>,
) -> Result {
    context.get().map(|_| count.set(0))
}
