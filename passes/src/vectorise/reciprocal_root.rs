//! The fast-math form of `rsqrt` on x86.
//!
//! LLVM refines the processor's estimate with a Newton step, which gives NaN at 0 and at infinity, so
//! the built-in selects those two results apart. With the estimate in hand, one `min` does as much.

use crate::llvm::{Builder, FloatPredicate, Opcode, Value, fast_math};
use crate::target::VectorIsa;

/// `x`, if `value` is the built-in's `x == inf ? 0 : x == 0 ? inf : 1 / sqrt(x)` and fills one register.
pub fn argument(value: Value, isa: VectorIsa, lanes: u32) -> Option<Value> {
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
    let (x, rest) = special_case(value, f64::INFINITY, 0.0)?;
    let (_, quotient) = special_case(rest, 0.0, f64::INFINITY).filter(|&(same, _)| same == x)?;
    let is_reciprocal = quotient.is(Opcode::LLVMFDiv) && quotient.operand(0) == x.ty().float(1.0);
    let root = is_reciprocal.then(|| quotient.operand(1))?;
    let is_approximate = quotient.fast_math() & root.fast_math() & fast_math::APPROXIMATE != 0;
    (root.intrinsic() == Some("llvm.sqrt") && root.operand(0) == x && is_approximate).then_some(x)
}

pub fn emit(builder: &Builder, x: Value, isa: VectorIsa) -> Value {
    let ty = x.ty();
    let estimate = match isa {
        VectorIsa::Avx512 => builder.intrinsic(
            "llvm.x86.avx512.rsqrt14.ps.512",
            ty,
            &[x, ty.zero(), builder.module.int(16).all_ones()],
        ),
        _ => builder.intrinsic("llvm.x86.avx.rsqrt.ps.256", ty, &[x]),
    };
    let times = |left, right| builder.binary(Opcode::LLVMFMul, left, right);
    // Close to -2, but for NaN where the estimate is already exact.
    let step = builder.intrinsic("llvm.fma", ty, &[times(x, estimate), estimate, ty.float(-3.0)]);
    let limit = ty.float(-1.0);
    let step = builder.select(builder.compare_floats(FloatPredicate::LLVMRealOLT, step, limit), step, limit);
    times(times(estimate, ty.float(-0.5)), step)
}
