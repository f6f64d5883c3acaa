//! Emits accesses as one short vector per lane, transposed in registers.
//!
//! This replaces gathers and scatters where the lanes' addresses are far apart, but each lane accesses a
//! contiguous *run*: either its values in successive rows of the tile, or the elements of a vector type.

use super::values::{self, Row};
use super::widener::{Part, Widener};
use super::{each_lane, wide};
use crate::llvm::Value;
use crate::stages::vectorize::plan::access::Run;

/// Inactive lanes get the address from `spare`, so that the accesses need no mask.
fn lane_addresses<'ir>(
    widener: &Widener<'_, 'ir>,
    pointer: Value<'ir>,
    part: Part,
    spare: impl FnOnce() -> Value<'ir>,
) -> Vec<Value<'ir>> {
    let builder = &widener.builder;
    let lanes = (0..widener.lanes()).map(|lane| builder.module.i32(lane));
    if widener.is_unmasked() {
        let source = each_lane::source(widener, pointer, part);
        return lanes.map(|lane| each_lane::pick(widener, &source, lane)).collect();
    }
    let spare = builder.splat(builder.pointer_cast(spare(), pointer.ty()), widener.lanes());
    let pointers = builder.select(widener.masks[part.1], widener.vector(pointer, part), spare);
    lanes.map(|lane| builder.extract(pointers, lane)).collect()
}

/// Loads `count` consecutive elements at each lane's address. Returns them transposed, as `count` vectors.
fn load_runs<'ir>(widener: &Widener<'_, 'ir>, load: Value<'ir>, part: Part, count: u32) -> Vec<Value<'ir>> {
    let (builder, module) = (&widener.builder, widener.builder.module);
    let zeros = || module.add_constant("ncpu.nothing", load.ty().scalar().vector(count).zero());
    let addresses = lane_addresses(widener, load.operand(0), part, zeros);
    let element = load.ty().scalar();
    let alignment = load.alignment().min(module.layout().alignment(element));
    let runs: Vec<Value> = addresses
        .into_iter()
        .map(|address| builder.load_aligned(element.vector(count), address, alignment))
        .collect();
    let vectors =
        runs.chunks((widener.lanes() / count) as usize).map(|runs| wide::concatenate(builder, runs));
    wide::deinterleave(builder, &vectors.collect::<Vec<_>>())
}

pub fn load<'ir>(widener: &Widener<'_, 'ir>, load: Value<'ir>, run: Run) -> Vec<Row<'ir>> {
    match run {
        Run::Rows => {
            let blocks: Vec<_> = widener
                .columns()
                .map(|column| load_runs(widener, load, (0, column), widener.plan.form.tile.rows))
                .collect();
            widener.rows_of(load).map(|row| values::vectors(blocks.iter().map(|block| block[row]))).collect()
        }
        Run::Elements => widener.each_row(load, |part| {
            wide::assemble(&widener.builder, &load_runs(widener, load, part, load.ty().lanes()))
        }),
    }
}

pub fn store<'ir>(widener: &Widener<'_, 'ir>, store: Value<'ir>, run: Run) {
    let builder = &widener.builder;
    let (value, pointer) = (store.operand(0), store.operand(1));
    let store_runs = |vectors: Vec<Value>, part: Part| {
        let count = vectors.len() as u32;
        let runs = wide::interleave(builder, &vectors)
            .into_iter()
            .flat_map(|vector| wide::pieces(builder, vector, count));
        let element = value.ty().scalar();
        let alignment = store.alignment().min(builder.module.layout().alignment(element));
        let spare = || builder.stack_slot(element.vector(count));
        for (run, address) in runs.zip(lane_addresses(widener, pointer, part, spare)) {
            builder.store_aligned(run, address, alignment);
        }
    };
    for column in widener.columns() {
        let parts = widener.rows_of(store).map(|row| (row, column));
        match run {
            Run::Rows => store_runs(parts.map(|part| widener.vector(value, part)).collect(), (0, column)),
            Run::Elements => {
                parts.for_each(|part| store_runs(wide::members(builder, widener.vector(value, part)), part))
            }
        }
    }
}
