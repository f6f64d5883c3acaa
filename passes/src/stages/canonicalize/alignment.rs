//! Withdraws what the input says about the alignment of memory that the host provides.
//!
//! A front end takes a `float8 *` to be aligned to 32 bytes, and the code generator then picks instructions that
//! fault otherwise. But a buffer may lie over memory from `malloc`, or over any part of an array. So an access to
//! such memory claims only the alignment of its elements, for which no instruction checks. That costs no time
//! where the memory is aligned.

use crate::analysis::address;
use crate::llvm::{Builder, Function, Opcode, Ordering, Value};
use crate::model::address_space;

/// The most that an access to the host's memory claims, even if its element is larger.
const MAX_CLAIMED: u64 = 8;

/// Drops the claims from which LLVM would conclude the low bits of an address, or the alignment of other accesses.
pub fn drop_from_pointers(function: Function) {
    let calls =
        function.instructions().filter(|call| call.is(Opcode::LLVMCall) && call.intrinsic().is_none());
    for owner in calls.chain([*function]) {
        let count = if owner.is_instruction() { owner.arguments().len() } else { function.parameter_count() };
        // The alignment of a `byval` parameter is that of the copy, which is ours.
        let parameters =
            (0..count).map(|index| owner.parameter_attributes(index)).filter(|own| !own.has("byval"));
        parameters.chain([owner.result_attributes()]).for_each(|attributes| attributes.remove("align"));
    }
    function.instructions().for_each(|instruction| instruction.set_metadata("align", None));
}

/// This comes after simplification, which shows where most pointers lead.
pub fn lower_in_accesses(function: Function) {
    let layout = function.module().layout();
    for instruction in function.instructions() {
        if instruction.is(Opcode::LLVMCall) {
            lower_in_call(instruction);
        } else if instruction.is_any(&[Opcode::LLVMLoad, Opcode::LLVMStore])
            // An atomic that claimed less than its size would become a call to a library.
            && instruction.ordering() == Ordering::LLVMAtomicOrderingNotAtomic
        {
            let element = address::accessed_value(instruction).ty().scalar();
            let most = u64::from(layout.alignment(element)).min(MAX_CLAIMED) as u32;
            if instruction.alignment() > most
                && address::accessed_pointer(instruction).is_some_and(may_be_hosts)
            {
                instruction.set_alignment(most);
            }
        }
    }
}

fn lower_in_call(call: Value) {
    for (index, pointer) in call.arguments().into_iter().enumerate() {
        let attributes = call.parameter_attributes(index);
        let Some(alignment) = attributes.number("align").filter(|_| may_be_hosts(pointer)) else { continue };
        if let Some(ty) = attributes.type_of("byval") {
            // One number states the alignment of both the struct and the callee's copy.
            let builder = Builder::before(call);
            let (aligned, size) = (builder.stack_slot(ty), builder.module.layout().size(ty));
            aligned.set_alignment(alignment as u32);
            builder.copy_memory(aligned, alignment as u32, pointer, 1, builder.module.i64(size));
            call.set_operand(index, builder.pointer_cast(aligned, pointer.ty()));
        } else {
            attributes.add_number("align", alignment.min(MAX_CLAIMED));
        }
    }
}

fn may_be_hosts(pointer: Value) -> bool {
    let is_ours = |object: Value| {
        let is_by_value = |index| object.parameter_owner().parameter_attributes(index).has("byval");
        object.is(Opcode::LLVMAlloca)
            || address_space::is_local(object)
            || object.as_global().is_some()
            || object.parameter_index().is_some_and(is_by_value)
    };
    !pointer.ty().is_pointer()
        || !(address_space::is_local(pointer) || pointer.underlying_objects().into_iter().all(is_ours))
}
