//! Computes an index once after a join, where each way into it has computed the same.
//!
//! ```text
//! if (id == 0) { a = row * n; ... } else { b = row * n; }  c = phi(a, b)    =>    ...  c = row * n
//! ```
//!
//! LLVM's elimination of partial redundancies leaves such phis. After a divergent branch they would count as varying.

use crate::llvm::{Builder, Function, Opcode, Value};

const MAX_DEPTH: u32 = 4;

pub fn recompute(function: Function) {
    for phi in function.instructions().filter(|phi| phi.is(Opcode::LLVMPHI) && phi.ty().is_int()) {
        let ways = Vec::from_iter(phi.operands());
        if !are_one(&ways) && are_alike(&ways, MAX_DEPTH) {
            phi.replace_and_erase(rebuild(&Builder::after(phi), &ways));
        }
    }
}

fn are_one(ways: &[Value]) -> bool {
    ways.windows(2).all(|pair| pair[0] == pair[1])
}

fn operands_at<'ir>(ways: &[Value<'ir>], index: usize) -> Vec<Value<'ir>> {
    ways.iter().map(|way| way.operand(index)).collect()
}

fn are_alike(ways: &[Value], depth: u32) -> bool {
    use Opcode::*;
    let first = ways[0];
    are_one(ways)
        || (depth > 0
            && first.is_any(&[LLVMAdd, LLVMSub, LLVMMul, LLVMShl, LLVMSExt, LLVMZExt, LLVMTrunc])
            && ways.iter().all(|way| way.opcode() == first.opcode() && way.ty() == first.ty())
            && (0..first.operands().count()).all(|index| are_alike(&operands_at(ways, index), depth - 1)))
}

/// A value that all ways use dominates the join.
fn rebuild<'ir>(builder: &Builder<'ir>, ways: &[Value<'ir>]) -> Value<'ir> {
    if are_one(ways) {
        return ways[0];
    }
    let copy = ways[0].duplicate();
    for index in 0..copy.operands().count() {
        copy.set_operand(index, rebuild(builder, &operands_at(ways, index)));
    }
    builder.insert(copy);
    copy.drop_poison_flags();
    copy
}
