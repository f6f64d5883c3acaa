//! Puts control flow in the form that the analyses expect: no switches, only reducible loops in loop-simplify
//! form, and LCSSA.

use ncpu_llvm_versions::faults;

use crate::analysis::order::Order;
use crate::llvm::{Function, Opcode};
use crate::model::context::Context;
use crate::model::error::Result;

pub fn run<'ir>(context: &Context<'ir>, function: Function<'ir>) -> Result {
    if function.blocks().any(|block| block.terminator().is(Opcode::LLVMSwitch)) {
        context.run_llvm_on(function, "lower-switch")?;
    }
    function.remove_unreachable_blocks();
    let order = Order::of(function);
    let (has_loops, is_reducible) = (order.has_loops(), order.is_reducible());
    if !is_reducible {
        // Works around a fault in LLVM: where a branch inside a cycle leads to its header and to
        // another of its entries, `fix-irreducible` redirects the first edge but drops the phi values of
        // both. Once critical edges are split, no branch leads to two entries.
        let split = if faults::FIX_IRREDUCIBLE_DROPS_PHI_VALUES { "break-crit-edges," } else { "" };
        context.run_llvm_on(function, &format!("{split}fix-irreducible"))?;
    }
    if has_loops || !is_reducible {
        context.run_llvm_on(function, "loop-simplify,lcssa")?;
    }
    Ok(())
}
