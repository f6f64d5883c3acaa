//! What the device says that it takes of SPIR-V. A test in `spirv/` checks that no instruction of these lacks a lowering.

use std::ffi::CStr;

/// Each with its number.
#[rustfmt::skip]
pub const CAPABILITIES: &[(&str, u32)] = &[
    ("Addresses", 4), ("Linkage", 5), ("Kernel", 6), ("Vector16", 7), ("Float16Buffer", 8), ("Float16", 9),
    ("Float64", 10), ("Int64", 11), ("Int64Atomics", 12), ("ImageBasic", 13), ("ImageReadWrite", 14), ("Groups", 18),
    ("LiteralSampler", 20), ("Int16", 22), ("GenericPointer", 38), ("Int8", 39), ("Sampled1D", 43), ("Image1D", 44),
    ("SampledBuffer", 46), ("ImageBuffer", 47), ("SubgroupDispatch", 58), ("GroupNonUniform", 61),
    ("GroupNonUniformVote", 62), ("GroupNonUniformArithmetic", 63), ("GroupNonUniformBallot", 64),
    ("GroupNonUniformShuffle", 65), ("GroupNonUniformShuffleRelative", 66), ("GroupNonUniformClustered", 67),
    ("UniformDecoration", 71), ("ShaderClockKHR", 5055), ("SubgroupShuffleINTEL", 5568),
    ("SubgroupBufferBlockIOINTEL", 5569), ("SubgroupImageBlockIOINTEL", 5570), ("AtomicFloat32MinMaxEXT", 5612),
    ("AtomicFloat64MinMaxEXT", 5613), ("AtomicFloat16MinMaxEXT", 5616), ("ExpectAssumeKHR", 5629),
    ("DotProductInput4x8Bit", 6017), ("DotProductInput4x8BitPacked", 6018), ("DotProduct", 6019),
    ("BitInstructions", 6025), ("GroupNonUniformRotateKHR", 6026), ("AtomicFloat32AddEXT", 6033),
    ("AtomicFloat64AddEXT", 6034), ("AtomicFloat16AddEXT", 6095), ("BFloat16ConversionINTEL", 6115),
    ("SubgroupBufferPrefetchINTEL", 6220), ("GroupUniformArithmeticKHR", 6400),
];

#[rustfmt::skip]
pub const EXTENSIONS: &[&CStr] = &[
    c"SPV_EXT_shader_atomic_float16_add", c"SPV_EXT_shader_atomic_float_add", c"SPV_EXT_shader_atomic_float_min_max",
    c"SPV_INTEL_bfloat16_conversion", c"SPV_INTEL_subgroup_buffer_prefetch", c"SPV_INTEL_subgroups",
    c"SPV_KHR_bit_instructions", c"SPV_KHR_expect_assume", c"SPV_KHR_integer_dot_product", c"SPV_KHR_linkonce_odr",
    c"SPV_KHR_no_integer_wrap_decoration", c"SPV_KHR_shader_clock", c"SPV_KHR_subgroup_rotate",
    c"SPV_KHR_uniform_group_instructions",
];
