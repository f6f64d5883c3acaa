//! Whether this processor has the instructions that a kernel was built for.
//!
//! The tables hold the extensions that LLVM selects from ordinary code. The others, such as `xsave` or
//! `rdpid`, appear only through intrinsics that no kernel has, so their absence must not refuse one.

/// The names in a comma-separated list of LLVM features that this processor lacks.
pub fn missing(features: &str) -> Vec<&str> {
    features.split(',').filter(|name| lacks(name)).collect()
}

/// Each entry is LLVM's name, then Rust's where it differs.
macro_rules! feature_table {
    ($detect:ident: $($llvm:tt $(=> $rust:tt)?),* $(,)?) => {
        fn lacks(name: &str) -> bool {
            match name {
                $($llvm => !feature_table!(@detect $detect $($rust)? $llvm),)*
                _ => false,
            }
        }
    };
    (@detect $detect:ident $name:tt $($llvm:tt)?) => { std::arch::$detect!($name) };
}

#[cfg(target_arch = "x86_64")]
feature_table! {
    is_x86_feature_detected:
    "sse3", "ssse3", "sse4.1", "sse4.2", "sse4a", "popcnt", "cx16" => "cmpxchg16b",
    "avx", "avx2", "fma", "f16c", "bmi" => "bmi1", "bmi2", "lzcnt", "movbe", "tbm", "adx",
    "pclmul" => "pclmulqdq", "vpclmulqdq", "gfni",
    "avx512f", "avx512cd", "avx512bw", "avx512dq", "avx512vl", "avx512ifma", "avx512vbmi", "avx512vbmi2",
    "avx512vnni", "avx512bitalg", "avx512vpopcntdq", "avx512bf16", "avx512fp16",
    "avxvnni", "avxifma", "avxneconvert", "avxvnniint8", "avxvnniint16",
}

#[cfg(target_arch = "aarch64")]
feature_table! {
    is_aarch64_feature_detected:
    "neon", "fullfp16" => "fp16", "fp16fml" => "fhm", "bf16", "dotprod", "i8mm", "lse", "lse2", "rcpc",
    "rcpc-immo" => "rcpc2", "rdm", "complxnum" => "fcma", "sha3", "sve", "sve2",
}
