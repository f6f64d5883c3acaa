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

use indexmap::IndexSet;
use ncpu_abi::State;
use rustc_hash::FxHashMap;

use crate::analysis::call_graph::{self, is_indirect_call};
use crate::emit::state_fields::{self, EXTRA_IDS, field};
use crate::llvm::{Builder, Function, Module, Opcode, Type, Value};
use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel_function;
use crate::model::primitive::{Id, Primitives};

#[derive(Clone, Copy, PartialEq)]
pub enum Kernels {
    /// Kernels get the parameter too, and it is upstream's [`State`].
    TakeState,
    /// Kernels keep their [`Id`] calls, and fill a larger state of their own for their helpers.
    MakeState,
}

pub fn run(context: &Context) -> Result {
    add_parameters(context.module, kernel_function::kernels(context.module), Kernels::MakeState).map(drop)
}

/// Returns the kernels, as they are afterwards.
pub fn add_parameters<'ir>(
    module: Module<'ir>,
    kernels: Vec<Function<'ir>>,
    source: Kernels,
) -> Result<Vec<Function<'ir>>> {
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
    readers.retain(|&function| source == Kernels::TakeState || !kernel_function::is_kernel(function));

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
            let load =
                if source == Kernels::TakeState { state_fields::load_id } else { state_fields::load_field };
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
fn close_over_callers<'ir>(module: Module<'ir>, readers: &mut IndexSet<Function<'ir>>) -> Vec<Value<'ir>> {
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

fn with_trailing_pointer<'ir>(module: Module<'ir>, signature: Type<'ir>) -> Type<'ir> {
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
fn make_state<'ir>(call: Value<'ir>, ids: &BTreeSet<Id>) -> Value<'ir> {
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
