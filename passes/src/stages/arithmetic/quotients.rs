//! Replaces the divisions that fast math lets us avoid.

use rustc_hash::FxHashSet;

use crate::analysis::effects;
use crate::analysis::order::Order;
use crate::emit::{estimate, refinement};
use crate::llvm::fast_math::{ALLOW_CONTRACTION, ALLOW_RECIPROCAL, APPROXIMATE, NO_INFINITIES, NO_NANS};
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::kernel_function;
use crate::model::primitive::{Id, Primitives};
use crate::model::target::VectorIsa;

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
        around.is_some_and(|&header| !order.defines(header, divisor))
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

/// With `is_relaxed`, `x` is neither 0 nor infinite, and a double needs only 12 digits.
fn reciprocal_root<'ir>(builder: &Builder<'ir>, x: Value<'ir>, is_relaxed: bool) -> Value<'ir> {
    let terms = if x.ty().scalar() == builder.module.float() { 1 } else { 3 - usize::from(is_relaxed) };
    refinement::reciprocal_root(builder, x, terms, is_relaxed)
}
