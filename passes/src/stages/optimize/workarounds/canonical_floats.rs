//! Stands in for `llvm.canonicalize`, on which the code generator fails: at first for every type, and later on x86-64 for
//! vectors of `half` and of two `float`s.
//!
//! A multiplication by 1 does the same: it quiets a NaN, and flushes a subnormal if the processor's mode says so.

use crate::llvm::{Builder, Function, Opcode};

pub fn multiply_by_one(function: Function) {
    let single = function.module().float();
    for call in function.instructions().filter(|call| call.intrinsic() == Some("llvm.canonicalize")) {
        let (builder, ty) = (Builder::before(call), call.ty());
        // The fence keeps the code generator from folding the product.
        let mut one = builder.intrinsic("llvm.arithmetic.fence", single, &[single.float(1.0)]);
        if ty.scalar() != single {
            let is_wider = builder.module.layout().bits(ty.scalar()) > 32;
            one = builder.cast(
                if is_wider { Opcode::LLVMFPExt } else { Opcode::LLVMFPTrunc },
                one,
                ty.scalar(),
            );
        }
        let ones = if ty.is_vector() { builder.splat(one, ty.lanes()) } else { one };
        call.replace_and_erase(builder.binary(Opcode::LLVMFMul, call.operand(0), ones));
    }
}
