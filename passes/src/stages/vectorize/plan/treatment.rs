//! Decides what each instruction of a region becomes in one form of its vector code. That decision is the
//! instruction's *treatment*, and the treatments together make a [`Plan`].

use rustc_hash::FxHashMap;

use super::access::Access;
use super::atomic_run::AtomicRun;
use super::operation::{self, Operation};
use super::partner::Partner;
use super::pitch::Pitch;
use super::{fixed_lanes, hopes};
use crate::analysis::shapes::{Shape, Shapes, Step, UNIFORM, strides};
use crate::analysis::{address, atomics, effects};
use crate::llvm::{Opcode, Value};
use crate::model::body::Form;
use crate::model::primitive::{Collective, Operator, Primitives, Scope};
use crate::model::target::{Target, VectorIsa};

pub enum Treatment<'ir> {
    /// A phi or a terminator. These are emitted by linearization, which follows the divergence analysis.
    Control,
    /// Stays scalar, and is copied unchanged once per row.
    Scalar,
    /// Computed only for the first work-item of each row; the other lanes' values follow by a constant
    /// stride. That work-item may be inactive, so the copy must neither trap nor yield poison.
    Strided,
    /// Like `Strided`, with a run-time test that the stride holds. If the test fails, the operation computes
    /// the full vector.
    Guessed(Operation),
    /// An address that is computed only for the first row. Each further row adds the pitch.
    Pitched(Pitch<'ir>),
    /// Widened to an operation on vectors.
    Wide(Operation),
    /// A vector load or store.
    Access(Access),
    /// A load or store of contiguous memory, in which the lanes have exchanged places.
    Partner(Partner<'ir>),
    /// A sub-group collective. The tile is then a single vector, whose lanes are the sub-group.
    Collective(Collective),
    /// A sub-group shuffle whose sources follow from the lanes' numbers alone. This is the vector of them.
    FixedShuffle(Value<'ir>),
    /// An atomic on a uniform address. The lanes' operands are reduced, and one atomic applies the result.
    CombinedAtomic(Operator),
    /// An atomic on consecutive addresses, made for several lanes at once.
    AtomicRun(AtomicRun),
    /// A prefetch, made once for each cache line of a row.
    Prefetch,
    /// Scalarized: executed for each active lane in turn.
    LaneByLane,
}

/// All decisions about one form of a region. The cost model prices them, the widener follows them, and the
/// remarks report them.
pub struct Plan<'ir> {
    pub form: Form,
    pub shapes: Shapes<'ir>,
    pub isa: VectorIsa,
    treatments: FxHashMap<Value<'ir>, Treatment<'ir>>,
}

impl<'ir> Plan<'ir> {
    pub fn new(form: Form, shapes: Shapes<'ir>, target: &Target, primitives: &Primitives<'ir>) -> Plan<'ir> {
        let mut plan = Plan { form, shapes, isa: target.isa, treatments: FxHashMap::default() };
        let may_swap = target.has_wide_swap();
        plan.treatments = plan
            .instructions()
            .map(|instruction| (instruction, plan.choose(instruction, may_swap, primitives)))
            .collect();
        let is_hopeful = |&access: &Value<'ir>| {
            plan.has_unknown_addresses(access)
                && hopes::may_be_consecutive(access, &plan.shapes, form.tile.lanes)
        };
        for access in Vec::from_iter(plan.instructions().filter(is_hopeful)) {
            plan.change_access(access, |access| access.is_tested = true);
        }
        plan
    }

    /// The region's instructions, with blocks in the order in which they are linearized.
    pub fn instructions(&self) -> impl Iterator<Item = Value<'ir>> {
        self.shapes.flow.order.blocks().flat_map(|(_, block)| block.instructions())
    }

    pub fn treatment(&self, instruction: Value<'ir>) -> &Treatment<'ir> {
        &self.treatments[&instruction]
    }

    pub fn access(&self, instruction: Value<'ir>) -> Option<Access> {
        if let Treatment::Access(access) = self.treatment(instruction) { Some(*access) } else { None }
    }

    /// Whether it is a gather or a scatter of numbers whose addresses have no known stride.
    pub fn has_unknown_addresses(&self, instruction: Value<'ir>) -> bool {
        self.access(instruction).is_some_and(Access::is_scattered)
            && address::accessed_value(instruction).ty().is_scalar()
            && address::accessed_pointer(instruction)
                .is_some_and(|pointer| self.shapes.of(pointer).x == Step::Varying)
    }

    /// Whether it guesses that some comparison goes the same way for a row of the tile.
    pub fn guesses_guards(&self) -> bool {
        self.instructions().any(|guard| guard.is(Opcode::LLVMICmp) && self.shapes.guessed(guard).x)
    }

    pub fn change_access(&mut self, instruction: Value<'ir>, change: impl FnOnce(&mut Access)) {
        if let Some(Treatment::Access(access)) = self.treatments.get_mut(&instruction) {
            change(access);
        }
    }

    fn choose(
        &self,
        instruction: Value<'ir>,
        may_swap: bool,
        primitives: &Primitives<'ir>,
    ) -> Treatment<'ir> {
        let (shapes, tile) = (&self.shapes, self.form.tile);
        let operation = || operation::choose(instruction, |operand| shapes.of(operand).x == UNIFORM);
        if instruction.is(Opcode::LLVMPHI) || instruction == instruction.block().terminator() {
            return Treatment::Control;
        }
        if let Some(collective) = primitives.collective(instruction, Scope::SubGroup) {
            let is_shuffle = collective == Collective::Shuffle && shapes.of(instruction).x == Step::Varying;
            let sources = is_shuffle.then(|| fixed_lanes::of(instruction.operand(1), tile.lanes)).flatten();
            return sources.map_or(Treatment::Collective(collective), Treatment::FixedShuffle);
        }
        if effects::is_prefetch(instruction) {
            return Treatment::Prefetch;
        }
        if let Some(operator) = combiner(instruction, shapes) {
            return Treatment::CombinedAtomic(operator);
        }
        if let Some(run) = AtomicRun::of(instruction, shapes, tile.lanes, may_swap) {
            return Treatment::AtomicRun(run);
        }
        match shapes.of(instruction).x {
            Step::Fixed(_) => self.choose_for_row(instruction),
            Step::Likely(_) => {
                Treatment::Guessed(operation().expect("only what has a vector form gets a likely stride"))
            }
            Step::Varying if effects::runs_for_each_item(instruction) => Treatment::LaneByLane,
            Step::Varying if address::accessed_pointer(instruction).is_some() => {
                let can_permute = matches!(self.isa, VectorIsa::Avx2 | VectorIsa::Avx512);
                if let Some(partner) = Partner::of(instruction, shapes, tile.lanes).filter(|_| can_permute) {
                    return Treatment::Partner(partner);
                }
                Access::choose(instruction, shapes, tile, self.isa)
                    .map_or(Treatment::LaneByLane, Treatment::Access)
            }
            Step::Varying => operation().map_or(Treatment::LaneByLane, Treatment::Wide),
        }
    }

    /// The treatment of an instruction that is uniform or has a fixed stride along x.
    fn choose_for_row(&self, instruction: Value<'ir>) -> Treatment<'ir> {
        let shapes = &self.shapes;
        let wants_pitch = instruction.is(Opcode::LLVMGetElementPtr)
            && shapes.of(instruction).y == Step::Varying
            && self.form.tile.rows > 2;
        if let Some(pitch) = wants_pitch.then(|| Pitch::of(instruction, shapes)).flatten() {
            return Treatment::Pitched(pitch);
        }
        let is_index =
            (instruction.ty().is_int() || instruction.ty().is_pointer()) && !instruction.may_read();
        let guessed = shapes.guessed(instruction);
        let is_plain_division = strides::is_division(instruction) && !guessed.x && !guessed.y;
        let is_uniform = instruction.operands().all(|operand| shapes.of(operand) == Shape::UNIFORM);
        if is_index && !is_plain_division && !is_uniform { Treatment::Strided } else { Treatment::Scalar }
    }
}

/// Whether work that is done lane by lane is copied for each lane when all are active. Otherwise it is a loop.
pub fn is_unrolled(instruction: Value, lanes: u32) -> bool {
    const MAX_LANES: u32 = 16;
    lanes <= MAX_LANES
        && (instruction.callee().is_none() || !instruction.has_side_effects())
        && instruction.operands().all(|operand| operand.ty().is_scalar())
}

/// The operator that reduces the lanes' operands, if a single atomic can replace those of all lanes.
fn combiner(atomic: Value, shapes: &Shapes) -> Option<Operator> {
    if !atomic.is(Opcode::LLVMAtomicRMW) || atomic.is_volatile() || shapes.of(atomic.operand(0)).x != UNIFORM
    {
        return None;
    }
    atomics::operator_of(atomic).filter(|&operator| match operator {
        _ if atomic.ty().is_vector() => false,
        Operator::FMin | Operator::FMax => !atomic.is_used(),
        Operator::FAdd => !atomic.is_used() && !atomics::is_unshared(atomic),
        _ => atomic.ty().int_bits() <= 64,
    })
}
