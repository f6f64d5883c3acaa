//! Passes the work-item's *state*, a struct that holds its ids, to the functions that read ids or call
//! `rand`, and to no others.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-state`
//!
//! Each such function, called a *reader*, and each of its transitive callers is rebuilt with a trailing state
//! pointer; its body is moved, not copied. Its id queries become loads. If any of them has its address taken,
//! then every address-taken function and every indirect call gets the parameter, so that the signatures match
//! whichever function a call reaches.
//!
//! [`Kernels`] says where the state comes from.

mod random;

pub use random::RANDOM_SEQUENCES;

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::analysis::address::Uses;
use crate::analysis::call_graph::{self, is_indirect_call};
use crate::emit::state_fields::{self, LARGER_STATE_BYTES, RANDOM_STATE_OFFSET, field};
use crate::emit::trailing;
use crate::llvm::{Builder, Function, Linkage, Module, Opcode, Value};
use crate::model::context::Context;
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::kernel_function;
use crate::model::primitive::{Id, Primitive, Primitives, RANDOM_STATE};

#[derive(Clone, Copy, PartialEq)]
pub enum Kernels {
    /// Kernels get the parameter too, and it points to the [`State`](ncpu_abi::State) of DPC++'s Native CPU
    /// interface.
    TakeState,
    /// Kernels keep their [`Id`] calls, and fill in an extended state on their stack to pass to their
    /// helpers.
    MakeState,
}

pub fn run(context: &Context) -> Result {
    let module = context.module;
    let kernels = add_parameters(module, kernel_function::kernels(module), Kernels::MakeState)?;
    let primitives = Primitives::of(module);
    kernels.into_iter().for_each(|kernel| random::add_state(kernel, &primitives));
    // The versions for several processors count together.
    if let Some(counter) = module.global(RANDOM_SEQUENCES).filter(|_| context.version.count > 1) {
        counter.set_linkage(Linkage::LLVMWeakODRLinkage);
    }
    Ok(())
}

/// Adds the state parameter wherever it is needed. Returns the kernels, which may have been rebuilt.
pub fn add_parameters<'ir>(
    module: Module<'ir>,
    kernels: Vec<Function<'ir>>,
    source: Kernels,
) -> Result<Vec<Function<'ir>>> {
    // SYCL's virtual functions may be in another module, and read anything there.
    let calls_unknown_readers = source == Kernels::MakeState && has_virtual_calls(module);
    if calls_unknown_readers {
        module.declare(RANDOM_STATE, module.pointer().function(&[], false));
    }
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
    let random_state = primitives
        .declarations()
        .find(|&(_, primitive)| primitive == Primitive::RandomState)
        .map(|(declaration, _)| declaration);
    let random_calls: Vec<Value> = random_state.into_iter().flat_map(Function::calls).collect();
    readers.extend(random_calls.iter().map(|call| call.function()));
    call_graph::add_callers(&mut readers);
    error::all_of(readers.iter().filter_map(|&reader| callback_from_host(reader)).collect())?;
    let indirect_calls =
        if calls_unknown_readers || readers.iter().any(|function| function.is_address_taken()) {
            close_over_callers(module, &mut readers)
        } else {
            Vec::new()
        };
    readers.retain(|&function| source == Kernels::TakeState || !kernel_function::is_kernel(function));

    let mut rebuilt: FxHashMap<Function, Function> = FxHashMap::default();
    let mut calls = indirect_calls;
    for &function in &readers {
        if function.value_type().is_variadic() {
            let cause = format!(
                "the variadic function '{}' reads a work-item id",
                ncpu_names::readable(&function.name_bytes())
            );
            return Err(Error::new(ErrorKind::Unsupported, cause).at(*function).into());
        }
        calls.extend(function.calls());
    }
    for &function in &readers {
        rebuilt.insert(function, trailing::add_parameter(function, module.pointer(), "state"));
    }
    log::debug!("cloned {} functions", readers.len());
    let states: FxHashMap<Function, Value> = rebuilt
        .values()
        .map(|&function| (function, function.parameter(function.parameter_count() - 1)))
        .collect();

    // Each call from a kernel fills in every id that any helper reads. That is simpler than tracking a set
    // per call, and calls that survive inlining are rare.
    let mut read_by_helpers = BTreeSet::new();
    for (call, id) in id_calls {
        if let Some(&state) = states.get(&call.function()) {
            let load =
                if source == Kernels::TakeState { state_fields::load_id } else { state_fields::load_field };
            call.replace_and_erase(load(&Builder::before(call), state, id));
            read_by_helpers.insert(id);
        }
    }
    let mut random_for_helpers = None;
    for call in random_calls {
        if let Some(&state) = states.get(&call.function()) {
            let builder = Builder::before(call);
            call.replace_and_erase(builder.load(call.ty(), builder.offset_by(state, RANDOM_STATE_OFFSET)));
            random_for_helpers = random_state;
        }
    }
    if calls_unknown_readers {
        (read_by_helpers, random_for_helpers) = (Id::all().collect(), random_state);
    }
    for call in calls {
        let state = states.get(&call.function()).copied();
        trailing::add_argument(
            call,
            state.unwrap_or_else(|| make_state(call, &read_by_helpers, random_for_helpers)),
        );
    }
    for (declaration, _) in primitives.declarations().filter(|(declaration, _)| !declaration.is_used()) {
        declaration.erase_function();
    }
    Ok(kernels.into_iter().map(|kernel| rebuilt.get(&kernel).copied().unwrap_or(kernel)).collect())
}

/// An error if a reader's address is passed to a host function, which would call it without the state.
fn callback_from_host(reader: Function) -> Option<Error> {
    let goes_to_host = |&(call, pointer): &(Value, Value)| {
        call.callee().is_some_and(|callee| callee.is_declaration())
            && call.intrinsic().is_none()
            && call.arguments().contains(&pointer)
    };
    let (call, _) = Uses::of(*reader).consumers.into_iter().find(goes_to_host)?;
    let cause = format!(
        "'{}' needs a work-item, and is passed to a function of the host",
        ncpu_names::readable(&reader.name_bytes())
    );
    Some(Error::new(ErrorKind::Unsupported, cause).at(call))
}

/// Adds to `readers` every address-taken function, every function with an indirect call, and their
/// callers. Returns the indirect calls that then need the state.
fn close_over_callers<'ir>(module: Module<'ir>, readers: &mut IndexSet<Function<'ir>>) -> Vec<Value<'ir>> {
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

/// Fills in a state on the kernel's stack just before `call`, and returns its address.
fn make_state<'ir>(call: Value<'ir>, ids: &BTreeSet<Id>, random_state: Option<Function<'ir>>) -> Value<'ir> {
    let function = call.function();
    let module = function.module();
    let ty = module.int(64).array(LARGER_STATE_BYTES / 8);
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
    if let Some(primitive) = random_state {
        builder.store(builder.call(primitive, &[]), builder.offset_by(state, RANDOM_STATE_OFFSET));
    }
    state
}

fn has_virtual_calls(module: Module) -> bool {
    let is_virtual =
        |call: Value| is_indirect_call(call) && call.function_attributes().string("virtual-call").is_some();
    module.definitions().flat_map(Function::instructions).any(is_virtual)
}
