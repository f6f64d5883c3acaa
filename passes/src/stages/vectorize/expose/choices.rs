//! Turns small divergent branches that only compute values into `select`s.
//!
//! Vector code tests at each divergent branch whether the lanes agree, and at each arm whether any lane is
//! there. Where the data decides, those tests are mispredicted, and cost far more than running every arm.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::shapes::Shapes;
use crate::analysis::timing::scalar_cost;
use crate::llvm::{Block, Builder, Opcode, Value};

/// The most that the arms of one branch may cost together, with their own branches.
const MAX_COST: f64 = 24.0;

/// The blocks between a branch and the one place where all its paths meet.
struct Arms<'ir> {
    head: Block<'ir>,
    /// Each comes after its predecessors.
    blocks: IndexSet<Block<'ir>>,
    join: Block<'ir>,
}

/// Returns whether it changed anything. That invalidates `shapes`.
pub fn flatten(shapes: &Shapes) -> bool {
    let mut found: Vec<Arms> = Vec::new();
    let mut taken = IndexSet::new();
    for (_, head) in shapes.flow.order.blocks() {
        if shapes.is_divergent(head) && !taken.contains(&head) {
            found.extend(Arms::after(head, shapes).inspect(|arms| taken.extend(arms.blocks.iter().copied())));
        }
    }
    found.iter().for_each(Arms::merge);
    found.first().inspect(|arms| arms.head.function().remove_unreachable_blocks()).is_some()
}

impl<'ir> Arms<'ir> {
    fn after(head: Block<'ir>, shapes: &Shapes<'ir>) -> Option<Arms<'ir>> {
        let order = &shapes.flow.order;
        let loops = |block| &order.loops[order.position(block)];
        let mut ahead: IndexSet<Block> = head.successors().into_iter().collect();
        let (mut blocks, mut cost) = (IndexSet::new(), 0.0);
        while ahead.len() > 1 {
            let next = *ahead.iter().min_by_key(|&&block| order.edge_target(order.position(head), block))?;
            let is_inside = next.predecessors().all(|before| before == head || blocks.contains(&before));
            let is_harmless = |instruction: Value| {
                instruction.is_any(&[Opcode::LLVMPHI, Opcode::LLVMBr])
                    || (instruction.is_speculatable() && !instruction.may_read())
            };
            cost += next.instructions().map(scalar_cost).sum::<f64>();
            if !is_inside
                || loops(next) != loops(head)
                || cost > MAX_COST
                || !next.instructions().all(is_harmless)
            {
                return None;
            }
            ahead.swap_remove(&next);
            ahead.extend(next.successors());
            blocks.insert(next);
        }
        Some(Arms { head, blocks, join: ahead[0] }).filter(|arms| !arms.blocks.is_empty())
    }

    /// Moves the arms' instructions into the head, which then leads straight to the join.
    fn merge(&self) {
        let branch = self.head.terminator();
        let builder = Builder::before(branch);
        // For each block, its predecessors, each with the condition under which a work-item comes from there.
        let mut arrivals = IndexMap::<Block, Vec<(Block, Value)>>::new();
        let chosen = |phi: Value<'ir>, edges: &[(Block<'ir>, Value<'ir>)]| {
            edges[1..].iter().fold(phi.incoming_from(edges[0].0), |otherwise, &(from, comes)| {
                builder.select(comes, phi.incoming_from(from), otherwise)
            })
        };
        let truth = builder.module.int(1).all_ones();
        for block in [self.head].into_iter().chain(self.blocks.iter().copied()) {
            let edges = arrivals.get(&block).cloned().unwrap_or_default();
            for instruction in block.instructions().filter(|_| block != self.head) {
                if instruction.is(Opcode::LLVMPHI) {
                    instruction.replace_and_erase(chosen(instruction, &edges));
                } else if instruction != block.terminator() {
                    instruction.detach();
                    instruction.drop_undefined_behavior();
                    builder.insert(instruction);
                }
            }
            let is_reached =
                edges.iter().map(|&(_, comes)| comes).reduce(|one, other| builder.or(one, other));
            let conditions = block.condition().map_or(vec![truth], |yes| vec![yes, builder.not(yes)]);
            for (successor, condition) in block.successors().into_iter().zip(conditions) {
                let comes = builder.both(is_reached.unwrap_or(truth), condition);
                arrivals.entry(successor).or_default().push((block, comes));
            }
        }
        for phi in self.join.phis() {
            let value = chosen(phi, &arrivals[&self.join]);
            match phi.incoming().position(|(_, from)| from == self.head) {
                Some(index) => phi.set_operand(index, value),
                None => phi.add_incoming(value, self.head),
            }
        }
        builder.jump(self.join);
        branch.erase();
    }
}
