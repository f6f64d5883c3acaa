//! Keeps large private memory off the stack, since the thread that launches a kernel may have little.

use indexmap::IndexSet;

use crate::error::Result;
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::report::{self, Subject};
use crate::{call_graph, variables};

/// The most that one function keeps on the stack.
pub const MAX_ON_STACK: u64 = 64 << 10;
/// A variable of this size is not worth an allocation.
const SMALL: u64 = 256;

/// `bytes` is a multiple of `alignment`. Nobody could handle a failure, so it ends the program.
pub fn allocate(builder: &Builder, subject: Subject, bytes: Value, alignment: u64) -> Value {
    let module = builder.module;
    let memory = builder.call_named("aligned_alloc", module.pointer(), &[module.i64(alignment), bytes]);
    builder.when(builder.is_zero(memory), || {
        report::abort(builder, subject, None, "no memory for the %lu bytes that it needs", &[bytes]);
    });
    memory
}

pub fn release(builder: &Builder, memory: Value) {
    builder.call_named("free", builder.module.void(), &[memory]);
}

pub fn is_needed_by(helper: Function) -> bool {
    variables::total_size(helper) > MAX_ON_STACK
}

/// A kernel's variables go to its scratch memory, which a helper that stays out of line cannot reach.
pub fn move_variables(helpers: impl Iterator<Item = Function>) -> Result {
    let mut allocating = IndexSet::new();
    for helper in helpers {
        variables::check_limit(helper)?;
        if is_needed_by(helper) {
            move_variables_of(helper);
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

fn move_variables_of(helper: Function) {
    let large = variables::larger_than(SMALL, helper);
    let alignment = large.iter().map(|variable| variable.alignment().into()).fold(16, u64::max);
    let room = |&variable: &Value| variables::size(variable).unwrap_or(0).next_multiple_of(alignment);
    let sizes: Vec<u64> = large.iter().map(room).collect();
    let bytes = helper.module().i64(sizes.iter().sum());
    // A lifetime marker may name nothing but an `alloca`.
    let is_lifetime = |call: &Value| call.intrinsic().is_some_and(|name| name.starts_with("llvm.lifetime."));
    helper.instructions().filter(is_lifetime).for_each(Value::erase);

    let start = variables::gather_at_start(helper);
    let name = helper.name_bytes();
    let memory =
        Builder::detour(start, |builder| allocate(builder, Subject::Helper(&name), bytes, alignment));
    let builder = Builder::before(start);
    let mut offset = 0;
    for (variable, size) in large.into_iter().zip(sizes) {
        variable.replace_and_erase(builder.pointer_cast(builder.offset_by(memory, offset), variable.ty()));
        offset += size;
    }
    for exit in helper.instructions().filter(|instruction| instruction.is(Opcode::LLVMRet)) {
        release(&Builder::before(exit), memory);
    }
}
