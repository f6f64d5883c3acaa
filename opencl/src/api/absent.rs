//! Images, samplers, pipes, queues on the device, native kernels and sharing with OpenGL.
//!
//! A function here that has fewer parameters than its C counterpart ignores the rest. One that creates an object
//! must have them all, since the place for its code comes last.

use super::*;

/// A parameter that is ignored, whatever its type.
type Any = usize;

pub fn absent() -> Result {
    Err(CL_INVALID_OPERATION)
}

pub fn absent_for<T: Kind>(object: Handle<T>) -> Result {
    object.get().and(absent())
}

/// No handle is that of an image or a pipe.
pub fn no_such_memory() -> Result {
    Err(CL_INVALID_MEM_OBJECT)
}

pub fn no_sampler() -> Result {
    Err(CL_INVALID_SAMPLER)
}

pub fn clGetSupportedImageFormats(
    context: Handle<Context>,
    _: Any,
    _: Any,
    _: Any,
    _: Any,
    count: Out<u32>,
) -> Result {
    context.get().map(|_| count.set(0))
}

/// Each has a handle of the given kind, and so many more parameters.
macro_rules! creators {
    ($($name:ident($kind:ty $(, $other:ty)*);)*) => {$(
        pub fn $name(object: Handle<$kind> $(, _: $other)*) -> Result<Address> {
            absent_for(object).map(|()| Address::NULL)
        }
    )*};
}

creators! {
    clCreateSamplerWithProperties(Context, Any);
    clCreateEventFromGLsyncKHR(Context, Any);
    clCreateFromGLBuffer(Context, Any, Any);
    clCreateSampler(Context, Any, Any, Any);
    clCreateImage(Context, Any, Any, Any, Any);
    clCreatePipe(Context, Any, Any, Any, Any);
    clCreateFromGLTexture(Context, Any, Any, Any, Any);
    clCreateImageWithProperties(Context, Any, Any, Any, Any, Any);
    clCreateImage2D(Context, Any, Any, Any, Any, Any, Any);
    clCreateImage3D(Context, Any, Any, Any, Any, Any, Any, Any, Any);
    clEnqueueMapImage(Queue, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any);
}
