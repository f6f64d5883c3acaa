//! Gathers atomic additions in a table of the thread's own, and adds each total once.
//!
//! A histogram in global memory spends its time moving cache lines between cores. Where an addition
//! is relaxed, its result unused, and nothing that could see its effect runs before the entry returns,
//! it may as well happen then. Integer sums do not depend on their order.
//!
//! The table is direct-mapped: an address that takes another's place first adds that one's total.

use rustc_hash::FxHashSet;

use super::inputs::Input;

use crate::llvm::{AtomicOp, Block, Builder, Function, Opcode, Ordering, Predicate, Type, Value};

const ENTRIES: u64 = 1024;
/// An address and a total.
const ENTRY_BYTES: u64 = 16;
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
            let (module, table) = (builder.module, Input::PendingSums.of(function));
            let (pointer, value) =
                (builder.pointer_cast(atomic.operand(0), module.pointer()), atomic.operand(1));
            let at_once = || add_now(builder, pointer, value);
            let later = || {
                let element = builder.udiv(
                    builder.pointer_cast(pointer, module.int(64)),
                    module.i64(module.layout().size(value.ty())),
                );
                let entry = builder.offset(
                    table,
                    builder.mul(builder.urem(element, module.i64(ENTRIES)), module.i64(ENTRY_BYTES)),
                );
                let total = builder.offset_by(entry, 8);
                let is_held =
                    builder.compare(Predicate::LLVMIntEQ, builder.load(module.pointer(), entry), pointer);
                let replace = || {
                    flush_entry(builder, entry, value.ty());
                    builder.store(pointer, entry);
                    vec![value.ty().zero()]
                };
                let before =
                    builder.choose(is_held, Some(20), || vec![builder.load(value.ty(), total)], replace)[0];
                builder.store(builder.add(before, value), total);
                Vec::new()
            };
            builder.choose(
                builder.compare(Predicate::LLVMIntNE, table, table.ty().zero()),
                Some(20),
                later,
                at_once,
            );
        });
        atomic.erase();
    }
}

fn add_now(builder: &Builder, pointer: Value, value: Value) -> Vec<Value> {
    builder.atomic(AtomicOp::LLVMAtomicRMWBinOpAdd, pointer, value, Ordering::LLVMAtomicOrderingMonotonic);
    Vec::new()
}

fn flush_entry(builder: &Builder, entry: Value, ty: Type) {
    let pointer = builder.load(builder.module.pointer(), entry);
    builder.when(builder.compare(Predicate::LLVMIntNE, pointer, pointer.ty().zero()), || {
        add_now(builder, pointer, builder.load(ty, builder.offset_by(entry, 8)));
    });
}

fn for_entries(builder: &Builder, table: Value, body: impl FnOnce(Value)) {
    let module = builder.module;
    builder.when(builder.compare(Predicate::LLVMIntNE, table, table.ty().zero()), || {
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
