//! What ncpu offers of OpenCL. The device's answers to queries and the compiler's macros both come from these lists.

pub mod spirv;

/// Major, minor and patch.
pub type Version = [u32; 3];

pub const OPENCL_VERSION: Version = [3, 1, 0];
/// The version of OpenCL C that brought optional features.
pub const FEATURE_VERSION: Version = [3, 0, 0];
/// The version of C++ for OpenCL that `-cl-std=CLC++` selects.
pub const CXX_VERSION: Version = FIRST;
const FIRST: Version = [1, 0, 0];

/// Version 2.0 is left out, since it has no optional features. Its sources compile if they need no others.
pub const LANGUAGE_VERSIONS: [Version; 5] = [FIRST, [1, 1, 0], [1, 2, 0], FEATURE_VERSION, OPENCL_VERSION];
pub const SPIRV_VERSIONS: [Version; 7] =
    [FIRST, [1, 1, 0], [1, 2, 0], [1, 3, 0], [1, 4, 0], [1, 5, 0], [1, 6, 0]];

/// Each has its macro and its functions in every version of OpenCL C.
pub const LANGUAGE_EXTENSIONS: &[(&str, Version)] = &[
    ("cl_khr_3d_image_writes", FIRST),
    ("cl_khr_depth_images", FIRST),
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
    ("cl_khr_integer_dot_product", [2, 0, 0]),
    ("cl_khr_kernel_clock", FIRST),
    ("cl_khr_subgroup_extended_types", FIRST),
    ("cl_khr_subgroup_non_uniform_vote", FIRST),
    ("cl_khr_subgroup_ballot", FIRST),
    ("cl_khr_subgroup_non_uniform_arithmetic", FIRST),
    ("cl_khr_subgroup_shuffle", FIRST),
    ("cl_khr_subgroup_shuffle_relative", FIRST),
    ("cl_khr_subgroup_clustered_reduce", FIRST),
    ("cl_khr_subgroup_rotate", FIRST),
    // Its functions come with the atomic types, in OpenCL C 2.0.
    ("cl_ext_float_atomics", FIRST),
    ("cl_intel_bfloat16_conversions", FIRST),
    ("cl_intel_required_subgroup_size", FIRST),
    ("cl_intel_subgroups", FIRST),
    ("cl_intel_subgroups_char", FIRST),
    ("cl_intel_subgroups_short", FIRST),
    ("cl_intel_subgroups_long", FIRST),
    ("cl_intel_subgroup_buffer_prefetch", FIRST),
    ("cl_intel_subgroup_local_block_io", FIRST),
];

pub const API_EXTENSIONS: &[(&str, Version)] = &[
    ("cl_khr_icd", FIRST),
    ("cl_khr_il_program", FIRST),
    ("cl_khr_image2d_from_buffer", FIRST),
    ("cl_khr_create_command_queue", FIRST),
    ("cl_khr_extended_versioning", FIRST),
    ("cl_khr_spirv_no_integer_wrap_decoration", FIRST),
    ("cl_khr_spirv_linkonce_odr", FIRST),
    ("cl_khr_spirv_queries", FIRST),
    ("cl_khr_expect_assume", FIRST),
    ("cl_khr_device_uuid", FIRST),
    ("cl_khr_suggested_local_work_size", FIRST),
    ("cl_khr_command_buffer", [0, 9, 8]),
    ("cl_ext_buffer_device_address", [1, 0, 2]),
    ("cl_ext_cxx_for_opencl", FIRST),
    ("cl_intel_spirv_subgroups", FIRST),
    ("cl_intel_unified_shared_memory", FIRST),
    ("cl_intel_global_variable_access", FIRST),
    ("cl_intel_devicelib_assert", FIRST),
];

/// The parts of extensions that have a macro in every version of OpenCL C.
pub const EXTENSION_FEATURES: &[&str] = &[
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "__opencl_c_kernel_clock_scope_device",
    "__opencl_c_kernel_clock_scope_work_group",
    "__opencl_c_kernel_clock_scope_sub_group",
];

/// The features that need OpenCL C 2.0 or 3.0.
pub const LATER_FEATURES: &[&str] = &[
    "__opencl_c_int64",
    "__opencl_c_fp64",
    "__opencl_c_images",
    "__opencl_c_read_write_images",
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_generic_address_space",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
    "__opencl_c_ext_fp16_global_atomic_add",
    "__opencl_c_ext_fp16_global_atomic_load_store",
    "__opencl_c_ext_fp16_global_atomic_min_max",
    "__opencl_c_ext_fp16_local_atomic_add",
    "__opencl_c_ext_fp16_local_atomic_load_store",
    "__opencl_c_ext_fp16_local_atomic_min_max",
    "__opencl_c_ext_fp32_global_atomic_add",
    "__opencl_c_ext_fp32_global_atomic_min_max",
    "__opencl_c_ext_fp32_local_atomic_add",
    "__opencl_c_ext_fp32_local_atomic_min_max",
    "__opencl_c_ext_fp64_global_atomic_add",
    "__opencl_c_ext_fp64_global_atomic_min_max",
    "__opencl_c_ext_fp64_local_atomic_add",
    "__opencl_c_ext_fp64_local_atomic_min_max",
];

/// A source may enable these with a pragma. They are Clang's and not the device's, so no query lists them.
pub const CLANG_EXTENSIONS: &[&str] = &[
    "cl_clang_storage_class_specifiers",
    "__cl_clang_bitfields",
    "__cl_clang_function_pointers",
    "__cl_clang_non_portable_kernel_param_types",
    "__cl_clang_variadic_functions",
];

pub fn extensions() -> impl Iterator<Item = (&'static str, Version)> {
    API_EXTENSIONS.iter().chain(LANGUAGE_EXTENSIONS).copied()
}

pub fn features() -> impl Iterator<Item = &'static str> {
    LATER_FEATURES.iter().chain(EXTENSION_FEATURES).copied()
}
