//! Prefetches for a tile. They cannot fault, so they ignore the mask.

use super::widener::Widener;
use crate::analysis::address::{self, CACHE_LINE};
use crate::emit::prefetch::{self, Level};
use crate::llvm::Value;
use crate::stages::vectorize::plan::access::{Access, Prefetch};

/// Emits the prefetches that go with one row of an access.
pub fn for_later_tiles<'ir>(widener: &Widener<'_, 'ir>, instruction: Value<'ir>, access: Access, row: usize) {
    let pointer = address::accessed_pointer(instruction).expect("it is an access");
    for ahead in [access.for_next_tile, access.along_row].into_iter().flatten() {
        lines(widener, pointer, row, ahead);
    }
}

/// Emits a prefetch that each work-item makes for itself.
pub fn widen<'ir>(widener: &Widener<'_, 'ir>, call: Value<'ir>) {
    let (pointer, here) = (call.operand(0), Prefetch { distance: 0, level: Level::of(call) });
    widener.rows_of(pointer).for_each(|row| lines(widener, pointer, row, here));
}

/// Asks for the lines that lie at a distance from a row's values of `pointer`.
fn lines<'ir>(
    widener: &Widener<'_, 'ir>,
    pointer: Value<'ir>,
    row: usize,
    Prefetch { distance, level }: Prefetch,
) {
    let builder = &widener.builder;
    let ask = |address, offset| prefetch::line(builder, builder.offset_by(address, distance + offset), level);
    match widener.shapes.of(pointer).x.stride().map(|stride| stride as u64) {
        Some(stride @ ..=CACHE_LINE) => {
            let bytes = (stride * u64::from(widener.plan.form.tile.width())).max(1);
            (0..bytes)
                .step_by(CACHE_LINE as usize)
                .for_each(|offset| ask(widener.first(pointer, row), offset));
        }
        // A line for each lane would cost as much as the load.
        Some(_) => {}
        // Such addresses are mostly near each other, so one in each vector stands for all.
        None => widener
            .vectors(pointer, row)
            .into_iter()
            .for_each(|pointers| ask(builder.freeze(builder.extract(pointers, builder.module.i32(0))), 0)),
    }
}
