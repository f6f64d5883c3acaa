//! Emits an [`AtomicRun`].
//!
//! Shared memory is updated in aligned *pieces* of 16 bytes. A piece whose lanes are all active takes one
//! compare-and-swap, and any other an atomic for each active lane.

use super::values::{self, Row};
use super::widener::Widener;
use super::{each_lane, guess, memory};
use crate::analysis::shapes::Step;
use crate::emit::control::LIKELY;
use crate::emit::{lanes, vectors};
use crate::llvm::{Builder, Opcode, Ordering, Predicate, Value};
use crate::model::primitive::Operator;
use crate::stages::vectorize::plan::atomic_run::{AtomicRun, SWAP_BYTES};

const RELAXED: Ordering = Ordering::LLVMAtomicOrderingMonotonic;

pub fn update<'ir>(widener: &Widener<'_, 'ir>, atomic: Value<'ir>, run: AtomicRun) -> Vec<Row<'ir>> {
    let (builder, pointer) = (&widener.builder, atomic.operand(0));
    let (word, size) = (builder.module.int(64), builder.module.layout().size(atomic.ty()));
    let row = |row| {
        let (first, mut is_run) = match widener.shapes.of(pointer).x {
            Step::Varying => {
                let [pointers, mask] = [&widener.vectors(pointer, row), &widener.masks]
                    .map(|columns| vectors::concatenate(builder, columns));
                memory::start_of_run(widener, pointers, mask, size as i64)
            }
            _ => (widener.first(pointer, row), widener.holds(pointer, row)),
        };
        let together = || {
            let operands = widener.vectors(atomic.operand(1), row);
            let emit = if run.is_shared { swap_pieces } else { load_and_store };
            let old = emit(widener, atomic, run, first, &operands);
            if atomic.is_used() { old } else { Vec::new() }
        };
        let apart = || {
            let old = Vec::from_iter(
                widener.columns().map(|column| each_lane::run_in_loop(widener, atomic, (row, column))),
            );
            if atomic.is_used() { old } else { Vec::new() }
        };
        if run.is_shared {
            // x86 tolerates a misaligned atomic, which could lie in two pieces.
            let excess = builder.and(builder.pointer_cast(first, word), word.int(size as i64 - 1));
            is_run = builder.both(is_run, builder.not(builder.is_not_zero(builder.freeze(excess))));
        }
        values::vectors(builder.choose(is_run, LIKELY, together, apart))
    };
    widener.rows_of(atomic).map(row).collect()
}

fn apply<'ir>(builder: &Builder<'ir>, run: AtomicRun, old: Value<'ir>, operand: Value<'ir>) -> Value<'ir> {
    match run.operator {
        Operator::FAdd if run.subtracts => builder.binary(Opcode::LLVMFSub, old, operand),
        _ if run.subtracts => builder.sub(old, operand),
        operator => operator.apply(builder, old, operand),
    }
}

/// `first` is the address of the row's first lane. Gives the old values, as `operands` has them: a vector for each column.
fn load_and_store<'ir>(
    widener: &Widener<'_, 'ir>,
    atomic: Value<'ir>,
    run: AtomicRun,
    first: Value<'ir>,
    operands: &[Value<'ir>],
) -> Vec<Value<'ir>> {
    let (builder, size) = (&widener.builder, widener.builder.module.layout().size(atomic.ty()));
    let column = |(column, (&operand, &mask)): (u64, (&Value<'ir>, &Value<'ir>))| {
        let pointer = builder.offset_by(first, column * size * u64::from(widener.lanes()));
        let old = lanes::load(builder, operand.ty(), pointer, size as u32, mask);
        lanes::store(builder, apply(builder, run, old, operand), pointer, size as u32, mask);
        old
    };
    (0..).zip(operands.iter().zip(&widener.masks)).map(column).collect()
}

/// As [`load_and_store`]. The operands and the masks go to the stack, between margins, and are read back at the offsets of the pieces.
fn swap_pieces<'ir>(
    widener: &Widener<'_, 'ir>,
    atomic: Value<'ir>,
    run: AtomicRun,
    first: Value<'ir>,
    operands: &[Value<'ir>],
) -> Vec<Value<'ir>> {
    let (builder, module) = (&widener.builder, widener.builder.module);
    let size = module.layout().size(atomic.ty());
    let (column_bytes, alignment) = (size * u64::from(widener.lanes()), size as u32);
    let bytes = column_bytes * operands.len() as u64;
    let [piece, flags] =
        [atomic.ty(), module.int(8 * alignment)].map(|ty| ty.vector((SWAP_BYTES / size) as u32));
    let place = |slot, column: usize| builder.offset_by(slot, SWAP_BYTES + column_bytes * column as u64);
    let spill = |columns: &[Value<'ir>]| {
        let slot = builder.stack_slot(module.int(64).array((bytes + 2 * SWAP_BYTES).div_ceil(8)));
        for margin in [0, SWAP_BYTES + bytes] {
            builder.store_aligned(flags.zero(), builder.offset_by(slot, margin), alignment);
        }
        for (column, &vector) in columns.iter().enumerate() {
            builder.store_aligned(builder.freeze(vector), place(slot, column), alignment);
        }
        slot
    };
    let as_flags = |&mask: &Value<'ir>| builder.resize_signed(mask, flags.element().vector(widener.lanes()));
    let (values, masks) = (spill(operands), spill(&Vec::from_iter(widener.masks.iter().map(as_flags))));

    let skipped = builder.and(builder.pointer_cast(first, module.int(64)), module.i64(SWAP_BYTES - 1));
    builder.repeat((module.i64(0), builder.add(skipped, module.i64(bytes))), SWAP_BYTES as u32, |start| {
        let offset = builder.sub(start, skipped);
        let [value_place, mask_place] = [values, masks].map(|slot| builder.offset(place(slot, 0), offset));
        let mask = builder.is_negative(builder.load_aligned(flags, mask_place, alignment));
        builder.when(lanes::any(builder, mask), || {
            let (pointer, operand) =
                (builder.offset(first, offset), builder.load_aligned(piece, value_place, alignment));
            let change = |old| apply(builder, run, builder.bitcast(old, piece), operand);
            let whole = || vec![builder.bitcast(swap(builder, pointer, atomic.ordering(), change), piece)];
            let one = |old, lane| {
                let operands = [builder.index(atomic.ty(), pointer, &[lane]), builder.extract(operand, lane)];
                builder.insert_lane(old, guess::repeat(builder, atomic, &operands), lane)
            };
            let is_whole = builder.not(lanes::any(builder, builder.not(mask)));
            let old = builder.choose(is_whole, LIKELY, whole, || {
                vec![lanes::fold_active(builder, mask, piece.zero(), one)]
            })[0];
            if atomic.is_used() {
                builder.store_aligned(old, value_place, alignment);
            }
        });
    });
    widener
        .columns()
        .map(|column| builder.load_aligned(operands[0].ty(), place(values, column), alignment))
        .collect()
}

/// Replaces a piece with what `change` makes of it, and gives what it held.
fn swap<'ir>(
    builder: &Builder<'ir>,
    pointer: Value<'ir>,
    ordering: Ordering,
    change: impl Fn(Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let (module, word) = (builder.module, builder.module.int(64));
    let [done, attempt] = ["swapped", "swap"].map(|name| builder.new_block(name));
    builder.jump(attempt);
    builder.move_to(attempt);
    let with_half = |halves, half: u32| {
        let load = builder.load_aligned(word, builder.offset_by(pointer, 8 * u64::from(half)), 8);
        load.set_ordering(RELAXED);
        builder.insert_lane(halves, builder.freeze(load), module.i32(half))
    };
    let old = (0..2).fold(word.vector(2).poison(), with_half);
    let [before, after] =
        [old, change(old)].map(|piece| builder.bitcast(piece, module.int(8 * SWAP_BYTES as u32)));
    let try_swap =
        || vec![builder.member(builder.compare_exchange(pointer, before, after, [ordering, RELAXED]), 1)];
    // A relaxed update that changes nothing is only a load, which leaves the cache line shared.
    let is_needed = match ordering {
        RELAXED => builder.compare(Predicate::LLVMIntNE, before, after),
        _ => module.int(1).all_ones(),
    };
    let is_done = builder.choose(is_needed, None, try_swap, || vec![module.int(1).all_ones()])[0];
    builder.branch(is_done, done, attempt).forbid_unrolling();
    builder.move_to(done);
    old
}
