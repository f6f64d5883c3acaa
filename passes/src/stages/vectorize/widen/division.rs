//! Integer division of vectors, for which x86 has no instruction. A divisor is a scalar where it is uniform.

use super::operations::Lanes;
use crate::emit::control::LIKELY;
use crate::emit::lanes;
use crate::llvm::{Opcode, Predicate, Value};

impl<'ir> Lanes<'_, 'ir> {
    /// For operands of up to 32 bits, the quotient in double precision truncates to the exact result.
    pub(super) fn divide(&self, opcode: Opcode, operands: &[Value<'ir>]) -> Value<'ir> {
        use Opcode::*;
        /// It lifts a whole quotient over the roundings of a reciprocal and a product, and no other to the next number.
        const ABOVE_ONE: f64 = 1.0 + 1.0 / (1u64 << 40) as f64;
        let (builder, double) = (self.builder, self.builder.module.double());
        let (dividend, mut divisor) = (operands[0], operands[1]);
        let (to_float, to_int) = if matches!(opcode, LLVMSDiv | LLVMSRem) {
            (LLVMSIToFP, LLVMFPToSI)
        } else {
            (LLVMUIToFP, LLVMFPToUI)
        };
        let left = builder.cast(to_float, dividend, double.vector(self.lanes()));
        let ratio = if divisor.ty().is_vector() {
            builder.binary(LLVMFDiv, left, builder.cast(to_float, divisor, left.ty()))
        } else {
            let reciprocal =
                builder.binary(LLVMFDiv, double.float(ABOVE_ONE), builder.cast(to_float, divisor, double));
            divisor = builder.splat(divisor, self.lanes());
            builder.binary(LLVMFMul, left, builder.splat(reciprocal, self.lanes()))
        };
        // An inactive lane may divide by 0.
        let quotient = builder.freeze(builder.cast(to_int, ratio, dividend.ty()));
        if matches!(opcode, LLVMSDiv | LLVMUDiv) {
            quotient
        } else {
            builder.sub(dividend, builder.mul(quotient, divisor))
        }
    }

    /// Indices of 64 bits are mostly small. Others are left to the code generator, which divides lane by lane.
    pub(super) fn divide_long(&self, opcode: Opcode, operands: &[Value<'ir>]) -> Value<'ir> {
        let (builder, ty) = (self.builder, operands[0].ty());
        let divisor =
            if operands[1].ty().is_vector() { operands[1] } else { builder.splat(operands[1], self.lanes()) };
        let bits = builder.freeze(builder.or(operands[0], divisor));
        let is_large = builder.compare(Predicate::LLVMIntUGT, bits, ty.int(i32::MAX.into()));
        let short = || {
            let word = builder.module.int(32);
            let words =
                Vec::from_iter(operands.iter().map(|&own| builder.resize(own, own.ty().with_element(word))));
            let is_quotient = matches!(opcode, Opcode::LLVMSDiv | Opcode::LLVMUDiv);
            vec![builder.resize(
                self.divide(if is_quotient { Opcode::LLVMSDiv } else { Opcode::LLVMSRem }, &words),
                ty,
            )]
        };
        let long =
            || vec![builder.binary(opcode, operands[0], builder.select(self.mask, divisor, ty.int(1)))];
        let are_small = builder.not(lanes::any(builder, builder.both(self.mask, is_large)));
        builder.choose(are_small, LIKELY, short, long)[0]
    }
}
