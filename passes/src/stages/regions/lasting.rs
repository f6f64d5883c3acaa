//! Finds the allocas whose contents may be live across a cut, which are called *lasting*. They must leave the
//! stack, because a region returns at each cut.
//!
//! An alloca is not lasting if no cut lies between any two of its uses. To prove that, the cuts are counted
//! along an [`Order`], and all uses must see the same count. A use inside a loop is taken to span the whole
//! outermost loop. The proof does not apply to irreducible control flow or to an address that escapes, so in
//! those cases the alloca counts as lasting.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::address::Uses;
use crate::analysis::allocas;
use crate::analysis::order::Order;
use crate::emit::storage::Storage;
use crate::llvm::{Function, Value};
use crate::model::error::{Error, ErrorKind, Result};

/// Moves the lasting allocas into `storage`.
pub fn adopt<'ir>(
    function: Function<'ir>,
    is_cut: impl Fn(Value<'ir>) -> bool,
    storage: &mut Storage<'ir>,
    may_interleave: bool,
) -> Result {
    let counts = CutCounts::of(function, is_cut);
    let is_reducible = counts.order.is_reducible();
    let lasts = |&alloca: &Value| {
        let uses = Uses::of(alloca);
        let users = uses.pointers.iter().copied().chain(uses.consumers.iter().map(|&(user, _)| user));
        let is_for_debugger = !may_interleave && alloca.is_declared();
        is_for_debugger
            || !is_reducible
            || uses.escapes()
            || users.flat_map(|user| counts.span(user)).collect::<FxHashSet<usize>>().len() > 1
    };
    let lasting: Vec<Value> = allocas::of(function).into_iter().filter(lasts).collect();
    // Each region has its own stack frame, so a stack pointer saved before a cut must not be restored after
    // it.
    for restore in function.instructions().filter(|call| call.intrinsic() == Some("llvm.stackrestore")) {
        let save = restore.operand(0);
        if !is_reducible || save.intrinsic().is_none() || counts.span(save)[0] != counts.span(restore)[1] {
            restore.erase();
        }
    }
    for alloca in lasting {
        if allocas::size(alloca).is_none() {
            let cause = "a private array whose size is not constant, across a barrier or a collective";
            return Err(Error::new(ErrorKind::Unsupported, cause).at(alloca).into());
        }
        storage.adopt(alloca, may_interleave);
    }
    Ok(())
}

/// The number of cuts that precede each node and each instruction of a function.
struct CutCounts<'ir> {
    order: Order<'ir>,
    before_node: Vec<usize>,
    up_to_instruction: FxHashMap<Value<'ir>, usize>,
}

impl<'ir> CutCounts<'ir> {
    fn of(function: Function<'ir>, is_cut: impl Fn(Value<'ir>) -> bool) -> CutCounts<'ir> {
        let order = Order::of(function);
        let (mut before_node, mut up_to_instruction, mut count) = (Vec::new(), FxHashMap::default(), 0);
        for node in &order.nodes {
            before_node.push(count);
            for instruction in node.block().into_iter().flat_map(|block| block.instructions()) {
                count += usize::from(is_cut(instruction));
                up_to_instruction.insert(instruction, count);
            }
        }
        CutCounts { order, before_node, up_to_instruction }
    }

    /// The cut counts at the start and the end of the outermost loop around an instruction. Outside loops,
    /// both are the count at the instruction itself.
    fn span(&self, instruction: Value<'ir>) -> [usize; 2] {
        match self.order.loops[self.order.position(instruction.block())].first() {
            Some(&header) => [header, self.order.loop_end(header).expect("this is a header")]
                .map(|node| self.before_node[node]),
            None => [self.up_to_instruction[&instruction]; 2],
        }
    }
}
