//! How the loader finds the driver's functions: two exported symbols, a table, and the extensions' names.

use std::mem::offset_of;
use std::sync::LazyLock;

use super::entry::Entry;
use super::{Address, Handle, In, Out};
use crate::api::*;
use crate::cl::cl_icd::cl_icd_dispatch;
use crate::cl::{CL_SUCCESS, cl_int};
use crate::objects::{Context, Platform, Program, Queue};

const WORD: usize = size_of::<usize>();

/// A `cl_icd_dispatch`. The entries for Direct3D are null, since the loader has those functions only on Windows.
#[repr(transparent)]
pub struct Table([usize; size_of::<cl_icd_dispatch>() / WORD]);

macro_rules! table {
    ($($name:ident $(= $function:path)?),* $(,)?) => {
        pub static TABLE: LazyLock<Table> = LazyLock::new(|| {
            let mut table = Table([0; _]);
            $(table.0[offset_of!(cl_icd_dispatch, $name) / WORD] =
                Entry::address(table!(@function $name $($function)?)).expose_provenance();)*
            table
        });
    };
    (@function $name:ident) => { $name };
    (@function $name:ident $function:path) => { $function };
}

table! {
    clGetPlatformIDs, clGetPlatformInfo, clUnloadCompiler, clUnloadPlatformCompiler,
    clGetExtensionFunctionAddress = extension_function, clGetExtensionFunctionAddressForPlatform,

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
    clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,

    clCreateImage, clCreateImage2D, clCreateImage3D, clCreateImageWithProperties, clGetSupportedImageFormats,
    clCreateSampler, clCreateSamplerWithProperties, clCreatePipe, clEnqueueMapImage,
    clGetImageInfo = no_such_memory, clGetPipeInfo = no_such_memory,
    clRetainSampler = no_sampler, clReleaseSampler = no_sampler, clGetSamplerInfo = no_sampler,
    clEnqueueReadImage = absent_for::<Queue>, clEnqueueWriteImage = absent_for::<Queue>,
    clEnqueueCopyImage = absent_for::<Queue>, clEnqueueFillImage = absent_for::<Queue>,
    clEnqueueCopyImageToBuffer = absent_for::<Queue>, clEnqueueCopyBufferToImage = absent_for::<Queue>,
    clEnqueueNativeKernel = absent_for::<Queue>, clSetCommandQueueProperty = absent_for::<Queue>,
    clSetDefaultDeviceCommandQueue = absent_for::<Context>, clSetProgramReleaseCallback = absent_for::<Program>,

    clCreateSubDevicesEXT = absent, clRetainDeviceEXT = absent, clReleaseDeviceEXT = absent,
    clCreateFromGLBuffer, clCreateFromGLRenderbuffer = clCreateFromGLBuffer, clCreateFromGLTexture,
    clCreateFromGLTexture2D = clCreateFromGLTexture, clCreateFromGLTexture3D = clCreateFromGLTexture,
    clCreateEventFromGLsyncKHR, clCreateFromEGLImageKHR = clCreateFromGLTexture,
    clCreateEventFromEGLSyncKHR = clCreateFromGLBuffer, clGetGLContextInfoKHR = absent,
    clGetGLObjectInfo = no_such_memory, clGetGLTextureInfo = no_such_memory,
    clEnqueueAcquireGLObjects = absent_for::<Queue>, clEnqueueReleaseGLObjects = absent_for::<Queue>,
    clEnqueueAcquireEGLObjectsKHR = absent_for::<Queue>, clEnqueueReleaseEGLObjectsKHR = absent_for::<Queue>,
}

/// Null for a name that is not that of an extension's function.
pub fn extension_function(name: In<u8>) -> Address {
    let name = name.text().unwrap_or_default();
    macro_rules! find {
        ($($name:ident $(= $function:path)?),* $(,)?) => {$(
            if name == stringify!($name).as_bytes() {
                return Address(Entry::address(table!(@function $name $($function)?)).expose_provenance());
            }
        )*};
    }
    find! {
        // A loader asks for this core function too, before it has a table.
        clGetPlatformInfo,
        clIcdGetPlatformIDsKHR = clGetPlatformIDs,
        clCreateProgramWithILKHR = clCreateProgramWithIL,
        clCreateCommandQueueWithPropertiesKHR = clCreateCommandQueueWithProperties,
        clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
        clHostMemAllocINTEL, clDeviceMemAllocINTEL, clSharedMemAllocINTEL, clMemFreeINTEL,
        clMemBlockingFreeINTEL, clGetMemAllocInfoINTEL, clSetKernelArgMemPointerINTEL = clSetKernelArgSVMPointer,
        clEnqueueMemFillINTEL, clEnqueueMemsetINTEL, clEnqueueMemcpyINTEL, clEnqueueMigrateMemINTEL,
        clEnqueueMemAdviseINTEL,
        clEnqueueReadGlobalVariableINTEL = move_variable::<true>,
        clEnqueueWriteGlobalVariableINTEL = move_variable::<false>,
        clGetDeviceGlobalVariablePointerINTEL,
    }
    Address::NULL
}

#[unsafe(export_name = "clGetExtensionFunctionAddress")]
extern "C" fn exported_extension_function(name: In<u8>) -> Address {
    extension_function(name)
}

#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
extern "C" fn exported_platforms(room: u32, platforms: Out<Handle<Platform>>, count: Out<u32>) -> cl_int {
    clGetPlatformIDs(room, platforms, count).err().unwrap_or(CL_SUCCESS)
}
