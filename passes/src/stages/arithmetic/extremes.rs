//! Decides which zero `fmin` and `fmax` give for +0 and -0. LLVM leaves that open, and on x86 it follows the order in
//! which the code generator happens to put the operands.

use crate::llvm::fast_math::NO_NANS;
use crate::llvm::{Builder, FloatPredicate, Function};

/// The comparison and the selects become the same instructions as the intrinsic would.
pub fn settle(function: Function) {
    for call in function.instructions() {
        let predicate = match call.intrinsic() {
            Some("llvm.minnum") => FloatPredicate::LLVMRealOLT,
            Some("llvm.maxnum") => FloatPredicate::LLVMRealOGT,
            _ => continue,
        };
        let mut operands = [0, 1].map(|index| call.operand(index));
        operands.sort_by_key(|operand| operand.is_constant());
        let ([x, y], builder) = (operands, Builder::before(call));
        let mut chosen = builder.select(builder.compare_floats(predicate, x, y), x, y);
        if call.fast_math() & NO_NANS == 0 {
            chosen = builder.select(builder.compare_floats(FloatPredicate::LLVMRealUNO, y, y), x, chosen);
        }
        call.replace_and_erase(chosen);
    }
}
