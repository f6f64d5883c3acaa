//! Decodes the name of a declaration into a [`Builtin`]. Each dialect (OpenCL C, SPIR-V, `__mux_` and C) has
//! a file.

mod c;
mod image;
mod mux;
mod opencl;
mod spirv;

use super::Refusal;
use super::builtin::{Access, Builtin, Decoded, Rounding};
use super::library::Library;
use crate::llvm::Function;
use crate::model::mangling::{self, Scalar, Type};

/// `None` for a function that is no built-in.
type Decoding = Result<Option<Decoded>, Refusal>;

const PIPES: Refusal = Refusal::Unsupported("pipes");
const ENQUEUE: Refusal = Refusal::Unsupported("device-side enqueue");

pub fn declaration(name: &str, function: Function, library: &Library) -> Decoding {
    let identifier = mangling::identifier(name);
    if let Some(operation) = identifier.unwrap_or(name).strip_prefix("__spirv_") {
        spirv::decode(operation, name, function, library).map(Some)
    } else if let Some(operation) = identifier.unwrap_or(name).strip_prefix("__mux_") {
        mux::decode(operation).ok_or(Refusal::Unknown).map(Some)
    } else if let Some(identifier) = identifier {
        opencl::decode(identifier, name, function, library)
    } else {
        c::decode(name, function)
    }
}

/// Takes a vector's length, if there is one, off the end of a name.
fn without_length(name: &str) -> &str {
    ["16", "2", "3", "4", "8"].into_iter().find_map(|length| name.strip_suffix(length)).unwrap_or(name)
}

/// Reads what follows `convert_`, such as `uint4_sat_rtz`.
fn conversion(target: &str) -> Option<Builtin> {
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
fn vector_access(name: &str, rounding: Option<Rounding>) -> Option<Builtin> {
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
fn approximation(name: &str) -> Option<Builtin> {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip", "rsqrt", "sin", "sqrt",
        "tan", "tanh",
    ];
    let name = name.strip_prefix("native_").or_else(|| name.strip_prefix("half_"))?;
    NAMES.contains(&name).then(|| Builtin::Approximate(name.to_owned()))
}

/// The size of what an asynchronous copy's pointer points to.
fn element_bytes(pointer: &Type) -> Option<u32> {
    let bytes = pointer.element()?.bits().map_or(1, |bits| bits / 8);
    match pointer.innermost() {
        Type::Vector(length, _) => length.checked_next_power_of_two()?.checked_mul(bytes),
        _ => Some(bytes),
    }
}
