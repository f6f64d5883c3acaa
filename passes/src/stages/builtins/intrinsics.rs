//! Says which of LLVM's intrinsics a kernel may call.
//!
//! The code generator ends the process at one that it cannot select, so it cannot be asked. Those that are not
//! known to work are refused.

use crate::llvm::Function;
use crate::model::target::{Target, VectorIsa};

/// The families that every CPU has, besides the arithmetic that LLVM can vectorize. Each is a whole name, or the
/// part of one up to a dot.
#[rustfmt::skip]
const FAMILIES: &[&str] = &[
    // Arithmetic
    "arithmetic.fence", "canonicalize", "clmul", "convert", "experimental.constrained", "frexp", "ldexp", "llrint",
    "llround", "lrint", "lround", "modf", "ptrmask", "sadd", "sdiv", "sincos", "smul", "sshl", "ssub", "uadd", "udiv", "umul",
    "ushl", "usub",
    // Vectors
    "experimental.cttz.elts", "experimental.vector.compress", "get.active.lane.mask", "masked", "stepvector", "vector",
    // Memory
    "clear_cache", "load.relative", "memcpy", "memmove", "memset", "objectsize", "prefetch", "threadlocal.address",
    // The stack and the thread
    "debugtrap", "frameaddress", "get.rounding", "readcyclecounter", "returnaddress", "stackrestore", "stacksave",
    "trap", "ubsantrap", "va_copy", "va_end", "va_start",
    // Hints, which give no code
    "allow", "annotation", "assume", "dbg", "donothing", "expect", "experimental.noalias.scope.decl", "fake.use",
    "invariant", "is.constant", "launder.invariant.group", "lifetime", "pseudoprobe", "ptr.annotation", "sideeffect",
    "strip.invariant.group", "var.annotation",
];

/// The families of `llvm.x86.*` that are not named after an extension.
const ON_EVERY_X86: [&str; 3] = ["flags", "rdtsc", "rdtscp"];

pub fn is_available(intrinsic: Function, target: &Target) -> bool {
    let Some(name) = intrinsic.intrinsic_name().and_then(|name| name.strip_prefix("llvm.")) else {
        return false;
    };
    let belongs_to = |family: &&str| {
        name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    match (name.split('.').collect::<Vec<_>>().as_slice(), target.isa) {
        (["aarch64", family, ..], VectorIsa::Neon) => !["sve", "sme"].contains(family),
        (["x86", ..], VectorIsa::Neon) => false,
        (["x86", "avx512", ..], isa) => isa == VectorIsa::Avx512,
        (["x86", family, ..], _) => ON_EVERY_X86.contains(family) || has_x86_extension(family, target),
        _ => intrinsic.is_elementwise() || FAMILIES.iter().any(belongs_to),
    }
}

fn has_x86_extension(family: &str, target: &Target) -> bool {
    let extension = match family {
        "aesni" => "aes",
        "pclmulqdq" => "pclmul",
        "rdrand" => "rdrnd",
        "sse41" => "sse4.1",
        "sse42" => "sse4.2",
        "vcvtps2ph" => "f16c",
        _ => family,
    };
    target.machine.enabled_features().iter().any(|feature| feature == extension)
}
