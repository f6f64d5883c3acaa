//! Keeps what `ncpu check` must know of a function through SROA and inlining, which come before its hooks.

use indexmap::IndexMap;
use ncpu_llvm_versions::LIFETIME_TAKES_SIZE;

use crate::analysis::address;
use crate::analysis::allocas;
use crate::analysis::index::Index;
use crate::llvm::{Block, Builder, Function, Opcode, Value};
use crate::model::hooks::Hook;

const SPECULATION_MARK: &str = "ncpu.may_be_speculated";

pub fn prepare(function: Function) {
    mark_speculated_loads(function);
    function.blocks().for_each(fill_new_variables);
    // SROA would drop an access whose constant index is out of bounds.
    for array in allocas::of(function).into_iter().filter(|alloca| alloca.allocated_type().is_array()) {
        let builder = Builder::after(array);
        Hook::Pin.call(&builder, &[builder.pointer_cast(array, builder.module.pointer())]);
    }
}

pub fn may_be_speculated(load: Value) -> bool {
    load.metadata(SPECULATION_MARK).is_some()
}

/// An optimizer may load from a fixed place in a variable before it knows whether the value is wanted. Such a load is
/// no race. Unoptimized code has none, since it uses or stores each value at once.
fn mark_speculated_loads(function: Function) {
    let module = function.module();
    for load in
        function.instructions().filter(|&load| load.is(Opcode::LLVMLoad) && address::is_plain_access(load))
    {
        let variable = address::base(load.operand(0));
        let is_fixed = || Index::exact(load.operand(0)).base() == Some(variable);
        if variable.as_global().is_some() && is_fixed() && !is_surely_used(load, 16) {
            load.set_metadata(SPECULATION_MARK, Some(module.node(&[])));
        }
    }
}

/// Whether the value has an effect whenever its block runs. The search gives up at `depth`.
fn is_surely_used(value: Value, depth: u32) -> bool {
    let block = value.block();
    let is_sure = |user: Value| match user.opcode() {
        Some(Opcode::LLVMPHI) => block.successors().len() == 1 && user.block() == block.successors()[0],
        // Unoptimized code keeps one operand while it branches to compute the other.
        _ if user.block() != block => value.users().count() == 1 && user.block().phis().next().is_some(),
        Some(Opcode::LLVMSelect) if user.operand(0) != value => false,
        _ => user.ty().is_void() || user.may_write() || depth == 0 || is_surely_used(user, depth - 1),
    };
    value.users().take(2).any(is_sure)
}

/// Fills each variable with [`Hook::Unwritten`] where its life starts. SROA then carries that byte to the loads.
fn fill_new_variables<'ir>(block: Block<'ir>) {
    let module = block.function().module();
    let fill = |variable: Value<'ir>, start: Value<'ir>| {
        let Some(size) = allocas::size(variable).filter(|&size| size > 0) else { return };
        let builder = Builder::after(start);
        let byte = Hook::Unwritten.call(&builder, &[]);
        byte.called_value().function_attributes().add_pure();
        let arguments = [variable, byte, builder.module.i64(size), builder.module.int(1).zero()];
        builder.intrinsic("llvm.memset", builder.module.void(), &arguments);
    };
    let starts_life = |call: Value| call.intrinsic() == Some("llvm.lifetime.start");
    let marked = |marker: Value<'ir>| marker.operand(LIFETIME_TAKES_SIZE.into());
    // Most variables are stored whole before anything else, and need no fill.
    let mut unused = IndexMap::new();
    for instruction in block.instructions() {
        if instruction.is(Opcode::LLVMAlloca) && !instruction.users().any(starts_life) {
            unused.insert(instruction, instruction);
        } else if starts_life(instruction) && marked(instruction).is(Opcode::LLVMAlloca) {
            unused.insert(marked(instruction), instruction);
        } else if !instruction.is(Opcode::LLVMAddrSpaceCast) {
            for operand in instruction.operands() {
                let variable =
                    if operand.is(Opcode::LLVMAddrSpaceCast) { operand.operand(0) } else { operand };
                let Some(start) = unused.swap_remove(&variable) else { continue };
                let is_stored_whole = instruction.is(Opcode::LLVMStore)
                    && instruction.operand(0) != operand
                    && Some(module.layout().store_size(instruction.operand(0).ty()))
                        == allocas::size(variable);
                if !is_stored_whole {
                    fill(variable, start);
                }
            }
        }
    }
    unused.into_iter().for_each(|(variable, start)| fill(variable, start));
}
