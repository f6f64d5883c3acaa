//! Where a function is cut: at each collective of one scope, and at two kinds of place without one.
//!
//! - Regions overlap where cuts are conditional, and a row of such cuts would copy the code after
//!   them once for each. So a block that many regions reach is cut, if everyone gets there together
//!   and nobody can be holding a lock.
//! - The work-items of a sub-group take turns, earliest cut first. Cutting the head of a loop, and
//!   counting that as its end, keeps those that go round again from overtaking the others.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::analysis::order::{Node, Order};
use crate::llvm::{Block, Builder, Opcode, Predicate, Value};
use crate::model::inputs::Input;
use crate::model::primitive::{Collective, Id, Operator, Primitives, Scope};

/// The most regions that may share a block, where we can help it.
pub const MAX_OVERLAP: usize = 4;

#[derive(Clone, Copy)]
pub struct Cut<'ir> {
    /// The first instruction after the cut, which is the call if there is one.
    pub at: Value<'ir>,
    pub collective: Option<Collective>,
}

/// Adds a barrier where many regions meet, if `is_complete` says that the whole group reaches the block
/// at that position together.
pub fn add_barriers(order: &Order, primitives: &Primitives, is_complete: impl Fn(usize) -> bool) {
    for block in crowded_blocks(order, Scope::Group, primitives, is_complete) {
        let builder = Builder::before(block.first_non_phi());
        Collective::Barrier.call(&builder, Scope::Group, builder.module.void(), &[]);
    }
}

/// A group's cuts, which are its collectives, in the order in which they get their turns.
pub fn of_group<'ir>(order: &Order<'ir>, primitives: &Primitives<'ir>) -> Vec<Cut<'ir>> {
    order.blocks().flat_map(|(_, block)| collectives(block, Scope::Group, primitives)).collect()
}

/// A sub-group's cuts, in the order in which they get their turns.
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

/// The blocks to cut so that few regions share any block, among those that `may_cut` allows.
fn crowded_blocks<'ir>(
    order: &Order<'ir>,
    scope: Scope,
    primitives: &Primitives<'ir>,
    may_cut: impl Fn(usize) -> bool,
) -> IndexSet<Block<'ir>> {
    let mut crowded = IndexSet::new();
    // The regions that reach each block, each named by the position after that of its cut.
    let mut reaching = vec![BTreeSet::new(); order.nodes.len()];
    reaching[0].insert(0);
    for (position, block) in order.blocks() {
        let mut regions = std::mem::take(&mut reaching[position]);
        let is_crowded = regions.len() > MAX_OVERLAP && may_cut(position);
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

/// An instruction that does nothing, to stand for a cut.
fn marker(before: Value) -> Value {
    let builder = Builder::before(before);
    builder.intrinsic("llvm.donothing", builder.module.void(), &[])
}

/// Rewrites a group's broadcast as a reduction to which only the source contributes.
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
