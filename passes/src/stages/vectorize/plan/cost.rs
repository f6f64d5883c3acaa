//! Estimates the time that a work-item takes, to choose between tiles and scalar code.
//!
//! The unit is that of [`timing`](crate::analysis::timing). Gathers and scatters are priced by LLVM's cost
//! model, which knows whether the processor has them. Arithmetic is priced here, because LLVM's tables give
//! every processor with AVX2 the costs of Haswell.

use rustc_hash::FxHashMap;

use super::access::{Access, Pattern, Run};
use super::atomic_run::{AtomicRun, SWAP_BYTES};
use super::obstacles;
use super::operation::Operation;
use super::treatment::{Plan, Treatment};
use crate::analysis::address::{self, CACHE_LINE};
use crate::analysis::shapes::{Shapes, Step, UNIFORM};
use crate::analysis::timing::{ITEM_OVERHEAD, latency, longest_path, scalar_cost, total, vector_latency};
use crate::llvm::{Block, Function, Layout, Opcode, Type, Value};
use crate::model::body::Tile;
use crate::model::primitive::Operator;
use crate::model::routine::Routine;
use crate::model::target::Target;

/// The fixed cost of a tile: computing its ids, testing its assumptions, and the loop around it.
const TILE_OVERHEAD: f64 = 12.0;
/// What scalar code pays to fetch a cache line again, when the neighboring work-item last used it a whole
/// loop earlier.
const REFETCH: f64 = 8.0;
/// The cost per lane of a gather or a scatter, for touching a separate cache line. It is added to LLVM's
/// price for the instructions.
const SCATTERED_LANE: f64 = 2.75;
/// The share of a gather's cost that remains if it first tests whether its addresses are consecutive.
const FAILED_TESTS: f64 = 0.25;
/// The cost of the shuffles in a collective, or in combining the lanes' operands of an atomic.
const ACROSS_LANES: f64 = 8.0;
/// A divergent loop runs until its last lane leaves. This is the fraction by which it lengthens for each
/// doubling of the tile's width.
const DIVERGENCE_PER_DOUBLING: f64 = 0.05;

pub struct Estimator<'a, 'ir> {
    pub(super) plan: &'a Plan<'ir>,
    pub(super) shapes: &'a Shapes<'ir>,
    pub(super) tile: Tile,
    pub(super) function: Function<'ir>,
    pub(super) layout: Layout<'ir>,
    target: &'a Target,
    /// What an instruction costs in addition, as a multiple of itself, if all its values are spilled.
    spill_factor: f64,
}

impl<'a, 'ir> Estimator<'a, 'ir> {
    /// `function` is the region that the plan is for.
    pub fn new(plan: &'a Plan<'ir>, function: Function<'ir>, target: &'a Target) -> Estimator<'a, 'ir> {
        Estimator {
            plan,
            shapes: &plan.shapes,
            tile: plan.form.tile,
            target,
            spill_factor: 3.0,
            function,
            layout: function.module().layout(),
        }
    }

    pub fn with_cheap_spills(self) -> Self {
        Estimator { spill_factor: 0.5, ..self }
    }

    /// The time per work-item of scalar code. A contiguous access in a loop costs extra, because neighboring
    /// work-items share its cache lines but run one after another, and so each fetches them again.
    pub(super) fn scalar_per_item(&self) -> f64 {
        let order = &self.shapes.flow.order;
        let cost = |instruction: Value| {
            let is_shared = order.depth(instruction.block()) > 0
                && self.plan.access(instruction).is_some_and(Access::is_contiguous);
            scalar_cost(instruction) + if is_shared { REFETCH } else { 0.0 }
        };
        total(order, |block| block.instructions().map(cost).sum(), latency, |_| 1.0) + ITEM_OVERHEAD
    }

    pub fn per_item(&self) -> f64 {
        let flow = &self.shapes.flow;
        let pressure = self.pressure();
        let available = f64::from(self.target.isa.register_count() - 3);
        let block_cost = |block: Block| {
            let masks = if self.is_unpredictable(block) { 3.0 * f64::from(self.tile.columns) } else { 0.0 };
            let cost = |instruction: Value| {
                let (own, live) = (self.instruction(instruction), pressure[&instruction]);
                let spills = own * self.spill_factor * (live - available).max(0.0) / live.max(1.0);
                // However long a routine takes, a call only has to save what is live.
                let is_call = matches!(
                    self.plan.treatment(instruction),
                    Treatment::Wide(Operation::Routine(Routine::Math))
                );
                own + if is_call { spills.min(live) } else { spills }
            };
            masks + block.instructions().map(cost).sum::<f64>()
        };
        let loop_factor = |header: usize| {
            let end = flow.order.loop_end(header).unwrap_or(header);
            let mut blocks = flow.order.nodes[header..end].iter().filter_map(|node| node.block());
            let is_divergent =
                flow.arrivals[end].skip().is_some() && blocks.any(|block| self.is_unpredictable(block));
            if is_divergent {
                1.0 + DIVERGENCE_PER_DOUBLING * f64::from(self.tile.width().ilog2())
            } else {
                1.0
            }
        };
        let delay = |instruction: Value<'ir>| match self.shapes.of(instruction).x {
            Step::Varying => vector_latency(instruction),
            _ => latency(instruction),
        };
        (total(&flow.order, block_cost, delay, loop_factor) + TILE_OVERHEAD + self.exposed_latency())
            / f64::from(self.tile.items())
    }

    /// Whether the block's branch condition is varying, without even a guess that it is uniform.
    fn is_unpredictable(&self, block: Block<'ir>) -> bool {
        block.condition().is_some_and(|condition| self.shapes.of(condition).x == Step::Varying)
    }

    /// The latency of the longest dependency chain of varying values. It is charged to each tile, because a
    /// core overlaps such a chain with the next tile only in part.
    fn exposed_latency(&self) -> f64 {
        let delay = |value| if self.shapes.of(value).x == Step::Varying { latency(value) } else { 0.0 };
        longest_path(self.shapes.flow.order.blocks().map(|(_, block)| block), delay)
    }

    pub(super) fn rows(&self, value: Value<'ir>) -> f64 {
        if self.shapes.of(value).y == UNIFORM { 1.0 } else { self.tile.rows.into() }
    }

    /// The number of vector registers that a value of type `ty` takes for one row of the tile.
    pub(super) fn registers(&self, ty: Type<'ir>) -> f64 {
        let bits = if ty.is_sized() { self.layout.bits(ty) } else { 0 };
        f64::from(self.tile.columns)
            * (bits * u64::from(self.tile.lanes)).div_ceil(self.target.isa.register_bits().into()).max(1)
                as f64
    }

    /// The register pressure: the number of vector registers that are live at each instruction.
    fn pressure(&self) -> FxHashMap<Value<'ir>, f64> {
        let order = &self.shapes.flow.order;
        let instructions: Vec<Value> = order.blocks().flat_map(|(_, block)| block.instructions()).collect();
        let times: FxHashMap<Value, usize> = instructions.iter().copied().zip(0..).collect();
        let mut changes = vec![0.0; instructions.len() + 1];
        for (time, &value) in instructions.iter().enumerate() {
            let is_mask = value.ty().is_int() && value.ty().int_bits() == 1;
            if self.shapes.of(value).x == Step::Varying && !is_mask {
                // A value used by a loop's phi is live to the end of its block, and then shares the phi's
                // register.
                let last = value.users().filter_map(|user| times.get(&user).copied()).max().unwrap_or(time);
                let last = if last < time { times[&value.block().terminator()] } else { last };
                let weight = self.rows(value) * self.registers(value.ty());
                changes[time] += weight;
                changes[last] -= weight;
            }
        }
        let live = changes.into_iter().scan(0.0, |live, change| {
            *live += change;
            Some(*live)
        });
        instructions.into_iter().zip(live).collect()
    }

    /// The most registers that an operand or the result takes for one row.
    pub(super) fn widest_registers(&self, instruction: Value<'ir>) -> f64 {
        let values = instruction.operands().chain([instruction]).filter(|value| !value.is_constant());
        values.map(|value| self.registers(value.ty())).fold(0.0, f64::max)
    }

    /// The scalars that must be taken out of vectors or put into them, to run an instruction for one lane.
    pub(super) fn moved_per_lane(&self, instruction: Value<'ir>) -> f64 {
        let varying = instruction.operands().filter(|&operand| !self.shapes.of(operand).x.is_fixed());
        let moved = varying.chain(instruction.is_used().then_some(instruction));
        moved.map(|value| obstacles::scalar_count(value.ty()).unwrap_or(1) as f64).sum()
    }

    fn instruction(&self, instruction: Value<'ir>) -> f64 {
        let (own, width) = (scalar_cost(instruction), f64::from(self.tile.width()));
        let registers = || self.widest_registers(instruction);
        let per_row = match self.plan.treatment(instruction) {
            Treatment::Control => match self.shapes.of(instruction).x {
                Step::Fixed(_) => own,
                Step::Likely(_) => own + 1.0,
                Step::Varying => 0.0,
            },
            // Index arithmetic mostly folds into addressing modes, or is hoisted out of the loop.
            Treatment::Scalar | Treatment::Strided if instruction.ty().is_int() && own == 1.0 => 0.3,
            Treatment::Scalar | Treatment::Strided | Treatment::Pitched(_) => own,
            Treatment::Guessed(_) => own + 1.0,
            Treatment::Prefetch => 0.0,
            Treatment::Collective(_) | Treatment::FixedShuffle(_) => ACROSS_LANES,
            Treatment::Partner(_) => 6.0 * f64::from(self.tile.columns) + 3.0 * registers(),
            Treatment::CombinedAtomic(Operator::FAdd) => own + 4.0 * width,
            Treatment::CombinedAtomic(_) => own + ACROSS_LANES,
            Treatment::AtomicRun(AtomicRun { is_shared: false, .. }) => {
                5.0 * self.registers(instruction.ty())
            }
            Treatment::AtomicRun(_) => {
                own * (1.0 + width * (self.layout.size(instruction.ty()) as f64 / SWAP_BYTES as f64))
            }
            Treatment::LaneByLane => width * (own + self.moved_per_lane(instruction)),
            Treatment::Access(access) => self.access(instruction, *access),
            Treatment::Wide(Operation::Regroup) => 0.0,
            Treatment::Wide(Operation::Division | Operation::LongDivision) => 3.0 * own * registers(),
            Treatment::Wide(Operation::SharedDivision) => own * registers(),
            Treatment::Wide(_) if instruction.is(Opcode::LLVMGetElementPtr) => registers() / 2.0,
            Treatment::Wide(_) => own * registers(),
        };
        self.rows(instruction) * per_row
    }

    fn access(&self, instruction: Value<'ir>, access: Access) -> f64 {
        /// The cost of loading or storing one register. Cache bandwidth is scarcer than arithmetic.
        const PER_REGISTER: f64 = 2.0;
        let (ty, tile) = (address::accessed_value(instruction).ty(), self.tile);
        let registers = self.registers(ty);
        let elements = if ty.is_vector() { f64::from(ty.lanes()) } else { 1.0 };
        PER_REGISTER
            * match (access.transposed, access.pattern) {
                (Some(run), _) => {
                    let (count, rows) =
                        if run == Run::Rows { (tile.rows, tile.rows) } else { (ty.lanes(), 1) };
                    registers * f64::from(count.ilog2()) / 2.0 + f64::from(tile.width()) / f64::from(rows)
                }
                (_, Pattern::Same) => 1.0,
                (_, Pattern::Contiguous | Pattern::Interleaved) => {
                    // A loop usually walks through more data than the L1 cache holds. It pays for whole lines,
                    // and for one more to start a run of them.
                    let in_loop = self.shapes.flow.order.depth(instruction.block()) > 0;
                    let lines =
                        (self.layout.store_size(ty) * u64::from(tile.width())).div_ceil(CACHE_LINE) + 1;
                    registers * (1.0 + elements.log2() / 2.0) + if in_loop { 1.5 * lines as f64 } else { 0.0 }
                }
                (_, Pattern::Reversed) => registers * 1.5,
                (_, Pattern::Spaced(spacing)) => registers * f64::from(spacing),
                (_, Pattern::Scattered) => {
                    let vector = ty.scalar().vector(tile.lanes);
                    let instructions = self.target.machine.scattered_access_cost(
                        self.function,
                        vector,
                        instruction.is(Opcode::LLVMStore),
                    );
                    let share = if access.is_tested { FAILED_TESTS } else { 1.0 };
                    return share
                        * elements
                        * f64::from(tile.columns)
                        * (f64::from(instructions) + SCATTERED_LANE * f64::from(tile.lanes));
                }
            }
    }
}
