//! The parts of names that OpenCL C and SPIR-V spell alike.

use super::builtin::{Access, Builtin, Refusal, Rounding};
use crate::model::mangling::{Scalar, Type};

pub const PIPES: Refusal = Refusal::Unsupported("pipes");
pub const ENQUEUE: Refusal = Refusal::Unsupported("device-side enqueue");

/// Takes a vector's length, if there is one, off the end of a name.
pub fn without_length(name: &str) -> &str {
    ["16", "2", "3", "4", "8"].into_iter().find_map(|length| name.strip_suffix(length)).unwrap_or(name)
}

/// Reads what follows `convert_`, such as `uint4_sat_rtz`.
pub fn conversion(target: &str) -> Option<Builtin> {
    let (target, rounding) = Rounding::split(target);
    let (target, saturates) = target.strip_suffix("_sat").map_or((target, false), |rest| (rest, true));
    let to = match without_length(target) {
        "char" | "schar" => Scalar::Char,
        "uchar" => Scalar::UChar,
        "short" => Scalar::Short,
        "ushort" => Scalar::UShort,
        "int" => Scalar::Int,
        "uint" => Scalar::UInt,
        "long" => Scalar::Long,
        "ulong" => Scalar::ULong,
        "half" => Scalar::Half,
        "float" => Scalar::Float,
        "double" => Scalar::Double,
        _ => return None,
    };
    Some(Builtin::Convert { to, saturates, rounding })
}

/// Decodes the name of a `vload` or a `vstore`, from which the length and the rounding mode have been
/// stripped.
pub fn vector_access(name: &str, rounding: Option<Rounding>) -> Option<Builtin> {
    let access = |suffix| match suffix {
        "" => Some(Access::Plain),
        "_half" => Some(Access::Half),
        "a_half" => Some(Access::AlignedHalf),
        _ => None,
    };
    match name.strip_prefix("vload") {
        Some(suffix) => Some(Builtin::Load(access(suffix)?)),
        None => Some(Builtin::Store(access(name.strip_prefix("vstore")?)?, rounding)),
    }
}

/// Reads `native_sin` or `half_sin`.
pub fn approximation(name: &str) -> Option<Builtin> {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip", "rsqrt", "sin", "sqrt",
        "tan", "tanh",
    ];
    let name = name.strip_prefix("native_").or_else(|| name.strip_prefix("half_"))?;
    NAMES.contains(&name).then(|| Builtin::Approximate(name.to_owned()))
}

/// The size of what an asynchronous copy's pointer points to.
pub fn element_bytes(pointer: &Type) -> Option<u32> {
    let bytes = pointer.element()?.bits().map_or(1, |bits| bits / 8);
    match pointer.innermost() {
        Type::Vector(length, _) => length.checked_next_power_of_two()?.checked_mul(bytes),
        _ => Some(bytes),
    }
}
