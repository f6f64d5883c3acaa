//! Turns each sum of a product that may be fused into a call of `llvm.fma`, or else into two plain operations.

use crate::llvm::fast_math::{ALLOW_CONTRACTION, ALLOW_REASSOCIATION};
use crate::llvm::{Builder, Function, Opcode, Value};

pub fn settle(function: Function, has_fma: bool) {
    let module = function.module();
    // Few processors have the instruction for `half`.
    let can_fuse = |value: Value| has_fma && [module.float(), module.double()].contains(&value.ty().scalar());
    for instruction in function.instructions() {
        if instruction.intrinsic() == Some("llvm.fmuladd") {
            let (builder, [left, right, addend]) = (Builder::before(instruction), operands(instruction));
            let settled = match can_fuse(instruction) {
                true => fuse(&builder, [left, right, addend], instruction),
                false => {
                    builder.binary(Opcode::LLVMFAdd, builder.binary(Opcode::LLVMFMul, left, right), addend)
                }
            };
            instruction.replace_and_erase(settled);
        } else if instruction.is_any(&[Opcode::LLVMFAdd, Opcode::LLVMFSub]) && can_fuse(instruction) {
            contract(instruction);
        }
    }
}

fn operands(call: Value) -> [Value; 3] {
    [0, 1, 2].map(|index| call.operand(index))
}

fn fuse<'ir>(builder: &Builder<'ir>, operands: [Value<'ir>; 3], model: Value<'ir>) -> Value<'ir> {
    let call = builder.intrinsic("llvm.fma", model.ty(), &operands);
    call.set_fast_math(model.fast_math());
    call
}

/// Whether `part` exists only for `sum`, and may lose its rounding.
fn is_absorbable<'ir>(part: Value<'ir>, sum: Value<'ir>) -> bool {
    part.fast_math() & sum.fast_math() & ALLOW_CONTRACTION != 0
        && part.block() == sum.block()
        && part.users().count() == 1
}

fn contract<'ir>(sum: Value<'ir>) {
    let (builder, is_difference) = (Builder::before(sum), sum.is(Opcode::LLVMFSub));
    let is_product = |value: Value| value.is(Opcode::LLVMFMul) && is_absorbable(value, sum);
    let negated_if = |negates: bool, value| if negates { builder.negate_float(value) } else { value };
    if let Some(side) = (0..2).find(|&side| is_product(sum.operand(side))) {
        let product = sum.operand(side);
        let left = negated_if(is_difference && side == 1, product.operand(0));
        let addend = negated_if(is_difference && side == 0, sum.operand(1 - side));
        sum.replace_and_erase(fuse(&builder, [left, product.operand(1), addend], sum));
        product.erase();
    } else if !is_difference
        && let Some((side, chain)) = (0..2).find_map(|side| Some((side, chain_from(sum.operand(side), sum)?)))
    {
        // `(a * b + c * d) + e` becomes `a * b + (c * d + e)`.
        let add = |addend, term: &Value<'ir>| fuse(&builder, [term.operand(0), term.operand(1), addend], sum);
        sum.replace_and_erase(chain.iter().rev().fold(sum.operand(1 - side), add));
        chain.into_iter().for_each(Value::erase);
    }
}

/// The fused operations from `outer` inwards, and the plain product that the innermost adds, if `sum` may regroup them.
fn chain_from<'ir>(outer: Value<'ir>, sum: Value<'ir>) -> Option<Vec<Value<'ir>>> {
    /// Each term lengthens the wait for the other addend, which may be a running total.
    const MAX_TERMS: usize = 4;
    let next = |term: &Value<'ir>| (term.intrinsic() == Some("llvm.fma")).then(|| term.operand(2));
    let chain = Vec::from_iter(std::iter::successors(Some(outer), next).take(MAX_TERMS));
    let may_regroup = |&term: &Value<'ir>| {
        term.fast_math() & sum.fast_math() & ALLOW_REASSOCIATION != 0 && is_absorbable(term, sum)
    };
    (chain.last()?.is(Opcode::LLVMFMul) && chain.iter().all(may_regroup)).then_some(chain)
}
