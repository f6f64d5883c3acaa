//! Defers atomic additions: each thread accumulates them in a private table, and later adds each total with
//! one atomic.
//!
//! A histogram in global memory spends its time moving cache lines between cores. If an addition is relaxed,
//! its result is unused, and nothing that could observe it runs before the entry returns, it can be delayed
//! until then. Integer sums do not depend on their order.
//!
//! The table is a direct-mapped cache: when an address evicts another, the evicted total is added to memory.

use super::control::LIKELY;
use crate::analysis::atomics::{DEFERRED, is_deferred};
use crate::llvm::{AtomicOp, Builder, Function, Ordering, Predicate, Type, Value};
use crate::model::inputs::Input;

const ENTRIES: u64 = 1024;
/// An entry holds an address and its pending total.
const ENTRY_BYTES: u64 = 16;
const TOTAL_OFFSET: u64 = 8;
pub const TABLE_BYTES: u64 = ENTRIES * ENTRY_BYTES;
/// An entry that runs fewer work-items than this does not use the table, since clearing and flushing it would
/// cost more than it saves.
pub const MIN_ITEMS: u64 = 2 * ENTRIES;

/// Returns the additions' type, if there are any.
pub fn mark<'ir>(additions: &[Value<'ir>]) -> Option<Type<'ir>> {
    additions
        .iter()
        .for_each(|addition| addition.set_metadata(DEFERRED, Some(addition.function().module().node(&[]))));
    additions.first().map(|addition| addition.ty())
}

/// Rewrites the marked additions to go through the table, or straight to memory if the table is null.
pub fn defer(function: Function) {
    for atomic in function.instructions().filter(|&atomic| is_deferred(atomic)) {
        Builder::detour(atomic, |builder| {
            let table = Input::PendingSums.of(function);
            let pointer = builder.pointer_cast(atomic.operand(0), builder.module.pointer());
            let value = atomic.operand(1);
            let later = || add_later(builder, table, pointer, value);
            builder.either(builder.is_not_zero(table), LIKELY, later, || add_now(builder, pointer, value));
        });
        atomic.erase();
    }
}

fn add_now(builder: &Builder, pointer: Value, value: Value) {
    builder.atomic(AtomicOp::LLVMAtomicRMWBinOpAdd, pointer, value, Ordering::LLVMAtomicOrderingMonotonic);
}

fn add_later(builder: &Builder, table: Value, pointer: Value, value: Value) {
    let (module, ty) = (builder.module, value.ty());
    let element =
        builder.udiv(builder.pointer_cast(pointer, module.int(64)), module.i64(module.layout().size(ty)));
    let index = builder.urem(element, module.i64(ENTRIES));
    let entry = builder.offset(table, builder.mul(index, module.i64(ENTRY_BYTES)));
    let total = builder.offset_by(entry, TOTAL_OFFSET);
    let is_held = builder.compare(Predicate::LLVMIntEQ, builder.load(module.pointer(), entry), pointer);
    let replace = || {
        flush_entry(builder, entry, ty);
        builder.store(pointer, entry);
        vec![ty.zero()]
    };
    let before = builder.choose(is_held, LIKELY, || vec![builder.load(ty, total)], replace)[0];
    builder.store(builder.add(before, value), total);
}

fn flush_entry(builder: &Builder, entry: Value, ty: Type) {
    let pointer = builder.load(builder.module.pointer(), entry);
    builder.when(builder.is_not_zero(pointer), || {
        add_now(builder, pointer, builder.load(ty, builder.offset_by(entry, TOTAL_OFFSET)));
    });
}

fn for_entries(builder: &Builder, table: Value, body: impl FnOnce(Value)) {
    let module = builder.module;
    builder.when(builder.is_not_zero(table), || {
        builder.repeat((module.i64(0), module.i64(TABLE_BYTES)), ENTRY_BYTES as u32, |offset| {
            body(builder.offset(table, offset))
        });
    });
}

/// Empties the table. Both this and [`flush`] do nothing if it is null.
pub fn clear(builder: &Builder, table: Value) {
    for_entries(builder, table, |entry| _ = builder.store(table.ty().zero(), entry));
}

pub fn flush(builder: &Builder, table: Value, ty: Type) {
    for_entries(builder, table, |entry| flush_entry(builder, entry, ty));
}
