//! Chooses the loads that prefetch for the next tile.
//!
//! In a grid-stride loop, or a walk down a column, a tile reads a few cache lines and then jumps far ahead. The
//! processor's prefetchers lose track of that. But the next tile will read the lines that follow each of them.

use rustc_hash::FxHashSet;

use super::access::Access;
use super::treatment::Plan;
use crate::analysis::address;
use crate::analysis::index::Index;
use crate::emit::prefetch::MAX_LOADS;
use crate::llvm::{Opcode, Value};

/// The contiguous loads from global memory in loops. Rows that share a tile reuse their data, and get none.
pub fn loads<'ir>(plan: &Plan<'ir>) -> Vec<Value<'ir>> {
    let mut lines = FxHashSet::default();
    let is_wanted = |&load: &Value<'ir>| {
        let pointer = load.operand(0);
        plan.shapes.flow.order.depth(load.block()) > 0
            && plan.access(load).is_some_and(Access::is_contiguous)
            && address::is_in_buffer(pointer)
            && lines.insert(Index::exact(pointer).line())
    };
    let all = plan.instructions().filter(|load| load.is(Opcode::LLVMLoad) && plan.form.tile.rows == 1);
    all.filter(is_wanted).take(MAX_LOADS).collect()
}
