//! Inlines each kernel's *helpers*, the functions that it calls, and simplifies it into the form that the
//! analyses expect.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-canonicalize`
//!
//! LLVM's own passes do most of the work. They see the program of a single work-item, so attributes must tell
//! them what the other work-items can do: any memory may change at a barrier, and a barrier must never be
//! duplicated.

mod alignment;
mod assembly;
mod by_value;
mod elements;
mod facts;
mod global_ids;
mod inline;
mod large_frames;
mod lone_items;
mod memories;
mod tolerated;
mod unrolling;
mod volatile_indices;

use ncpu_abi::MAX_GROUP_SIZE;

pub use self::elements::narrow_loads;
pub use self::facts::run as use_facts;
use crate::analysis::call_graph;
use crate::analysis::synchronization::{self, Synchronization};
use crate::emit::{annotations, held};
use crate::llvm::{Function, Module, Opcode, Ordering};
use crate::model::context::Context;
use crate::model::error::{self, Result};
use crate::model::kernel::Requirements;
use crate::model::kernel_function;
use crate::model::primitive::{Id, Primitive, Primitives, Scope};

const SHRINK: &str = "function(sroa,early-cse,simplifycfg)";
const SIMPLIFY: &str = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,\
    loop-mssa(loop-rotate,licm),instcombine<no-verify-fixpoint>";
/// Only small loops are unrolled, and only fully, so that SROA can turn private arrays into SSA values.
const UNROLL: &str = "loop(indvars,loop-deletion,loop-unroll-full),\
    sroa,gvn,instcombine<no-verify-fixpoint>,adce,simplifycfg";

/// How [`inline`] differs from what gives the fastest code.
#[derive(Clone, Copy)]
pub struct Inlining {
    /// Inline each helper that is cheap, even at `O0` or if it is `noinline`.
    pub is_forced: bool,
    /// Run no pass that would merge or drop accesses.
    pub keeps_accesses: bool,
}

/// The first of three parts. It comes before any of LLVM's passes, and tells them what they must know.
pub fn describe(context: &Context) {
    let module = context.module;
    module.definitions().for_each(elements::narrow_stores);
    describe_primitives(module);
    inline::required_helpers(module).into_iter().for_each(mark_synchronizing);
    let primitives = Primitives::of(module);
    synchronization::observing_functions(module, &primitives)
        .into_iter()
        .for_each(annotations::drop_restrict);
    if context.options.optimizes() {
        module.definitions().for_each(allow_optimization);
    }
}

pub fn inline(context: &Context, inlining: Inlining) -> Result {
    let passes = if inlining.keeps_accesses { "function(sroa)" } else { SHRINK };
    let shrink = || if context.options.optimizes() { context.run_llvm(passes) } else { Ok(()) };
    if context.options.optimizes() && !inlining.keeps_accesses {
        context.module.definitions().for_each(volatile_indices::make_plain);
    }
    shrink()?;
    inline::run(context, inlining.is_forced)?;
    shrink()
}

pub fn simplify(context: &Context) -> Result {
    let (module, optimizes) = (context.module, context.options.optimizes());
    module.definitions().for_each(alignment::drop_from_pointers);
    let kernels = kernel_function::kernels(module);
    if let Some(sizes) = context.options.uneven_groups {
        kernels.iter().try_for_each(|&kernel| Requirements::allow_uneven_groups(kernel, sizes))?;
    }
    let requirements =
        error::collect(kernels.iter().map(|&kernel| Requirements::of(kernel, &context.target)))?;
    let primitives = Primitives::of(module);
    for (kernel, requirements) in kernels.iter().copied().zip(requirements.iter().copied()) {
        fold_known_sizes(kernel, requirements, &primitives);
        by_value::copy_if_written(kernel);
        if optimizes {
            by_value::drop_unchanged_copies(kernel);
            order_atomics_of_waits(kernel, &primitives);
            memories::separate(kernel, |_| None);
        }
    }
    if optimizes {
        context.run_llvm(&format!("function({SIMPLIFY})"))?;
        let primitives = Primitives::of(module);
        for (&kernel, requirements) in kernels.iter().zip(&requirements) {
            if !context.options.checks() {
                global_ids::recognize(kernel, requirements.full_size, &primitives);
            }
            unrolling::limit(
                kernel,
                requirements.sub_group_size.div_ceil(context.target.default_sub_group_size()),
            );
        }
        context.run_llvm(&format!("function({UNROLL})"))?;
        kernels.iter().try_for_each(|&kernel| held::in_registers(context, kernel))?;
    }
    module.definitions().for_each(alignment::lower_in_accesses);
    assembly::check(context)?;
    large_frames::move_to_heap(module.definitions().filter(|&function| !kernel_function::is_kernel(function)))
}

fn describe_primitives(module: Module) {
    for (declaration, primitive) in Primitives::of(module).declarations() {
        let attributes = declaration.function_attributes();
        match primitive {
            Primitive::Id(Id::LocalId(_) | Id::LocalLinearId | Id::SubGroupId | Id::SubGroupLocalId) => {
                declaration.set_result_range(0, MAX_GROUP_SIZE);
            }
            Primitive::Id(Id::LocalSize(_) | Id::SubGroupCount | Id::SubGroupSize) => {
                declaration.set_result_range(1, MAX_GROUP_SIZE + 1);
            }
            Primitive::Collective(scope, _) => {
                for name in ["memory", "nosync", "nocallback", "speculatable"] {
                    attributes.remove(name);
                    declaration.calls().for_each(|call| call.function_attributes().remove(name));
                }
                attributes.add("convergent");
                attributes.add("nounwind");
                if scope == Scope::Group {
                    attributes.add("noduplicate");
                }
            }
            _ => {}
        }
    }
}

/// Marks a helper that may contain a barrier as `convergent`, so that LLVM does not duplicate its calls into
/// the arms of a branch, and drops its `restrict` information.
fn mark_synchronizing(function: Function) {
    function.function_attributes().add("convergent");
    annotations::drop_restrict(function);
}

/// In a kernel that may spin-wait, strengthens relaxed atomics to acquire and release.
///
/// OpenCL 1.2 has only relaxed atomics to build a lock from, and many programs leave out the fences. They
/// work because the front end sees the atomics as opaque calls, and moves no access across them. LLVM must
/// not move any either, now that they are atomic instructions.
fn order_atomics_of_waits(kernel: Function, primitives: &Primitives) {
    if Synchronization::of(kernel, primitives).wait().is_none() {
        return;
    }
    use Ordering::*;
    let is_relaxed = |ordering| ordering == LLVMAtomicOrderingMonotonic;
    for atomic in call_graph::bottom_up(&[kernel]).order.into_iter().flat_map(Function::instructions) {
        match atomic.opcode() {
            Some(Opcode::LLVMLoad) if is_relaxed(atomic.ordering()) => {
                atomic.set_ordering(LLVMAtomicOrderingAcquire)
            }
            Some(Opcode::LLVMStore) if is_relaxed(atomic.ordering()) => {
                atomic.set_ordering(LLVMAtomicOrderingRelease)
            }
            Some(Opcode::LLVMAtomicRMW) if is_relaxed(atomic.ordering()) => {
                atomic.set_ordering(LLVMAtomicOrderingAcquireRelease)
            }
            Some(Opcode::LLVMAtomicCmpXchg) if is_relaxed(atomic.success_ordering()) => {
                atomic.set_success_ordering(LLVMAtomicOrderingAcquireRelease);
                atomic.set_failure_ordering(LLVMAtomicOrderingAcquire);
            }
            _ => {}
        }
    }
}

/// Removes the `optnone` and `noinline` of a front end at `-O0`, since our own optimization level takes
/// precedence.
fn allow_optimization(function: Function) {
    let attributes = function.function_attributes();
    if attributes.has("optnone") {
        attributes.remove("optnone");
        attributes.remove("noinline");
    }
}

fn fold_known_sizes(kernel: Function, requirements: Requirements, primitives: &Primitives) {
    for call in kernel.instructions() {
        let known = match (primitives.id(call), requirements.local_size) {
            (Some(Id::MaxSubGroupSize), _) => requirements.sub_group_size.into(),
            (Some(Id::LocalSize(dimension)), Some(sizes)) => sizes[dimension],
            (Some(Id::LocalId(dimension)), Some(sizes)) if sizes[dimension] == 1 => 0,
            _ => continue,
        };
        call.replace_and_erase(kernel.module().i64(known));
    }
}
