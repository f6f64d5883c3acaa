//! Asks the processor for memory that will be loaded soon.

use crate::llvm::{Builder, Value};

/// More prefetches than this in a loop would crowd out its loads.
pub const MAX_LOADS: usize = 8;

/// The cache that a line is to go to, by LLVM's number for it.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    First = 3,
    /// It holds the lines of a whole loop.
    Second = 2,
}

impl Level {
    pub fn of(prefetch: Value) -> Level {
        if prefetch.operand(2).as_int() == Some(Level::First as i64) { Level::First } else { Level::Second }
    }
}

/// Any address will do.
pub fn line<'ir>(builder: &Builder<'ir>, address: Value<'ir>, level: Level) {
    let [for_reading, level, as_data] = [0, level as u32, 1].map(|option| builder.module.i32(option));
    builder.intrinsic("llvm.prefetch", builder.module.void(), &[address, for_reading, level, as_data]);
}
