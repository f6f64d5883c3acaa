//! Finishes the calls of [routines](Routine) that have stayed scalar.

use crate::emit::control::SURE;
use crate::emit::{avx512, estimate, packed};
use crate::llvm::Builder;
use crate::model::context::Context;
use crate::model::effort::Effort;
use crate::model::routine::Routine;

pub fn finish(context: &Context) {
    for function in context.module.functions() {
        let Some(routine) = Routine::of(function) else { continue };
        for call in Vec::from_iter(function.calls().filter(|_| routine != Routine::Math)) {
            let first = call.operand(0);
            let value = Builder::detour(call, |builder| {
                match routine {
                    Routine::Estimate => {
                        return estimate::reciprocal_root(builder, first, context.target.isa);
                    }
                    Routine::Avx512 => return avx512::call(builder, function, &call.arguments()),
                    Routine::Packed => return packed::call(builder, function, &call.arguments()),
                    Routine::Math | Routine::Rare => {}
                }
                let is_common = builder.not(builder.freeze(first));
                builder.choose(
                    is_common,
                    SURE,
                    || vec![call.operand(1)],
                    || vec![builder.call(function, &call.arguments())],
                )[0]
            });
            call.replace_and_erase(value);
        }
        // The library has been optimized. And LLVM must not take a rare call out of its branch again.
        Effort::Cleanup.mark(function);
        function.function_attributes().remove("speculatable");
        Routine::unmark(function);
    }
}
