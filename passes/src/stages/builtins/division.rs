//! Keeps integer division from trapping.
//!
//! In OpenCL C and SYCL, dividing by zero, or the most negative integer by -1, gives an unspecified value. In
//! LLVM it is undefined behavior, and on x86 it raises a signal. So a divisor of 0, or of -1 in a signed
//! division, is replaced with 1 before any optimizer sees it. The new divisor depends only on the old one,
//! and so stays uniform if that was.

use crate::analysis::shapes::strides;
use crate::llvm::{Builder, Function, Opcode, Predicate, Value};

pub fn guard_all(function: Function) {
    function
        .instructions()
        .filter(|&division| strides::is_division(division) && !division.is_speculatable())
        .for_each(guard);
}

fn guard(division: Value) {
    let (builder, ty) = (Builder::before(division), division.ty());
    let divisor = builder.freeze(division.operand(1));
    if division.is(Opcode::LLVMUDiv) || division.is(Opcode::LLVMURem) {
        return division.set_operand(1, builder.intrinsic("llvm.umax", ty, &[divisor, ty.int(1)]));
    }
    let is_minus_one = builder.compare(Predicate::LLVMIntEQ, divisor, ty.all_ones());
    let may_trap = builder.or(builder.is_zero(divisor), is_minus_one);
    division.set_operand(1, builder.select(may_trap, ty.int(1), divisor));
    // The remainder is the same for -1 as for 1, but the quotient must be negated.
    if division.is(Opcode::LLVMSDiv) {
        let quotient = division.duplicate();
        builder.insert(quotient);
        division.replace_and_erase(builder.select(is_minus_one, builder.sub(ty.zero(), quotient), quotient));
    }
}
