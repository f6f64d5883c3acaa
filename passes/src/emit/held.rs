//! Holds in a register a location that a loop stores to only on some paths.
//!
//! ```text
//! for (j = 0; j < n; j++) if (near(i, j)) force[i].x += pull(i, j);
//! ```
//!
//! LLVM leaves that store in the loop, since a work-item that never takes the branch must not access the location at all.
//! Here a flag says whether the work-item has stored yet. Until then it loads from memory, and if it has, it stores once
//! as it leaves the loop.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use crate::analysis::address;
use crate::analysis::order::Order;
use crate::llvm::{Block, Builder, Function, Opcode, Value};
use crate::model::context::Context;
use crate::model::error::Result;

/// The most locations for one loop, which would otherwise only be spilled.
const MAX_LOCATIONS: usize = 8;
/// The most accesses in a loop, which bounds the questions to the alias analysis.
const MAX_ACCESSES: usize = 64;

/// A loop's accesses through one pointer that it does not change.
struct Location<'ir> {
    own: Vec<Value<'ir>>,
    others: Vec<Value<'ir>>,
    /// The branch into the loop, and the blocks to which it leaves.
    entry: Value<'ir>,
    exits: IndexSet<Block<'ir>>,
}

/// This follows LLVM's `licm`, which has moved the addresses out of the loops.
pub fn in_registers<'ir>(context: &Context<'ir>, function: Function<'ir>) -> Result {
    if locations(function).is_empty() || function.indirect_branch().is_some() {
        return Ok(());
    }
    // Each loop then has one way in, and exits that nothing else leads to.
    context.run_llvm_on(function, "loop-simplify")?;
    locations(function).iter().for_each(Location::hold);
    context.run_llvm_on(function, "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg")
}

/// Those that nothing else in their loops accesses, each for the outermost loop that will do.
fn locations(function: Function) -> Vec<Location> {
    let order = Order::of(function);
    let headers = order.blocks().filter(|&(position, _)| order.loop_end(position).is_some());
    let mut all = Vec::from_iter(headers.flat_map(|(position, _)| candidates(&order, position)));
    if all.is_empty() || !order.is_reducible() {
        return Vec::new();
    }
    let pairs = Vec::from_iter(all.iter().flat_map(Location::pairs));
    let (mut overlaps, mut taken) = (function.may_overlap(&pairs).into_iter(), FxHashSet::default());
    all.retain(|location| {
        let conflicts = overlaps.by_ref().take(location.pairs().count()).filter(|&may| may).count();
        conflicts == 0 && location.own.iter().all(|&access| taken.insert(access))
    });
    all
}

fn candidates<'ir>(order: &Order<'ir>, header: usize) -> Vec<Location<'ir>> {
    // Other hints begin a scope or a lifetime anew in each iteration.
    let touches_memory =
        |own: &Value| (own.may_read() || own.has_side_effects()) && own.intrinsic() != Some("llvm.assume");
    let all = Vec::from_iter(order.loop_blocks(header).flat_map(Block::instructions).filter(touches_memory));
    let is_outside = |block: &Block<'ir>| !order.is_in_loop(*block, header);
    let before = order.loop_blocks(header).take(1).flat_map(Block::predecessors).find(is_outside);
    let is_plain = all.len() <= MAX_ACCESSES && all.iter().all(|&access| address::is_plain_access(access));
    let Some(before) = before.filter(|_| is_plain) else { return Vec::new() };
    let mut by_pointer = IndexMap::<Value, Vec<Value>>::new();
    for &access in &all {
        by_pointer.entry(pointer_of(access)).or_default().push(access);
    }
    by_pointer.retain(|pointer, own| {
        let ty = address::accessed_value(own[0]).ty();
        (!pointer.is_instruction() || is_outside(&pointer.block()))
            && own.iter().any(|access| access.is(Opcode::LLVMStore))
            && own.iter().all(|&access| address::accessed_value(access).ty() == ty)
    });
    let location = |own: Vec<Value<'ir>>| Location {
        others: all.iter().copied().filter(|access| !own.contains(access)).collect(),
        own,
        entry: before.terminator(),
        exits: order.loop_blocks(header).flat_map(Block::successors).filter(is_outside).collect(),
    };
    by_pointer.into_values().take(MAX_LOCATIONS).map(location).collect()
}

fn pointer_of(access: Value) -> Value {
    address::accessed_pointer(access).expect("this is an access")
}

impl<'ir> Location<'ir> {
    fn pairs(&self) -> impl Iterator<Item = [Value<'ir>; 2]> {
        self.own.iter().flat_map(|&own| self.others.iter().map(move |&other| [own, other]))
    }

    fn hold(&self) {
        let (builder, pointer) = (Builder::before(self.entry), pointer_of(self.own[0]));
        let (ty, truth) = (address::accessed_value(self.own[0]).ty(), builder.module.int(1));
        let alignment = self.own.iter().map(|access| access.alignment()).min().unwrap_or(1);
        let [slot, is_held] = [ty, truth].map(|ty| builder.stack_slot(ty));
        builder.store(ty.zero(), slot);
        builder.store(truth.zero(), is_held);
        for &access in &self.own {
            if access.is(Opcode::LLVMStore) {
                Builder::before(access).store(truth.all_ones(), is_held);
            } else {
                Builder::detour(access, |builder| {
                    builder.when(builder.not(builder.load(truth, is_held)), || {
                        let load = access.duplicate();
                        builder.insert(load);
                        builder.store(load, slot);
                    })
                });
            }
            address::set_accessed_pointer(access, slot);
            access.set_alignment(slot.alignment());
        }
        for exit in &self.exits {
            Builder::detour(exit.first_non_phi(), |builder| {
                builder.when(builder.load(truth, is_held), || {
                    builder.store_aligned(builder.load(ty, slot), pointer, alignment);
                })
            });
        }
    }
}
