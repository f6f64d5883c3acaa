//! Passes the work-item's state to the functions that read ids, and to no others.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-state`
//!
//! Such a function, and each that calls it, is rebuilt with a trailing state pointer; its body is
//! moved, not copied. Its ids become loads. If one of them has its address taken, then all functions
//! that do and all indirect calls get the parameter, so that any pairing agrees.
//!
//! [`Kernels`] says where the state comes from.

use std::collections::BTreeSet;
use std::mem::offset_of;

use indexmap::IndexSet;
use ncpu_abi::State;
use rustc_hash::FxHashMap;

use crate::call_graph::{self, is_indirect_call};
use crate::error::{Error, ErrorKind, Result};
use crate::kernel;
use crate::llvm::{Builder, Function, Module, Opcode, Predicate, Type, Value};
use crate::primitive::{Id, Primitives};

#[derive(Clone, Copy, PartialEq)]
pub enum Kernels {
    /// Kernels get the parameter too, and it is upstream's [`State`].
    TakeState,
    /// Kernels keep their [`Id`] calls, and fill a larger state of their own for their helpers.
    MakeState,
}

/// The ids that upstream's state lacks. The larger state holds them after it.
const EXTRA_IDS: [Id; 3] = [Id::LocalLinearId, Id::WorkDim, Id::MaxSubGroupSize];

/// The byte offset and the bits of an id's field.
fn field(id: Id) -> (u64, u32) {
    let (offset, bits) = match id {
        Id::GlobalId(dimension) => (offset_of!(State, global_id) + 8 * dimension, 64),
        Id::GlobalSize(dimension) => (offset_of!(State, global_size) + 8 * dimension, 64),
        Id::LocalSize(dimension) => (offset_of!(State, local_size) + 8 * dimension, 64),
        Id::GroupId(dimension) => (offset_of!(State, group_id) + 8 * dimension, 64),
        Id::LocalId(dimension) => (offset_of!(State, local_id) + 8 * dimension, 64),
        Id::GroupCount(dimension) => (offset_of!(State, group_count) + 8 * dimension, 64),
        Id::GlobalOffset(dimension) => (offset_of!(State, global_offset) + 8 * dimension, 64),
        Id::SubGroupCount => (offset_of!(State, sub_group_count), 32),
        Id::SubGroupId => (offset_of!(State, sub_group_id), 32),
        Id::SubGroupLocalId => (offset_of!(State, sub_group_local_id), 32),
        Id::SubGroupSize => (offset_of!(State, sub_group_size), 32),
        Id::LocalLinearId => (size_of::<State>(), 64),
        Id::WorkDim => (size_of::<State>() + 8, 64),
        Id::MaxSubGroupSize => (size_of::<State>() + 16, 64),
    };
    (offset as u64, bits)
}

fn load_field(builder: &Builder, state: Value, id: Id) -> Value {
    let (offset, bits) = field(id);
    let value = builder.load(builder.module.int(bits), builder.offset_by(state, offset));
    builder.resize(value, builder.module.int(64))
}

/// Reads an id from upstream's state, working out those that it lacks.
pub fn load_id(builder: &Builder, state: Value, id: Id) -> Value {
    let load = |id| load_field(builder, state, id);
    let module = builder.module;
    match id {
        Id::MaxSubGroupSize => load(Id::SubGroupSize),
        Id::LocalLinearId => [1, 0].into_iter().fold(load(Id::LocalId(2)), |outer, dimension| {
            builder.add(builder.mul(outer, load(Id::LocalSize(dimension))), load(Id::LocalId(dimension)))
        }),
        // The last dimension that differs from an unused one.
        Id::WorkDim => (1..3).fold(module.i64(1), |fewer, dimension| {
            let extra = builder.sub(load(Id::GlobalSize(dimension)), module.i64(1));
            let used = builder.or(extra, load(Id::GlobalOffset(dimension)));
            let is_used = builder.compare(Predicate::LLVMIntNE, used, module.i64(0));
            builder.select(is_used, module.i64(dimension as u64 + 1), fewer)
        }),
        _ => load(id),
    }
}

/// Returns the kernels, as they are afterwards.
pub fn run(module: Module, kernels: Vec<Function>, source: Kernels) -> Result<Vec<Function>> {
    let primitives = Primitives::of(module);
    let id_calls: Vec<(Value, Id)> = primitives
        .declarations()
        .filter_map(|(function, primitive)| Some((function, primitive.id()?)))
        .flat_map(|(function, id)| function.calls().map(move |call| (call, id)))
        .collect();
    let mut readers: IndexSet<Function> = IndexSet::new();
    if source == Kernels::TakeState {
        readers.extend(&kernels);
    }
    readers.extend(id_calls.iter().map(|(call, _)| call.function()));
    let indirect_calls = close_over_callers(module, &mut readers);
    readers.retain(|&function| source == Kernels::TakeState || !kernel::is_kernel(function));

    let mut rebuilt: FxHashMap<Function, Function> = FxHashMap::default();
    let mut calls = indirect_calls;
    for &function in &readers {
        if function.value_type().is_variadic() {
            let cause = format!("the variadic function '{}' reads a work-item id", function.name());
            return Err(Error::new(ErrorKind::Unsupported, cause).at(*function).into());
        }
        calls.extend(function.calls());
    }
    for &function in &readers {
        rebuilt.insert(function, add_state_parameter(function));
    }
    log::debug!("cloned {} functions", readers.len());
    let states: FxHashMap<Function, Value> = rebuilt
        .values()
        .map(|&function| (function, function.parameter(function.parameter_count() - 1)))
        .collect();

    // Filling all that any helper reads is simpler than a set for each call, and such calls are rare.
    let mut read_by_helpers = BTreeSet::new();
    for (call, id) in id_calls {
        if let Some(&state) = states.get(&call.function()) {
            let load = if source == Kernels::TakeState { load_id } else { load_field };
            call.replace_and_erase(load(&Builder::before(call), state, id));
            read_by_helpers.insert(id);
        }
    }
    for call in calls {
        let state = states.get(&call.function()).copied();
        pass_state(call, state.unwrap_or_else(|| make_state(call, &read_by_helpers)));
    }
    for (declaration, _) in primitives.declarations().filter(|(declaration, _)| !declaration.is_used()) {
        declaration.erase_function();
    }
    Ok(kernels.into_iter().map(|kernel| rebuilt.get(&kernel).copied().unwrap_or(kernel)).collect())
}

/// Adds all that can call a reader. Returns the indirect calls, if they can reach one.
fn close_over_callers(module: Module, readers: &mut IndexSet<Function>) -> Vec<Value> {
    call_graph::add_callers(readers);
    if !readers.iter().any(|function| function.is_address_taken()) {
        return Vec::new();
    }
    let indirect_calls: Vec<Value> = module
        .definitions()
        .flat_map(Function::instructions)
        .filter(|&call| is_indirect_call(call))
        .collect();
    readers.extend(module.definitions().filter(|function| function.is_address_taken()));
    readers.extend(indirect_calls.iter().map(|call| call.function()));
    call_graph::add_callers(readers);
    indirect_calls
}

fn with_trailing_pointer(module: Module, signature: Type) -> Type {
    let mut parameters = signature.parameters();
    parameters.push(module.pointer());
    signature.return_type().function(&parameters, false)
}

/// Clang says that a function which reads only ids touches no memory. Now it reads the state.
fn forget_purity(function_or_call: Value) {
    function_or_call.function_attributes().remove("memory");
    function_or_call.function_attributes().remove("speculatable");
}

fn add_state_parameter(old: Function) -> Function {
    let module = old.module();
    let new = module.add_function("", with_trailing_pointer(module, old.value_type()));
    new.take_name(*old);
    new.set_linkage(old.linkage());
    new.take_body(old);
    new.parameter(old.parameter_count()).set_name("state");
    forget_purity(*new);
    old.replace_uses_with(*new);
    old.erase_function();
    new
}

fn pass_state(old: Value, state: Value) {
    let builder = Builder::before(old);
    let mut arguments = old.arguments();
    arguments.push(state);
    let types: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
    let new = builder.call_indirect(old.ty().function(&types, false), old.called_value(), &arguments);
    new.copy_attributes_from(old);
    new.copy_metadata_from(old);
    new.copy_flags_from(old);
    new.set_call_convention(old.call_convention());
    new.take_name(old);
    forget_purity(new);
    old.replace_and_erase(new);
}

/// A private state for one call from a kernel.
fn make_state(call: Value, ids: &BTreeSet<Id>) -> Value {
    let function = call.function();
    let module = function.module();
    let ty = module.int(64).array((size_of::<State>() / 8 + EXTRA_IDS.len()) as u64);
    const NAME: &str = "ncpu.state";
    let existing =
        function.entry().first().filter(|first| first.is(Opcode::LLVMAlloca) && first.name() == NAME);
    let state = existing.unwrap_or_else(|| Builder::at_start(function).alloca(ty));
    state.set_name(NAME);
    let builder = Builder::before(call);
    for &id in ids {
        let (offset, bits) = field(id);
        builder.store(builder.resize(id.read(&builder), module.int(bits)), builder.offset_by(state, offset));
    }
    state
}
