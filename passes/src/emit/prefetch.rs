//! Asks the processor for memory that will be loaded soon.

use crate::llvm::{Builder, Value};

/// More prefetches than this in a loop would crowd out its loads.
pub const MAX_LOADS: usize = 8;

/// The line goes to the second level of cache, which holds those of a whole loop. Any address will do.
pub fn line<'ir>(builder: &Builder<'ir>, address: Value<'ir>) {
    let [for_reading, second_level, as_data] = [0, 2, 1].map(|option| builder.module.i32(option));
    builder.intrinsic("llvm.prefetch", builder.module.void(), &[address, for_reading, second_level, as_data]);
}
