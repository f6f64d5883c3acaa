//! A topological order of a function's blocks, in which only back edges go backward and each loop is
//! contiguous.
//!
//! A *node* is a block, or a marker for the end of a loop. A *position* is a node's index in the order.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Block, Function, Opcode, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Node<'ir> {
    Block(Block<'ir>),
    /// A marker after a loop's last block, which stands as the target of the loop's back edges. Work-items
    /// wait here until the next iteration starts.
    LoopEnd {
        header: usize,
    },
}

impl<'ir> Node<'ir> {
    pub fn block(self) -> Option<Block<'ir>> {
        match self {
            Node::Block(block) => Some(block),
            Node::LoopEnd { .. } => None,
        }
    }
}

pub struct Order<'ir> {
    pub nodes: Vec<Node<'ir>>,
    /// For each node, the positions of the headers of the loops around it, outermost first.
    pub loops: Vec<Vec<usize>>,
    positions: FxHashMap<Block<'ir>, usize>,
    loop_ends: FxHashMap<usize, usize>,
}

impl<'ir> Order<'ir> {
    pub fn of(function: Function<'ir>) -> Order<'ir> {
        let members: FxHashMap<Block, _> =
            function.loop_members().into_iter().map(|member| (member.block, member)).collect();
        // The blocks directly inside each loop, keyed by its header. An inner loop is represented by its
        // header.
        let mut children: FxHashMap<Option<Block>, Vec<Block>> = FxHashMap::default();
        for block in reverse_postorder(function) {
            let parent = members
                .get(&block)
                .and_then(|member| if member.header == block { member.outer } else { Some(member.header) });
            children.entry(parent).or_default().push(block);
        }
        let mut top = children.remove(&None).unwrap_or_default();
        top.sort_by_key(|block| block.terminator().is(Opcode::LLVMRet));

        let mut order = Order {
            nodes: Vec::new(),
            loops: Vec::new(),
            positions: Default::default(),
            loop_ends: Default::default(),
        };
        let (mut open, mut headers) = (vec![top.into_iter()], Vec::new());
        while let Some(blocks) = open.last_mut() {
            let position = order.nodes.len();
            if let Some(block) = blocks.next() {
                if members.get(&block).is_some_and(|member| member.header == block) {
                    headers.push(position);
                    open.push(children.remove(&Some(block)).unwrap_or_default().into_iter());
                }
                order.positions.insert(block, position);
                order.nodes.push(Node::Block(block));
                order.loops.push(headers.clone());
            } else {
                open.pop();
                if let Some(&header) = headers.last() {
                    order.loop_ends.insert(header, position);
                    order.nodes.push(Node::LoopEnd { header });
                    order.loops.push(headers.clone());
                    headers.pop();
                }
            }
        }
        order
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = (usize, Block<'ir>)> {
        self.nodes.iter().enumerate().filter_map(|(position, node)| Some((position, node.block()?)))
    }

    pub fn position(&self, block: Block<'ir>) -> usize {
        self.positions[&block]
    }

    /// The position of the loop's end marker, if `position` is that of a loop header.
    pub fn loop_end(&self, position: usize) -> Option<usize> {
        self.loop_ends.get(&position).copied()
    }

    /// The blocks of the loop whose header is at this position, the header first.
    pub fn loop_blocks(&self, header: usize) -> impl Iterator<Item = Block<'ir>> {
        self.nodes[header..self.loop_ends[&header]].iter().filter_map(|node| node.block())
    }

    pub fn is_in_loop(&self, block: Block<'ir>, header: usize) -> bool {
        (header..self.loop_ends[&header]).contains(&self.position(block))
    }

    /// Whether the value is computed in the loop whose header is at this position.
    pub fn defines(&self, header: usize, value: Value<'ir>) -> bool {
        value.is_instruction() && self.is_in_loop(value.block(), header)
    }

    pub fn has_loops(&self) -> bool {
        !self.loop_ends.is_empty()
    }

    /// Whether the control flow is reducible, that is, every cycle is a natural loop.
    pub fn is_reducible(&self) -> bool {
        self.blocks().all(|(position, block)| {
            block.successors().into_iter().all(|successor| self.edge_target(position, successor) > position)
        })
    }

    pub fn depth(&self, block: Block<'ir>) -> usize {
        self.loops[self.position(block)].len()
    }

    /// The position that an edge from the node `from` to the block `to` leads to. For a back edge, this is
    /// the loop's end marker.
    pub fn edge_target(&self, from: usize, to: Block<'ir>) -> usize {
        let position = self.position(to);
        self.loop_end(position).filter(|_| position <= from).unwrap_or(position)
    }
}

fn reverse_postorder<'ir>(function: Function<'ir>) -> Vec<Block<'ir>> {
    // Successors are popped from the back. One that ends in `unreachable` is visited last, so that it comes
    // first in the order and never has work-items waiting for it while others run on.
    let successors = |block: Block<'ir>| {
        let mut successors = block.successors();
        successors.sort_by_key(|successor| !successor.terminator().is(Opcode::LLVMUnreachable));
        successors
    };
    let entry = function.entry();
    let (mut order, mut seen) = (Vec::new(), FxHashSet::from_iter([entry]));
    let mut path = vec![(entry, successors(entry))];
    while let Some((block, remaining)) = path.last_mut() {
        match remaining.pop() {
            Some(next) if seen.insert(next) => path.push((next, successors(next))),
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
