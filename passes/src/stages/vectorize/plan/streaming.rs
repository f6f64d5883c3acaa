//! Chooses the stores that may be *streamed*, that is, made non-temporal. They bypass the caches only in a
//! launch that writes more than the caches hold.

use rustc_hash::FxHashSet;

use super::access::{Access, CACHE_LINE};
use super::treatment::Plan;
use crate::analysis::shapes::Step;
use crate::llvm::{Function, Opcode, Value};
use crate::model::address_space;
use crate::model::inputs::INPUTS;

/// The contiguous stores outside loops that fill whole cache lines of a buffer which the region does not
/// read.
pub fn stores<'ir>(function: Function<'ir>, plan: &Plan<'ir>) -> Vec<Value<'ir>> {
    let (shapes, tile) = (&plan.shapes, plan.form.tile);
    let loads = function.instructions().filter(|load| load.is(Opcode::LLVMLoad));
    let own_memory = INPUTS.iter().map(|input| input.of(function));
    let excluded: FxHashSet<Value> =
        loads.flat_map(|load| load.operand(0).underlying_objects()).chain(own_memory).collect();
    let is_output = |&base: &Value| !excluded.contains(&base) && !address_space::is_local(base);
    let is_streamable = |&store: &Value| {
        let (bytes, pointer) =
            (function.module().layout().store_size(store.operand(0).ty()), store.operand(1));
        shapes.flow.order.depth(store.block()) == 0
            && shapes.of(pointer).x == Step::Fixed(bytes as i64)
            && plan.access(store).is_some_and(Access::is_contiguous)
            && bytes.is_power_of_two()
            && (bytes * u64::from(tile.width())).is_multiple_of(CACHE_LINE)
            && pointer.underlying_objects().iter().all(is_output)
    };
    function.instructions().filter(|store| store.is(Opcode::LLVMStore)).filter(is_streamable).collect()
}
