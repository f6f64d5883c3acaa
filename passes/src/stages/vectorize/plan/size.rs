//! Estimates how many machine instructions a plan becomes. LLVM's time is roughly in proportion to that.

use super::access::{Access, Pattern, Run};
use super::budget::Offer;
use super::cost::Estimator;
use super::operation::{self, Operation};
use super::treatment::{self, Treatment};
use crate::analysis::address;
use crate::analysis::shapes::Step;
use crate::llvm::{Block, Opcode, Value};
use crate::model::primitive::{Collective, Operator};

/// LLVM's time grows with the square of a function's blocks, and of a block's instructions. At these numbers
/// it has about doubled, and so the size counts twice.
const MANY_BLOCKS: f64 = 800.0;
const LONG_BLOCK: f64 = 8_000.0;
/// The loop around a form, with the ids and the tests of its tile.
const FORM: f64 = 20.0;
/// Computing, testing and merging the masks of a divergent branch, for one register of lanes.
const DIVERGENT_BRANCH: f64 = 8.0;
/// A gather or a scatter of one register of lanes, with its addresses.
const SCATTERED: f64 = 10.0;
/// The test that a guessed stride holds.
const GUESS: f64 = 4.0;
/// The loops and spills with which scalar code performs a sub-group collective.
const STEP: f64 = 80.0;
/// A loop over the active lanes.
const LANE_LOOP: f64 = 10.0;

impl<'ir> Estimator<'_, 'ir> {
    /// The time and the size of scalar code for the plan's region.
    pub fn scalar(&self) -> Offer {
        let is_collective = |&value: &Value<'ir>| {
            matches!(self.plan.treatment(value), Treatment::Collective(_) | Treatment::FixedShuffle(_))
        };
        let steps = self.plan.instructions().filter(is_collective).count();
        Offer {
            cost: self.scalar_per_item(),
            size: self.function.instructions().len() as f64 + STEP * steps as f64,
        }
    }

    pub fn size(&self) -> f64 {
        let flow = &self.shapes.flow;
        let block_size = |(position, block): (usize, Block<'ir>)| {
            // Divergent code has an unmasked copy, except in a form that always runs under a mask.
            let is_copied = !self.plan.form.is_partial && !flow.arrivals[position].is_complete();
            let branch =
                if self.shapes.is_divergent(block) { DIVERGENT_BRANCH * self.word_registers() } else { 0.0 };
            let own: f64 = block.instructions().map(|value| self.rows(value) * self.row_size(value)).sum();
            (branch + own * (1.0 + own / LONG_BLOCK)) * if is_copied { 2.0 } else { 1.0 }
        };
        let blocks = flow.order.nodes.len() as f64;
        FORM + flow.order.blocks().map(block_size).sum::<f64>() * (1.0 + blocks / MANY_BLOCKS)
    }

    /// The registers that a 32-bit value takes for one row.
    fn word_registers(&self) -> f64 {
        self.registers(self.function.module().int(32))
    }

    fn row_size(&self, instruction: Value<'ir>) -> f64 {
        let (width, registers) = (f64::from(self.tile.width()), self.widest_registers(instruction));
        match self.plan.treatment(instruction) {
            Treatment::Control if self.shapes.of(instruction).x.is_fixed() => 1.0,
            Treatment::Control => self.registers(instruction.ty()),
            Treatment::Scalar | Treatment::Strided | Treatment::Pitched(_) | Treatment::Prefetch => 1.0,
            Treatment::Guessed(_) => GUESS + registers,
            Treatment::FixedShuffle(_) => 2.0 * registers,
            Treatment::Collective(Collective::Barrier) => 0.0,
            Treatment::Collective(Collective::Shuffle) => 2.0 * registers * self.word_registers(),
            Treatment::Partner(_) => 2.0 * SCATTERED * self.word_registers(),
            Treatment::CombinedAtomic(Operator::FAdd) => LANE_LOOP + 2.0 * width,
            Treatment::Collective(_) | Treatment::CombinedAtomic(_) => {
                2.0 * registers * f64::from(self.tile.lanes.ilog2())
            }
            Treatment::AtomicRun(_) => 3.0 * LANE_LOOP + (LANE_LOOP + 3.0) * registers,
            Treatment::LaneByLane => {
                let per_lane = 1.0 + self.moved_per_lane(instruction);
                match !self.plan.form.is_partial && treatment::is_unrolled(instruction, self.tile.lanes) {
                    true => width * per_lane,
                    false => (LANE_LOOP + 3.0 * per_lane) * self.word_registers(),
                }
            }
            Treatment::Access(access) => self.access_size(instruction, *access),
            Treatment::Wide(Operation::Regroup) => 0.0,
            Treatment::Wide(Operation::Repack) if operation::fits_word(instruction.ty(), self.layout) => {
                2.0 * registers * self.moved_per_lane(instruction)
            }
            Treatment::Wide(Operation::Repack) => 3.0 * registers * self.moved_per_lane(instruction).log2(),
            Treatment::Wide(Operation::LongDivision) => 8.0 * width + 10.0 * registers,
            Treatment::Wide(Operation::Division | Operation::SharedDivision) => 10.0 * registers,
            Treatment::Wide(Operation::Routine(_)) => 5.0 * registers,
            Treatment::Wide(Operation::Plain | Operation::Intrinsic(_)) => registers,
        }
    }

    fn access_size(&self, instruction: Value<'ir>, access: Access) -> f64 {
        let ty = address::accessed_value(instruction).ty();
        let (registers, width) = (self.registers(ty), f64::from(self.tile.width()));
        let elements = if ty.is_vector() { f64::from(ty.lanes()) } else { 1.0 };
        let scattered = SCATTERED * elements * self.word_registers();
        let pointer = instruction.operand(instruction.is(Opcode::LLVMStore).into());
        let fallback = if matches!(self.shapes.of(pointer).x, Step::Likely(_)) { scattered } else { 0.0 };
        match (access.transposed, access.pattern) {
            (Some(Run::Elements), _) => 3.0 * width + registers * elements.log2(),
            (Some(Run::Rows), _) => {
                3.0 * width / f64::from(self.tile.rows) + registers * f64::from(self.tile.rows.ilog2())
            }
            (_, Pattern::Scattered) if access.is_tested => scattered + 8.0 * registers,
            (_, Pattern::Scattered) => scattered,
            (_, Pattern::Same) => 3.0 * elements + fallback,
            (_, Pattern::Spaced(spacing)) => 2.0 * registers * f64::from(spacing) + fallback,
            (_, Pattern::Reversed) => 2.0 * registers + fallback,
            (_, Pattern::Contiguous | Pattern::Interleaved) => {
                registers * (1.0 + 2.0 * elements.log2()) + fallback
            }
        }
    }
}
