//! Brings each kernel into one function, in the form that the analyses expect.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-canonicalize`
//!
//! LLVM's own passes do most of it. They see one work-item's program, so here they are told what the
//! other work-items may do: a barrier changes any memory, and is never duplicated.

mod by_value;
mod inline;
mod large_frames;

use ncpu_abi::MAX_GROUP_SIZE;

use crate::analysis::call_graph;
use crate::analysis::synchronization::{self, Synchronization};
use crate::emit::annotations;
use crate::llvm::{Function, Module, Opcode, Ordering};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::Requirements;
use crate::model::kernel_function;
use crate::model::primitive::{Id, Primitive, Primitives, Scope};

const SHRINK: &str = "function(sroa,early-cse,simplifycfg)";
/// Only small loops are unrolled, and wholly, which turns private arrays into values.
const SIMPLIFY: &str = "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,\
    loop-mssa(loop-rotate,licm),instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion,loop-unroll-full),\
    sroa,gvn,instcombine<no-verify-fixpoint>,adce,simplifycfg)";

pub fn run(context: &Context) -> Result {
    let module = context.module;
    let optimizes = context.options.optimizes();
    describe_primitives(module);
    inline::required_helpers(module).into_iter().for_each(mark_synchronizing);
    let primitives = Primitives::of(module);
    synchronization::observing_functions(module, &primitives)
        .into_iter()
        .for_each(annotations::drop_restrict);
    if optimizes {
        module.definitions().for_each(allow_optimization);
        context.run_llvm(SHRINK)?;
    }
    inline::run(context)?;
    if optimizes {
        context.run_llvm(SHRINK)?;
    }

    let primitives = Primitives::of(module);
    for kernel in kernel_function::kernels(module) {
        fold_known_sizes(kernel, Requirements::of(kernel, &context.target)?, &primitives);
        by_value::copy_if_written(kernel);
        if optimizes {
            order_atomics_of_waits(kernel, &primitives);
        }
    }
    if optimizes {
        context.run_llvm(SIMPLIFY)?;
    }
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

/// A helper around a barrier must not be copied into the arms of a branch any more than the barrier.
fn mark_synchronizing(function: Function) {
    function.function_attributes().add("convergent");
    annotations::drop_restrict(function);
}

/// OpenCL 1.2 has only relaxed atomics to make a lock of, and many programs leave out the fences. A front
/// end sees calls there, and moves no access across them. LLVM must not either, now that it sees atomics.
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

/// The level that we are given counts, not the one that the front end had.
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
