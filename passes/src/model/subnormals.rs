//! Reads from a function's attributes whether it flushes subnormal numbers to zero.

use crate::llvm::Function;

/// The attributes that say how a function treats subnormals.
pub const ATTRIBUTES: [&str; 2] = ["denormal-fp-math", "reciprocal-estimates"];

pub fn are_flushed_in(function: Function) -> bool {
    function
        .function_attributes()
        .string("denormal-fp-math")
        .is_some_and(|mode| mode.starts_with("preserve-sign"))
}
