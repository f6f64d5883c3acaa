//! Sets how functions treat subnormal numbers: they are preserved, unless the option `flush-subnormals` is
//! given.
//!
//! The input's `denormal-fp-math=preserve-sign` permits flushing but does not require it, and `icpx` writes
//! it by default. The attribute is overridden on every function, since LLVM's constant folding and
//! instruction selection depend on it.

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
        }
    }
}

fn reaches_library(instruction: Value) -> bool {
    let is_external = |callee: Function| {
        callee.is_declaration() && !callee.name().starts_with("ncpu.") && callee.intrinsic_name().is_none()
    };
    instruction.is(Opcode::LLVMFRem) || instruction.callee().is_some_and(is_external)
}

/// Flushes subnormal operands to zero before they reach glibc. It recognizes a subnormal by its bits and
/// scales it up with a multiplication, which yields 0 in flush mode and leads to a meaningless result. A true
/// zero gets the right one.
fn flush_operands(instruction: Value) {
    let builder = Builder::before(instruction);
    for (index, operand) in
        instruction.operands().enumerate().filter(|(_, operand)| operand.ty().scalar().is_float())
    {
        instruction.set_operand(index, builder.intrinsic("llvm.canonicalize", operand.ty(), &[operand]));
    }
}
