//! Gathers atomic additions in a table of the thread's own, and adds each total once.
//!
//! A histogram in global memory spends its time moving cache lines between cores. Where an addition
//! is relaxed, its result unused, and nothing that could see its effect runs before the entry returns,
//! it may as well happen then. Integer sums do not depend on their order.
//!
//! The table is direct-mapped: an address that takes another's place first adds that one's total.

use rustc_hash::FxHashSet;

use super::inputs::Input;
use crate::control::LIKELY;
use crate::llvm::{AtomicOp, Block, Builder, Function, Opcode, Ordering, Predicate, Type, Value};

const ENTRIES: u64 = 1024;
/// An address and a total.
const ENTRY_BYTES: u64 = 16;
const TOTAL_OFFSET: u64 = 8;
pub const TABLE_BYTES: u64 = ENTRIES * ENTRY_BYTES;
/// Clearing and emptying the table would outweigh the work of fewer work-items than this.
pub const MIN_ITEMS: u64 = 2 * ENTRIES;

fn may_wait(atomic: Value) -> bool {
    atomic.is(Opcode::LLVMAtomicRMW)
        && atomic.atomic_op() == AtomicOp::LLVMAtomicRMWBinOpAdd
        && atomic.ordering() == Ordering::LLVMAtomicOrderingMonotonic
        && !atomic.is_volatile()
        && !atomic.is_used()
        && atomic.ty().is_int()
        && atomic.ty().int_bits() <= 64
}

/// The type of the kernel's additions, if they all may wait. It has no local memory.
pub fn deferrable(function: Function) -> Option<Type> {
    let additions: Vec<Value> = function.instructions().filter(|&atomic| may_wait(atomic)).collect();
    let ty = additions.first()?.ty();
    let touches_memory = |other: Value| (other.may_read() || other.may_write()) && !may_wait(other);
    let is_plain = |other: Value| {
        !other.is_atomic_or_volatile() && (other.is(Opcode::LLVMLoad) || other.is(Opcode::LLVMStore))
    };
    // The next work-item would use the same variable again.
    let has_short_lived_memory = function.instructions().any(|other| other.is(Opcode::LLVMAlloca));
    let is_alone = function.instructions().filter(|&other| touches_memory(other)).all(is_plain);

    // A work-item would see its own addition in any later access to the same place.
    let mut later: Vec<Block> = additions.iter().flat_map(|addition| addition.block().successors()).collect();
    let mut seen = FxHashSet::default();
    let mut is_last = !additions
        .iter()
        .any(|addition| std::iter::successors(addition.next(), |next| next.next()).any(touches_memory));
    while let Some(block) = later.pop() {
        if seen.insert(block) {
            is_last &= !block.instructions().any(touches_memory);
            later.extend(block.successors());
        }
    }
    (is_alone && is_last && !has_short_lived_memory && additions.iter().all(|addition| addition.ty() == ty))
        .then_some(ty)
}

/// Sends the additions through the table, where the entry has one.
pub fn defer(function: Function) {
    for atomic in function.instructions().filter(|&atomic| may_wait(atomic)) {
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

/// This and [`flush`] do nothing to a null table.
pub fn clear(builder: &Builder, table: Value) {
    for_entries(builder, table, |entry| _ = builder.store(table.ty().zero(), entry));
}

pub fn flush(builder: &Builder, table: Value, ty: Type) {
    for_entries(builder, table, |entry| flush_entry(builder, entry, ty));
}
