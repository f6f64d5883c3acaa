//! Records what later stages need to know of a kernel, and turns it into a *work-item function*: one that
//! takes its ids and its local memory as parameters (see [`crate::model::inputs`]).

use ncpu_abi::ArgumentKind;

use super::{bind, checked, cuts, spaces};
use crate::analysis::synchronization::Synchronization;
use crate::analysis::{allocas, arguments, atomics, call_graph};
use crate::emit::{annotations, sums, yielding};
use crate::llvm::{Function, Opcode, Value};
use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel::{self, Export, Kernel, Parameter, Requirements, Traversal};
use crate::model::primitive::{Collective, Id, Primitive, Primitives, Scope};
use crate::model::version::Version;

/// Returns the kernel's description and its work-item function. Erases `original`.
pub fn take_apart<'ir>(
    context: &Context<'ir>,
    original: Function<'ir>,
    exports: Vec<Export>,
    may_compile_again: bool,
    primitives: &Primitives<'ir>,
) -> Result<(Kernel<'ir>, Function<'ir>)> {
    original.remove_unreachable_blocks();
    annotations::remove_hints(original);
    allocas::check_limit(original)?;
    if let Some(branch) = original.indirect_branch() {
        // Its block addresses would refer to the original function, not to each region's clone.
        return Err(Error::new(ErrorKind::Unsupported, "an indirect branch").at(branch).into());
    }
    let parameters = bind::describe_parameters(original);
    let may_retype_memory =
        has_local_memory(original, &parameters) || may_retype_memory(original, primitives);
    let synchronization = Synchronization::of(original, primitives);
    // Unoptimized code keeps every value in memory, so the analysis cannot follow how an atomic's result is
    // used. There, any atomic read counts as a possible spin-wait.
    let may_wait = if context.options.optimizes() {
        synchronization.wait().is_some()
    } else {
        synchronization.is_possible()
    };
    let ids = Vec::from_iter(original.instructions().filter_map(|call| primitives.id(call)));
    let reads = |id| ids.contains(&id);
    let reads_axis = [0, 1, 2].map(|axis| {
        reads(Id::GlobalId(axis)) || reads(Id::LocalId(axis)) || axis == 0 && reads(Id::LocalLinearId)
    });
    let mut kernel = Kernel {
        may_wait,
        may_retype_memory,
        name: original.name_bytes(),
        exports,
        subprogram: original.subprogram(),
        requirements: Requirements::of(original, &context.target)?,
        traversal: traversal(original, &parameters, may_wait, primitives),
        parameters,
        observes_group: false,
        reads_axis,
        suits_columns: reads_axis[1]
            && (!reads_axis[0]
                || reads(Id::LocalId(1)) && !reads(Id::LocalId(0)) && !reads(Id::LocalLinearId)),
        global_size: kernel::global_size(&context.options.facts),
        version: Version::default(),
        probes: (may_compile_again && !may_wait).then(|| arguments::probes(original, primitives)),
        reads_variables: reads(Id::Variables),
        may_stream: !original.instructions().any(|instruction| {
            instruction.is_atomic_or_volatile() || primitives.is_foreign_effect(instruction)
        }),
        deferred_sums: None,
        local_bytes: 0,
        group_bytes_per_item: 0,
        checks: None,
        processor: context.options.cpu.clone().filter(|_| context.version.count > 1),
    };
    if context.options.vectorizes() {
        let allocation_of = |object| arguments::allocation_of(object, &context.options.facts);
        let has_local_memory = has_local_memory(original, &kernel.parameters);
        kernel.deferred_sums =
            sums::mark(&atomics::deferrable_sums(original, has_local_memory, primitives, allocation_of));
    }
    let function = bind::into_work_item_function(original, &kernel.parameters, primitives);
    if may_wait {
        yielding::add_to(function, primitives);
    }
    let local_globals = bind::local_globals(function);
    let has_local_memory = has_local_memory(function, &kernel.parameters);
    for call in function.instructions() {
        match primitives.called_by(call) {
            Some(Primitive::AddressSpace) => spaces::resolve(call, &kernel),
            Some(Primitive::Collective(Scope::Group, Collective::Broadcast)) => {
                cuts::broadcast_as_reduction(call)
            }
            _ => {}
        }
    }
    checked::guard_accesses(&context.options, function, &mut kernel);
    // The address-space tests and bounds checks above may have folded into constant expressions. Those must
    // become instructions, so that the globals in them can be replaced.
    local_globals.into_iter().for_each(Value::expand_constant_users);
    let offsets;
    (offsets, kernel.local_bytes) = bind::lay_out_local_globals(function)?;
    kernel.checks = checked::add_checker(&context.options, function, has_local_memory);
    if kernel.checks.is_none() {
        bind::place_local_globals(function, &offsets);
    }
    if kernel.traversal == Traversal::SubGroups {
        bind::derive_ids_from_linear(function, &kernel);
    }
    kernel.observes_group = kernel.traversal != Traversal::Rows;
    Ok((kernel, function))
}

fn has_local_memory(function: Function, parameters: &[Parameter]) -> bool {
    parameters.iter().any(|parameter| parameter.argument.kind == ArgumentKind::Local)
        || !bind::local_globals(function).is_empty()
}

fn may_retype_memory(kernel: Function, primitives: &Primitives) -> bool {
    call_graph::bottom_up(&[kernel]).order.into_iter().flat_map(Function::instructions).any(|instruction| {
        instruction.is(Opcode::LLVMAlloca)
            || instruction.is_atomic_or_volatile()
            || call_graph::is_indirect_call(instruction)
            || matches!(primitives.called_by(instruction), Some(Primitive::Collective(..)))
    })
}

fn traversal(
    kernel: Function,
    parameters: &[Parameter],
    needs_order: bool,
    primitives: &Primitives,
) -> Traversal {
    let mut traversal =
        if needs_order || has_local_memory(kernel, parameters) { Traversal::Groups } else { Traversal::Rows };
    for primitive in kernel.instructions().filter_map(|call| primitives.called_by(call)) {
        match primitive {
            Primitive::Collective(Scope::SubGroup, _)
            | Primitive::Id(Id::SubGroupId | Id::SubGroupLocalId | Id::SubGroupSize) => {
                return Traversal::SubGroups;
            }
            Primitive::Collective(Scope::Group, _) => traversal = Traversal::Groups,
            Primitive::Id(id) if id.reveals_group() => traversal = Traversal::Groups,
            _ => {}
        }
    }
    traversal
}
