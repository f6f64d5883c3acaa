//! The table of functions that the loader finds behind every handle.

use super::entry;
use crate::api::*;
use crate::cl::cl_icd::{
    cl_icd_dispatch, clGetExtensionFunctionAddress_t, clGetExtensionFunctionAddressForPlatform_t,
};
use crate::objects::{Context, Program, Queue};

/// The function of that name, unless another is given.
macro_rules! either {
    ($name:ident) => {
        $name
    };
    ($name:ident, $function:expr) => {
        $function
    };
}
pub(super) use either;

/// Every field must be named. Those for Direct3D are null, since the loader has those functions only on Windows.
macro_rules! table {
    ($($name:ident $(= $function:expr)?),*; null: $($null:ident),*) => {
        pub fn make(
            extensions: clGetExtensionFunctionAddress_t,
            extensions_of_platform: clGetExtensionFunctionAddressForPlatform_t,
        ) -> cl_icd_dispatch {
            cl_icd_dispatch {
                $($name: entry!(either!($name $(, $function)?)),)*
                $($null: None,)*
                clGetExtensionFunctionAddress: extensions,
                clGetExtensionFunctionAddressForPlatform: extensions_of_platform,
            }
        }
    };
}

table! {
    clGetPlatformIDs, clGetPlatformInfo, clUnloadCompiler, clUnloadPlatformCompiler,

    clGetDeviceIDs, clGetDeviceInfo, clCreateSubDevices, clRetainDevice, clReleaseDevice,
    clGetDeviceAndHostTimer, clGetHostTimer,

    clCreateContext, clCreateContextFromType, clRetainContext, clReleaseContext, clGetContextInfo,
    clSetContextDestructorCallback,

    clCreateCommandQueue, clCreateCommandQueueWithProperties, clRetainCommandQueue, clReleaseCommandQueue,
    clGetCommandQueueInfo, clFlush, clFinish, clEnqueueMarker, clEnqueueBarrier, clEnqueueWaitForEvents,
    clEnqueueMarkerWithWaitList, clEnqueueBarrierWithWaitList,

    clWaitForEvents, clGetEventInfo, clRetainEvent, clReleaseEvent, clGetEventProfilingInfo, clSetEventCallback,
    clCreateUserEvent, clSetUserEventStatus,

    clCreateBuffer, clCreateBufferWithProperties, clCreateSubBuffer, clRetainMemObject, clReleaseMemObject,
    clGetMemObjectInfo, clSetMemObjectDestructorCallback,

    clEnqueueReadBuffer, clEnqueueWriteBuffer, clEnqueueCopyBuffer, clEnqueueFillBuffer,
    clEnqueueReadBufferRect = move_rectangle::<true>, clEnqueueWriteBufferRect = move_rectangle::<false>,
    clEnqueueCopyBufferRect, clEnqueueMapBuffer, clEnqueueUnmapMemObject,
    clEnqueueMigrateMemObjects,

    clSVMAlloc, clSVMFree, clEnqueueSVMFree, clEnqueueSVMMemcpy, clEnqueueSVMMemFill, clEnqueueSVMMap,
    clEnqueueSVMUnmap, clEnqueueSVMMigrateMem,

    clCreateProgramWithSource, clCreateProgramWithIL, clCreateProgramWithBinary,
    clCreateProgramWithBuiltInKernels, clRetainProgram, clReleaseProgram, clSetProgramSpecializationConstant,
    clGetProgramInfo, clGetProgramBuildInfo, clBuildProgram, clCompileProgram, clLinkProgram,

    clCreateKernel, clCreateKernelsInProgram, clCloneKernel, clRetainKernel, clReleaseKernel, clSetKernelArg,
    clSetKernelArgSVMPointer, clSetKernelExecInfo, clEnqueueNDRangeKernel, clEnqueueTask, clGetKernelInfo,
    clGetKernelArgInfo, clGetKernelWorkGroupInfo, clGetKernelSubGroupInfo,
    clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo, clGetKernelSuggestedLocalWorkSize,

    clGetSupportedImageFormats, clCreateImage, clCreateImage2D = clCreateImage, clCreateImage3D = clCreateImage,
    clCreateImageWithProperties, clGetImageInfo, clEnqueueReadImage = move_pixels::<true>,
    clEnqueueWriteImage = move_pixels::<false>, clEnqueueCopyImage, clEnqueueFillImage, clEnqueueCopyImageToBuffer,
    clEnqueueCopyBufferToImage, clEnqueueMapImage,

    clCreateSampler, clCreateSamplerWithProperties, clRetainSampler, clReleaseSampler, clGetSamplerInfo,

    clCreatePipe = not_made::<Context>, clGetPipeInfo = no_such_memory,
    clEnqueueNativeKernel = absent_for::<Queue>, clSetCommandQueueProperty = absent_for::<Queue>,
    clSetDefaultDeviceCommandQueue = absent_for::<Context>, clSetProgramReleaseCallback = absent_for::<Program>,

    clCreateSubDevicesEXT = absent, clRetainDeviceEXT = absent, clReleaseDeviceEXT = absent,
    clCreateFromGLBuffer = not_made::<Context>, clCreateFromGLRenderbuffer = not_made::<Context>,
    clCreateFromGLTexture = not_made::<Context>, clCreateFromGLTexture2D = not_made::<Context>,
    clCreateFromGLTexture3D = not_made::<Context>, clCreateEventFromGLsyncKHR = not_made::<Context>,
    clCreateFromEGLImageKHR = not_made::<Context>, clCreateEventFromEGLSyncKHR = not_made::<Context>,
    clGetGLContextInfoKHR = absent,
    clGetGLObjectInfo = no_such_memory, clGetGLTextureInfo = no_such_memory,
    clEnqueueAcquireGLObjects = absent_for::<Queue>, clEnqueueReleaseGLObjects = absent_for::<Queue>,
    clEnqueueAcquireEGLObjectsKHR = absent_for::<Queue>, clEnqueueReleaseEGLObjectsKHR = absent_for::<Queue>;

    null: clGetDeviceIDsFromD3D10KHR, clCreateFromD3D10BufferKHR, clCreateFromD3D10Texture2DKHR,
    clCreateFromD3D10Texture3DKHR, clEnqueueAcquireD3D10ObjectsKHR, clEnqueueReleaseD3D10ObjectsKHR,
    clGetDeviceIDsFromD3D11KHR, clCreateFromD3D11BufferKHR, clCreateFromD3D11Texture2DKHR,
    clCreateFromD3D11Texture3DKHR, clEnqueueAcquireD3D11ObjectsKHR, clEnqueueReleaseD3D11ObjectsKHR,
    clGetDeviceIDsFromDX9MediaAdapterKHR, clCreateFromDX9MediaSurfaceKHR, clEnqueueAcquireDX9MediaSurfacesKHR,
    clEnqueueReleaseDX9MediaSurfacesKHR
}
