//! How the loader finds the driver's functions: two exported symbols, a table, and the extensions' names.
//!
//! Each function is checked against the type that Khronos's headers give it.

mod table;

use std::ffi::{c_char, c_void};
use std::ptr;

use ncpu_runtime::fork::Lazy;

use crate::api::*;
use crate::cl::cl_icd::*;
use crate::cl::*;
use crate::ffi::{self, Handle, Text};
use crate::objects::Platform;

/// A pointer to the C function for one of `api/`.
macro_rules! entry {
    ($function:expr) => {
        ncpu_boundary::entry!(crate::ffi::OpenCl, $function)
    };
}
use entry;

/// Whatever the loader calls first goes through this, so the table is there before any handle is.
static TABLE: Lazy<&cl_icd_dispatch> =
    Lazy::new(|| ffi::set_table(table::make(entry!(extension_function), entry!(extension_function_of))));

/// The headers lack the types of `cl_intel_global_variable_access` and of `clGetDeviceGlobalVariablePointerINTEL`.
type MoveVariable<Host> = Option<
    unsafe extern "C" fn(
        cl_command_queue,
        cl_program,
        *const c_char,
        cl_bool,
        usize,
        usize,
        Host,
        cl_uint,
        *const cl_event,
        *mut cl_event,
    ) -> cl_int,
>;
type FindVariable = Option<
    unsafe extern "C" fn(cl_device_id, cl_program, *const c_char, *mut usize, *mut *mut c_void) -> cl_int,
>;

/// Null for a name that is not that of an extension's function.
fn extension_function(name: Text) -> *mut c_void {
    let name = name.bytes().unwrap_or_default();
    macro_rules! find {
        ($($name:ident: $type:ty $(= $function:expr)?;)*) => {$(
            if name == stringify!($name).as_bytes() {
                let function: $type = entry!(table::either!($name $(, $function)?));
                return function.map_or(ptr::null_mut(), |function| function as *mut c_void);
            }
        )*};
    }
    find! {
        // A loader asks for this core function too, before it has a table.
        clGetPlatformInfo: clGetPlatformInfo_t;
        clIcdGetPlatformIDsKHR: clIcdGetPlatformIDsKHR_t = clGetPlatformIDs;
        clCreateProgramWithILKHR: clCreateProgramWithILKHR_t = clCreateProgramWithIL;
        clCreateCommandQueueWithPropertiesKHR: clCreateCommandQueueWithPropertiesKHR_t = clCreateCommandQueueWithProperties;
        clGetKernelSubGroupInfoKHR: clGetKernelSubGroupInfoKHR_t = clGetKernelSubGroupInfo;
        clGetKernelSuggestedLocalWorkSizeKHR: clGetKernelSuggestedLocalWorkSizeKHR_t = clGetKernelSuggestedLocalWorkSize;
        clSetKernelArgDevicePointerEXT: clSetKernelArgDevicePointerEXT_t;
        clCreateCommandBufferKHR: clCreateCommandBufferKHR_t;
        clFinalizeCommandBufferKHR: clFinalizeCommandBufferKHR_t;
        clRetainCommandBufferKHR: clRetainCommandBufferKHR_t;
        clReleaseCommandBufferKHR: clReleaseCommandBufferKHR_t;
        clEnqueueCommandBufferKHR: clEnqueueCommandBufferKHR_t;
        clGetCommandBufferInfoKHR: clGetCommandBufferInfoKHR_t;
        clCommandBarrierWithWaitListKHR: clCommandBarrierWithWaitListKHR_t;
        clCommandCopyBufferKHR: clCommandCopyBufferKHR_t;
        clCommandCopyBufferRectKHR: clCommandCopyBufferRectKHR_t;
        clCommandCopyBufferToImageKHR: clCommandCopyBufferToImageKHR_t;
        clCommandCopyImageKHR: clCommandCopyImageKHR_t;
        clCommandCopyImageToBufferKHR: clCommandCopyImageToBufferKHR_t;
        clCommandFillBufferKHR: clCommandFillBufferKHR_t;
        clCommandFillImageKHR: clCommandFillImageKHR_t;
        clCommandNDRangeKernelKHR: clCommandNDRangeKernelKHR_t;
        clCommandSVMMemcpyKHR: clCommandSVMMemcpyKHR_t;
        clCommandSVMMemFillKHR: clCommandSVMMemFillKHR_t;
        clHostMemAllocINTEL: clHostMemAllocINTEL_t;
        clDeviceMemAllocINTEL: clDeviceMemAllocINTEL_t;
        clSharedMemAllocINTEL: clSharedMemAllocINTEL_t;
        clMemFreeINTEL: clMemFreeINTEL_t;
        clMemBlockingFreeINTEL: clMemBlockingFreeINTEL_t;
        clGetMemAllocInfoINTEL: clGetMemAllocInfoINTEL_t;
        clSetKernelArgMemPointerINTEL: clSetKernelArgMemPointerINTEL_t = clSetKernelArgSVMPointer;
        clEnqueueMemFillINTEL: clEnqueueMemFillINTEL_t;
        clEnqueueMemsetINTEL: clEnqueueMemsetINTEL_t;
        clEnqueueMemcpyINTEL: clEnqueueMemcpyINTEL_t;
        clEnqueueMigrateMemINTEL: clEnqueueMigrateMemINTEL_t;
        clEnqueueMemAdviseINTEL: clEnqueueMemAdviseINTEL_t;
        clEnqueueReadGlobalVariableINTEL: MoveVariable<*mut c_void> = move_variable::<true>;
        clEnqueueWriteGlobalVariableINTEL: MoveVariable<*const c_void> = move_variable::<false>;
        clGetDeviceGlobalVariablePointerINTEL: FindVariable;
    }
    ptr::null_mut()
}

fn extension_function_of(platform: Handle<Platform>, name: Text) -> *mut c_void {
    platform.get().map_or(ptr::null_mut(), |_| extension_function(name))
}

#[unsafe(export_name = "clGetExtensionFunctionAddress")]
unsafe extern "C" fn exported_extension_function(name: *const c_char) -> *mut c_void {
    // SAFETY: the caller's promise.
    TABLE.clGetExtensionFunctionAddress.map_or(ptr::null_mut(), |function| unsafe { function(name) })
}

#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
unsafe extern "C" fn exported_platforms(
    room: u32,
    platforms: *mut cl_platform_id,
    count: *mut u32,
) -> cl_int {
    // SAFETY: the caller's promise.
    TABLE.clGetPlatformIDs.map_or(CL_INVALID_VALUE, |function| unsafe { function(room, platforms, count) })
}
