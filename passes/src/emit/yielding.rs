//! Makes a waiting work-item give up its core now and then.
//!
//! With more threads than cores, the work-item that it waits for may be on a thread that is not running. A
//! plain spin would then last until the end of the waiter's time slice.

use crate::analysis::call_graph;
use crate::analysis::synchronization::Synchronization;
use crate::llvm::{Builder, Function, Value};
use crate::model::primitive::Primitives;

const YIELD: &str = "sched_yield";
/// A power of two. So many polls take a few times as long as a yield that finds nothing else to run.
const POLLS_PER_YIELD: u32 = 2048;

/// Adds a count and a yield before each repeated poll of a kernel and of the helpers that it calls.
pub fn add_to<'ir>(kernel: Function<'ir>, primitives: &Primitives<'ir>) {
    let is_yield = |call: Value| call.callee().is_some_and(|callee| callee.name_bytes() == YIELD.as_bytes());
    for function in call_graph::bottom_up(&[kernel]).order {
        // A helper may be shared with a kernel that came before.
        if function.instructions().any(is_yield) {
            continue;
        }
        let polls = Synchronization::of(function, primitives).repeated_polls();
        if !polls.is_empty() {
            yield_before(&polls, function);
        }
    }
}

fn yield_before<'ir>(polls: &[Value<'ir>], function: Function<'ir>) {
    let (module, start) = (function.module(), Builder::at_start(function));
    let counter = start.alloca(module.int(32));
    start.store(module.i32(0), counter);
    for &poll in polls {
        Builder::detour(poll, |builder| {
            let count = builder.add(builder.load(module.int(32), counter), module.i32(1));
            builder.store(count, counter);
            let is_due = builder.is_zero(builder.and(count, module.i32(POLLS_PER_YIELD - 1)));
            let give_way =
                || builder.call_named(YIELD, module.int(32), &[]).function_attributes().add("nosync");
            builder.either(builder.not(is_due), Some(POLLS_PER_YIELD), || {}, give_way);
        });
    }
}
