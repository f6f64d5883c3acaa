//! Emits heap allocations, for data that is too large for the stack of the thread that launches a kernel.

use super::abort::{self, Subject};
use crate::llvm::{Builder, Value};

/// The most bytes that one function keeps on the stack.
pub const MAX_ON_STACK: u64 = 64 << 10;

/// Emits a call to `aligned_alloc`. `bytes` must be a multiple of `alignment`. A kernel has no way to report
/// a failure, so one aborts the program.
pub fn allocate<'ir>(
    builder: &Builder<'ir>,
    subject: Subject,
    bytes: Value<'ir>,
    alignment: u64,
) -> Value<'ir> {
    let module = builder.module;
    let memory = builder.call_named("aligned_alloc", module.pointer(), &[module.i64(alignment), bytes]);
    builder.when(builder.is_zero(memory), || {
        abort::with_message(builder, subject, None, "no memory for the %lu bytes that it needs", &[bytes]);
    });
    memory
}

pub fn release(builder: &Builder, memory: Value) {
    builder.call_named("free", builder.module.void(), &[memory]);
}
