//! `ncpu-regions`: turns each kernel into *regions*, functions that run one work-item from one group
//! barrier to the next.
//!
//! Sub-group collectives stay in the regions. The vectoriser does them in registers; a region that
//! stays scalar is split again at them, by the same method.

mod bind;
mod bounds;
mod cuts;
pub mod inputs;
mod live;
mod spaces;
mod split;
pub mod storage;
pub mod sums;

use ncpu_abi::{MAX_PRIVATE_BYTES, argument_kind};

pub use bind::{Parameter, remove_hints};
pub use live::Kept;
pub use split::{CUT_MASK, Exchange, FINISHED, Outcome, Progress, Region, Split};

use crate::context::Context;
use crate::control;
use crate::error::{self, Error, ErrorKind, Result};
use crate::kernel::{self, LOCAL_SPACE, Requirements};
use crate::llvm::{Function, Linkage, Metadata, Type, Value};
use crate::primitive::{Collective, Id, Primitive, Primitives, Scope};
use crate::shapes::{Axes, Order, Question, Shape, Shapes};
use inputs::{INPUTS, Input};
use split::Splitter;
use storage::Storage;

/// What the analyses need of a function's control flow.
pub const NORMALISE: &str = "function(lower-switch,fix-irreducible,loop-simplify,lcssa)";

/// How a kernel's work-items are gone through.
#[derive(Clone, Copy, PartialEq)]
pub enum Traversal {
    /// The kernel cannot tell how they are grouped, so whole rows of the range are run.
    Rows,
    /// Row by row within each group.
    Groups,
    /// By linear id within each group, a sub-group at a time.
    SubGroups,
}

/// All that later stages need to know of a kernel, whose function is gone.
pub struct Kernel {
    pub name: Vec<u8>,
    pub linkage: Linkage,
    pub subprogram: Option<Metadata>,
    pub parameters: Vec<Parameter>,
    pub requirements: Requirements,
    pub traversal: Traversal,
    /// Whether it reads an id in y.
    pub has_rows: bool,
    /// Whether nothing in it orders memory for other threads, which streaming stores would upset.
    pub may_stream: bool,
    /// The type of its atomic additions, if they may wait until the entry returns.
    pub deferred_sums: Option<Type>,
    pub local_bytes: u64,
    pub group_bytes_per_item: u64,
}

pub fn run(context: &Context) -> Result<Vec<(Kernel, Split<Function>)>> {
    let module = context.module;
    for variable in module.variables().filter(|variable| variable.ty().address_space() == LOCAL_SPACE) {
        variable.expand_constant_users();
    }
    let primitives = Primitives::of(module);
    let mut bound = Vec::new();
    for function in kernel::kernels(module) {
        let name = function.name_bytes();
        bound.push(
            bind_kernel(context, function, &primitives).map_err(|errors| error::in_kernel(errors, &name))?,
        );
    }

    let primitives = Primitives::of(module);
    let is_cut = |instruction| primitives.collective(instruction, Scope::Group).is_some();
    let mut storages = Vec::new();
    for (kernel, function) in &bound {
        let mut storage = Storage::of_group();
        let has_cuts = function.instructions().any(is_cut);
        if has_cuts {
            split::adopt_lasting_variables(*function, is_cut, &mut storage, context.options.vectorises())
                .map_err(|errors| error::in_kernel(errors, &kernel.name))?;
            control::merge_returns(*function);
        }
        storages.push(has_cuts.then_some(storage));
    }
    if context.options.optimises() && storages.iter().any(Option::is_some) {
        context.run_llvm(NORMALISE)?;
    }

    let split_kernel = |((mut kernel, function), storage): ((Kernel, Function), Option<Storage>)| {
        let Some(mut storage) = storage else { return Ok((kernel, Split::whole(function))) };
        let split = split_at_barriers(context, function, &mut storage, &primitives)
            .map_err(|errors| error::in_kernel(errors, &kernel.name))?;
        kernel.group_bytes_per_item = storage.bytes_per_item;
        log::debug!("{} has {} regions", String::from_utf8_lossy(&kernel.name), split.regions.len());
        Ok((kernel, split))
    };
    bound.into_iter().zip(storages).map(split_kernel).collect()
}

fn bind_kernel(context: &Context, original: Function, primitives: &Primitives) -> Result<(Kernel, Function)> {
    original.remove_unreachable_blocks();
    let private_bytes = storage::variables(original)
        .into_iter()
        .filter_map(storage::variable_size)
        .fold(0, u64::saturating_add);
    if private_bytes > MAX_PRIVATE_BYTES {
        let cause = format!(
            "{private_bytes} bytes of private memory for each work-item; the most is {MAX_PRIVATE_BYTES}"
        );
        return Err(Error::new(ErrorKind::Limit, cause).at(*original).into());
    }
    let parameters = bind::describe_parameters(original);
    let mut kernel = Kernel {
        name: original.name_bytes(),
        linkage: original.linkage(),
        subprogram: original.subprogram(),
        requirements: Requirements::of(original, &context.target)?,
        traversal: traversal(original, &parameters, primitives),
        parameters,
        has_rows: original
            .instructions()
            .any(|call| matches!(primitives.id(call), Some(Id::GlobalId(1) | Id::LocalId(1)))),
        may_stream: !original.instructions().any(|instruction| {
            instruction.is_atomic_or_volatile() || primitives.is_foreign_effect(instruction)
        }),
        deferred_sums: None,
        local_bytes: 0,
        group_bytes_per_item: 0,
    };
    let function = bind::work_item_function(original, &kernel.parameters, primitives);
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
    if context.options.check {
        bounds::check_local_accesses(function, &kernel);
    }
    // The comparisons above have folded into constant expressions.
    local_globals.into_iter().for_each(Value::expand_constant_users);
    kernel.local_bytes = bind::place_local_globals(function)?;
    if context.options.vectorises() && !has_local_memory {
        kernel.deferred_sums = sums::deferrable(function);
    }
    if kernel.traversal == Traversal::SubGroups {
        bind::derive_ids_from_linear(function, kernel.requirements.local_size);
    }
    Ok((kernel, function))
}

fn has_local_memory(function: Function, parameters: &[Parameter]) -> bool {
    parameters.iter().any(|parameter| parameter.argument.kind == argument_kind::LOCAL)
        || !bind::local_globals(function).is_empty()
}

fn traversal(kernel: Function, parameters: &[Parameter], primitives: &Primitives) -> Traversal {
    let mut traversal =
        if has_local_memory(kernel, parameters) { Traversal::Groups } else { Traversal::Rows };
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

fn split_at_barriers(
    context: &Context,
    function: Function,
    storage: &mut Storage,
    primitives: &Primitives,
) -> Result<Split<Function>> {
    let scope = Scope::Group;
    if !context.options.optimises() || context.options.check {
        let cuts = cuts::find(&Order::of(function), scope, primitives, |_| false);
        return Splitter { function, scope, storage, is_together: false, is_uniform: &|_| false }
            .split(&cuts);
    }
    let inputs =
        INPUTS.iter().map(|input| if input.varies_in_group() { Shape::VARYING } else { Shape::UNIFORM });
    let parameters =
        std::iter::repeat_n(Shape::UNIFORM, inputs::argument_count(function)).chain(inputs).collect();
    let shapes = Shapes::find(&Question {
        function,
        parameters,
        primitives,
        scope,
        width: 2,
        rows: 1,
        may_assume: Axes::default(),
        may_assume_guards: false,
    });
    let flow = &shapes.flow;
    let cuts = cuts::find(&flow.order, scope, primitives, |position| flow.arrivals[position].is_complete());
    let is_together = cuts.iter().all(|cut| flow.arrivals[flow.order.position(cut.at.block())].is_complete());
    let is_uniform = |value: Value| shapes.of(value) == Shape::UNIFORM;
    Splitter { function, scope, storage, is_together, is_uniform: &is_uniform }.split(&cuts)
}

/// Splits a scalar region at its sub-group collectives. Consumes it if it has any.
pub fn split_at_sub_group_collectives(
    function: Function,
    storage: &mut Storage,
    primitives: &Primitives,
) -> Result<Split<Function>> {
    let scope = Scope::SubGroup;
    function.remove_unreachable_blocks();
    if !function.instructions().any(|call| primitives.collective(call, scope).is_some()) {
        return Ok(Split::whole(function));
    }
    let cuts = cuts::find(&Order::of(function), scope, primitives, |_| true);
    let places: rustc_hash::FxHashSet<Value> = cuts.iter().map(|cut| cut.at).collect();
    split::adopt_lasting_variables(function, |instruction| places.contains(&instruction), storage, false)?;
    Splitter { function, scope, storage, is_together: false, is_uniform: &|_| false }.split(&cuts)
}

/// The size of each local argument, as the launch gave it, with the argument.
fn local_arguments(builder: &crate::llvm::Builder, kernel: &Kernel) -> Vec<(Value, Value)> {
    let function = builder.function();
    let indices = (0..kernel.parameters.len())
        .filter(|&index| kernel.parameters[index].argument.kind == argument_kind::LOCAL);
    let size = |index: usize| {
        builder.load(
            builder.module.int(64),
            builder.offset_by(Input::LocalArgumentBytes.of(function), 8 * index as u64),
        )
    };
    indices.map(|index| (function.parameter(index), size(index))).collect()
}
