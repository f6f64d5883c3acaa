//! Hides the paths that end the process, such as a failed assertion, from the search for barriers that the
//! whole group reaches.
//!
//! A work-item on such a path seems to leave its group, which would make every later barrier conditional. But
//! it never comes back, so the path may as well lead on to where its branch would otherwise have gone.

use crate::llvm::{Block, Builder, Function, Opcode};

/// The most instructions of a path that are copied for each branch into it.
const MAX_COPIED: usize = 32;

pub fn rejoin(function: Function) {
    let is_end = |block: Block| block.terminator().is(Opcode::LLVMUnreachable);
    for block in function.blocks().filter(|block| block.condition().is_some()) {
        let (end, other) = match block.successors()[..] {
            [end, other] | [other, end] if is_end(end) && !is_end(other) => (end, other),
            _ => continue,
        };
        let is_plain = end.phis().next().is_none()
            && end.instructions().len() <= MAX_COPIED
            && !end.instructions().filter_map(|call| call.callee()).any(is_barrier);
        if !is_plain {
            continue;
        }
        let copy = function.clone_blocks(&[end], &[])[0];
        block.terminator().replace_operand(end.as_value(), copy.as_value());
        copy.terminator().erase();
        Builder::at_end(copy).jump(other);
        for phi in other.phis() {
            phi.add_incoming(phi.incoming_from(block), copy);
        }
    }
    function.remove_unreachable_blocks();
}

fn is_barrier(callee: Function) -> bool {
    callee.function_attributes().has("noduplicate")
}
