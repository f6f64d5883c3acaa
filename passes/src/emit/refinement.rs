//! Computes `1 / sqrt(x)` from the processor's [estimate](super::estimate), without the divider.

use super::avx512;
use crate::llvm::{Builder, FloatPredicate, Opcode, Value};
use crate::model::routine::Routine;

const ESTIMATE: &str = "ncpu.estimate_reciprocal_root";
/// The series of `(1 - error)^(-1/2)`, after its 1.
const SERIES: [f64; 3] = [0.5, 0.375, 0.3125];

/// Takes from 1 to 3 `terms` of the series, each of which adds as many digits as the estimate has. With `is_ordinary`, `x` is neither 0 nor infinite.
pub fn reciprocal_root<'ir>(
    builder: &Builder<'ir>,
    x: Value<'ir>,
    terms: usize,
    is_ordinary: bool,
) -> Value<'ir> {
    let (ty, estimate) = (x.ty(), estimate(builder, x));
    let times = |left, right| builder.binary(Opcode::LLVMFMul, left, right);
    let times_plus = |left, right, addend| builder.intrinsic("llvm.fmuladd", ty, &[left, right, addend]);
    let mut error = times_plus(builder.negate_float(times(x, estimate)), estimate, ty.float(1.0));
    if !is_ordinary {
        // The error is NaN for 0 and infinity. Any positive number in its place leaves their estimates as they are.
        let limit = ty.float(0.5);
        error =
            builder.select(builder.compare_floats(FloatPredicate::LLVMRealOLT, error, limit), error, limit);
    }
    let factors = SERIES[..terms].iter().rev().map(|&factor| ty.float(factor));
    let slope = factors.reduce(|sum, factor| times_plus(sum, error, factor)).expect("there is a term");
    times_plus(times(estimate, slope), error, estimate)
}

fn estimate<'ir>(builder: &Builder<'ir>, x: Value<'ir>) -> Value<'ir> {
    let (module, ty) = (builder.module, x.ty());
    let routine = if ty.scalar() == module.double() {
        avx512::reciprocal_root(module)
    } else {
        let routine = module.declare(ESTIMATE, module.float().function(&[module.float()], false));
        Routine::Estimate.mark(routine);
        routine
    };
    let for_lane = |vector, lane| {
        let lane = module.i32(lane);
        builder.insert_lane(vector, builder.call(routine, &[builder.extract(x, lane)]), lane)
    };
    if ty.is_vector() { (0..ty.lanes()).fold(ty.poison(), for_lane) } else { builder.call(routine, &[x]) }
}
