//! The fast-math form of `rsqrt`, and of a division by a square root, on x86.
//!
//! The processor's estimate is refined with a Newton step. That gives NaN at 0 and at infinity, so the
//! built-in selects those two results apart. With the estimate in hand, one `min` does as much.

use crate::emit::control::ALMOST_SURE;
use crate::emit::lanes;
use crate::llvm::{Builder, FloatPredicate, Opcode, Value, fast_math};
use crate::model::subnormals;
use crate::model::target::VectorIsa;

/// `factor / sqrt(radicand)`.
#[derive(Clone, Copy)]
pub struct ReciprocalRoot {
    pub factor: Value,
    pub radicand: Value,
}

/// Matches a value that fills one register and is such a quotient, or is the built-in's
/// `x == inf ? 0 : x == 0 ? inf : 1 / sqrt(x)`.
pub fn find(value: Value, isa: VectorIsa, lanes: u32) -> Option<ReciprocalRoot> {
    // The argument and the other choice of `x == at ? result : other`.
    let special_case = |select: Value, at: f64, result: f64| {
        let test = Some(select).filter(|select| select.is(Opcode::LLVMSelect))?.operand(0);
        let is_equality = test.is(Opcode::LLVMFCmp) && test.float_predicate() == FloatPredicate::LLVMRealOEQ;
        let matches = is_equality
            && test.operand(1) == value.ty().float(at)
            && select.operand(1) == value.ty().float(result);
        matches.then(|| (test.operand(0), select.operand(2)))
    };
    let fills_register =
        matches!(isa, VectorIsa::Avx2 | VectorIsa::Avx512) && 32 * lanes == isa.register_bits();
    if !fills_register || value.ty() != value.function().module().float() {
        return None;
    }
    let Some((x, rest)) = special_case(value, f64::INFINITY, 0.0) else { return quotient(value) };
    let (_, general) = special_case(rest, 0.0, f64::INFINITY).filter(|&(same, _)| same == x)?;
    quotient(general).filter(|found| found.radicand == x && found.factor == x.ty().float(1.0))
}

fn quotient(value: Value) -> Option<ReciprocalRoot> {
    let root = value.is(Opcode::LLVMFDiv).then(|| value.operand(1))?;
    let is_approximate = value.fast_math() & root.fast_math() & fast_math::APPROXIMATE != 0;
    (root.intrinsic() == Some("llvm.sqrt") && is_approximate)
        .then(|| ReciprocalRoot { factor: value.operand(0), radicand: root.operand(0) })
}

fn estimate(builder: &Builder, x: Value, isa: VectorIsa) -> Value {
    let ty = x.ty();
    if isa == VectorIsa::Avx512 {
        let all_lanes = builder.module.int(16).all_ones();
        return builder.intrinsic("llvm.x86.avx512.rsqrt14.ps.512", ty, &[x, ty.zero(), all_lanes]);
    }
    let of_normal = |x| builder.intrinsic("llvm.x86.avx.rsqrt.ps.256", ty, &[x]);
    if subnormals::are_flushed_in(builder.function()) {
        return of_normal(x);
    }
    // This instruction takes a subnormal for 0, and a sum of squares is seldom either.
    let is_tiny = builder.compare_floats(FloatPredicate::LLVMRealOLT, x, ty.float(f32::MIN_POSITIVE.into()));
    let scaled = || {
        let scale = |value, by: f64| {
            builder.select(is_tiny, builder.binary(Opcode::LLVMFMul, value, ty.float(by)), value)
        };
        vec![scale(of_normal(scale(x, 4096.0 * 4096.0)), 4096.0)]
    };
    builder.choose(builder.not(lanes::any(builder, is_tiny)), ALMOST_SURE, || vec![of_normal(x)], scaled)[0]
}

/// `factor / sqrt(x)` for each lane.
pub fn emit(builder: &Builder, factor: Value, x: Value, isa: VectorIsa) -> Value {
    let (ty, estimate) = (x.ty(), estimate(builder, x, isa));
    let times = |left, right| builder.binary(Opcode::LLVMFMul, left, right);
    // Close to -2, but for NaN where the estimate is already exact.
    let step = builder.intrinsic("llvm.fma", ty, &[times(x, estimate), estimate, ty.float(-3.0)]);
    let limit = ty.float(-1.0);
    let step = builder.select(builder.compare_floats(FloatPredicate::LLVMRealOLT, step, limit), step, limit);
    times(factor, times(times(estimate, ty.float(-0.5)), step))
}
