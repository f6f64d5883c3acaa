//! Finds where SSA values are live.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Block, Opcode, Value};

/// The blocks before and after a cut. `leave` is the only predecessor of `resume`.
#[derive(Clone, Copy)]
pub struct Sides<'ir> {
    pub leave: Block<'ir>,
    pub resume: Block<'ir>,
}

/// Whether a value needs preserving if it is live across a cut. Constants, parameters and entry-block allocas
/// do not: each region gets its own copy of such an alloca.
pub fn is_carried(value: Value) -> bool {
    value.is_instruction() && !(value.is(Opcode::LLVMAlloca) && value.block() == value.function().entry())
}

/// The uses of `value`, each as its user, operand index and block. For a use by a phi, the block is the
/// incoming one.
pub fn uses(value: Value) -> Vec<(Value, usize, Block)> {
    let users: indexmap::IndexSet<Value> = value.users().collect();
    let mut uses = Vec::new();
    for user in users {
        let blocks: Vec<Block> = if user.is(Opcode::LLVMPHI) {
            user.incoming().map(|(_, from)| from).collect()
        } else {
            Vec::new()
        };
        let indices = (0..user.operand_count()).filter(|&index| user.operand(index) == value);
        uses.extend(indices.map(|index| (user, index, blocks.get(index).copied().unwrap_or(user.block()))));
    }
    uses
}

/// The blocks at whose start an instruction's value is live.
pub fn entered_blocks(value: Value) -> FxHashSet<Block> {
    let mut entered = FxHashSet::default();
    let mut pending = Vec::from_iter(uses(value).into_iter().map(|(_, _, block)| block));
    while let Some(block) = pending.pop() {
        if block != value.block() && entered.insert(block) {
            pending.extend(block.predecessors());
        }
    }
    entered
}

/// For each cut, the definitions that are live across it.
pub fn at_cuts<'ir>(definitions: &[Value<'ir>], cuts: &[Sides<'ir>]) -> Vec<Vec<Value<'ir>>> {
    let resumes: FxHashMap<Block, usize> = cuts.iter().map(|sides| sides.resume).zip(0..).collect();
    let mut live = vec![Vec::new(); cuts.len()];
    for &value in definitions.iter().filter(|&&value| is_carried(value)) {
        entered_blocks(value)
            .iter()
            .filter_map(|block| resumes.get(block))
            .for_each(|&cut| live[cut].push(value));
    }
    live
}
