//! What the device offers. Queries, checks of arguments and the compiler's macros all read these lists.

use crate::cl::*;

/// Major, minor and patch.
pub type Version = [u32; 3];

pub const OPENCL_VERSION: Version = [3, 0, 0];
const FIRST: Version = [1, 0, 0];

/// The runtime allows more. Libraries size their blocks by this, so it is what a core's own cache can hold.
pub const LOCAL_BYTES: u64 = 512 << 10;

pub const QUEUE_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

/// Clang must be told of these.
pub const LANGUAGE_EXTENSIONS: &[(&str, Version)] = &[
    ("cl_khr_byte_addressable_store", FIRST),
    ("cl_khr_fp16", FIRST),
    ("cl_khr_fp64", FIRST),
    ("cl_khr_global_int32_base_atomics", FIRST),
    ("cl_khr_global_int32_extended_atomics", FIRST),
    ("cl_khr_local_int32_base_atomics", FIRST),
    ("cl_khr_local_int32_extended_atomics", FIRST),
    ("cl_khr_int64_base_atomics", FIRST),
    ("cl_khr_int64_extended_atomics", FIRST),
    ("cl_khr_extended_bit_ops", FIRST),
    ("cl_khr_subgroup_extended_types", FIRST),
    ("cl_khr_subgroup_non_uniform_vote", FIRST),
    ("cl_khr_subgroup_ballot", FIRST),
    ("cl_khr_subgroup_non_uniform_arithmetic", FIRST),
    ("cl_khr_subgroup_shuffle", FIRST),
    ("cl_khr_subgroup_shuffle_relative", FIRST),
    ("cl_khr_subgroup_clustered_reduce", FIRST),
    ("cl_khr_subgroup_rotate", FIRST),
    ("cl_intel_subgroups", FIRST),
    ("cl_intel_required_subgroup_size", FIRST),
];

pub const API_EXTENSIONS: &[(&str, Version)] = &[
    ("cl_khr_icd", FIRST),
    ("cl_khr_il_program", FIRST),
    ("cl_khr_create_command_queue", FIRST),
    ("cl_khr_extended_versioning", FIRST),
    ("cl_khr_spirv_no_integer_wrap_decoration", FIRST),
    ("cl_khr_spirv_linkonce_odr", FIRST),
    ("cl_intel_spirv_subgroups", FIRST),
    ("cl_intel_unified_shared_memory", FIRST),
    ("cl_intel_global_variable_access", FIRST),
    ("cl_intel_devicelib_assert", FIRST),
];

/// The optional features of OpenCL C 3.0.
pub const FEATURES: [&str; 10] = [
    "__opencl_c_int64",
    "__opencl_c_fp64",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_generic_address_space",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
];

/// Version 2.0 is left out, since it has no optional features. Its sources compile if they need no others.
pub const LANGUAGE_VERSIONS: [Version; 4] = [FIRST, [1, 1, 0], [1, 2, 0], OPENCL_VERSION];
pub const SPIRV_VERSIONS: [Version; 5] = [FIRST, [1, 1, 0], [1, 2, 0], [1, 3, 0], [1, 4, 0]];

pub fn extensions() -> impl Iterator<Item = (&'static str, Version)> {
    API_EXTENSIONS.iter().chain(LANGUAGE_EXTENSIONS).copied()
}
