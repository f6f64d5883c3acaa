//! Moves the large allocas of helpers to the heap, since the thread that launches a kernel may have a small
//! stack.

use indexmap::IndexSet;

use crate::analysis::{allocas, call_graph};
use crate::emit::abort::Subject;
use crate::emit::heap;
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::error::Result;

/// An alloca of up to this many bytes stays on the stack.
const SMALL: u64 = 256;
/// A helper that may recurse takes a byte of stack for each so many on the heap.
const HEAP_BYTES_PER_STACK_BYTE: u64 = 8;

pub fn is_large(helper: Function) -> bool {
    allocas::total_size(helper) > heap::MAX_ON_STACK
}

/// Moves each large frame to the heap. A kernel's own allocas go to scratch memory instead, but a helper that
/// was not inlined has no access to that.
pub fn move_to_heap<'ir>(helpers: impl Iterator<Item = Function<'ir>>) -> Result {
    let mut allocating = IndexSet::new();
    for helper in helpers {
        allocas::check_limit(helper)?;
        if is_large(helper) {
            move_frame(helper);
            allocating.insert(helper);
        }
    }
    call_graph::add_callers(&mut allocating);
    for function in allocating {
        for owner in function.calls().chain([*function]) {
            for promise in ["memory", "nofree", "nosync", "speculatable", "willreturn"] {
                owner.function_attributes().remove(promise);
            }
        }
    }
    Ok(())
}

fn move_frame(helper: Function) {
    let large = allocas::larger_than(SMALL, helper);
    let alignment = large.iter().map(|alloca| alloca.alignment().into()).fold(16, u64::max);
    let room = |&alloca: &Value| allocas::size(alloca).unwrap_or(0).next_multiple_of(alignment);
    let sizes: Vec<u64> = large.iter().map(room).collect();
    let bytes = helper.module().i64(sizes.iter().sum());
    // The operand of a lifetime marker must be an `alloca`, so the markers have to go.
    let is_lifetime = |call: &Value| call.intrinsic().is_some_and(|name| name.starts_with("llvm.lifetime."));
    helper.instructions().filter(is_lifetime).for_each(Value::erase);

    if may_recurse(helper) {
        reserve_stack(helper, sizes.iter().sum::<u64>() / HEAP_BYTES_PER_STACK_BYTE);
    }
    let start = gather_at_start(helper);
    let name = helper.name_bytes();
    let memory =
        Builder::detour(start, |builder| heap::allocate(builder, Subject::Helper(&name), bytes, alignment));
    let builder = Builder::before(start);
    let mut offset = 0;
    for (alloca, size) in large.into_iter().zip(sizes) {
        alloca.replace_and_erase(builder.pointer_cast(builder.offset_by(memory, offset), alloca.ty()));
        offset += size;
    }
    for exit in helper.instructions().filter(|instruction| instruction.is(Opcode::LLVMRet)) {
        heap::release(&Builder::before(exit), memory);
    }
}

fn may_recurse(helper: Function) -> bool {
    let graph = call_graph::bottom_up(&[helper]);
    graph.recursive.contains(&helper)
        || graph.order.into_iter().flat_map(Function::instructions).any(call_graph::is_indirect_call)
}

/// Only the end of the stack stops an endless recursion, which must reach it before it has filled the heap.
fn reserve_stack(helper: Function, bytes: u64) {
    let builder = Builder::at_start(helper);
    let reserved = builder.alloca(helper.module().int(64).array(bytes / 8));
    // Its address escapes, so LLVM keeps all of it.
    builder.store_aligned(reserved, reserved, 8).set_volatile();
    helper.function_attributes().set_string("probe-stack", "inline-asm");
}

/// Moves the static allocas to the top of the entry block, and returns the first instruction after them.
fn gather_at_start(function: Function) -> Value {
    let is_fixed =
        |instruction: &Value| instruction.is(Opcode::LLVMAlloca) && allocas::size(*instruction).is_some();
    let (fixed, others): (Vec<Value>, Vec<Value>) = function.entry().instructions().partition(is_fixed);
    let builder = Builder::before(others[0]);
    for alloca in fixed {
        alloca.detach();
        builder.insert(alloca);
    }
    others[0]
}
