//! Chooses the loads that prefetch for the next tile.
//!
//! In a grid-stride loop, or a walk down a column, a tile reads a few cache lines and then jumps far ahead. The
//! processor's prefetchers lose track of that. But the next tile will read the lines that follow each of them.

use rustc_hash::FxHashSet;

use super::access::{Access, CACHE_LINE};
use super::treatment::Plan;
use crate::analysis::index::Index;
use crate::llvm::{Function, Opcode, Value};
use crate::model::address_space;
use crate::model::inputs::INPUTS;

/// More prefetches than this in a region would crowd out its loads.
const MAX_LOADS: usize = 8;

/// The contiguous loads from global memory in loops. Rows that share a tile reuse their data, and get none.
pub fn loads<'ir>(function: Function<'ir>, plan: &Plan<'ir>) -> Vec<Value<'ir>> {
    let own_memory: FxHashSet<Value> = INPUTS.iter().map(|input| input.of(function)).collect();
    let is_global = |pointer: &Value| !own_memory.contains(pointer) && !address_space::is_local(*pointer);
    let mut lines = FxHashSet::default();
    let is_wanted = |&load: &Value<'ir>| {
        let pointer = load.operand(0);
        plan.shapes.flow.order.depth(load.block()) > 0
            && plan.access(load).is_some_and(Access::is_contiguous)
            && is_global(&pointer)
            && pointer.underlying_objects().iter().all(is_global)
            && {
                let address = Index::exact(pointer);
                lines.insert((address.constant / CACHE_LINE as i64, address.varying_part()))
            }
    };
    let all = plan.instructions().filter(|load| load.is(Opcode::LLVMLoad) && plan.form.tile.rows == 1);
    all.filter(is_wanted).take(MAX_LOADS).collect()
}
