//! Emits the control flow of a vectorized function.
//!
//! Each block is emitted in up to two modes, as far as it is reachable in each. In the *unanimous* mode all
//! work-items are active and nothing is masked; a divergent branch stays a real branch if, at run time, they
//! all agree. If they do not, control crosses to the *masked* mode, which is linearized as the
//! [`Flow`](crate::analysis::shapes::Flow) says, and crosses back once all have reconverged.
//!
//! ```text
//!      unanimous          masked
//!     +--> body              body <--+
//!     |     |                 |      |
//!     +-- i < n ? --mixed--> i < n ? -+  while any lane goes on
//!    all    | none            |
//!          exit <-------------+
//! ```
//!
//! The unanimous copy pays off even where the hardware has masks: some cores do not prefetch for masked
//! loads.
//!
//! Each node's masks, and each phi, live in stack slots that the incoming edges write. A masked edge into a
//! join merges its lanes with what the slot holds; any other edge overwrites the slot.

use rustc_hash::FxHashMap;

use super::values::{Field, Row};
use super::widener::Widener;
use super::{instruction, wide};
use crate::analysis::order::Node;
use crate::analysis::shapes::{Flow, Step};
use crate::emit::control::LIKELY;
use crate::emit::lanes;
use crate::llvm::{Block, Builder, Opcode, Predicate, Value};
use crate::model::inputs::Input;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mode {
    Unanimous,
    Masked,
}

pub struct Linearizer<'a, 'ir> {
    widener: Widener<'a, 'ir>,
    flow: &'a Flow<'ir>,
    /// The first emitted block of each node, in each mode in which it has been reached so far.
    starts: FxHashMap<(Mode, usize), Block<'ir>>,
    unwritten: Vec<(Mode, usize)>,
    entry_masks: Vec<Value<'ir>>,
    /// For each node, a stack slot for each column's mask. A node that all work-items reach together has
    /// none.
    mask_slots: Vec<Vec<Value<'ir>>>,
    phi_slots: FxHashMap<Value<'ir>, Vec<Row<'ir>>>,
}

impl<'a, 'ir> Linearizer<'a, 'ir> {
    pub fn emit(widener: Widener<'a, 'ir>) {
        let (builder, flow) = (&widener.builder, &widener.shapes.flow);
        let mask_type = builder.module.int(1).vector(widener.lanes());
        let entry_mask = |_| match widener.plan.form.is_partial {
            true => lanes::first_lanes(builder, Input::Remaining.of(builder.function()), widener.lanes()),
            false => mask_type.all_ones(),
        };
        let empty_slot = |_| {
            let slot = builder.stack_slot(mask_type);
            builder.store(mask_type.zero(), slot);
            slot
        };
        let slots =
            |is_complete| if is_complete { Vec::new() } else { widener.columns().map(empty_slot).collect() };
        let phis = flow.order.blocks().flat_map(|(_, block)| block.phis());
        let mut this = Linearizer {
            flow,
            starts: FxHashMap::default(),
            unwritten: Vec::new(),
            entry_masks: widener.columns().map(entry_mask).collect(),
            mask_slots: flow.arrivals.iter().map(|arrival| slots(arrival.is_complete())).collect(),
            phi_slots: phis.map(|phi| (phi, slots_for(&widener, phi))).collect(),
            widener,
        };
        this.jump(Mode::Masked, 0);
        while let Some((mode, position)) = this.unwritten.pop() {
            this.node(mode, position);
        }
        this.widener.values.write_slots();
    }

    fn builder(&self) -> &Builder<'ir> {
        &self.widener.builder
    }

    fn start(&mut self, mut mode: Mode, position: usize) -> Block<'ir> {
        if self.flow.arrivals[position].is_complete() && !self.widener.plan.form.is_partial {
            mode = Mode::Unanimous;
        }
        *self.starts.entry((mode, position)).or_insert_with(|| {
            self.unwritten.push((mode, position));
            self.widener.builder.function().append_block(if mode == Mode::Masked { "masked" } else { "all" })
        })
    }

    fn jump(&mut self, mode: Mode, position: usize) -> Value<'ir> {
        let start = self.start(mode, position);
        self.builder().jump(start)
    }

    fn node(&mut self, mode: Mode, position: usize) {
        self.builder().move_to(self.starts[&(mode, position)]);
        self.widener.masks =
            if mode == Mode::Masked { self.arrive(position) } else { self.entry_masks.clone() };
        let block = match self.flow.order.nodes[position] {
            Node::Block(block) => block,
            Node::LoopEnd { header } => {
                if mode == Mode::Masked {
                    self.add_lanes(header, &self.widener.masks);
                }
                return self.jump(mode, header).unroll_only_if_constant();
            }
        };
        for phi in block.phis() {
            let clears = self.flow.mixes_edges(position);
            let rows = self.phi_slots[&phi].iter().map(|slots| self.take(slots, clears)).collect();
            self.widener.values.define(phi, rows);
        }
        let terminator = block.terminator();
        for instruction in
            block.instructions().filter(|&value| !value.is(Opcode::LLVMPHI) && value != terminator)
        {
            instruction::emit(&mut self.widener, instruction);
        }
        self.builder().set_location(terminator.location());
        let last = self.builder().block();
        self.leave(mode, block);
        self.widener.values.end_block(last);
    }

    /// Loads the node's masks, and emits a branch that skips the node if no lane is active.
    fn arrive(&mut self, position: usize) -> Vec<Value<'ir>> {
        let arrival = &self.flow.arrivals[position];
        if arrival.is_complete() {
            return self.entry_masks.clone();
        }
        let skip = arrival.skip().map(|skip| self.start(Mode::Masked, skip));
        let (builder, ty) = (self.builder(), self.entry_masks[0].ty());
        let masks: Vec<Value> =
            self.mask_slots[position].iter().map(|&slot| builder.load(ty, slot)).collect();
        if let Some(skip) = skip {
            self.mask_slots[position].iter().for_each(|&slot| _ = builder.store(ty.zero(), slot));
            let active = builder.new_block("active");
            builder.branch(self.any(&masks), active, skip);
            builder.move_to(active);
        }
        masks
    }

    fn any(&self, masks: &[Value<'ir>]) -> Value<'ir> {
        let builder = self.builder();
        lanes::any(builder, masks[1..].iter().fold(masks[0], |union, &mask| builder.or(union, mask)))
    }

    fn leave(&mut self, mode: Mode, block: Block<'ir>) {
        match (block.condition(), block.terminator().opcode()) {
            (_, Some(Opcode::LLVMRet)) => _ = self.builder().ret_void(),
            (_, Some(Opcode::LLVMUnreachable)) => _ = self.builder().unreachable(),
            (None, _) => self.take_edge(mode, block, 0),
            (Some(condition), _) if !self.widener.shapes.is_divergent(block) => {
                self.branch(mode, block, self.widener.first(condition, 0));
            }
            (Some(condition), _) => {
                if mode == Mode::Unanimous {
                    self.branch_if_agreed(block, condition);
                }
                self.diverge(block, condition);
            }
        }
    }

    fn target(&self, block: Block<'ir>, edge: usize) -> usize {
        self.flow.order.edge_target(self.flow.order.position(block), block.successors()[edge])
    }

    fn next(&self, block: Block<'ir>, targets: &[usize]) -> usize {
        self.flow.arrivals[self.flow.order.position(block)].next(targets)
    }

    /// Emits an edge that all active work-items take.
    fn take_edge(&mut self, mode: Mode, block: Block<'ir>, edge: usize) {
        let target = self.target(block, edge);
        if mode == Mode::Unanimous {
            self.write_phis(block, edge, None);
            self.jump(mode, target);
        } else {
            self.write_phis(block, edge, Some(&self.widener.masks));
            self.add_lanes(target, &self.widener.masks);
            self.jump(mode, self.next(block, &[target]));
        }
    }

    fn branch(&mut self, mode: Mode, block: Block<'ir>, condition: Value<'ir>) {
        let edges = [self.builder().new_block("edge"), self.builder().new_block("edge")];
        self.builder().branch(condition, edges[0], edges[1]);
        for (edge, start) in edges.into_iter().enumerate() {
            self.builder().move_to(start);
            self.take_edge(mode, block, edge);
        }
    }

    /// Emits the unmasked branch for the case that all work-items agree on `condition`. Leaves the builder in
    /// the block that is reached if they disagree.
    fn branch_if_agreed(&mut self, block: Block<'ir>, condition: Value<'ir>) {
        let leave_if = |this: &mut Self, test: Value, odds: Option<u32>, leave: &dyn Fn(&mut Self)| {
            let [mixed, agreed] = ["mixed", "agreed"].map(|name| this.builder().new_block(name));
            let weights = odds.map(|odds| this.builder().module.branch_odds(odds));
            this.builder().branch(test, agreed, mixed).set_metadata("prof", weights);
            this.builder().move_to(agreed);
            leave(this);
            this.builder().move_to(mixed);
        };
        let shapes = self.widener.shapes;
        if shapes.of(condition).x == Step::Varying {
            for (edge, others) in self.conditions(condition).iter().rev().enumerate() {
                let nobody_else = self.builder().not(self.any(others));
                leave_if(self, nobody_else, None, &|this| this.take_edge(Mode::Unanimous, block, edge));
            }
            return;
        }
        // When `id` has a stride, all work-items can agree on `id == n` only if it is false. The other edge
        // then needs no unanimous copy.
        let is_comparison = condition.is(Opcode::LLVMICmp) && shapes.guessed(condition).x;
        let only_edge = match is_comparison.then(|| condition.predicate()) {
            Some(Predicate::LLVMIntEQ) => Some(1),
            Some(Predicate::LLVMIntNE) => Some(0),
            _ => None,
        };
        leave_if(self, self.widener.holds(condition, 0), LIKELY, &|this| match only_edge {
            Some(edge) => this.take_edge(Mode::Unanimous, block, edge),
            None => this.branch(Mode::Unanimous, block, this.widener.first(condition, 0)),
        });
    }

    /// For each edge, the active lanes of each column that take it.
    fn conditions(&self, condition: Value<'ir>) -> [Vec<Value<'ir>>; 2] {
        let builder = self.builder();
        let taken = self.widener.vectors(condition, 0);
        let not_taken = taken.iter().map(|&taken| builder.not(taken)).collect();
        let active = |lanes: Vec<Value<'ir>>| {
            self.widener.masks.iter().zip(lanes).map(|(&mask, lanes)| builder.both(mask, lanes)).collect()
        };
        [taken, not_taken].map(active)
    }

    fn diverge(&mut self, block: Block<'ir>, condition: Value<'ir>) {
        let targets = [0, 1].map(|edge| self.target(block, edge));
        for (edge, masks) in self.conditions(condition).iter().enumerate() {
            self.write_phis(block, edge, Some(masks));
            self.add_lanes(targets[edge], masks);
        }
        self.jump(Mode::Masked, self.next(block, &targets));
    }

    fn add_lanes(&self, position: usize, masks: &[Value<'ir>]) {
        let builder = self.builder();
        let is_join = self.flow.arrivals[position].is_join;
        for (&slot, &mask) in self.mask_slots[position].iter().zip(masks) {
            builder.store(if is_join { builder.or(builder.load(mask.ty(), slot), mask) } else { mask }, slot);
        }
    }

    fn write_phis(&self, from: Block<'ir>, edge: usize, masks: Option<&[Value<'ir>]>) {
        let (builder, widener, to) = (self.builder(), &self.widener, from.successors()[edge]);
        let masks = masks.filter(|_| self.flow.mixes_edges(self.flow.order.position(to)));
        for phi in to.phis() {
            let value = phi.incoming_from(from);
            for (row, slots) in self.phi_slots[&phi].iter().enumerate() {
                for &(field, slot) in slots {
                    let new = match field {
                        Field::First => widener.first(value, row),
                        Field::Holds => widener.holds(value, row),
                        Field::Column(column) => {
                            let new = widener.vector(value, (row, column));
                            masks.map_or(new, |masks| {
                                wide::blend(builder, masks[column], new, builder.load(new.ty(), slot))
                            })
                        }
                    };
                    builder.store(new, slot);
                }
            }
        }
    }

    /// Loads a phi's value from its slots. If `clears` is set, the slots are then overwritten with poison,
    /// which tells LLVM that the next blend into them does not depend on this value.
    fn take(&self, slots: &Row<'ir>, clears: bool) -> Row<'ir> {
        let builder = self.builder();
        let take = |&(field, slot): &(Field, Value<'ir>)| {
            let value = builder.load(slot.allocated_type(), slot);
            if clears {
                builder.store(value.ty().poison(), slot);
            }
            (field, value)
        };
        slots.iter().map(take).collect()
    }
}

fn slots_for<'ir>(widener: &Widener<'_, 'ir>, phi: Value<'ir>) -> Vec<Row<'ir>> {
    let columns = widener.columns().map(Field::Column);
    let fields: Vec<Field> = match widener.shapes.of(phi).x {
        Step::Fixed(_) => vec![Field::First],
        Step::Likely(_) => columns.chain([Field::First, Field::Holds]).collect(),
        Step::Varying => columns.collect(),
    };
    let slot = |&field: &Field| (field, widener.builder.stack_slot(widener.field_type(phi, field)));
    widener.rows_of(phi).map(|_| fields.iter().map(slot).collect()).collect()
}
