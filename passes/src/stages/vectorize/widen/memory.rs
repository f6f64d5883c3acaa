//! Loads and stores for a tile. Inactive lanes touch no memory.

use super::values::{self, Row};
use super::widener::{Part, Widener};
use super::{guess, prefetch, wide};
use crate::analysis::address::{self, CACHE_LINE};
use crate::emit::control::{ALMOST_SURE, LIKELY, SURE};
use crate::emit::lanes;
use crate::llvm::{Predicate, Type, Value};
use crate::model::inputs::Input;
use crate::stages::vectorize::plan::access::{Access, Pattern, packs};

/// The address of each lane.
#[derive(Clone, Copy)]
enum Addresses<'ir> {
    Strided { first: Value<'ir>, stride: i64, pattern: Pattern },
    Any(Value<'ir>),
}

/// An access for one vector of work-items.
struct Column<'ir> {
    instruction: Value<'ir>,
    addresses: Addresses<'ir>,
    alignment: u32,
    mask: Value<'ir>,
}

/// Calls `emit` for each column of a row. If the pointer's stride is only a guess, it does so twice, under a
/// run-time branch: with strided addresses, and with a vector of arbitrary ones.
fn for_columns<'ir>(
    widener: &Widener<'_, 'ir>,
    instruction: Value<'ir>,
    pointer: Value<'ir>,
    Access { pattern, is_tested, tests_mask, .. }: Access,
    row: usize,
    emit: impl Fn(&Column<'ir>, Part) -> Option<Value<'ir>>,
) -> Vec<Value<'ir>> {
    let one = |addresses, column| {
        let (builder, mask) = (&widener.builder, widener.masks[column]);
        let under = |mask| {
            let access = Column { instruction, addresses, alignment: instruction.alignment(), mask };
            Vec::from_iter(emit(&access, (row, column)))
        };
        if !tests_mask || matches!(addresses, Addresses::Any(_)) {
            return under(mask);
        }
        let is_full = builder.not(lanes::any(builder, builder.not(mask)));
        builder.choose(is_full, LIKELY, || under(mask.ty().all_ones()), || under(mask))
    };
    let all = |addresses: &dyn Fn(Part) -> Addresses<'ir>| {
        widener.columns().flat_map(|column| one(addresses((row, column)), column)).collect()
    };
    let size = widener.builder.module.layout().size(address::accessed_value(instruction).ty()) as i64;
    let tested = || {
        let test = |column| {
            let pointers = widener.vector(pointer, (row, column));
            let (first, is_run) = start_of_run(widener, pointers, widener.masks[column], size);
            let contiguous =
                || one(Addresses::Strided { first, stride: size, pattern: Pattern::Contiguous }, column);
            widener.builder.choose(is_run, None, contiguous, || one(Addresses::Any(pointers), column))
        };
        widener.columns().flat_map(test).collect()
    };
    let scattered = || all(&|part| Addresses::Any(widener.vector(pointer, part)));
    let Some(stride) = widener.shapes.of(pointer).x.stride() else {
        return if is_tested { tested() } else { scattered() };
    };
    let strided =
        || all(&|part| Addresses::Strided { first: widener.first_of_column(pointer, part), stride, pattern });
    let odds = if widener.shapes.rests_on_bold_guess(pointer) { ALMOST_SURE } else { SURE };
    widener.builder.choose(widener.holds(pointer, row), odds, strided, scattered)
}

/// Where the first lane's address would be if the active lanes' were `stride` apart, and whether they are.
pub fn start_of_run<'ir>(
    widener: &Widener<'_, 'ir>,
    pointers: Value<'ir>,
    mask: Value<'ir>,
    stride: i64,
) -> (Value<'ir>, Value<'ir>) {
    let (builder, count) = (&widener.builder, mask.ty().lanes());
    // An inactive lane's address may be poison.
    let starts =
        builder.freeze(builder.offset(pointers, lanes::steps(builder.module.int(64), count, -stride)));
    let lane = if lanes::is_full(mask) { builder.module.i32(0) } else { lanes::first_active(builder, mask) };
    let first = builder.freeze(builder.extract(starts, lane));
    let differs = builder.compare(Predicate::LLVMIntNE, starts, builder.splat(first, count));
    (first, builder.not(lanes::any(builder, builder.and(differs, mask))))
}

pub fn load<'ir>(widener: &Widener<'_, 'ir>, load: Value<'ir>, plan: Access) -> Vec<Row<'ir>> {
    let read_column = |column: &Column<'ir>, _| Some(read(widener, column, load.ty()));
    let row = |row| {
        prefetch::for_later_tiles(widener, load, plan, row);
        values::vectors(for_columns(widener, load, load.operand(0), plan, row, read_column))
    };
    widener.rows_of(load).map(row).collect()
}

pub fn store<'ir>(widener: &Widener<'_, 'ir>, store: Value<'ir>, plan: Access) {
    let (value, pointer) = (store.operand(0), store.operand(1));
    for row in widener.rows_of(store) {
        let values = widener.vectors(value, row);
        let write_row = |is_streamed: bool| {
            if !is_streamed {
                prefetch::for_later_tiles(widener, store, plan, row);
            }
            for_columns(widener, store, pointer, plan, row, |access, (_, column)| {
                write(widener, access, values[column], is_streamed);
                None
            })
        };
        if plan.is_streamed && widener.is_unmasked() {
            widener.builder.choose(
                may_stream(widener, widener.first(pointer, row)),
                None,
                || write_row(true),
                || write_row(false),
            );
        } else {
            write_row(false);
        }
    }
}

/// Emits the test that streaming is enabled and `address` is aligned to a cache line, since a non-temporal
/// store pays only if it fills whole lines. `Streams` is 0 or 1, so one comparison tests both.
fn may_stream<'ir>(widener: &Widener<'_, 'ir>, address: Value<'ir>) -> Value<'ir> {
    let builder = &widener.builder;
    let word = builder.module.int(64);
    let misalignment = builder.and(builder.pointer_cast(address, word), word.int(CACHE_LINE as i64 - 1));
    builder.compare(Predicate::LLVMIntULT, misalignment, Input::Streams.of(builder.function()))
}

/// The access to the `index`th element of a vector type.
fn element_of<'ir>(
    widener: &Widener<'_, 'ir>,
    access: &Column<'ir>,
    index: u32,
    element: Type<'ir>,
) -> Column<'ir> {
    let bytes = u64::from(index) * widener.builder.module.layout().size(element);
    let addresses = match access.addresses {
        Addresses::Strided { first, stride, pattern } => {
            Addresses::Strided { first: widener.builder.offset_by(first, bytes), stride, pattern }
        }
        Addresses::Any(pointers) => Addresses::Any(widener.builder.offset_by(pointers, bytes)),
    };
    Column {
        addresses,
        alignment: access.alignment.min(widener.builder.module.layout().size(element) as u32),
        ..*access
    }
}

/// For an interleaved access to vectors of `count` elements, the start address and the mask of a single
/// access that covers all lanes.
fn as_run<'ir>(
    widener: &Widener<'_, 'ir>,
    access: &Column<'ir>,
    count: u32,
) -> Option<(Value<'ir>, Value<'ir>)> {
    let Addresses::Strided { first, pattern: Pattern::Interleaved, .. } = access.addresses else {
        return None;
    };
    Some((first, widener.builder.permute(access.mask, (0..widener.lanes() * count).map(|lane| lane / count))))
}

/// The pointer (or vector of pointers), the mask and the pattern of the one vector access that implements
/// `access`.
fn span<'ir>(widener: &Widener<'_, 'ir>, access: &Column<'ir>) -> (Value<'ir>, Value<'ir>, Pattern) {
    let (builder, lanes) = (&widener.builder, widener.lanes());
    let (first, stride, pattern) = match access.addresses {
        Addresses::Any(pointers) => return (pointers, access.mask, Pattern::Scattered),
        Addresses::Strided { first, stride, pattern } => (first, stride, pattern),
    };
    let (pointer, mask) = match pattern {
        Pattern::Contiguous => (first, access.mask),
        Pattern::Reversed => (
            guess::advance(builder, first, stride * i64::from(lanes - 1)),
            builder.permute(access.mask, (0..lanes).rev()),
        ),
        Pattern::Spaced(spacing) => (first, spread(widener, access.mask, access.mask.ty().zero(), spacing)),
        Pattern::Same | Pattern::Interleaved => unreachable!("these take no vector of single elements"),
        Pattern::Scattered => {
            (builder.offset(first, lanes::steps(builder.module.int(64), lanes, stride)), access.mask)
        }
    };
    (pointer, mask, pattern)
}

/// The lanes of `values`, `spacing` apart, with `filler` between.
fn spread<'ir>(
    widener: &Widener<'_, 'ir>,
    values: Value<'ir>,
    filler: Value<'ir>,
    spacing: u32,
) -> Value<'ir> {
    let lanes = widener.lanes();
    let source = |lane: u32| if lane.is_multiple_of(spacing) { lane / spacing } else { lanes };
    widener.builder.shuffle(values, filler, (0..lanes * spacing).map(source))
}

fn read<'ir>(widener: &Widener<'_, 'ir>, access: &Column<'ir>, ty: Type<'ir>) -> Value<'ir> {
    let (builder, lanes) = (&widener.builder, widener.lanes());
    if let Addresses::Strided { first, pattern: Pattern::Same, .. } = access.addresses {
        return wide::splat(builder, builder.load_aligned(ty, first, access.alignment), lanes);
    }
    let load = |element: Type<'ir>, pointer, mask: Value<'ir>| {
        let load = lanes::load(
            builder,
            element.vector(mask.ty().lanes()),
            pointer,
            lane_alignment(widener, access, element),
            mask,
        );
        load.set_metadata("tbaa", access.instruction.metadata("tbaa"));
        load
    };
    if ty.is_vector() {
        let members = match as_run(widener, access, ty.lanes()) {
            Some((pointer, mask)) => {
                wide::deinterleave(builder, &wide::pieces(builder, load(ty.element(), pointer, mask), lanes))
            }
            None => (0..ty.lanes())
                .map(|index| read(widener, &element_of(widener, access, index, ty.element()), ty.element()))
                .collect(),
        };
        return wide::assemble(builder, &members);
    }
    if !packs(ty, widener.builder.module.layout()) {
        return builder.resize(read(widener, access, builder.module.int(8)), ty.vector(lanes));
    }
    let (pointer, mask, pattern) = span(widener, access);
    if let Pattern::Spaced(spacing) = pattern
        && lanes::is_full(access.mask)
    {
        // With all lanes active, load the whole span with unmasked vectors. The last one is moved back to end
        // at the last element, so that nothing past it is read.
        let (size, elements) = (widener.builder.module.layout().size(ty), (lanes - 1) * spacing + 1);
        let start = |piece: u32| (piece * lanes).min(elements - lanes);
        let piece = |piece| load(ty, builder.offset_by(pointer, u64::from(start(piece)) * size), access.mask);
        let pieces: Vec<Value> = (0..elements.div_ceil(lanes)).map(piece).collect();
        let place = |index: u32| index / lanes * lanes + index - start(index / lanes);
        let all = wide::concatenate(builder, &pieces);
        return builder.permute(all, (0..lanes).map(|lane| place(lane * spacing)));
    }
    let values = load(ty, pointer, mask);
    match pattern {
        Pattern::Reversed => builder.permute(values, (0..lanes).rev()),
        Pattern::Spaced(spacing) => builder.permute(values, (0..lanes).map(|lane| lane * spacing)),
        _ => values,
    }
}

fn write<'ir>(widener: &Widener<'_, 'ir>, access: &Column<'ir>, values: Value<'ir>, is_streamed: bool) {
    let (builder, lanes) = (&widener.builder, widener.lanes());
    let store = |values: Value, pointer, mask| {
        let store = lanes::store(
            builder,
            values,
            pointer,
            lane_alignment(widener, access, values.ty().element()),
            mask,
        );
        store.set_metadata("tbaa", access.instruction.metadata("tbaa"));
        if is_streamed {
            store.set_alignment(widener.builder.module.layout().size(values.ty()).min(CACHE_LINE) as u32);
            store.set_metadata("nontemporal", Some(builder.module.node(&[builder.module.i32(1)])));
        }
    };
    if let Addresses::Strided { first, pattern: Pattern::Same, .. } = access.addresses {
        // All lanes store to one address. In a kernel without races, either one lane is active or all store
        // the same value, so storing the first active lane's is enough.
        return builder.when(lanes::any(builder, access.mask), || {
            let lane = lanes::first_active(builder, access.mask);
            let value = wide::lane(builder, values, access.instruction.operand(0).ty(), lane);
            builder.store_aligned(value, first, access.alignment);
        });
    }
    if !values.ty().is_vector() {
        let members = wide::members(builder, values);
        let element = members[0].ty().element();
        match as_run(widener, access, members.len() as u32) {
            Some((pointer, mask)) => {
                store(wide::concatenate(builder, &wide::interleave(builder, &members)), pointer, mask)
            }
            None => (0..).zip(members).for_each(|(index, member)| {
                write(widener, &element_of(widener, access, index, element), member, false)
            }),
        }
        return;
    }
    if !packs(values.ty().element(), widener.builder.module.layout()) {
        return write(widener, access, builder.resize(values, builder.module.int(8).vector(lanes)), false);
    }
    let (pointer, mask, pattern) = span(widener, access);
    let values = match pattern {
        Pattern::Reversed => builder.permute(values, (0..lanes).rev()),
        Pattern::Spaced(spacing) => spread(widener, values, values.ty().poison(), spacing),
        _ => values,
    };
    store(values, pointer, mask);
}

/// The alignment that a vector access may claim. The scalar access's alignment holds only for active lanes,
/// and the first lane may be inactive, so it is capped at the element's size.
fn lane_alignment(widener: &Widener, access: &Column, element: Type) -> u32 {
    access.alignment.min(widener.builder.module.layout().size(element) as u32)
}
