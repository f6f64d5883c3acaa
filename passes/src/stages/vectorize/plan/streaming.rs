//! Chooses the stores that may be *streamed*, that is, made non-temporal. They bypass the caches only in a
//! launch that writes more than the caches hold.

use rustc_hash::FxHashSet;

use super::access::Access;
use super::treatment::Plan;
use crate::analysis::address::{self, CACHE_LINE};
use crate::analysis::shapes::Step;
use crate::llvm::{Function, Opcode, Value};

/// The contiguous stores outside loops that fill whole cache lines of a buffer which the region does not
/// read.
pub fn stores<'ir>(function: Function<'ir>, plan: &Plan<'ir>) -> Vec<Value<'ir>> {
    let (shapes, tile) = (&plan.shapes, plan.form.tile);
    let loads = function.instructions().filter(|load| load.is(Opcode::LLVMLoad));
    let read = FxHashSet::from_iter(loads.flat_map(|load| load.operand(0).underlying_objects()));
    let is_streamable = |&store: &Value| {
        let (bytes, pointer) =
            (function.module().layout().store_size(store.operand(0).ty()), store.operand(1));
        shapes.flow.order.depth(store.block()) == 0
            && shapes.of(pointer).x == Step::Fixed(bytes as i64)
            && plan.access(store).is_some_and(Access::is_contiguous)
            && bytes.is_power_of_two()
            && (bytes * u64::from(tile.width())).is_multiple_of(CACHE_LINE)
            && address::is_in_buffer(pointer)
            && pointer.underlying_objects().iter().all(|object| !read.contains(object))
    };
    function.instructions().filter(|store| store.is(Opcode::LLVMStore)).filter(is_streamable).collect()
}
