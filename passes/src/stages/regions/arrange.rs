//! Carries out the choices that decide in which order a version's work-items run. Each rewrites the version's own copy of
//! the kernel, so that the later stages need know only lanes along x.
//!
//! | Choice | Rewrite |
//! |---|---|
//! | `lanes=y`, `lanes=z` | that axis and x change places, in the kernel's ids as in its entry |
//! | `lanes=linear` | the ids are computed from the linear id, so a group is one long row |
//! | `breadth-first` | a barrier in a loop has the whole group finish each iteration before the next |

use ncpu_protocol::{Choices, Lanes};

use super::{bind, cuts};
use crate::analysis::order::Order;
use crate::analysis::shapes::Flow;
use crate::llvm::{Block, Builder, Function, Opcode, Value};
use crate::model::inputs::Input;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::{Collective, Id, Primitives, Scope};

/// The work-items of a strip that runs breadth first. Their values then stay in the first level of cache.
const DEFAULT_CUT: u32 = 1024;

/// Leaves out the choices that the kernel does not allow.
pub fn possible<'ir>(
    mut choices: Choices,
    kernel: &Kernel,
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Choices {
    let may_reorder = !kernel.may_wait && kernel.traversal != Traversal::SubGroups;
    // Other collectives take their operands in the order of the linear ids.
    let needs_order = |call: Value<'ir>| match primitives.collective(call, Scope::Group) {
        None | Some(Collective::Barrier) => false,
        Some(Collective::Reduce(_)) => !call.ty().is_int(),
        Some(_) => true,
    };
    let may_lead = |axis: usize| {
        let keeps_order = kernel.extents()[..axis].iter().all(|&extent| extent == Some(1));
        may_reorder && (keeps_order || !function.instructions().any(needs_order))
    };
    choices.lanes = choices.lanes.filter(|lanes| match lanes {
        Lanes::X => false,
        Lanes::Y => may_lead(1),
        Lanes::Z => may_lead(2),
        Lanes::Linear => may_reorder && kernel.traversal == Traversal::Groups,
        Lanes::Loop => true,
    });
    choices.is_breadth_first &= may_reorder && Order::of(function).has_loops();
    choices.cut = choices.cut.filter(|_| kernel.traversal == Traversal::Rows);
    choices
}

pub fn lanes<'ir>(kernel: &mut Kernel<'ir>, function: Function<'ir>) {
    let (builder, id) = (Builder::at_start(function), |id| Input::Id(id).of(function));
    if let axis @ 1.. = kernel.axes()[0] {
        let row = |rows, axis| builder.add(builder.mul(rows, id(Id::LocalSize(axis))), id(Id::LocalId(axis)));
        if id(Id::LocalLinearId).is_used() {
            id(Id::LocalLinearId).replace_uses_with(row(row(id(Id::LocalId(2)), 1), 0));
        }
        for kind in Id::BY_AXIS {
            let spare = builder.freeze(builder.module.int(64).poison());
            id(kind(0)).replace_uses_with(spare);
            id(kind(axis)).replace_uses_with(id(kind(0)));
            spare.replace_and_erase(id(kind(axis)));
        }
    }
    if kernel.version.choices.lanes == Some(Lanes::Linear) {
        kernel.traversal = Traversal::Linear;
        bind::derive_ids_from_linear(function, kernel);
    }
}

/// Adds a barrier to the outermost loops that read memory. `flow` is that of a whole group. Returns whether the whole
/// group reaches each, without which no other barrier may be added.
pub fn breadth_first<'ir>(kernel: &mut Kernel<'ir>, flow: &Flow<'ir>, primitives: &Primitives<'ir>) -> bool {
    let order = &flow.order;
    let instructions = |header| order.loop_blocks(header).flat_map(Block::instructions);
    let is_wanted = |&(position, block): &(usize, Block<'ir>)| {
        order.depth(block) == 1
            && order.loop_end(position).is_some()
            && instructions(position).any(|load| load.is(Opcode::LLVMLoad))
            && instructions(position).all(|call| primitives.collective(call, Scope::Group).is_none())
    };
    let (mut chosen, divergent): (Vec<_>, Vec<_>) =
        order.blocks().filter(is_wanted).partition(|&(position, _)| flow.arrivals[position].is_complete());
    // Work-items meet by the number of barriers that they have passed. So a barrier that some of them skip must be the only one.
    let is_skipped = chosen.is_empty() && cuts::of_group(order, primitives).is_empty();
    if is_skipped {
        chosen.extend(divergent.into_iter().max_by_key(|&(position, _)| instructions(position).count()));
    }
    if kernel.traversal == Traversal::Rows && !chosen.is_empty() {
        kernel.traversal = Traversal::Strips;
        kernel.version.choices.cut.get_or_insert(DEFAULT_CUT);
    }
    chosen.into_iter().for_each(|(_, header)| cuts::add_barrier(header));
    !is_skipped
}
