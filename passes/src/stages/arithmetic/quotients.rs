//! Replaces the divisions that fast math lets us avoid.

use rustc_hash::FxHashSet;

use crate::analysis::effects;
use crate::analysis::order::Order;
use crate::emit::estimate;
use crate::llvm::fast_math::{ALLOW_CONTRACTION, ALLOW_RECIPROCAL, APPROXIMATE};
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
        estimate::is_available(isa)
            && quotient.ty().scalar() == module.float()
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
            true => reciprocal_root(&builder, divisor.operand(0)),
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

/// The estimate, and one step of Newton's method.
fn reciprocal_root<'ir>(builder: &Builder<'ir>, x: Value<'ir>) -> Value<'ir> {
    let (module, ty) = (builder.module, x.ty());
    let routine = module.declare(ESTIMATE, module.float().function(&[module.float()], false));
    Routine::Estimate.mark(routine);
    let for_lane = |vector, lane| {
        let lane = module.i32(lane);
        builder.insert_lane(vector, builder.call(routine, &[builder.extract(x, lane)]), lane)
    };
    let estimate = if ty.is_vector() {
        (0..ty.lanes()).fold(ty.poison(), for_lane)
    } else {
        builder.call(routine, &[x])
    };
    let times = |left, right| builder.binary(Opcode::LLVMFMul, left, right);
    // The step is close to -2, except that it is NaN for 0 and infinity. Clamping turns the NaN into -1, which leaves
    // the estimate of infinity or 0 as it is.
    let (step, limit) = (
        builder.intrinsic("llvm.fmuladd", ty, &[times(x, estimate), estimate, ty.float(-3.0)]),
        ty.float(-1.0),
    );
    let step = builder.select(builder.compare_floats(FloatPredicate::LLVMRealOLT, step, limit), step, limit);
    times(times(estimate, ty.float(-0.5)), step)
}
