//! Rewrites a kernel whose groups have one work-item, as libraries choose for a CPU, into one that knows nothing of groups.
//!
//! Its barriers go, its local variables become private ones, and a group's id becomes the work-item's. The lanes of a vector
//! can then span the groups.

use indexmap::IndexSet;

use crate::emit::annotations;
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::address_space;
use crate::model::primitive::{Collective, Id, Primitive, Primitives, Scope};
use crate::model::routine::Routine;

/// More local memory than this stays where it is, since it would not fit the caches once for each lane.
const MAX_LOCAL_BYTES: u64 = 8 << 10;

pub fn dissolve_groups(kernel: Function) {
    let (module, primitives) = (kernel.module(), Primitives::of(kernel.module()));
    let calls =
        Vec::from_iter(kernel.instructions().filter_map(|call| Some((call, primitives.called_by(call)?))));
    let is_helper = |call: Value| {
        call.is(Opcode::LLVMCall)
            && call.callee().is_none_or(|callee| !callee.is_declaration() && Routine::of(callee).is_none())
    };
    let has_helpers = kernel.instructions().any(is_helper);
    // Around an atomic, a barrier may order accesses for other groups.
    let may_have_atomics = has_helpers || kernel.instructions().any(Value::is_atomic_or_volatile);
    let is_simple = |&(_, primitive): &(Value, Primitive)| match primitive {
        Primitive::Collective(Scope::Group, Collective::Barrier) => !may_have_atomics,
        Primitive::Collective(..) | Primitive::AddressSpace => false,
        _ => true,
    };
    if !calls.iter().all(is_simple) {
        return;
    }
    // Memory may change its type at a barrier.
    annotations::drop_type_based_aliasing(kernel);
    for (call, primitive) in calls {
        let builder = Builder::before(call);
        match primitive {
            Primitive::Collective(..) => call.erase(),
            Primitive::Id(Id::LocalLinearId) => call.replace_and_erase(module.i64(0)),
            Primitive::Id(Id::GroupCount(axis)) => {
                call.replace_and_erase(Id::GlobalSize(axis).read(&builder))
            }
            Primitive::Id(Id::GroupId(axis)) => {
                let [id, offset] = [Id::GlobalId, Id::GlobalOffset].map(|kind| kind(axis).read(&builder));
                call.replace_and_erase(builder.sub(id, offset));
            }
            _ => {}
        }
    }
    // A helper may ask in which space a pointer lies.
    if !has_helpers {
        make_private(kernel);
    }
}

fn make_private(kernel: Function) {
    let (module, builder) = (kernel.module(), Builder::at_start(kernel));
    let is_local = |global: &Value| global.as_global().is_some() && address_space::is_local(*global);
    module.globals().filter(is_local).for_each(Value::expand_constant_users);
    let globals = IndexSet::<_>::from_iter(kernel.instructions().flat_map(Value::operands).filter(is_local));
    if globals.iter().map(|global| module.layout().size(global.value_type())).sum::<u64>() > MAX_LOCAL_BYTES {
        return;
    }
    for global in globals {
        let slot = builder.stack_slot(global.value_type());
        slot.set_alignment(slot.alignment().max(global.alignment()));
        let pointer = Builder::after(slot).pointer_cast(slot, global.ty());
        for user in
            Vec::from_iter(global.users().filter(|user| user.is_instruction() && user.function() == kernel))
        {
            user.replace_operand(global, pointer);
        }
    }
}
