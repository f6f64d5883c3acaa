//! Lowers math and other numeric built-ins, mostly one element at a time, to an intrinsic, a routine of our
//! library or a call to glibc.

use super::site::{Lowered, Operand, Site, require, scalar_of};
use crate::emit::refinement;
use crate::llvm::fast_math::{ALLOW_CONTRACTION, ALLOW_RECIPROCAL, APPROXIMATE, NO_INFINITIES, NO_NANS};
use crate::llvm::{Opcode, Type, Value};
use crate::model::mangling::Scalar;
use crate::model::target::VectorIsa;
use crate::stages::import::builtin::Refusal;
use crate::stages::import::math_functions;

/// The OpenCL name, the intrinsic and its number of arguments.
const INTRINSICS: &[(&str, &str, usize)] = &[
    ("ceil", "llvm.ceil", 1),
    ("copysign", "llvm.copysign", 2),
    ("fabs", "llvm.fabs", 1),
    ("floor", "llvm.floor", 1),
    ("fma", "llvm.fma", 3),
    ("fmax", "llvm.maxnum", 2),
    ("fmin", "llvm.minnum", 2),
    ("mad", "llvm.fmuladd", 3),
    ("rint", "llvm.rint", 1),
    ("round", "llvm.round", 1),
    ("sqrt", "llvm.sqrt", 1),
    ("trunc", "llvm.trunc", 1),
];

/// The functions that take a vector as a whole, and are never applied to each lane.
const GEOMETRIC: &[&str] =
    &["cross", "dot", "distance", "length", "normalize", "fast_distance", "fast_length", "fast_normalize"];

/// The highest constant power that becomes products, without fast math and with it. Each product may add an ULP to
/// the error, whose bound is 16.
const MAX_EXPANDED_POWER: f64 = 8.0;
const MAX_FAST_EXPANDED_POWER: f64 = 16.0;

/// Whether this is a math function that can be lowered even if the library has no routine of its name.
pub fn is_math(name: &str) -> bool {
    name == "rsqrt"
        || math_functions::arity(name).is_some()
        || INTRINSICS.iter().any(|(known, ..)| *known == name)
}

pub fn plain<'ir>(site: &Site<'_, 'ir>, name: &str) -> Lowered<'ir> {
    let value = apply(site, name, &site.operands)?;
    require(value.ty().is_void() == site.result.is_void())?;
    match (value.ty(), site.result) {
        // Dialects differ in whether the generic address space has a number of its own, so a pointer result
        // may need a cast.
        (ty, result) if ty.is_pointer() && result.is_pointer() => {
            Ok(site.builder.pointer_cast(value, result))
        }
        (ty, result) if ty.is_int() && result == site.module.int(1) => site.truth_result(value),
        _ => Ok(value),
    }
}

pub fn approximate<'ir>(site: &mut Site<'_, 'ir>, name: &str) -> Lowered<'ir> {
    site.fast_math |= APPROXIMATE | ALLOW_RECIPROCAL | ALLOW_CONTRACTION;
    plain(site, name)
}

/// Lowers `llvm.fpbuiltin.*`, whose `fpbuiltin-max-error` attribute bounds the error in ULP.
pub fn with_max_error<'ir>(site: &mut Site<'_, 'ir>, name: &str) -> Lowered<'ir> {
    /// In ULP, what our routines promise for most functions.
    const ROUTINE_ERROR: f64 = 4.0;
    let bound =
        site.call.function_attributes().string("fpbuiltin-max-error").and_then(|text| text.parse().ok());
    let tighter_than = |error: f64| bound.is_some_and(|bound: f64| bound < error);
    if tighter_than(2.0) {
        site.fast_math &= !(APPROXIMATE | ALLOW_RECIPROCAL);
    }
    // The relaxed routines, which need this flag, err by thousands of ULP.
    if bound.is_some() {
        site.fast_math &= !NO_INFINITIES;
    }
    let evaluate = |name: &str, operands: &[Operand<'ir>]| match math_functions::arity(name) {
        Some(_) if tighter_than(ROUTINE_ERROR) => {
            site.each_lane(operands, |lane, _| accurate(site, name, lane))
        }
        None if name == "rsqrt" && tighter_than(2.0) => site.each_lane(operands, |lane, _| {
            through(site, lane, site.module.double(), |wide| scalar(site, name, wide))
        }),
        _ => apply(site, name, operands),
    };
    match (name, site.operands.as_slice()) {
        ("sincos", &[angle, sine, cosine]) => {
            require(sine.ty().is_pointer() && cosine.ty().is_pointer())?;
            site.builder.store(evaluate("sin", &[angle])?, sine.value);
            Ok(site.builder.store(evaluate("cos", &[angle])?, cosine.value))
        }
        ("fdiv", operands) => evaluate("divide", operands),
        ("frem", operands) => evaluate("fmod", operands),
        ("fadd" | "fsub" | "fmul" | "ldexp", operands) => evaluate(name, operands),
        (_, operands) if is_math(name) => evaluate(name, operands),
        _ => Err(Refusal::Unknown),
    }
}

/// Computes a float with the routine for doubles, and a double with glibc.
fn accurate<'ir>(site: &Site<'_, 'ir>, name: &str, operands: &[Operand<'ir>]) -> Lowered<'ir> {
    match uniform_floats(operands)?.0 == site.module.double() {
        true => libm(site, name, operands),
        false => through(site, operands, site.module.double(), |wide| scalar(site, name, wide)),
    }
}

pub fn apply<'ir>(site: &Site<'_, 'ir>, name: &str, operands: &[Operand<'ir>]) -> Lowered<'ir> {
    if GEOMETRIC.contains(&name) {
        return geometric(site, name, operands);
    }
    let widen = |operand: &Operand<'ir>| match operand.ty() == site.module.int(1) {
        true => Operand::signed(site.builder.resize(operand.value, site.module.int(32))),
        false => *operand,
    };
    let operands: Vec<Operand> = operands.iter().map(widen).collect();
    if operands.iter().any(|operand| operand.ty().is_vector())
        && let Some(value) = site.try_routine(name, &operands, Scalar::Void)
    {
        return Ok(value);
    }
    site.each_lane(&operands, |elements, lane| {
        let Some(pointee) = second_result(site, name, elements) else { return scalar(site, name, elements) };
        let advance = |operand: &Operand<'ir>| match operand.ty().is_pointer() && lane > 0 {
            true => operand.with(site.builder.index(pointee, operand.value, &[site.module.i32(lane)])),
            false => *operand,
        };
        scalar(site, name, &elements.iter().map(advance).collect::<Vec<_>>())
    })
}

fn geometric<'ir>(site: &Site<'_, 'ir>, name: &str, operands: &[Operand<'ir>]) -> Lowered<'ir> {
    through(site, operands, site.module.float(), |wide| site.routine(name, wide))
}

fn is_approximate(site: &Site) -> bool {
    site.fast_math & APPROXIMATE != 0
}

/// What may stand before a function's name in that of its routine, the fastest first.
fn prefixes(site: &Site, name: &str) -> impl Iterator<Item = &'static str> {
    let is_fast = is_approximate(site);
    let is_relaxed = is_fast && site.fast_math & NO_NANS != 0 && site.fast_math & NO_INFINITIES != 0;
    // With fast math, the `arithmetic` stage treats `rsqrt` as it does any division by a root.
    let has_avx512 = site.isa == VectorIsa::Avx512 && !(is_fast && name == "rsqrt");
    let choices = [
        ("__ncpu_avx512_relaxed_", has_avx512 && is_relaxed),
        ("__ncpu_avx512_", has_avx512),
        ("__ncpu_relaxed_", is_relaxed),
        ("__ncpu_fast_", is_fast),
        ("", true),
    ];
    choices.into_iter().filter_map(|(prefix, applies)| applies.then_some(prefix))
}

/// The type of the second result, for a function that writes one through a pointer.
fn second_result<'ir>(site: &Site<'_, 'ir>, name: &str, scalars: &[Operand<'ir>]) -> Option<Type<'ir>> {
    match name {
        "frexp" | "remquo" | "lgamma_r" => Some(site.module.int(32)),
        "fract" | "modf" | "sincos" => scalars.first().map(|first| first.ty()).filter(|ty| ty.is_float()),
        _ => None,
    }
}

/// Runs `compute` in the wider floating-point type `wide`, extending the operands and truncating the result.
fn through<'ir>(
    site: &Site<'_, 'ir>,
    operands: &[Operand<'ir>],
    wide: Type<'ir>,
    compute: impl Fn(&[Operand<'ir>]) -> Lowered<'ir>,
) -> Lowered<'ir> {
    let layout = site.module.layout();
    let is_narrow = |ty: Type| ty.scalar().is_float() && layout.bits(ty.scalar()) < layout.bits(wide);
    let Some(narrow) = operands.first().map(|first| first.ty().scalar()).filter(|&ty| is_narrow(ty)) else {
        return compute(operands);
    };
    let widen = |operand: &Operand<'ir>| match operand.ty() {
        ty if ty.scalar() == narrow => {
            operand.with(site.builder.cast(Opcode::LLVMFPExt, operand.value, ty.with_element(wide)))
        }
        _ => *operand,
    };
    let value = compute(&operands.iter().map(widen).collect::<Vec<_>>())?;
    if value.ty().scalar() != wide {
        return Ok(value);
    }
    Ok(site.builder.cast(Opcode::LLVMFPTrunc, value, value.ty().with_element(narrow)))
}

fn scalar<'ir>(site: &Site<'_, 'ir>, name: &str, operands: &[Operand<'ir>]) -> Lowered<'ir> {
    if let Some(value) = power(site, name, operands)? {
        return Ok(value);
    }
    let pointee = second_result(site, name, operands).and_then(|ty| scalar_of(ty, false));
    let routine = |name: &str| site.try_routine(name, operands, pointee.unwrap_or(Scalar::Void));
    if let Some(value) = prefixes(site, name).find_map(|prefix| routine(&format!("{prefix}{name}"))) {
        return Ok(value);
    }
    if let Some(&(_, intrinsic, arity)) = INTRINSICS.iter().find(|(known, ..)| *known == name) {
        let (ty, values) = uniform_floats(operands)?;
        require(values.len() == arity)?;
        return Ok(site.with_flags(site.builder.intrinsic(intrinsic, ty, &values)));
    }
    if operands.first().is_some_and(|first| first.ty() == site.module.half()) {
        return through(site, operands, site.module.float(), |wide| scalar(site, name, wide));
    }
    let (ty, values) = uniform_floats(operands)?;
    let binary = |opcode, left, right| Ok(site.with_flags(site.builder.binary(opcode, left, right)));
    match (name, values.as_slice()) {
        ("fadd", &[x, y]) => binary(Opcode::LLVMFAdd, x, y),
        ("fsub", &[x, y]) => binary(Opcode::LLVMFSub, x, y),
        ("fmul", &[x, y]) => binary(Opcode::LLVMFMul, x, y),
        ("divide", &[x, y]) => binary(Opcode::LLVMFDiv, x, y),
        ("recip", &[x]) => binary(Opcode::LLVMFDiv, ty.float(1.0), x),
        // AVX2's estimate has 12 bits, so two terms keep OpenCL's bound.
        ("rsqrt", &[x])
            if site.isa == VectorIsa::Avx2 && ty == site.module.float() && !is_approximate(site) =>
        {
            Ok(refinement::reciprocal_root(&site.builder, x, 2, false))
        }
        ("rsqrt", [_]) => binary(Opcode::LLVMFDiv, ty.float(1.0), scalar(site, "sqrt", operands)?),
        _ => libm(site, name, operands),
    }
}

/// The type and the values of operands that are all of one floating-point type.
fn uniform_floats<'ir>(operands: &[Operand<'ir>]) -> Lowered<'ir, (Type<'ir>, Vec<Value<'ir>>)> {
    let ty = operands.first().ok_or(Refusal::WrongSignature)?.ty();
    require(
        scalar_of(ty, false).is_some_and(Scalar::is_float) && operands.iter().all(|other| other.ty() == ty),
    )?;
    Ok((ty, operands.iter().map(|operand| operand.value).collect()))
}

/// Calls an alias such as `tgammaf32`, since a link with `icpx` binds the plain name to another library.
fn libm<'ir>(site: &Site<'_, 'ir>, name: &str, operands: &[Operand<'ir>]) -> Lowered<'ir> {
    let (ty, values) = uniform_floats(operands)?;
    require(math_functions::arity(name) == Some(values.len()))?;
    let suffix = if ty == site.module.float() { "f32" } else { "f64" };
    let call = site.builder.call_named(&format!("{name}{suffix}"), ty, &values);
    // These functions may set `errno`, but no kernel can read it, so they count as pure.
    let attributes = call.called_value().function_attributes();
    attributes.add_pure();
    attributes.add("nosync");
    attributes.add("speculatable");
    Ok(site.with_flags(call))
}

/// Expands the cases of `pow`, `pown` and `powr` that have a cheaper form than the call. `None` for any
/// other.
fn power<'ir>(
    site: &Site<'_, 'ir>,
    name: &str,
    operands: &[Operand<'ir>],
) -> Lowered<'ir, Option<Value<'ir>>> {
    let (&[base, exponent], "pow" | "pown" | "powr") = (operands, name) else { return Ok(None) };
    let ty = base.ty();
    let exponent_type = if name == "pown" { site.module.int(32) } else { ty };
    require(ty.is_float() && exponent.ty() == exponent_type)?;
    let binary = |opcode, left, right| site.with_flags(site.builder.binary(opcode, left, right));
    let is_fast = is_approximate(site) && ty != site.module.half();
    let constant = exponent.value.as_float().or_else(|| exponent.value.as_int().map(|n| n as f64));
    // The reciprocal of a negative power could overflow or underflow where the result does not.
    let may_expand = |n: f64| match is_fast {
        true => (1.0..=MAX_FAST_EXPANDED_POWER).contains(&n.abs()),
        false => name != "powr" && ty != site.module.half() && (1.0..=MAX_EXPANDED_POWER).contains(&n),
    };
    Ok(match constant {
        Some(2.0) if name != "powr" => Some(binary(Opcode::LLVMFMul, base.value, base.value)),
        Some(0.5) if is_fast => Some(scalar(site, "sqrt", &[base])?),
        Some(n) if n.fract() == 0.0 && may_expand(n) => {
            let factor =
                if n < 0.0 { binary(Opcode::LLVMFDiv, ty.float(1.0), base.value) } else { base.value };
            let count = n.abs() as u32;
            Some((0..count.ilog2()).rev().fold(factor, |value, bit| {
                let square = binary(Opcode::LLVMFMul, value, value);
                if count >> bit & 1 == 0 { square } else { binary(Opcode::LLVMFMul, square, factor) }
            }))
        }
        // With fast math, OpenCL defines `powr` as `exp2(y * log2(x))`, which also gives all its special
        // cases.
        _ if is_fast && name == "powr" && ty == site.module.float() => {
            let product = binary(Opcode::LLVMFMul, exponent.value, scalar(site, "log2", &[base])?);
            Some(scalar(site, "exp2", &[base.with(product)])?)
        }
        _ => None,
    })
}
