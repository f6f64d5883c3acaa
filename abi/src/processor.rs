//! What the compiler and the runtime agree on about processors. It is no part of ncpu's public API.

/// Calls a macro with the instruction set extensions that lowered code may use and the runtime can test for.
/// Each is LLVM's name, then Rust's where that differs.
///
/// Extensions that only an intrinsic reaches, such as `xsave` or `rdpid`, are left out: no kernel has those,
/// so their absence must not refuse one.
#[macro_export]
macro_rules! with_features {
    (x86_64, $consume:ident) => {
        $consume! {
            "sse3", "ssse3", "sse4.1", "sse4.2", "sse4a", "popcnt", "cx16" => "cmpxchg16b",
            "avx", "avx2", "fma", "f16c", "bmi" => "bmi1", "bmi2", "lzcnt", "movbe", "tbm", "adx",
            "pclmul" => "pclmulqdq", "vpclmulqdq", "gfni",
            "avx512f", "avx512cd", "avx512bw", "avx512dq", "avx512vl", "avx512ifma", "avx512vbmi", "avx512vbmi2",
            "avx512vnni", "avx512bitalg", "avx512vpopcntdq", "avx512bf16", "avx512fp16",
            "avxvnni", "avxifma", "avxneconvert", "avxvnniint8", "avxvnniint16",
        }
    };
    (aarch64, $consume:ident) => {
        $consume! {
            "neon", "fullfp16" => "fp16", "fp16fml" => "fhm", "bf16", "dotprod", "i8mm", "lse", "lse2", "rcpc",
            "rcpc-immo" => "rcpc2", "rdm", "complxnum" => "fcma", "sha3", "sve", "sve2",
        }
    };
}

macro_rules! llvm_names {
    ($($llvm:tt $(=> $rust:tt)?,)*) => { &[$($llvm),*] };
}

pub const X86_64_FEATURES: &[&str] = with_features!(x86_64, llvm_names);
pub const AARCH64_FEATURES: &[&str] = with_features!(aarch64, llvm_names);

#[cfg(target_arch = "aarch64")]
use std::arch::is_aarch64_feature_detected as is_detected;
#[cfg(target_arch = "x86_64")]
use std::arch::is_x86_feature_detected as is_detected;

macro_rules! define_has {
    ($($llvm:tt $(=> $rust:tt)?,)*) => {
        /// Whether this processor has the extension. A name that this release does not know counts as lacking.
        pub fn has(name: &str) -> bool {
            match name {
                $($llvm => define_has!(@detect $($rust)? $llvm),)*
                _ => false,
            }
        }
    };
    (@detect $name:tt $($llvm:tt)?) => { is_detected!($name) };
}

#[cfg(target_arch = "x86_64")]
with_features!(x86_64, define_has);
#[cfg(target_arch = "aarch64")]
with_features!(aarch64, define_has);

/// The extensions of this architecture that lowered code might use, and that this processor lacks.
pub fn absent_features() -> impl Iterator<Item = &'static str> {
    let all = if cfg!(target_arch = "x86_64") { X86_64_FEATURES } else { AARCH64_FEATURES };
    all.iter().copied().filter(|name| !has(name))
}

/// The bits of a floating-point control register.
#[derive(Clone, Copy)]
pub struct FloatControl {
    /// Those that set the mode, as against those that record exceptions.
    pub control: u64,
    /// Rounding to nearest, no traps, and subnormals kept.
    default: u64,
    flush: u64,
}

impl FloatControl {
    /// MXCSR, in which flushing sets both flush-to-zero and denormals-are-zero.
    pub const X86_64: Self = Self { control: 0xffff_ffc0, default: 0x1f80, flush: 0x8040 };
    /// FPCR, and its bit FZ.
    pub const AARCH64: Self = Self { control: !0, default: 0, flush: 1 << 24 };

    /// The mode in which a kernel runs.
    pub const fn mode(self, flushes_subnormals: bool) -> u64 {
        self.default | if flushes_subnormals { self.flush } else { 0 }
    }
}
