//! Replaces the divisions that fast math lets us avoid.

use rustc_hash::FxHashSet;

use crate::analysis::effects;
use crate::analysis::order::Order;
use crate::emit::{avx512, estimate};
use crate::llvm::fast_math::{ALLOW_CONTRACTION, ALLOW_RECIPROCAL, APPROXIMATE, NO_INFINITIES, NO_NANS};
use crate::llvm::{Builder, FloatPredicate, Function, Opcode, Value};
use crate::model::kernel_function;
use crate::model::primitive::{Id, Primitives};
use crate::model::routine::Routine;
use crate::model::target::VectorIsa;

const ESTIMATE: &str = "ncpu.estimate_reciprocal_root";

pub fn replace<'ir>(function: Function<'ir>, isa: VectorIsa) {
    let module = function.module();
    let may_change = |value: &Value| {
        value.is(Opcode::LLVMFDiv) && value.fast_math() & (ALLOW_RECIPROCAL | APPROXIMATE) != 0
    };
    function.remove_unreachable_blocks();
    let quotients = Vec::from_iter(function.instructions().filter(may_change));
    if quotients.is_empty() {
        return;
    }
    let varying = values_that_vary(function);
    let is_estimated = |quotient: Value<'ir>| {
        let root = quotient.operand(1);
        let ty = quotient.ty().scalar();
        ((ty == module.float() && estimate::is_available(isa))
            || (ty == module.double() && isa == VectorIsa::Avx512))
            && root.intrinsic() == Some("llvm.sqrt")
            && quotient.fast_math() & root.fast_math() & APPROXIMATE != 0
            && varying.contains(&root)
    };
    let order = Order::of(function);
    let is_invariant = |divisor: Value<'ir>, quotient: Value<'ir>| {
        let around = order.loops[order.position(quotient.block())].last();
        around.is_some_and(|&header| !divisor.is_instruction() || !order.is_in_loop(divisor.block(), header))
    };
    // One reciprocal then serves several divisions, all the iterations of a loop, or all the work-items of a vector.
    let is_shared = |quotient: Value<'ir>| {
        let divisor = quotient.operand(1);
        let is_beside = |user: &Value<'ir>| {
            may_change(user) && user.operand(1) == divisor && user.block() == quotient.block()
        };
        quotient.fast_math() & ALLOW_RECIPROCAL != 0
            && !divisor.is_constant()
            && quotient.operand(0) != quotient.ty().float(1.0)
            && ((varying.contains(&quotient) && !varying.contains(&divisor))
                || is_invariant(divisor, quotient)
                || divisor.users().filter(is_beside).nth(1).is_some())
    };
    let chosen = Vec::from_iter(quotients.into_iter().filter_map(|quotient| {
        let estimates = is_estimated(quotient);
        (estimates || is_shared(quotient)).then_some((quotient, estimates))
    }));
    for (quotient, estimates) in chosen {
        let (builder, divisor) = (Builder::before(quotient), quotient.operand(1));
        let reciprocal = match estimates {
            true => reciprocal_root(&builder, divisor.operand(0), is_finite(quotient) && is_finite(divisor)),
            false => builder.binary(Opcode::LLVMFDiv, quotient.ty().float(1.0), divisor),
        };
        let product = builder.binary(Opcode::LLVMFMul, quotient.operand(0), reciprocal);
        product.set_fast_math(quotient.fast_math() & ALLOW_CONTRACTION);
        quotient.replace_and_erase(product);
    }
}

/// What may differ between neighbouring work-items, going by data alone. An error costs only time.
fn values_that_vary(function: Function) -> FxHashSet<Value> {
    let primitives = Primitives::of(function.module());
    let is_source = |&value: &Value| {
        effects::runs_for_each_item(value)
            || matches!(
                primitives.id(value),
                Some(Id::GlobalId(_) | Id::LocalId(_) | Id::LocalLinearId | Id::SubGroupLocalId)
            )
    };
    let mut pending = Vec::from_iter(function.instructions().filter(is_source));
    pending.extend(function.parameters().filter(|_| !kernel_function::is_kernel(function)));
    let mut varying = FxHashSet::from_iter(pending.iter().copied());
    while let Some(value) = pending.pop() {
        pending.extend(value.users().filter(|&user| varying.insert(user)));
    }
    varying
}

fn is_finite(value: Value) -> bool {
    value.fast_math() & NO_NANS != 0 && value.fast_math() & NO_INFINITIES != 0
}

/// The estimate, refined by the series of `(1 - error)^(-1/2)`. With `is_relaxed`, `x` is neither 0 nor infinite, and
/// a double needs only 12 digits.
fn reciprocal_root<'ir>(builder: &Builder<'ir>, x: Value<'ir>, is_relaxed: bool) -> Value<'ir> {
    const SERIES: [f64; 3] = [0.5, 0.375, 0.3125];
    let (ty, estimate) = (x.ty(), estimate(builder, x));
    let times = |left, right| builder.binary(Opcode::LLVMFMul, left, right);
    let times_plus = |left, right, addend| builder.intrinsic("llvm.fmuladd", ty, &[left, right, addend]);
    let mut error = times_plus(builder.negate_float(times(x, estimate)), estimate, ty.float(1.0));
    if !is_relaxed {
        // The error is NaN for 0 and infinity. Any positive number in its place leaves their estimates as they are.
        let limit = ty.float(0.5);
        error =
            builder.select(builder.compare_floats(FloatPredicate::LLVMRealOLT, error, limit), error, limit);
    }
    let length = match ty.scalar() == builder.module.float() {
        true => 1,
        false => SERIES.len() - usize::from(is_relaxed),
    };
    let terms = SERIES[..length].iter().rev().map(|&term| ty.float(term));
    let slope = terms.reduce(|sum, term| times_plus(sum, error, term)).expect("there is a term");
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
