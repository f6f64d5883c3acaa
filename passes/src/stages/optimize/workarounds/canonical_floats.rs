//! Stands in for `llvm.canonicalize` where the code generator has no instruction for it.
//!
//! A multiplication by 1 does the same: it quiets a NaN, and flushes a subnormal if the processor's mode says so.

use crate::llvm::{Builder, Function, Opcode, Type, Value};

pub fn multiply_by_one<'ir>(function: Function<'ir>, is_affected: impl Fn(Type<'ir>) -> bool) {
    let single = function.module().float();
    let is_wanted =
        |call: &Value<'ir>| call.intrinsic() == Some("llvm.canonicalize") && is_affected(call.ty());
    for call in function.instructions().filter(is_wanted) {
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
