//! Takes `volatile` off a private integer that is assigned once, as its function starts.
//!
//! GPU code declares an index so to save registers. Nothing else can access the variable, and here it would hide the index's
//! stride. A variable that changes may be meant to take time, and a float to round, so those stay as they are.

use crate::analysis::address::Uses;
use crate::analysis::{allocas, effects};
use crate::llvm::{Function, Opcode, Value};

pub fn make_plain(function: Function) {
    for variable in allocas::of(function).into_iter().filter(|own| own.allocated_type().is_int()) {
        let mut uses = Uses::of(variable);
        uses.consumers.retain(|&(user, _)| !effects::is_hint(user));
        let (loads, others): (Vec<Value>, Vec<Value>) =
            uses.consumers.iter().map(|&(user, _)| user).partition(|user| user.is(Opcode::LLVMLoad));
        let is_alone = uses.pointers.iter().all(|cast| cast.is(Opcode::LLVMAddrSpaceCast)) && !uses.escapes();
        let is_once = |store: Value| store.is(Opcode::LLVMStore) && store.block() == function.entry();
        if is_alone && matches!(others[..], [store] if is_once(store)) && !loads.is_empty() {
            loads.into_iter().chain(others).for_each(Value::clear_volatile);
        }
    }
}
