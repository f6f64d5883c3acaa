//! Decodes the calls that C++ code leaves in a kernel: LLVM's math intrinsics, the C library, and DPC++'s
//! `__devicelib_` versions of it.

use super::opencl;
use crate::llvm::{Function, TypeKind};
use crate::stages::import::builtin::{Builtin, Decoding, Refusal};
use crate::stages::import::math_functions;

/// The functions of `<math.h>` that OpenCL C has under the same name, apart from those that [`math_functions`]
/// knows.
#[rustfmt::skip]
const MATH: &[&str] = &[
    "ceil", "copysign", "cospi", "fabs", "fdim", "floor", "fma", "fmax", "fmin", "frexp", "ilogb", "ldexp", "logb",
    "modf", "nextafter", "remquo", "rint", "round", "rsqrt", "sinpi", "sqrt", "trunc",
];

#[rustfmt::skip]
const COMPLEX: &[&str] = &[
    "cabs", "cacos", "cacosh", "carg", "casin", "casinh", "catan", "catanh", "ccos", "ccosh", "cexp", "cimag",
    "clog", "clog10", "cpow", "cproj", "creal", "csin", "csinh", "csqrt", "ctan", "ctanh",
];

const GLIBCXX_ASSERT: &str = "_ZSt21__glibcxx_assert_failPKciS0_S0_";

pub fn decode(name: &str, function: Function) -> Decoding {
    let builtin = if let Some(name) = name.strip_prefix("llvm.fpbuiltin.") {
        Some(Builtin::WithMaxError(name.split('.').next().unwrap_or(name).to_owned()))
    } else if let Some(intrinsic) = function.intrinsic_name() {
        math_intrinsic(intrinsic, function)
    } else if let Some(name) = name.strip_prefix("__devicelib_") {
        if let Some(narrows) = bfloat16_direction(name) {
            let length = name.split_once("Vec").map(|(_, length)| length.parse()).transpose();
            Some(Builtin::Bfloat16InMemory { narrows, length: length.map_err(|_| Refusal::Unknown)? })
        } else if let Some(function) = ["memcpy", "memset", "memcmp"].into_iter().find(|known| *known == name)
        {
            Some(Builtin::Libc(function))
        } else {
            Some(libc(name, function).ok_or(Refusal::Unknown)?)
        }
    } else {
        libc(name, function)
    };
    builtin.map_or_else(|| opencl::decode_unmangled(name), |builtin| Ok(Some(builtin.into())))
}

fn bfloat16_direction(name: &str) -> Option<bool> {
    let narrows = name.starts_with("ConvertFToBF16INTEL");
    (narrows || name.starts_with("ConvertBF16ToFINTEL")).then_some(narrows)
}

/// Matches the intrinsics that code generation would turn into calls to `sinf` and the like.
fn math_intrinsic(intrinsic: &str, function: Function) -> Option<Builtin> {
    use TypeKind::*;
    let name = intrinsic.strip_prefix("llvm.")?;
    let ty = function.value_type();
    let is_ours = match name {
        "ldexp" => ty.parameters()[1].scalar() == function.module().int(32),
        _ => math_functions::arity(name).is_some(),
    };
    let kind = ty.return_type().scalar().kind();
    (is_ours && matches!(kind, LLVMHalfTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind))
        .then(|| Builtin::function(name))
}

fn libc(name: &str, function: Function) -> Option<Builtin> {
    // SPIR passes a complex number, or the result of `div`, by pointer. A declaration that does not is
    // already in the host's convention, and is left to the linker.
    let takes_pair_in_memory = function.value_type().parameters().first().is_some_and(|ty| ty.is_pointer());
    let complex = |name, is_float| takes_pair_in_memory.then_some(Builtin::Complex { name, is_float });
    let real_or_complex = |name: &str, is_float| match name {
        "scalbn" => Some(Builtin::function("ldexp")),
        "scalbln" => Some(Builtin::function("__ncpu_scalbln")),
        "nearbyint" => Some(Builtin::function("rint")),
        _ if MATH.contains(&name) || math_functions::arity(name).is_some() => Some(Builtin::function(name)),
        _ => complex(COMPLEX.iter().find(|known| **known == name)?, is_float),
    };
    match name {
        "__assert_fail" | GLIBCXX_ASSERT => Some(Builtin::function("__ncpu_assert_fail")),
        "assert_fail" if function.parameter_count() == 10 => Some(Builtin::function("__ncpu_assert_fail")),
        "assert_read" if function.parameter_count() == 1 => Some(Builtin::function("__ncpu_assert_read")),
        "rand" | "srand" if function.parameter_count() == usize::from(name == "srand") => {
            Some(Builtin::Function(format!("__ncpu_{name}")))
        }
        "abs" | "labs" | "llabs" => Some(Builtin::function("abs")),
        "div" | "ldiv" | "lldiv" => takes_pair_in_memory.then(|| Builtin::function("__ncpu_div")),
        "__mulsc3" | "__muldc3" => complex("__muldc3", name == "__mulsc3"),
        "__divsc3" | "__divdc3" => complex("__divdc3", name == "__divsc3"),
        _ => real_or_complex(name, false).or_else(|| real_or_complex(name.strip_suffix('f')?, true)),
    }
}
