//! Estimates the time that a work-item takes, to choose between tiles and scalar code.
//!
//! The unit is that of [`timing`](crate::analysis::timing).

use rustc_hash::FxHashMap;

use super::atomics;
use super::memory::{self, Pattern};
use super::operations::{self, Method};
use super::transpose::Run;
use crate::analysis::shapes::{Shapes, Step, UNIFORM};
use crate::analysis::timing::{ITEM_OVERHEAD, latency, scalar_cost, total};
use crate::analysis::{address, effects};
use crate::llvm::{Block, Layout, Opcode, Type, Value};
use crate::model::body::Tile;
use crate::model::primitive::{Primitives, Scope};
use crate::model::target::VectorIsa;

/// Ids, tests and the loop around a tile.
const TILE_OVERHEAD: f64 = 12.0;
const REFETCH: f64 = 8.0;
const GATHER_PER_LANE: f64 = 4.0;
/// Lanes leave a divergent loop at different times, and the last one sets the pace.
const DIVERGENCE_PER_DOUBLING: f64 = 0.05;

pub struct Estimator<'a> {
    pub shapes: &'a Shapes,
    pub primitives: &'a Primitives,
    pub tile: Tile,
    pub isa: VectorIsa,
    pub layout: Layout,
}

impl Estimator<'_> {
    /// What scalar code would take. Where neighbours share a cache line in a loop, each has to fetch it anew.
    pub fn scalar_per_item(&self) -> f64 {
        let order = &self.shapes.flow.order;
        let cost = |instruction: Value| {
            let is_shared = address::accessed_pointer(instruction).is_some()
                && order.depth(instruction.block()) > 0
                && self.pattern(instruction) == Access::Along(Pattern::Contiguous);
            scalar_cost(instruction) + if is_shared { REFETCH } else { 0.0 }
        };
        total(order, |block| block.instructions().map(cost).sum(), |_| 1.0) + ITEM_OVERHEAD
    }

    pub fn per_item(&self) -> f64 {
        let flow = &self.shapes.flow;
        let pressure = self.pressure();
        let available = f64::from(self.isa.register_count() - 3);
        let block_cost = |block: Block| {
            let masks = if self.is_unpredictable(block) { 3.0 * f64::from(self.tile.columns) } else { 0.0 };
            let cost = |instruction: Value| {
                let live = pressure[&instruction];
                self.instruction(instruction) * (1.0 + 3.0 * (live - available).max(0.0) / live.max(1.0))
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
        (total(&flow.order, block_cost, loop_factor) + TILE_OVERHEAD + self.exposed_latency())
            / f64::from(self.tile.items())
    }

    /// Whether each lane may leave the block its own way.
    fn is_unpredictable(&self, block: Block) -> bool {
        block.condition().is_some_and(|condition| self.shapes.of(condition).x == Step::Varying)
    }

    /// A core overlaps one tile's long chain with the next tile only in part.
    fn exposed_latency(&self) -> f64 {
        let order = &self.shapes.flow.order;
        let mut ready: FxHashMap<Value, f64> = FxHashMap::default();
        for instruction in order.blocks().flat_map(|(_, block)| block.instructions()) {
            if self.shapes.of(instruction).x == Step::Varying {
                let start = instruction
                    .operands()
                    .filter_map(|operand| ready.get(&operand).copied())
                    .fold(0.0, f64::max);
                ready.insert(instruction, start + latency(instruction));
            }
        }
        ready.into_values().fold(0.0, f64::max)
    }

    fn rows(&self, value: Value) -> f64 {
        if self.shapes.of(value).y == UNIFORM { 1.0 } else { self.tile.rows.into() }
    }

    /// The registers that one row of `ty` fills.
    fn registers(&self, ty: Type) -> f64 {
        let bits = if ty.is_sized() { self.layout.bits(ty) } else { 0 };
        f64::from(self.tile.columns)
            * (bits * u64::from(self.tile.lanes)).div_ceil(self.isa.register_bits().into()).max(1) as f64
    }

    /// The vector registers that are in use at each instruction.
    fn pressure(&self) -> FxHashMap<Value, f64> {
        let order = &self.shapes.flow.order;
        let instructions: Vec<Value> = order.blocks().flat_map(|(_, block)| block.instructions()).collect();
        let times: FxHashMap<Value, usize> = instructions.iter().copied().zip(0..).collect();
        let mut changes = vec![0.0; instructions.len() + 1];
        for (time, &value) in instructions.iter().enumerate() {
            let is_mask = value.ty().is_int() && value.ty().int_bits() == 1;
            if self.shapes.of(value).x == Step::Varying && !is_mask {
                // A value that goes round a loop shares its register with the phi.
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

    fn instruction(&self, instruction: Value) -> f64 {
        let (own, width) = (scalar_cost(instruction), f64::from(self.tile.width()));
        let varying = instruction.operands().filter(|&operand| !self.shapes.of(operand).x.is_fixed()).count();
        let lane_by_lane = width * (own + varying as f64 + f64::from(instruction.is_used()));
        let per_row = match self.shapes.of(instruction).x {
            _ if self.primitives.collective(instruction, Scope::SubGroup).is_some() => 8.0,
            // Index arithmetic mostly folds into addresses, or leaves the loop.
            Step::Fixed(_) if instruction.ty().is_int() && own == 1.0 => 0.3,
            Step::Fixed(_) => own,
            Step::Likely(_) => own + 1.0,
            Step::Varying if atomics::combiner(instruction, self.shapes).is_some() => own + 8.0,
            Step::Varying if effects::runs_for_each_item(instruction) => lane_by_lane,
            Step::Varying if address::accessed_pointer(instruction).is_some() => self.access(instruction),
            Step::Varying => {
                let is_uniform = |operand| self.shapes.of(operand).x == UNIFORM;
                let widest = instruction.operands().chain([instruction]).filter(|value| !value.is_constant());
                let registers = widest.map(|value| self.registers(value.ty())).fold(0.0, f64::max);
                match operations::method(instruction, self.isa, self.tile.lanes, is_uniform) {
                    _ if instruction.is(Opcode::LLVMPHI) || instruction.is(Opcode::LLVMBr) => 0.0,
                    Method::LaneByLane => lane_by_lane,
                    Method::Regroup => 0.0,
                    Method::Division if instruction.ty().int_bits() > 32 => lane_by_lane,
                    Method::Division => 3.0 * own * registers,
                    _ if instruction.is(Opcode::LLVMGetElementPtr) => registers / 2.0,
                    _ => own * registers,
                }
            }
        };
        self.rows(instruction) * per_row
    }

    fn access(&self, access: Value) -> f64 {
        let ty = address::accessed_value(access).ty();
        let registers = self.registers(ty);
        let elements = if ty.is_vector() { f64::from(ty.lanes()) } else { 1.0 };
        // Bandwidth between the caches is scarcer than arithmetic.
        2.0 * match self.pattern(access) {
            Access::Transposed(run) => {
                let (count, rows) =
                    if run == Run::Rows { (self.tile.rows, self.tile.rows) } else { (ty.lanes(), 1) };
                registers * f64::from(count.ilog2()) / 2.0 + f64::from(self.tile.width()) / f64::from(rows)
            }
            Access::Along(Pattern::Same) => 1.0,
            Access::Along(Pattern::Contiguous) => {
                // A loop mostly walks through more than the first cache holds.
                let in_loop = self.shapes.flow.order.depth(access.block()) > 0;
                registers * (if in_loop { 2.5 } else { 1.0 } + elements.log2() / 2.0)
            }
            Access::Along(Pattern::Reversed) => registers * 1.5,
            Access::Along(Pattern::Spaced(spacing)) => registers * f64::from(spacing),
            Access::Along(Pattern::Scattered) => {
                elements * f64::from(self.tile.width()) * GATHER_PER_LANE / 2.0
            }
        }
    }

    pub fn pattern(&self, access: Value) -> Access {
        let pointer = self.shapes.of(address::accessed_pointer(access).expect("this is an access"));
        let ty = address::accessed_value(access).ty();
        if let Some(run) = Run::of(pointer, ty, self.tile, self.layout) {
            return Access::Transposed(run);
        }
        Access::Along(match pointer.x.stride() {
            _ if !memory::is_regular(ty, self.layout) => Pattern::Scattered,
            Some(stride) if stride == self.layout.store_size(ty) as i64 => Pattern::Contiguous,
            stride => Pattern::of(stride, self.layout.size(ty.scalar()), self.isa),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Along(Pattern),
    Transposed(Run),
}
