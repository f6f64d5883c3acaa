//! Decides what becomes of subnormal numbers: they are kept, unless `flush-subnormals` is given.
//!
//! The input's `denormal-fp-math=preserve-sign` only allows flushing, and `icpx` writes it by default. It is
//! replaced on every function, since LLVM folds constants and chooses instructions by it.

use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::context::Context;

pub fn run(context: &Context) {
    for function in context.module.definitions() {
        let attributes = function.function_attributes();
        attributes.remove_string("denormal-fp-math-f32");
        if context.options.flush_subnormals {
            attributes.set_string("denormal-fp-math", "preserve-sign,preserve-sign");
            function.instructions().filter(|&call| reaches_library(call)).for_each(flush_operands);
        } else {
            attributes.remove_string("denormal-fp-math");
            // With fast math LLVM would start divisions and roots from estimates, which take a subnormal for 0.
            attributes.set_string("reciprocal-estimates", "none");
        }
    }
}

fn reaches_library(instruction: Value) -> bool {
    let is_external = |callee: Function| {
        callee.is_declaration() && !callee.name().starts_with("ncpu.") && callee.intrinsic_name().is_none()
    };
    instruction.is(Opcode::LLVMFRem) || instruction.callee().is_some_and(is_external)
}

/// glibc recognises a subnormal by its bits and scales it up by a multiplication, which now gives 0. It
/// would go on to nonsense, where a true zero has the right result.
fn flush_operands(instruction: Value) {
    let builder = Builder::before(instruction);
    for (index, operand) in
        instruction.operands().enumerate().filter(|(_, operand)| operand.ty().scalar().is_float())
    {
        instruction.set_operand(index, builder.intrinsic("llvm.canonicalize", operand.ty(), &[operand]));
    }
}
