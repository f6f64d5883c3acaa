//! Withdraws the `#pragma unroll`s that would make a kernel too large.
//!
//! Kernels that were tuned for GPUs unroll whole nests of loops, to keep their arrays in registers. A CPU has
//! too few registers to gain from that, and each copy is multiplied again by the vectorizer. The smallest
//! nests keep their pragmas. A loop that loses its pragma is still unrolled if LLVM finds it small.

use rustc_hash::FxHashMap;

use crate::analysis::order::{Node, Order};
use crate::llvm::{Block, Function};

/// The most instructions that pragmas may add to a function whose values each fit one vector register.
const MAX_GROWTH: u64 = 1_200;
/// The copies that LLVM makes of a loop whose length is unknown.
const UNKNOWN_COPIES: u32 = 8;

/// `registers` is the number of vector registers that a 32-bit value of the function will take.
pub fn limit(function: Function, registers: u32) {
    let requests = function.unroll_requests();
    if requests.is_empty() {
        return;
    }
    let order = Order::of(function);
    let growth = MAX_GROWTH / u64::from(registers);
    let most = function.instructions().len() as u64 + growth;
    let (_, refused) = std::iter::successors(Some(most), |&largest| (largest > 0).then_some(largest * 3 / 4))
        .map(|largest| unroll_up_to(largest, &order, &requests))
        .find(|&(size, _)| size <= most)
        .expect("a function with no loop unrolled keeps its size");
    for header in refused {
        for latch in
            order.loop_blocks(order.position(header)).filter(|block| block.successors().contains(&header))
        {
            latch.terminator().set_metadata("llvm.loop", None);
        }
    }
}

/// The function's size if the loops are unrolled that would then have at most `largest` instructions, and the
/// headers of the others.
fn unroll_up_to<'ir>(
    largest: u64,
    order: &Order<'ir>,
    requests: &FxHashMap<Block<'ir>, Option<u32>>,
) -> (u64, Vec<Block<'ir>>) {
    let (mut sizes, mut refused) = (vec![0], Vec::new());
    for (position, node) in order.nodes.iter().enumerate() {
        let size = match *node {
            Node::Block(block) => {
                sizes.extend(order.loop_end(position).map(|_| 0));
                block.instructions().len() as u64
            }
            Node::LoopEnd { header } => {
                let header = order.nodes[header].block().expect("a loop starts with a block");
                let body: u64 = sizes.pop().expect("the header pushed it");
                match requests.get(&header).map(|copies| body * u64::from(copies.unwrap_or(UNKNOWN_COPIES))) {
                    Some(unrolled) if unrolled <= largest => unrolled,
                    Some(_) => {
                        refused.push(header);
                        body
                    }
                    None => body,
                }
            }
        };
        *sizes.last_mut().expect("the function has a size") += size;
    }
    (sizes[0], refused)
}
