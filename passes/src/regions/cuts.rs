//! Where a function is cut: at each collective of one scope, and at two kinds of place without one.
//!
//! - Regions overlap where cuts are conditional, and a row of such cuts would copy the code after
//!   them once for each. So a block that many regions reach is cut, if everyone gets there together.
//! - The work-items of a sub-group take turns, earliest cut first. Cutting the head of a loop, and
//!   counting that as its end, keeps those that go round again from overtaking the others.

use std::collections::BTreeSet;

use super::inputs::Input;
use crate::llvm::{Builder, Opcode, Predicate, Value};
use crate::primitive::{Collective, Id, Operator, Primitives, Scope};
use crate::shapes::{Node, Order};

/// The most regions that may share a block, where we can help it.
const MAX_OVERLAP: usize = 4;

#[derive(Clone, Copy)]
pub struct Cut {
    /// The first instruction after the cut, which is the call if there is one.
    pub at: Value,
    pub collective: Option<Collective>,
}

/// The cuts in the order in which they get their turns. `is_complete` says whether all of the scope's
/// work-items reach the block at a position together.
pub fn find(
    order: &Order,
    scope: Scope,
    primitives: &Primitives,
    is_complete: impl Fn(usize) -> bool,
) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut reaching = vec![BTreeSet::new(); order.nodes.len()];
    reaching[0].insert(0);
    let mut cut_loops = BTreeSet::<usize>::new();
    for (position, node) in order.nodes.iter().enumerate() {
        let block = match *node {
            Node::Block(block) => block,
            Node::LoopEnd { header } => {
                if let Node::Block(block) = order.nodes[header]
                    && scope == Scope::SubGroup
                    && cut_loops.contains(&header)
                {
                    cuts.push(Cut { at: marker(block.first_non_phi()), collective: None });
                }
                continue;
            }
        };
        let mut regions = std::mem::take(&mut reaching[position]);
        if regions.len() > MAX_OVERLAP && is_complete(position) {
            cuts.push(Cut { at: marker(block.first_non_phi()), collective: None });
            cut_loops.extend(&order.loops[position]);
            regions = BTreeSet::from([cuts.len()]);
        }
        for at in block.instructions() {
            if let Some(collective) = primitives.collective(at, scope) {
                cuts.push(Cut { at, collective: Some(collective) });
                cut_loops.extend(&order.loops[position]);
                regions = BTreeSet::from([cuts.len()]);
            }
        }
        for successor in block.successors() {
            reaching[order.position(successor)].extend(regions.iter().take(MAX_OVERLAP + 1));
        }
    }
    cuts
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
