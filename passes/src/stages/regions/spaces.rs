//! Lowers the query for the address space that a generic pointer points into.
//!
//! Usually the pointer's underlying objects decide this at compile time. Otherwise it is compared at run time
//! with the group's local objects and the work-item's private ones, and a pointer into none of them is
//! global.

use ncpu_abi::ArgumentKind;

use super::bind;
use crate::analysis::address::Uses;
use crate::analysis::allocas;
use crate::emit::abort;
use crate::llvm::{Builder, Opcode, Predicate, Value};
use crate::model::address_space::{GLOBAL_SPACE, LOCAL_SPACE, PRIVATE_SPACE};
use crate::model::inputs::Input;
use crate::model::kernel::Kernel;

pub fn resolve(call: Value, kernel: &Kernel) {
    let pointer = call.operand(0);
    let origins: Option<Vec<u32>> =
        pointer.underlying_objects().into_iter().map(|base| origin(base, kernel)).collect();
    let space = match origins.as_deref() {
        Some([first, rest @ ..]) if rest.iter().all(|other| other == first) => call.ty().int((*first).into()),
        _ => Builder::detour(call, |builder| compare_with_objects(builder, pointer, kernel)),
    };
    call.replace_and_erase(space);
}

fn origin(base: Value, kernel: &Kernel) -> Option<u32> {
    match base.ty().address_space() {
        space @ (GLOBAL_SPACE | LOCAL_SPACE) => Some(space),
        _ if base.is(Opcode::LLVMAlloca) => Some(PRIVATE_SPACE),
        _ => kernel.parameters.get(base.parameter_index()?)?.by_value.map(|_| PRIVATE_SPACE),
    }
}

/// Emits a test of whether the `size` bytes at `pointer` lie within the object of `bytes` bytes at `start`.
pub fn is_within<'ir>(
    builder: &Builder<'ir>,
    pointer: Value<'ir>,
    size: Value<'ir>,
    (start, bytes): (Value<'ir>, Value<'ir>),
) -> Value<'ir> {
    let address = |pointer| builder.pointer_cast(pointer, builder.module.int(64));
    let offset = builder.sub(address(pointer), address(start));
    let at_most = |left, right| builder.compare(Predicate::LLVMIntULE, left, right);
    builder.and(at_most(offset, bytes), at_most(size, builder.sub(bytes, offset)))
}

/// The group's objects in local memory, both globals and arguments, each with its size in bytes.
pub fn local_objects<'ir>(builder: &Builder<'ir>, kernel: &Kernel<'ir>) -> Vec<(Value<'ir>, Value<'ir>)> {
    let module = builder.module;
    let globals = bind::local_globals(builder.function()).into_iter();
    let sized = globals.map(|global| (global, module.i64(module.layout().size(global.value_type()))));
    sized.chain(local_arguments(builder, kernel)).collect()
}

/// The kernel's local-memory arguments, each with the size in bytes that the launch gave it.
fn local_arguments<'ir>(builder: &Builder<'ir>, kernel: &Kernel<'ir>) -> Vec<(Value<'ir>, Value<'ir>)> {
    let function = builder.function();
    let indices = (0..kernel.parameters.len())
        .filter(|&index| kernel.parameters[index].argument.kind == ArgumentKind::Local);
    let size = |index: usize| {
        builder.load(
            builder.module.int(64),
            builder.offset_by(Input::LocalArgumentBytes.of(function), 8 * index as u64),
        )
    };
    indices.map(|index| (function.parameter(index), size(index))).collect()
}

fn compare_with_objects<'ir>(
    builder: &Builder<'ir>,
    pointer: Value<'ir>,
    kernel: &Kernel<'ir>,
) -> Value<'ir> {
    let module = builder.module;
    if let Some(&(_, bytes)) = local_arguments(builder, kernel).first() {
        builder.when(builder.compare(Predicate::LLVMIntEQ, bytes, bytes.ty().all_ones()), || {
            let cause = "a cast from a generic pointer needs the sizes of local arguments, which only ncpu's runtime gives";
            abort::with_message(builder, abort::Subject::Kernel(&kernel.name), None, cause, &[]);
        });
    }
    let private_objects = allocas::of(builder.function()).into_iter().filter_map(|alloca| {
        let uses = Uses::of(alloca);
        Some((alloca, module.i64(allocas::size(alloca).filter(|_| uses.escapes())?)))
    });
    let private_objects: Vec<_> = private_objects.collect();
    let mut space = module.i32(GLOBAL_SPACE);
    let local_objects = local_objects(builder, kernel);
    // A pointer just past an object belongs to it, unless another object starts there.
    for size in [0, 1] {
        for (objects, own) in [(&private_objects, PRIVATE_SPACE), (&local_objects, LOCAL_SPACE)] {
            for &object in objects {
                space = builder.select(
                    is_within(builder, pointer, module.i64(size), object),
                    module.i32(own),
                    space,
                );
            }
        }
    }
    space
}
