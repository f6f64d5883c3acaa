//! What a device says of itself.

use ncpu_runtime::abi::image::limits as image_limits;
use ncpu_runtime::abi::{MAX_GROUP_SIZE, SCRATCH_ALIGN, SUB_GROUP_SIZES};
use ncpu_runtime::processor::PROCESSOR;

use sha2::{Digest, Sha256};

use super::*;
use crate::objects::capabilities::*;

/// Arithmetic rounds to nearest. The other modes are those of conversions.
const FLOAT_CAPABILITIES: cl_device_fp_config = CL_FP_ROUND_TO_NEAREST
    | CL_FP_ROUND_TO_ZERO
    | CL_FP_ROUND_TO_INF
    | CL_FP_INF_NAN
    | CL_FP_DENORM
    | CL_FP_FMA;
const ATOMIC_CAPABILITIES: cl_device_atomic_capabilities = CL_DEVICE_ATOMIC_ORDER_RELAXED
    | CL_DEVICE_ATOMIC_ORDER_ACQ_REL
    | CL_DEVICE_ATOMIC_ORDER_SEQ_CST
    | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP
    | CL_DEVICE_ATOMIC_SCOPE_DEVICE
    | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
/// `cl_ext_float_atomics` has a query each for `float`, `double` and `half`. Their answer is load and store, add, and
/// minimum and maximum, in global and in local memory.
const FIRST_FLOAT_ATOMIC_QUERY: cl_device_info = 0x4231;
const LAST_FLOAT_ATOMIC_QUERY: cl_device_info = 0x4233;
const FLOAT_ATOMIC_CAPABILITIES: cl_bitfield = 0b111 | 0b111 << 16;
const SVM_CAPABILITIES: cl_device_svm_capabilities = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
    | CL_DEVICE_SVM_FINE_GRAIN_BUFFER
    | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM
    | CL_DEVICE_SVM_ATOMICS;
const UNIFIED_CAPABILITIES: cl_bitfield = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL
    | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL
    | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL
    | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;

/// The largest buffer or allocation.
pub(super) fn most_bytes() -> usize {
    PROCESSOR.memory_bytes as usize / 2
}

pub fn clGetDeviceInfo(device: Handle<Device>, name: cl_device_info, reply: Reply) -> Result {
    let device = device.get()?;
    let reply = &reply;
    (identity(name, reply).or_else(|| execution(name, reply)).or_else(|| memory(name, reply)))
        .or_else(|| yes_or_no(name).map(|answer| reply.uint(answer.into())))
        .or_else(|| vector_element_bytes(name).map(|bytes| reply.uint(PROCESSOR.vector_bytes / bytes)))
        .or_else(|| images(name, reply))
        .or_else(|| absent_feature(name, reply))
        .or_else(|| partitioning(&device, name, reply))
        .unwrap_or(Err(CL_INVALID_VALUE))
}

fn identity(name: cl_device_info, reply: &Reply) -> Option<Result> {
    Some(match name {
        CL_DEVICE_TYPE => reply.ulong(Platform::device_type()),
        CL_DEVICE_PLATFORM => reply.value(PLATFORM.handle()),
        CL_DEVICE_NAME => reply.text(&PROCESSOR.name),
        CL_DEVICE_VENDOR => reply.text(&PROCESSOR.vendor),
        CL_DEVICE_VENDOR_ID => reply.uint(PROCESSOR.vendor_id),
        CL_DEVICE_MAX_CLOCK_FREQUENCY => reply.uint(PROCESSOR.megahertz),
        CL_DEVICE_PROFILE => reply.text("FULL_PROFILE"),
        CL_DEVICE_VERSION => reply.text(VERSION_TEXT),
        CL_DEVICE_NUMERIC_VERSION => reply.uint(packed(OPENCL_VERSION)),
        CL_DRIVER_VERSION => reply.text(env!("CARGO_PKG_VERSION")),
        // The form that the specification asks for, with a date that claims nothing.
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => reply.text("v0000-01-01-00"),
        CL_DEVICE_EXTENSIONS => reply.text(extension_names()),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => reply.list(&named_versions(extensions())),
        CL_DEVICE_OPENCL_C_VERSION => reply.text("OpenCL C 1.2 "),
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR => reply.uint(packed([1, 2, 0])),
        CL_DEVICE_OPENCL_C_ALL_VERSIONS => {
            reply.list(&named_versions(LANGUAGE_VERSIONS.map(|version| ("OpenCL C", version))))
        }
        CL_DEVICE_OPENCL_C_FEATURES => {
            reply.list(&named_versions(features().map(|feature| (feature, FEATURE_VERSION))))
        }
        CL_DEVICE_IL_VERSION => {
            reply.text(SPIRV_VERSIONS.map(|[major, minor, _]| format!("SPIR-V_{major}.{minor}")).join(" "))
        }
        CL_DEVICE_ILS_WITH_VERSION => {
            reply.list(&named_versions(SPIRV_VERSIONS.map(|version| ("SPIR-V", version))))
        }
        CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT => reply.uint(packed(CXX_VERSION)),
        CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS => reply.value(c"OpenCL.std".as_ptr()),
        CL_DEVICE_SPIRV_EXTENSIONS => {
            reply.list(&Vec::from_iter(spirv::EXTENSIONS.iter().map(|name| name.as_ptr())))
        }
        CL_DEVICE_SPIRV_CAPABILITIES => {
            reply.list(&Vec::from_iter(spirv::CAPABILITIES.iter().map(|&(_, number)| number)))
        }
        CL_DEVICE_UUID => {
            reply.list(&uuid(&format!("{} {} {}", PROCESSOR.vendor, PROCESSOR.name, PROCESSOR.signature)))
        }
        CL_DRIVER_UUID => reply.list(&uuid(VERSION_TEXT)),
        // Only Windows has these.
        CL_DEVICE_LUID_VALID | CL_DEVICE_NODE_MASK => reply.uint(0),
        CL_DEVICE_LUID => reply.ulong(0),
        _ => return None,
    })
}

/// The same for the same text, in every process.
fn uuid(text: &str) -> Vec<u8> {
    Sha256::digest(text)[..CL_UUID_SIZE as usize].to_vec()
}

fn execution(name: cl_device_info, reply: &Reply) -> Option<Result> {
    Some(match name {
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => reply.uint(3),
        CL_DEVICE_MAX_WORK_ITEM_SIZES => reply.value([MAX_GROUP_SIZE; 3]),
        CL_DEVICE_MAX_WORK_GROUP_SIZE => reply.value(MAX_GROUP_SIZE),
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => reply.size(lanes()),
        CL_DEVICE_MAX_NUM_SUB_GROUPS => reply.uint(MAX_GROUP_SIZE as u32 / SUB_GROUP_SIZES[0]),
        CL_DEVICE_SUB_GROUP_SIZES_INTEL => reply.value(SUB_GROUP_SIZES.map(|size| size as usize)),
        // Arguments and `printf` have no limits of their own. These are sizes that are sure to work.
        CL_DEVICE_MAX_PARAMETER_SIZE => reply.size(4096),
        CL_DEVICE_MAX_CONSTANT_ARGS => reply.uint(128),
        CL_DEVICE_PRINTF_BUFFER_SIZE => reply.size(1 << 20),
        CL_DEVICE_EXECUTION_CAPABILITIES => reply.ulong(CL_EXEC_KERNEL),
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES => reply.ulong(QUEUE_PROPERTIES),
        // A buffer may be enqueued while it is pending. DPC++ offers graphs only where that is said.
        CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR => reply.ulong(
            CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR
                | CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR,
        ),
        CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR => reply.ulong(QUEUE_PROPERTIES),
        CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR => reply.ulong(0),
        CL_DEVICE_PROFILING_TIMER_RESOLUTION => reply.size(1),
        CL_DEVICE_HALF_FP_CONFIG | CL_DEVICE_DOUBLE_FP_CONFIG => reply.ulong(FLOAT_CAPABILITIES),
        CL_DEVICE_SINGLE_FP_CONFIG => reply.ulong(FLOAT_CAPABILITIES | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES => reply.ulong(ATOMIC_CAPABILITIES),
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => {
            reply.ulong(ATOMIC_CAPABILITIES | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM)
        }
        FIRST_FLOAT_ATOMIC_QUERY..=LAST_FLOAT_ATOMIC_QUERY => reply.ulong(FLOAT_ATOMIC_CAPABILITIES),
        CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR => reply.ulong(
            CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR
                | CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR
                | CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR,
        ),
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR => reply.ulong(
            CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR
                | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR,
        ),
        // None of the six kinds of product is faster than the same arithmetic written out.
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR
            ..=CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR => {
            reply.value([CL_FALSE; 6])
        }
        _ => return None,
    })
}

fn memory(name: cl_device_info, reply: &Reply) -> Option<Result> {
    Some(match name {
        CL_DEVICE_ADDRESS_BITS => reply.uint(usize::BITS),
        CL_DEVICE_GLOBAL_MEM_SIZE => reply.ulong(PROCESSOR.memory_bytes),
        CL_DEVICE_MAX_MEM_ALLOC_SIZE => reply.size(most_bytes()),
        // Neither has a limit of its own. Constants and variables become part of the compiled code.
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE
        | CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE
        | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => reply.size(16 << 20),
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => reply.uint(SCRATCH_ALIGN as u32 * u8::BITS),
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => reply.uint(SCRATCH_ALIGN as u32),
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => reply.uint(CL_READ_WRITE_CACHE),
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => reply.uint(64),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => reply.ulong(ncpu_runtime::settings().ok()?.cache_bytes),
        CL_DEVICE_LOCAL_MEM_TYPE => reply.uint(CL_GLOBAL),
        CL_DEVICE_LOCAL_MEM_SIZE => reply.ulong(LOCAL_BYTES),
        CL_DEVICE_SVM_CAPABILITIES => reply.ulong(SVM_CAPABILITIES),
        // 0 means the type's own size.
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT => reply.uint(0),
        CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL..=CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL => {
            reply.ulong(UNIFIED_CAPABILITIES)
        }
        _ => return None,
    })
}

fn yes_or_no(name: cl_device_info) -> Option<bool> {
    match name {
        CL_DEVICE_AVAILABLE
        | CL_DEVICE_COMPILER_AVAILABLE
        | CL_DEVICE_LINKER_AVAILABLE
        | CL_DEVICE_IMAGE_SUPPORT
        | CL_DEVICE_ENDIAN_LITTLE
        | CL_DEVICE_HOST_UNIFIED_MEMORY
        | CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
        | CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
        | CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT => Some(true),
        CL_DEVICE_PIPE_SUPPORT
        | CL_DEVICE_ERROR_CORRECTION_SUPPORT
        | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC
        | CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => Some(false),
        _ => None,
    }
}

/// The work-items that fill a vector register, if each has a `float`.
pub(super) fn lanes() -> usize {
    PROCESSOR.vector_bytes as usize / size_of::<f32>()
}

/// For the questions about vector widths, the size of the element asked about. Kernels are vectorized across
/// work-items, so the preferred width is 1, which an element as large as a register gives.
fn vector_element_bytes(name: cl_device_info) -> Option<u32> {
    match name {
        CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR => Some(1),
        CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => Some(2),
        CL_DEVICE_NATIVE_VECTOR_WIDTH_INT | CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT => Some(4),
        CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE => Some(8),
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
        | CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF => Some(PROCESSOR.vector_bytes),
        _ => None,
    }
}

fn images(name: cl_device_info, reply: &Reply) -> Option<Result> {
    Some(match name {
        CL_DEVICE_MAX_READ_IMAGE_ARGS
        | CL_DEVICE_MAX_WRITE_IMAGE_ARGS
        | CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS
        | CL_DEVICE_MAX_SAMPLERS => reply.uint(image_limits::ARGUMENTS),
        // These count pixels.
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => reply.uint(1),
        CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => reply.size(image_limits::SIDE_2D),
        CL_DEVICE_IMAGE3D_MAX_WIDTH..=CL_DEVICE_IMAGE3D_MAX_DEPTH => reply.size(image_limits::SIDE_3D),
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE => reply.size(image_limits::BUFFER_PIXELS),
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => reply.size(image_limits::LAYERS),
        _ => return None,
    })
}

/// The limits of pipes, queues on the device and built-in kernels.
fn absent_feature(name: cl_device_info, reply: &Reply) -> Option<Result> {
    Some(match name {
        CL_DEVICE_MAX_PIPE_ARGS..=CL_DEVICE_PIPE_MAX_PACKET_SIZE
        | CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE..=CL_DEVICE_MAX_ON_DEVICE_EVENTS => reply.uint(0),
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES | CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES => reply.ulong(0),
        CL_DEVICE_BUILT_IN_KERNELS => reply.text(""),
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION => reply.empty(),
        _ => return None,
    })
}

fn partitioning(device: &Ref<Device>, name: cl_device_info, reply: &Reply) -> Option<Result> {
    let threads = device.threads.threads() as u32;
    Some(match name {
        CL_DEVICE_MAX_COMPUTE_UNITS => reply.uint(threads),
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES => reply.uint(if threads > 1 { threads } else { 0 }),
        CL_DEVICE_PARTITION_PROPERTIES if threads == 1 => reply.size(0),
        CL_DEVICE_PARTITION_PROPERTIES => {
            let by_node = device.nodes().map(|_| CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
            let schemes =
                [CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS].into_iter().chain(by_node);
            reply.list(&Vec::from_iter(schemes))
        }
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN => reply.ulong(
            device
                .nodes()
                .map_or(0, |_| CL_DEVICE_AFFINITY_DOMAIN_NUMA | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE),
        ),
        CL_DEVICE_PARTITION_TYPE => reply.list(&device.partition),
        CL_DEVICE_PARENT_DEVICE => reply.value(Handle::of_any(device.parent.as_ref())),
        CL_DEVICE_REFERENCE_COUNT => reply.uint(device.references()),
        _ => return None,
    })
}
