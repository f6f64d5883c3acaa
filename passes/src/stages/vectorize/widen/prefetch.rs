//! Prefetches for a tile. They cannot fault, so they ignore the mask.

use super::widener::Widener;
use crate::analysis::address::CACHE_LINE;
use crate::emit::prefetch;
use crate::llvm::Value;

/// Addresses that are further apart than this share too few lines to be worth a prefetch for each.
const MAX_STRIDE: u64 = 16;

/// Asks for the lines that the next tile will load in this iteration of the loop.
pub fn next_tile<'ir>(widener: &Widener<'_, 'ir>, load: Value<'ir>) {
    let size = widener.builder.module.layout().store_size(load.ty());
    let distance = (size * u64::from(widener.plan.form.tile.width())).max(CACHE_LINE);
    row_from(widener, widener.builder.offset_by(widener.first(load.operand(0), 0), distance), size);
}

/// Emits a work-item's own prefetch. Addresses with no known stride are mostly near each other, so one in each vector stands for all.
pub fn widen<'ir>(widener: &Widener<'_, 'ir>, call: Value<'ir>) {
    let (builder, pointer) = (&widener.builder, call.operand(0));
    for row in widener.rows_of(pointer) {
        match widener.shapes.of(pointer).x.stride().map(|stride| stride as u64) {
            Some(stride @ ..=MAX_STRIDE) => row_from(widener, widener.first(pointer, row), stride),
            Some(_) => {}
            None => widener.vectors(pointer, row).into_iter().for_each(|pointers| {
                prefetch::line(builder, builder.freeze(builder.extract(pointers, builder.module.i32(0))))
            }),
        }
    }
}

fn row_from<'ir>(widener: &Widener<'_, 'ir>, first: Value<'ir>, stride: u64) {
    let bytes = stride * u64::from(widener.plan.form.tile.width());
    for offset in (0..bytes.max(1)).step_by(CACHE_LINE as usize) {
        prefetch::line(&widener.builder, widener.builder.offset_by(first, offset));
    }
}
