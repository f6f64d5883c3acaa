//! What the device and its sub-devices say of themselves.

use ncpu_runtime::abi::image::limits;
use ncpu_runtime::abi::{MAX_GROUP_SIZE, MAX_LOCAL_BYTES, SCRATCH_ALIGN, SUB_GROUP_SIZES};
use ncpu_runtime::{now, settings};

use crate::ffi::*;
use crate::partition::{Device, DeviceHandle};
use crate::platform::{VERSION, list_singleton};
use crate::ur::*;
use ncpu_runtime::processor::{PROCESSOR, free_memory_bytes};

/// The SYCL library derives aspects from these, and leaves out its own fallbacks for them.
const EXTENSIONS: &str = "cl_khr_fp16 cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics \
    cl_khr_subgroups cl_intel_required_subgroup_size";

/// Arithmetic rounds to nearest. The other modes are those of conversions.
const FLOAT_CAPABILITIES: u32 = UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_NEAREST
    | UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_ZERO
    | UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_INF
    | UR_DEVICE_FP_CAPABILITY_FLAG_INF_NAN
    | UR_DEVICE_FP_CAPABILITY_FLAG_DENORM
    | UR_DEVICE_FP_CAPABILITY_FLAG_FMA;
const MEMORY_ORDERS: u32 = UR_MEMORY_ORDER_CAPABILITY_FLAG_RELAXED
    | UR_MEMORY_ORDER_CAPABILITY_FLAG_ACQUIRE
    | UR_MEMORY_ORDER_CAPABILITY_FLAG_RELEASE
    | UR_MEMORY_ORDER_CAPABILITY_FLAG_ACQ_REL
    | UR_MEMORY_ORDER_CAPABILITY_FLAG_SEQ_CST;
const MEMORY_SCOPES: u32 = UR_MEMORY_SCOPE_CAPABILITY_FLAG_WORK_ITEM
    | UR_MEMORY_SCOPE_CAPABILITY_FLAG_SUB_GROUP
    | UR_MEMORY_SCOPE_CAPABILITY_FLAG_WORK_GROUP
    | UR_MEMORY_SCOPE_CAPABILITY_FLAG_DEVICE
    | UR_MEMORY_SCOPE_CAPABILITY_FLAG_SYSTEM;
const USM_CAPABILITIES: u32 = UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS
    | UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_ACCESS
    | UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_CONCURRENT_ACCESS
    | UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_CONCURRENT_ACCESS;

/// Arguments have no limit of their own. These are sizes that are sure to work.
const MAX_ARGUMENT_BYTES: usize = 1 << 20;
const MAX_CONSTANT_ARGUMENTS: u32 = 1 << 16;
/// `printf` goes straight to the C library, so this is just the least that a device must report.
const PRINTF_BYTES: usize = 1 << 20;
/// In bytes. A sub-buffer must start at a multiple of it.
pub const BUFFER_ALIGN: usize = SCRATCH_ALIGN as usize;
const CACHE_LINE_BYTES: u32 = 64;

pub fn urDeviceGet(
    _platform: Unused,
    kind: ur_device_type_t,
    devices: Room<ur_device_handle_t>,
    count: Out<u32>,
) -> Result {
    if matches!(kind, UR_DEVICE_TYPE_ALL | UR_DEVICE_TYPE_DEFAULT | UR_DEVICE_TYPE_CPU)
        || ncpu_journal::variables::is_any_device()
    {
        return list_singleton(devices, count);
    }
    count.set(0);
    Ok(())
}

pub fn urDeviceSelectBinary(_device: Unused, targets: Targets, selected: Out<u32>) -> Result {
    let index =
        targets.names().position(|name| name.to_bytes_with_nul() == UR_DEVICE_BINARY_TARGET_NATIVE_CPU);
    let index = index.ok_or(failure!(UR_RESULT_ERROR_INVALID_BINARY))?;
    Ok(selected.give(|| index as u32)?)
}

pub fn urDeviceGetGlobalTimestamps(_device: Unused, on_device: Out<u64>, on_host: Out<u64>) -> Result {
    let time = now();
    on_device.set(time);
    on_host.set(time);
    Ok(())
}

pub fn urDeviceGetInfo(device: DeviceHandle, name: ur_device_info_t, reply: Reply) -> Result {
    if let Some(has) = has_capability(name) {
        reply.value(has)
    } else if let Some(bytes) = vector_element_bytes(name) {
        reply.value(PROCESSOR.vector_bytes / bytes)
    } else {
        describe(reply, &Device::of(device)?, name)
    }
}

fn describe(reply: Reply, device: &Device, name: ur_device_info_t) -> Result {
    match name {
        UR_DEVICE_INFO_TYPE if ncpu_journal::variables::poses_as_gpu() => reply.value(UR_DEVICE_TYPE_GPU),
        UR_DEVICE_INFO_TYPE => reply.value(UR_DEVICE_TYPE_CPU),
        UR_DEVICE_INFO_NAME => reply.text(&PROCESSOR.name),
        UR_DEVICE_INFO_VENDOR => reply.text(&PROCESSOR.vendor),
        UR_DEVICE_INFO_VENDOR_ID => reply.value(PROCESSOR.vendor_id),
        UR_DEVICE_INFO_DEVICE_ID => reply.value(PROCESSOR.signature),
        UR_DEVICE_INFO_VERSION | UR_DEVICE_INFO_DRIVER_VERSION | UR_DEVICE_INFO_BACKEND_RUNTIME_VERSION => {
            reply.text(VERSION)
        }
        UR_DEVICE_INFO_PROFILE => reply.text("FULL_PROFILE"),
        UR_DEVICE_INFO_EXTENSIONS => reply.text(EXTENSIONS),
        UR_DEVICE_INFO_BUILT_IN_KERNELS | UR_DEVICE_INFO_IL_VERSION => reply.text(""),
        UR_DEVICE_INFO_PLATFORM => reply.value::<ur_platform_handle_t>(Singleton::raw()),
        UR_DEVICE_INFO_MAX_COMPUTE_QUEUE_INDICES => reply.value(1u32),
        UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY => reply.value(PROCESSOR.megahertz),
        UR_DEVICE_INFO_PROFILING_TIMER_RESOLUTION => reply.value(1usize),

        UR_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS => reply.value(3u32),
        UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES => reply.value([MAX_GROUP_SIZE; 3]),
        UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE => reply.value(MAX_GROUP_SIZE),
        UR_DEVICE_INFO_MAX_WORK_GROUPS_3D => reply.value([usize::MAX; 3]),
        UR_DEVICE_INFO_MAX_NUM_SUB_GROUPS => reply.value(MAX_GROUP_SIZE as u32 / SUB_GROUP_SIZES[0]),
        UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL => reply.value(SUB_GROUP_SIZES),
        UR_DEVICE_INFO_MAX_PARAMETER_SIZE => reply.value(MAX_ARGUMENT_BYTES),
        UR_DEVICE_INFO_MAX_CONSTANT_ARGS => reply.value(MAX_CONSTANT_ARGUMENTS),
        UR_DEVICE_INFO_PRINTF_BUFFER_SIZE => reply.value(PRINTF_BYTES),
        UR_DEVICE_INFO_EXECUTION_CAPABILITIES => reply.value(UR_DEVICE_EXEC_CAPABILITY_FLAG_KERNEL),
        UR_DEVICE_INFO_QUEUE_PROPERTIES | UR_DEVICE_INFO_QUEUE_ON_HOST_PROPERTIES => {
            reply.value(UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE | UR_QUEUE_FLAG_PROFILING_ENABLE)
        }
        UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES => reply.value(
            UR_KERNEL_LAUNCH_PROPERTIES_FLAG_WORK_GROUP_MEMORY | UR_KERNEL_LAUNCH_PROPERTIES_FLAG_COOPERATIVE,
        ),
        UR_DEVICE_INFO_HALF_FP_CONFIG | UR_DEVICE_INFO_SINGLE_FP_CONFIG => {
            reply.value(FLOAT_CAPABILITIES | UR_DEVICE_FP_CAPABILITY_FLAG_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        }
        // Division and square roots of doubles are always correctly rounded, so SYCL has no flag for that.
        UR_DEVICE_INFO_DOUBLE_FP_CONFIG => reply.value(FLOAT_CAPABILITIES),

        UR_DEVICE_INFO_ADDRESS_BITS => reply.value(usize::BITS),
        UR_DEVICE_INFO_GLOBAL_MEM_SIZE
        | UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE
        | UR_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE => reply.value(PROCESSOR.memory_bytes),
        UR_DEVICE_INFO_GLOBAL_MEM_FREE => reply.value(free_memory_bytes()),
        UR_DEVICE_INFO_MEM_BASE_ADDR_ALIGN => reply.value(BUFFER_ALIGN as u32 * u8::BITS),
        UR_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE => reply.value(UR_DEVICE_MEM_CACHE_TYPE_READ_WRITE_CACHE),
        UR_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE => reply.value(CACHE_LINE_BYTES),
        UR_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE => reply.value(settings()?.cache_bytes),
        UR_DEVICE_INFO_LOCAL_MEM_TYPE => reply.value(UR_DEVICE_LOCAL_MEM_TYPE_GLOBAL),
        UR_DEVICE_INFO_LOCAL_MEM_SIZE => reply.value(MAX_LOCAL_BYTES),
        UR_DEVICE_INFO_USM_HOST_SUPPORT
        | UR_DEVICE_INFO_USM_DEVICE_SUPPORT
        | UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT
        | UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT
        | UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT => reply.value(USM_CAPABILITIES),
        UR_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES | UR_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES => {
            reply.value(MEMORY_ORDERS)
        }
        UR_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES | UR_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES => {
            reply.value(MEMORY_SCOPES)
        }

        UR_DEVICE_INFO_MAX_SAMPLERS
        | UR_DEVICE_INFO_MAX_READ_IMAGE_ARGS..=UR_DEVICE_INFO_MAX_READ_WRITE_IMAGE_ARGS => {
            reply.value(limits::ARGUMENTS)
        }
        UR_DEVICE_INFO_IMAGE2D_MAX_WIDTH | UR_DEVICE_INFO_IMAGE2D_MAX_HEIGHT => reply.value(limits::SIDE_2D),
        UR_DEVICE_INFO_IMAGE3D_MAX_WIDTH..=UR_DEVICE_INFO_IMAGE3D_MAX_DEPTH => reply.value(limits::SIDE_3D),
        UR_DEVICE_INFO_IMAGE_MAX_BUFFER_SIZE => reply.value(limits::BUFFER_PIXELS),
        UR_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE => reply.value(limits::LAYERS),
        UR_DEVICE_INFO_IMAGE_PITCH_ALIGN_EXP => reply.value(1u32),
        UR_DEVICE_INFO_MAX_IMAGE_LINEAR_WIDTH_EXP | UR_DEVICE_INFO_MAX_IMAGE_LINEAR_HEIGHT_EXP => {
            reply.value(limits::SIDE_2D)
        }
        UR_DEVICE_INFO_MAX_IMAGE_LINEAR_PITCH_EXP => reply.value(i32::MAX as usize),

        // What the device has none of.
        UR_DEVICE_INFO_QUEUE_ON_DEVICE_PROPERTIES
        | UR_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP
        | UR_DEVICE_INFO_2D_BLOCK_ARRAY_CAPABILITIES_EXP => reply.value(0u32),
        _ => device.describe(reply, name),
    }
}

/// The answers to the questions of yes or no.
fn has_capability(name: ur_device_info_t) -> Option<bool> {
    match name {
        UR_DEVICE_INFO_AVAILABLE
        | UR_DEVICE_INFO_ENDIAN_LITTLE
        | UR_DEVICE_INFO_HOST_UNIFIED_MEMORY
        | UR_DEVICE_INFO_ATOMIC_64
        | UR_DEVICE_INFO_IMAGE_SUPPORT
        | UR_DEVICE_INFO_BINDLESS_IMAGES_SUPPORT_EXP..=UR_DEVICE_INFO_BINDLESS_IMAGES_2D_USM_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_1D_USM_SUPPORT_EXP..=UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_3D_SUPPORT_EXP
        | UR_DEVICE_INFO_IMAGE_ARRAY_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_SAMPLE_1D_USM_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_SAMPLE_2D_USM_SUPPORT_EXP
        | UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP
        | UR_DEVICE_INFO_GLOBAL_VARIABLE_SUPPORT
        | UR_DEVICE_INFO_USE_NATIVE_ASSERT
        // Kernel bundles pass through their states, though their code is ready from the start.
        | UR_DEVICE_INFO_COMPILER_AVAILABLE
        | UR_DEVICE_INFO_LINKER_AVAILABLE => Some(true),

        UR_DEVICE_INFO_IMAGE_SRGB
        | UR_DEVICE_INFO_ERROR_CORRECTION_SUPPORT
        | UR_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC
        | UR_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
        | UR_DEVICE_INFO_BUILD_ON_SUBDEVICE
        | UR_DEVICE_INFO_KERNEL_SET_SPECIALIZATION_CONSTANTS
        | UR_DEVICE_INFO_PROGRAM_SET_SPECIALIZATION_CONSTANTS
        | UR_DEVICE_INFO_ASYNC_BARRIER
        | UR_DEVICE_INFO_MEM_CHANNEL_SUPPORT
        | UR_DEVICE_INFO_HOST_PIPE_READ_WRITE_SUPPORT
        | UR_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT
        | UR_DEVICE_INFO_ESIMD_SUPPORT
        | UR_DEVICE_INFO_USM_POOL_SUPPORT
        | UR_DEVICE_INFO_BFLOAT16_CONVERSIONS_NATIVE
        | UR_DEVICE_INFO_COMMAND_BUFFER_EVENT_SUPPORT_EXP
        | UR_DEVICE_INFO_COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP
        | UR_DEVICE_INFO_MIPMAP_SUPPORT_EXP
        | UR_DEVICE_INFO_MIPMAP_ANISOTROPY_SUPPORT_EXP
        | UR_DEVICE_INFO_MIPMAP_LEVEL_REFERENCE_SUPPORT_EXP..=UR_DEVICE_INFO_LOW_POWER_EVENTS_SUPPORT_EXP
        | UR_DEVICE_INFO_ASYNC_USM_ALLOCATIONS_SUPPORT_EXP..=UR_DEVICE_INFO_MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP => Some(false),
        _ => None,
    }
}

/// For the questions about vector widths, the size of the element asked about.
fn vector_element_bytes(name: ur_device_info_t) -> Option<u32> {
    match name {
        UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR => Some(1),
        UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT => Some(2),
        UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF => Some(2),
        UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT => Some(4),
        UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT => Some(4),
        UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG => Some(8),
        UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE => Some(8),
        _ => None,
    }
}
