//! Emits the fast-math forms of `rsqrt` and of division by a square root on x86.
//!
//! The processor's estimate is refined with one Newton step. That step yields NaN for 0 and for infinity,
//! which is why the built-in handles those two inputs with selects. The estimate is exact for both, so here a
//! single `min` that replaces the NaN has the same effect.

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
    // The AVX instruction treats a subnormal as 0, so tiny inputs are scaled first. That path is out of line,
    // because the input is usually a sum of squares, which is seldom subnormal or 0.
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
    // The step is close to -2, except that it is NaN for 0 and infinity. Clamping turns the NaN into -1,
    // which leaves the estimate of infinity or 0 as it is.
    let step = builder.intrinsic("llvm.fma", ty, &[times(x, estimate), estimate, ty.float(-3.0)]);
    let limit = ty.float(-1.0);
    let step = builder.select(builder.compare_floats(FloatPredicate::LLVMRealOLT, step, limit), step, limit);
    times(factor, times(times(estimate, ty.float(-0.5)), step))
}
