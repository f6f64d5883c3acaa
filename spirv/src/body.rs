//! A function's blocks and branches.
//!
//! Blocks are read in reverse postorder, so each value is made before any use but a phi's, however the producer
//! ordered them. Blocks that nothing reaches are left out. No instruction adds a block.

use rspirv::spirv::{Decoration, LoopControl, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::binary::{Id, Instruction};
use crate::ir::{Block, Metadata, Value};
use crate::outline::Function;
use crate::reader::Reader;
use crate::state::{Body, Lifetimes};
use crate::{Result, constants, require};

/// The edges between blocks, which are known by their positions in the function.
struct Graph {
    successors: Vec<Vec<usize>>,
    /// One for each edge from a block that is reached.
    predecessors: Vec<Vec<usize>>,
    /// The blocks that are reached, in reverse postorder.
    order: Vec<usize>,
    /// Each block's place in `order`.
    ranks: Vec<Option<usize>>,
}

impl Graph {
    fn new(successors: Vec<Vec<usize>>) -> Self {
        let (mut order, mut stack) = (Vec::new(), vec![(0, successors[0].iter())]);
        let mut is_seen = vec![false; successors.len()];
        is_seen[0] = true;
        while let Some((block, rest)) = stack.last_mut() {
            match rest.find(|&&next| !is_seen[next]) {
                Some(&next) => {
                    is_seen[next] = true;
                    stack.push((next, successors[next].iter()));
                }
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        let (mut predecessors, mut ranks) =
            (vec![Vec::new(); successors.len()], vec![None; successors.len()]);
        for (rank, &block) in order.iter().enumerate() {
            ranks[block] = Some(rank);
            successors[block].iter().for_each(|&next| predecessors[next].push(block));
        }
        Self { successors, predecessors, order, ranks }
    }

    /// The blocks that end an iteration of the loop whose control is in `block`. That is the loop's header, or
    /// for some producers the block that branches back to it.
    fn latches(&self, block: usize) -> Vec<usize> {
        let goes_back = |from: usize, to: usize| self.ranks[to] <= self.ranks[from];
        let mut latches =
            Vec::from_iter(self.predecessors[block].iter().copied().filter(|&from| goes_back(from, block)));
        if latches.is_empty() && self.successors[block].iter().any(|&to| goes_back(block, to)) {
            latches.push(block);
        }
        latches
    }
}

impl<'a> Reader<'a> {
    pub fn body(&mut self) -> Result<&mut Body<'a>> {
        Ok(self.body.as_mut().ok_or("the instruction belongs in a function")?)
    }

    pub fn read_body(&mut self, source: &'a Function<'a>) -> Result {
        let (outline, ir, id) = (self.outline, self.ir, source.head.id);
        let function = self.value(id)?.as_function().ok_or("it is no function")?;
        let graph = self.graph(source)?;
        require(graph.predecessors[0].is_empty(), "a branch leads to its first block")?;
        let prologue = ir.add_block(function);
        let reached = source.blocks.iter().zip(&graph.ranks).filter(|(_, rank)| rank.is_some());
        let mut body = Body {
            values: FxHashMap::default(),
            prologue,
            packed: FxHashSet::default(),
            volatile: FxHashSet::default(),
            lifetimes: Lifetimes::default(),
            blocks: reached.map(|(block, _)| (block.label, ir.add_block(function))).collect(),
            phis: Vec::new(),
        };
        for (parameter, value) in source.parameters.iter().zip(function.parameters()) {
            value.set_name(outline.name(parameter.id));
            body.values.insert(parameter.id, value);
            body.volatile.extend(outline.has(parameter.id, Decoration::Volatile).then_some(parameter.id));
        }
        self.body = Some(body);
        self.lines.enter_function(source, function)?;

        ir.move_to_end(prologue);
        if let Some(mode) = self.lacking_mode(id).or_else(|| self.lacking_function_mode(id)) {
            self.builtin(&mode, ir.void(), &[])?;
        }
        let (mut terminators, mut loops) = (FxHashMap::default(), Vec::new());
        for &position in &graph.order {
            let (terminator, hint) = self.read_block(source, position)?;
            terminators.insert(position, terminator);
            loops.extend(hint.map(|hint| (position, hint)));
        }
        for (position, hint) in loops {
            let node = ir.distinct_node(&[hint]);
            graph
                .latches(position)
                .iter()
                .for_each(|latch| ir.attach_node(terminators[latch], "llvm.loop", node));
        }
        for (instruction, position, phi) in std::mem::take(&mut self.body()?.phis) {
            let from = graph.predecessors[position].iter().map(|&from| source.blocks[from].label);
            self.fill_phi(instruction, phi, from).map_err(|cause| instruction.blame(cause))?;
        }
        ir.set_location(None);
        ir.move_to_end(prologue);
        ir.jump(self.block(source.blocks[0].label)?);
        self.body.take().into_iter().for_each(|body| body.lifetimes.finish());
        Ok(())
    }

    /// `SPV_INTEL_float_controls2` sets modes with decorations, in which the default has the number 0.
    fn lacking_function_mode(&self, function: Id) -> Option<String> {
        use Decoration::*;
        let is_set = |mode: &Decoration| {
            self.outline.decorations(function, *mode as u32).any(|words| words.get(1) != Some(&0))
        };
        let modes = [FunctionRoundingModeINTEL, FunctionDenormModeINTEL, FunctionFloatingPointModeINTEL];
        modes.into_iter().find(is_set).map(|mode| format!("{mode:?}"))
    }

    fn graph(&mut self, function: &Function) -> Result<Graph> {
        let positions: FxHashMap<Id, usize> =
            function.blocks.iter().map(|block| block.label).zip(0..).collect();
        let mut successors = Vec::new();
        for terminator in function.blocks.iter().filter_map(|block| block.body.last()) {
            let position = |label| {
                positions.get(&label).copied().ok_or_else(|| format!("%{label} is no block of this function"))
            };
            let targets =
                self.targets(terminator).and_then(|labels| labels.into_iter().map(position).collect());
            successors.push(targets.map_err(|cause| terminator.blame(cause))?);
        }
        Ok(Graph::new(successors))
    }

    fn targets(&mut self, terminator: &Instruction) -> Result<Vec<Id>> {
        Ok(match terminator.op() {
            Some(Op::Branch) => terminator.first::<1>()?.to_vec(),
            Some(Op::BranchConditional) => terminator.first::<3>()?[1..].to_vec(),
            Some(Op::Switch) => {
                let cases = self.cases(terminator)?.into_iter().map(|(_, label)| label);
                cases.chain([terminator.first::<2>()?[1]]).collect()
            }
            _ => Vec::new(),
        })
    }

    fn cases(&mut self, switch: &Instruction) -> Result<Vec<(Value, Id)>> {
        let ([selector, _], cases) = switch.split()?;
        let ty = self.ty(self.type_id_of(selector)?)?;
        let words = ty.int_bits().ok_or("the selector is not an integer")?.div_ceil(32) as usize;
        require(cases.len() % (words + 1) == 0, "an operand is missing")?;
        cases
            .chunks(words + 1)
            .map(|case| Ok((constants::integer(ty, &case[..words])?, case[words])))
            .collect()
    }

    fn block(&mut self, label: Id) -> Result<Block> {
        Ok(*self.body()?.blocks.get(&label).ok_or("a label is of no block")?)
    }

    /// Gives the block's terminator, and the hint that it has for a loop.
    fn read_block(
        &mut self,
        function: &'a Function<'a>,
        position: usize,
    ) -> Result<(Value, Option<Metadata>)> {
        let source = &function.blocks[position];
        self.ir.move_to_end(self.block(source.label)?);
        self.lines.enter_block();
        let (terminator, instructions) = source.body.split_last().ok_or("a block is empty")?;
        let mut hint = None;
        for instruction in instructions {
            let read = match instruction.op() {
                _ if self.outline.is_remark(instruction) => self.lines.follow(instruction),
                Some(Op::LoopMerge) => {
                    instruction.split::<2>().map(|(_, control)| hint = self.loop_hint(control))
                }
                Some(Op::LoopControlINTEL) => {
                    hint = self.loop_hint(&instruction.operands);
                    Ok(())
                }
                _ => self.read_instruction(instruction, position),
            };
            read.map_err(|cause| instruction.blame(cause))?;
        }
        Ok((self.terminate(terminator).map_err(|cause| terminator.blame(cause))?, hint))
    }

    fn read_instruction(&mut self, instruction: &'a Instruction, position: usize) -> Result {
        let result = if instruction.is(Op::Phi) {
            let phi = self.ir.phi(self.ty(instruction.result_type)?)?;
            self.body()?.phis.push((instruction, position, phi));
            Some(phi)
        } else {
            self.lower(instruction)?
        };
        if let Some(value) = result.filter(|_| instruction.result_type != 0) {
            self.checked(instruction, value)?;
            if !value.ty().is_void() {
                self.body()?.values.insert(instruction.id, value);
            }
        }
        Ok(())
    }

    /// SPIR-V names each predecessor once, and LLVM once for each edge.
    fn fill_phi(
        &mut self,
        instruction: &Instruction,
        phi: Value,
        from: impl ExactSizeIterator<Item = Id>,
    ) -> Result {
        self.budget.spend(from.len() as u64)?;
        let pairs = instruction.operands.as_chunks().0.iter();
        let values: FxHashMap<Id, Id> = pairs.map(|&[value, label]| (label, value)).collect();
        for label in from {
            let value =
                values.get(&label).ok_or_else(|| format!("there is no value for the block %{label}"))?;
            self.ir.add_incoming(phi, self.value(*value)?, self.block(label)?)?;
        }
        Ok(())
    }

    fn terminate(&mut self, terminator: &Instruction) -> Result<Value> {
        let ir = self.ir;
        match terminator.op() {
            Some(Op::Branch) => Ok(ir.jump(self.block(terminator.first::<1>()?[0])?)),
            Some(Op::BranchConditional) => {
                let ([condition, yes, no], weights) = terminator.split()?;
                let branch = ir.branch(self.value(condition)?, self.block(yes)?, self.block(no)?)?;
                if let &[yes, no] = weights {
                    ir.attach(branch, "prof", &[ir.text("branch_weights"), ir.number(yes), ir.number(no)]);
                }
                Ok(branch)
            }
            Some(Op::Switch) => {
                let [selector, default] = terminator.first()?;
                let cases =
                    self.cases(terminator)?.into_iter().map(|(case, label)| Ok((case, self.block(label)?)));
                let cases = cases.collect::<Result<Vec<_>>>()?;
                ir.switch(self.value(selector)?, self.block(default)?, &cases)
            }
            Some(Op::Return) => Ok(ir.leave(None)),
            Some(Op::ReturnValue) => Ok(ir.leave(Some(self.operands::<1>(terminator)?[0]))),
            _ => Ok(ir.unreachable()),
        }
    }

    fn loop_hint(&self, words: &[u32]) -> Option<Metadata> {
        let ir = self.ir;
        let (&mask, operands) = words.split_first()?;
        let control = LoopControl::from_bits_retain(mask);
        // Each control from `DependencyLength` on has one operand, in the order of their bits.
        let earlier = mask & (LoopControl::PARTIAL_COUNT.bits() - LoopControl::DEPENDENCY_LENGTH.bits());
        let count = operands
            .get(earlier.count_ones() as usize)
            .filter(|_| control.contains(LoopControl::PARTIAL_COUNT));
        match count {
            _ if control.contains(LoopControl::DONT_UNROLL) || count == Some(&1) => {
                Some(ir.node(&[ir.text("llvm.loop.unroll.disable")]))
            }
            Some(&count @ 2..) => Some(ir.node(&[ir.text("llvm.loop.unroll.count"), ir.number(count)])),
            _ => {
                control.contains(LoopControl::UNROLL).then(|| ir.node(&[ir.text("llvm.loop.unroll.enable")]))
            }
        }
    }
}
