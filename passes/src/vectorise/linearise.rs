//! Emits the control flow of a vectorised function, as [`Flow`](crate::shapes::Flow) lays it out.
//!
//! Each node's mask, and each phi, lives in stack slots that the edges into it write. An edge into a
//! join adds its lanes to what is there; any other replaces it. `mem2reg` makes SSA form of them.

use rustc_hash::FxHashMap;

use super::wide;
use super::widener::{Row, Widener};
use crate::lanes;
use crate::llvm::{Block, Builder, Opcode, Value};
use crate::regions::inputs::Input;
use crate::shapes::{Node, Step};

pub struct Lineariser<'a> {
    widener: Widener<'a>,
    /// Where each node's code starts.
    starts: Vec<Block>,
    entry_masks: Vec<Value>,
    /// Empty for a node at which all work-items are.
    mask_slots: Vec<Vec<Value>>,
    phi_slots: FxHashMap<Value, Vec<Row>>,
}

impl<'a> Lineariser<'a> {
    pub fn emit(widener: Widener<'a>) {
        let (builder, flow) = (&widener.builder, &widener.shapes.flow);
        let function = builder.function();
        let mask_type = builder.module.int(1).vector(widener.lanes());
        let entry_mask = |_| match widener.form.is_partial {
            true => lanes::first_lanes(builder, Input::Remaining.of(function), widener.lanes()),
            false => mask_type.all_ones(),
        };
        let empty_slot = |_| {
            let slot = builder.variable(mask_type);
            builder.store(mask_type.zero(), slot);
            slot
        };
        let slots =
            |is_complete| if is_complete { Vec::new() } else { widener.columns().map(empty_slot).collect() };
        let name =
            |node: &Node| if let Node::Block(block) = node { block.as_value().name() } else { "next".into() };
        let phis = flow.order.blocks().flat_map(|(_, block)| block.phis());
        let mut this = Lineariser {
            starts: flow.order.nodes.iter().map(|node| function.append_block(&name(node))).collect(),
            entry_masks: widener.columns().map(entry_mask).collect(),
            mask_slots: flow.arrivals.iter().map(|arrival| slots(arrival.is_complete())).collect(),
            phi_slots: phis.map(|phi| (phi, slots_for(&widener, phi))).collect(),
            widener,
        };
        this.builder().jump(this.starts[0]);
        (0..this.starts.len()).for_each(|position| this.node(position));
        function.remove_unreachable_blocks();
        function.repair_dominance();
    }

    fn builder(&self) -> &Builder {
        &self.widener.builder
    }

    fn node(&mut self, position: usize) {
        let flow = &self.widener.shapes.flow;
        self.builder().move_to(self.starts[position]);
        self.widener.masks = self.arrive(position);
        let block = match flow.order.nodes[position] {
            Node::Block(block) => block,
            Node::LoopEnd { header } => {
                self.add_lanes(header, &self.widener.masks);
                self.builder().jump(self.starts[header]).forbid_unrolling();
                return;
            }
        };
        for phi in block.phis() {
            let rows = self.phi_slots[&phi]
                .iter()
                .map(|slots| self.take(slots, flow.mixes_edges(position)))
                .collect();
            self.widener.values.insert(phi, rows);
        }
        let terminator = block.terminator();
        for instruction in
            block.instructions().filter(|&value| !value.is(Opcode::LLVMPHI) && value != terminator)
        {
            self.widener.instruction(instruction);
        }
        self.builder().set_location(terminator.location());
        self.leave(position, block);
    }

    /// Takes the node's masks, and passes it by if they are empty.
    fn arrive(&self, position: usize) -> Vec<Value> {
        let builder = self.builder();
        let arrival = &self.widener.shapes.flow.arrivals[position];
        if arrival.is_complete() {
            return self.entry_masks.clone();
        }
        let ty = self.entry_masks[0].ty();
        let masks: Vec<Value> =
            self.mask_slots[position].iter().map(|&slot| builder.load(ty, slot)).collect();
        if let Some(skip) = arrival.skip() {
            self.mask_slots[position].iter().for_each(|&slot| _ = builder.store(ty.zero(), slot));
            let union = masks
                .iter()
                .copied()
                .reduce(|union, mask| builder.or(union, mask))
                .expect("there is a column");
            let active = builder.new_block("active");
            builder.branch(lanes::any(builder, union), active, self.starts[skip]);
            builder.move_to(active);
        }
        masks
    }

    fn leave(&self, position: usize, block: Block) {
        let (builder, shapes) = (self.builder(), self.widener.shapes);
        let flow = &shapes.flow;
        let masks = &self.widener.masks;
        let successors = block.successors();
        let targets: Vec<usize> = successors.iter().map(|&to| flow.order.edge_target(position, to)).collect();
        let go = |targets: &[usize]| builder.jump(self.starts[flow.arrivals[position].next(targets)]);
        let take_edge = |edge: usize, masks: &[Value]| {
            self.write_phis(block, successors[edge], masks);
            self.add_lanes(targets[edge], masks);
        };
        match (block.condition(), block.terminator().opcode()) {
            (_, Some(Opcode::LLVMRet)) => _ = builder.ret_void(),
            (_, Some(Opcode::LLVMUnreachable)) => _ = builder.unreachable(),
            (None, _) => {
                take_edge(0, masks);
                go(&targets);
            }
            (Some(condition), _) if shapes.is_divergent(block) => {
                let taken = self.widener.vectors(condition, 0);
                let not_taken: Vec<Value> = taken.iter().map(|&taken| builder.not(taken)).collect();
                for (edge, conditions) in [taken, not_taken].into_iter().enumerate() {
                    let both = |(&mask, condition)| builder.both(mask, condition);
                    take_edge(edge, &masks.iter().zip(conditions).map(both).collect::<Vec<_>>());
                }
                go(&targets);
            }
            (Some(condition), _) => {
                let edges = [builder.new_block("edge"), builder.new_block("edge")];
                builder.branch(self.widener.first(condition, 0), edges[0], edges[1]);
                for edge in 0..2 {
                    builder.move_to(edges[edge]);
                    take_edge(edge, masks);
                    go(&targets[edge..=edge]);
                }
            }
        }
    }

    fn add_lanes(&self, position: usize, masks: &[Value]) {
        let builder = self.builder();
        let is_join = self.widener.shapes.flow.arrivals[position].is_join;
        for (&slot, &mask) in self.mask_slots[position].iter().zip(masks) {
            builder.store(if is_join { builder.or(builder.load(mask.ty(), slot), mask) } else { mask }, slot);
        }
    }

    fn write_phis(&self, from: Block, to: Block, masks: &[Value]) {
        let (builder, widener) = (self.builder(), &self.widener);
        let flow = &widener.shapes.flow;
        let blends = flow.mixes_edges(flow.order.position(to));
        for phi in to.phis() {
            let (value, _) =
                phi.incoming().find(|&(_, block)| block == from).expect("a phi has a value for each edge");
            for (row, slots) in self.phi_slots[&phi].iter().enumerate() {
                slots.first.into_iter().for_each(|slot| _ = builder.store(widener.first(value, row), slot));
                slots.holds.into_iter().for_each(|slot| _ = builder.store(widener.holds(value, row), slot));
                for (column, &slot) in slots.columns.iter().enumerate() {
                    let new = widener.vector(value, (row, column));
                    let blend = || wide::blend(builder, masks[column], new, builder.load(new.ty(), slot));
                    builder.store(if blends { blend() } else { new }, slot);
                }
            }
        }
    }

    /// Clearing a join's slots tells LLVM that the next blend does not depend on this one.
    fn take(&self, slots: &Row, clears: bool) -> Row {
        let builder = self.builder();
        let take = |slot: Value| {
            let value = builder.load(slot.allocated_type(), slot);
            if clears {
                builder.store(value.ty().poison(), slot);
            }
            value
        };
        Row {
            first: slots.first.map(take),
            holds: slots.holds.map(take),
            columns: slots.columns.iter().copied().map(take).collect(),
        }
    }
}

fn slots_for(widener: &Widener, phi: Value) -> Vec<Row> {
    let builder = &widener.builder;
    let step = widener.shapes.of(phi).x;
    let vector = |_| builder.variable(wide::type_of(builder.module, phi.ty(), widener.lanes()));
    let row = |_| Row {
        first: step.stride().map(|_| builder.variable(phi.ty())),
        holds: matches!(step, Step::Likely(_)).then(|| builder.variable(builder.module.int(1))),
        columns: if step.is_fixed() { Vec::new() } else { widener.columns().map(vector).collect() },
    };
    widener.rows_of(phi).map(row).collect()
}
