//! Inlines helpers into kernels.
//!
//! A helper that reaches a barrier, a collective or a global in local memory *must* be inlined, since those
//! are lowered within one function. Other helpers are inlined where that is cheap, so that they can be
//! vectorized with their caller. The growth is computed before anything is inlined, so a module that would
//! exceed the limit is refused at once.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::large_frames;
use crate::analysis::call_graph;
use crate::emit::wrapper;
use crate::llvm::{Function, Module, Value};
use crate::model::address_space;
use crate::model::context::Context;
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::kernel_function;
use crate::model::primitive::{Primitive, Primitives};
use crate::model::routine::Routine;

/// The most instructions that inlining may add to one kernel.
const MAX_GROWTH: u64 = 1_000_000;
/// The most instructions in a helper with several callers that is inlined without being required.
const MAX_OPTIONAL_SIZE: u64 = 3_000;
/// Up to this size, even a `noinline` helper is inlined unless it is also `cold`. On a GPU that attribute saves
/// registers, but here it would cost a call for each lane.
const MAX_NOINLINE_SIZE: u64 = 250;
/// If a kernel would grow by more instructions than this, only the required helpers are inlined into it.
const MAX_OPTIONAL_GROWTH: u64 = 100_000;

pub fn run(context: &Context, is_forced: bool) -> Result {
    let module = context.module;
    let kernels: Vec<Function> = kernel_function::kernels(module).into_iter().map(make_uncalled).collect();
    let required = required_helpers(module);
    let graph = call_graph::bottom_up(&kernels);

    let mut errors = Vec::new();
    for &helper in required.iter().filter(|&&function| !kernel_function::is_kernel(function)) {
        let way = if graph.recursive.contains(&helper) {
            "recursion"
        } else if helper.is_address_taken() {
            "a function pointer"
        } else {
            continue;
        };
        let cause = format!(
            "'{}' reaches a barrier, a collective or local memory, and is reached through {way}",
            ncpu_names::readable(&helper.name_bytes())
        );
        errors.push(Error::new(ErrorKind::Unsupported, cause).at(*helper));
    }
    error::all_of(errors)?;

    // The width must not count, since inlining can change the results of fast math.
    let is_for_speed =
        context.options.optimizes() && !context.options.checks() && !context.options.sanitize_address;
    let is_required = |function: Function, _| required.contains(&function);
    let is_worthwhile = |function: Function, size: u64| {
        // Each inlined copy of a helper brings its own allocas, so one with a large frame is not small.
        let is_small = size <= MAX_OPTIONAL_SIZE && !large_frames::is_large(function);
        let is_cheap = is_small || function.users().count() == 1;
        let has = |attribute| function.function_attributes().has(attribute);
        let overrides = is_forced || (is_for_speed && size <= MAX_NOINLINE_SIZE && !has("cold"));
        let is_allowed = (!has("noinline") || overrides)
            && !graph.recursive.contains(&function)
            && Routine::of(function).is_none();
        required.contains(&function) || ((context.options.optimizes() || is_forced) && is_cheap && is_allowed)
    };
    let least = Selection::new(&graph.order, is_required);
    let most = Selection::new(&graph.order, is_worthwhile);
    for &kernel in &kernels {
        if least.growth[&kernel] > MAX_GROWTH {
            let cause = format!(
                "inlining the helpers that reach barriers would add more than {MAX_GROWTH} instructions"
            );
            return Err(Error::new(ErrorKind::Limit, cause).at(*kernel).into());
        }
    }
    for kernel in kernels {
        let selection = if most.growth[&kernel] <= MAX_OPTIONAL_GROWTH { &most } else { &least };
        let mut pending: Vec<Value> = call_graph::calls_in(kernel).map(|(call, _)| call).collect();
        while let Some(call) = pending.pop() {
            let Some(callee) = call.callee().filter(|callee| selection.inlined.contains(callee)) else {
                continue;
            };
            match (call.called_type() == callee.value_type()).then(|| call.inline()).flatten() {
                Some(new_calls) => pending.extend(new_calls),
                None if required.contains(&callee) => {
                    let cause = format!(
                        "'{}' reaches a barrier, but this call cannot be inlined",
                        ncpu_names::readable(&callee.name_bytes())
                    );
                    return Err(Error::new(ErrorKind::Unsupported, cause).at(call).into());
                }
                None => {}
            }
        }
    }
    context.run_llvm("globaldce")
}

struct Selection<'ir> {
    inlined: FxHashSet<Function<'ir>>,
    /// The number of instructions that each function would gain by inlining.
    growth: FxHashMap<Function<'ir>, u64>,
}

impl<'ir> Selection<'ir> {
    fn new(bottom_up: &[Function<'ir>], inlines: impl Fn(Function<'ir>, u64) -> bool) -> Selection<'ir> {
        let mut sizes: FxHashMap<Function, u64> = FxHashMap::default();
        let mut growth = FxHashMap::default();
        for &function in bottom_up {
            let added = call_graph::calls_in(function)
                .filter_map(|(_, callee)| sizes.get(&callee))
                .fold(0u64, |sum, &size| sum.saturating_add(size));
            growth.insert(function, added);
            let size = added.saturating_add(function.instructions().len() as u64);
            if inlines(function, size) {
                sizes.insert(function, size);
            }
        }
        Selection { inlined: sizes.into_keys().collect(), growth }
    }
}

pub fn required_helpers(module: Module) -> IndexSet<Function> {
    let mut required = IndexSet::new();
    for (declaration, primitive) in Primitives::of(module).declarations() {
        if !matches!(primitive, Primitive::Id(_) | Primitive::RandomState) {
            required.extend(declaration.calls().map(Value::function));
        }
    }
    for global in module.globals().filter(|&global| address_space::is_local(global)) {
        global.expand_constant_users();
        required.extend(global.users().filter_map(Value::as_instruction).map(Value::function));
    }
    call_graph::add_callers(&mut required);
    required
}

/// Lowering erases a kernel's function, so a kernel that is also called becomes a helper, and a new wrapper
/// around it becomes the kernel.
fn make_uncalled(kernel: Function) -> Function {
    kernel.remove_dead_constant_users();
    if kernel.users().all(|user| user.as_block_address().is_some()) {
        return kernel;
    }
    wrapper::replace_kernel(kernel, &kernel.value_type().parameters(), |_, argument, _| argument)
}
