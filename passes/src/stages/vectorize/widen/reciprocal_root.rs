//! The fast-math form of `rsqrt`, and of a division by a square root, on x86.
//!
//! The processor's estimate is refined with a Newton step. That gives NaN at 0 and at infinity, so the
//! built-in selects those two results apart. With the estimate in hand, one `min` does as much.

use crate::emit::control::ALMOST_SURE;
use crate::emit::lanes;
use crate::llvm::{Builder, FloatPredicate, Opcode, Value};
use crate::model::subnormals;
use crate::model::target::VectorIsa;

fn estimate<'ir>(builder: &Builder<'ir>, x: Value<'ir>, isa: VectorIsa) -> Value<'ir> {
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
pub fn emit<'ir>(builder: &Builder<'ir>, factor: Value<'ir>, x: Value<'ir>, isa: VectorIsa) -> Value<'ir> {
    let (ty, estimate) = (x.ty(), estimate(builder, x, isa));
    let times = |left, right| builder.binary(Opcode::LLVMFMul, left, right);
    // Close to -2, but for NaN where the estimate is already exact.
    let step = builder.intrinsic("llvm.fma", ty, &[times(x, estimate), estimate, ty.float(-3.0)]);
    let limit = ty.float(-1.0);
    let step = builder.select(builder.compare_floats(FloatPredicate::LLVMRealOLT, step, limit), step, limit);
    times(factor, times(times(estimate, ty.float(-0.5)), step))
}
