//! Puts control flow in the form that the analyses expect: no switches, only reducible loops in loop-simplify
//! form, and LCSSA.

use crate::analysis::order::Order;
use crate::model::context::Context;
use crate::model::error::Result;

pub fn run(context: &Context) -> Result {
    context.run_llvm("function(lower-switch)")?;
    for function in context.module.definitions() {
        function.remove_unreachable_blocks();
        // `fix-irreducible` crashes on an indirect branch. Only a helper can have one, and helpers are not
        // analyzed.
        if !Order::of(function).is_reducible() && function.indirect_branch().is_none() {
            // Works around a fault in LLVM 22: where a branch inside a cycle leads to its header and to
            // another of its entries, `fix-irreducible` redirects the first edge but drops the phi values of
            // both. Once critical edges are split, no branch leads to two entries.
            context.run_llvm_on(function, "break-crit-edges,fix-irreducible")?;
        }
    }
    context.run_llvm("function(loop-simplify,lcssa)")
}
