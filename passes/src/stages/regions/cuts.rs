//! Chooses the points at which a function is cut. Every collective of the scope (group or sub-group) is a
//! cut, and there are two kinds of extra cut.
//!
//! - Code after a conditional cut belongs to several regions, and is cloned into each. A series of such cuts
//!   would make the code grow quadratically. So a block that many regions reach gets a cut of its own, and so
//!   does much code that two regions reach, provided that no work-item can be holding a lock and, for a group,
//!   that all work-items reach the block together.
//! - The work-items of a sub-group may wait at different cuts, and those at the lowest-numbered cut resume
//!   first. A loop that contains a cut gets another at its header, numbered as if it were at the loop's end.
//!   Work-items that start the next iteration then wait for those still in the current one.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::analysis::order::{Node, Order};
use crate::llvm::{Block, Builder, Opcode, Predicate, Value};
use crate::model::inputs::Input;
use crate::model::primitive::{Collective, Id, Operator, Primitives, Scope};

/// A block that more regions than this would share gets an extra cut, where that is safe.
const MAX_OVERLAP: usize = 4;
/// Outside loops, a group's regions share no more instructions than this, where a cut is safe. Beside so much
/// code, one more sweep costs little.
const MAX_SHARED: usize = 40;

#[derive(Clone, Copy)]
pub struct Cut<'ir> {
    /// The first instruction after the cut: the call to the collective, or a marker for an extra cut.
    pub at: Value<'ir>,
    pub collective: Option<Collective>,
}

/// Adds a barrier to each block that too many regions share. `is_complete` says whether the whole group
/// reaches the block at a given position of `order` together; no other block gets a barrier.
pub fn add_barriers(order: &Order, primitives: &Primitives, is_complete: impl Fn(usize) -> bool) {
    crowded_blocks(order, Scope::Group, primitives, is_complete).into_iter().for_each(add_barrier);
}

pub fn add_barrier(block: Block) {
    let builder = Builder::before(block.first_non_phi());
    Collective::Barrier.call(&builder, Scope::Group, builder.module.void(), &[]);
}

/// The cuts for a work-group, which are its collectives, in the order in which waiting work-items resume.
pub fn of_group<'ir>(order: &Order<'ir>, primitives: &Primitives<'ir>) -> Vec<Cut<'ir>> {
    order.blocks().flat_map(|(_, block)| collectives(block, Scope::Group, primitives)).collect()
}

/// The positions of the headers of the loops that hold a cut for a work-group.
pub fn loops_with_cuts(order: &Order, primitives: &Primitives) -> BTreeSet<usize> {
    let around = |cut: Cut| order.loops[order.position(cut.at.block())].iter().copied();
    of_group(order, primitives).into_iter().flat_map(around).collect()
}

/// The cuts for a sub-group, in the order in which waiting work-items resume. Inserts a marker instruction
/// for each extra cut.
pub fn of_sub_group<'ir>(order: &Order<'ir>, may_wait: bool, primitives: &Primitives<'ir>) -> Vec<Cut<'ir>> {
    let crowded = crowded_blocks(order, Scope::SubGroup, primitives, |_| !may_wait);
    let extra = |block: Block<'ir>| Cut { at: marker(block.first_non_phi()), collective: None };
    let mut cuts = Vec::new();
    let mut cut_loops = BTreeSet::<usize>::new();
    for (position, node) in order.nodes.iter().enumerate() {
        let before = cuts.len();
        match *node {
            Node::Block(block) => {
                cuts.extend(crowded.contains(&block).then(|| extra(block)));
                cuts.extend(collectives(block, Scope::SubGroup, primitives));
            }
            Node::LoopEnd { header } if cut_loops.contains(&header) => {
                cuts.extend(order.nodes[header].block().map(extra));
            }
            Node::LoopEnd { .. } => {}
        }
        if cuts.len() > before {
            cut_loops.extend(&order.loops[position]);
        }
    }
    cuts
}

fn collectives<'ir>(
    block: Block<'ir>,
    scope: Scope,
    primitives: &Primitives<'ir>,
) -> impl Iterator<Item = Cut<'ir>> {
    block
        .instructions()
        .filter_map(move |at| Some(Cut { at, collective: Some(primitives.collective(at, scope)?) }))
}

/// The blocks to cut so that no block is shared by more than [`MAX_OVERLAP`] regions, as far as `may_cut`
/// allows.
fn crowded_blocks<'ir>(
    order: &Order<'ir>,
    scope: Scope,
    primitives: &Primitives<'ir>,
    may_cut: impl Fn(usize) -> bool,
) -> IndexSet<Block<'ir>> {
    let mut crowded = IndexSet::new();
    // The regions that reach each block. A region is identified by the position of its cut plus 1, and the
    // entry region by 0.
    let mut reaching = vec![BTreeSet::new(); order.nodes.len()];
    reaching[0].insert(0);
    let ahead = instructions_ahead(order, scope, primitives);
    for (position, block) in order.blocks() {
        let mut regions = std::mem::take(&mut reaching[position]);
        let is_large = scope == Scope::Group && order.depth(block) == 0 && ahead[position] > MAX_SHARED;
        let is_crowded = regions.len() > if is_large { 1 } else { MAX_OVERLAP } && may_cut(position);
        crowded.extend(is_crowded.then_some(block));
        if is_crowded || collectives(block, scope, primitives).next().is_some() {
            regions = BTreeSet::from([position + 1]);
        }
        for successor in block.successors() {
            reaching[order.position(successor)].extend(regions.iter().take(MAX_OVERLAP + 1));
        }
    }
    crowded
}

/// For each position, the instructions from there to the next collective in the order.
fn instructions_ahead(order: &Order, scope: Scope, primitives: &Primitives) -> Vec<usize> {
    let mut ahead = vec![0; order.nodes.len() + 1];
    for (position, node) in order.nodes.iter().enumerate().rev() {
        let instructions = node.block().into_iter().flat_map(Block::instructions).rev();
        let count = |after, at| if primitives.collective(at, scope).is_some() { 0 } else { after + 1 };
        ahead[position] = instructions.fold(ahead[position + 1], count);
    }
    ahead
}

/// Inserts a no-op instruction to mark a cut that has no call of its own.
fn marker(before: Value) -> Value {
    let builder = Builder::before(before);
    builder.intrinsic("llvm.donothing", builder.module.void(), &[])
}

/// Rewrites a work-group broadcast as an OR reduction, to which every work-item but the source contributes 0.
pub fn broadcast_as_reduction(call: Value) {
    let builder = Builder::before(call);
    let (module, ty) = (builder.module, call.ty());
    let bits = module.layout().bits(ty) as u32;
    let own = Input::Id(Id::LocalLinearId).of(call.function());
    let is_source = builder.compare(Predicate::LLVMIntEQ, own, call.operand(1));
    let share = builder.select(
        is_source,
        builder.bitcast(call.operand(0), module.int(bits)),
        module.int(bits).zero(),
    );
    let all =
        Collective::Reduce(Operator::Or).call(&builder, Scope::Group, share.ty(), &[builder.freeze(share)]);
    call.replace_and_erase(builder.cast(Opcode::LLVMBitCast, all, ty));
}
