//! Decides what each instruction of a region becomes in one form of its vector code.

use rustc_hash::FxHashMap;

use super::access::Access;
use super::operation::{self, Operation};
use super::pitch::Pitch;
use crate::analysis::shapes::{Shape, Shapes, Step, UNIFORM, strides};
use crate::analysis::{address, effects};
use crate::llvm::{AtomicOp, Opcode, Value};
use crate::model::body::Form;
use crate::model::primitive::{Collective, Operator, Primitives, Scope};
use crate::model::target::VectorIsa;

pub enum Treatment<'ir> {
    /// A phi or a terminator. What becomes of these follows from the shapes' control flow.
    Control,
    /// Run once for each row, as it stands.
    Scalar,
    /// Run for the first work-item of each row, from whose value the others' follow by a stride. That
    /// work-item may be inactive, so the copy may neither trap nor give poison.
    Strided,
    /// As `Strided`, with a test of whether the stride holds. Where it fails, the operation gives the vector.
    Guessed(Operation<'ir>),
    /// An address that is computed for the first row. Each further row adds the pitch.
    Pitched(Pitch<'ir>),
    Wide(Operation<'ir>),
    Access(Access),
    /// A sub-group's collective. The tile is one vector, which is the sub-group.
    Collective(Collective),
    /// The lanes' operands are combined, and one atomic stands for all.
    CombinedAtomic(Operator),
    /// Run for each active lane in turn.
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
    pub fn new(form: Form, shapes: Shapes<'ir>, isa: VectorIsa, primitives: &Primitives<'ir>) -> Plan<'ir> {
        let mut plan = Plan { form, shapes, isa, treatments: FxHashMap::default() };
        plan.treatments = plan
            .instructions()
            .map(|instruction| (instruction, plan.choose(instruction, primitives)))
            .collect();
        plan
    }

    /// In the order in which they are emitted.
    pub fn instructions(&self) -> impl Iterator<Item = Value<'ir>> {
        self.shapes.flow.order.blocks().flat_map(|(_, block)| block.instructions())
    }

    pub fn treatment(&self, instruction: Value<'ir>) -> &Treatment<'ir> {
        &self.treatments[&instruction]
    }

    pub fn access(&self, instruction: Value<'ir>) -> Option<Access> {
        if let Treatment::Access(access) = self.treatment(instruction) { Some(*access) } else { None }
    }

    pub fn stream(&mut self, store: Value<'ir>) {
        if let Some(Treatment::Access(access)) = self.treatments.get_mut(&store) {
            access.is_streamed = true;
        }
    }

    fn choose(&self, instruction: Value<'ir>, primitives: &Primitives<'ir>) -> Treatment<'ir> {
        let (shapes, tile) = (&self.shapes, self.form.tile);
        let operation = || {
            operation::choose(instruction, self.isa, tile.lanes, |operand| shapes.of(operand).x == UNIFORM)
        };
        if instruction.is(Opcode::LLVMPHI) || instruction == instruction.block().terminator() {
            return Treatment::Control;
        }
        if let Some(collective) = primitives.collective(instruction, Scope::SubGroup) {
            return Treatment::Collective(collective);
        }
        if let Some(operator) = combiner(instruction, shapes) {
            return Treatment::CombinedAtomic(operator);
        }
        match shapes.of(instruction).x {
            Step::Fixed(_) => self.choose_for_row(instruction),
            Step::Likely(_) => {
                Treatment::Guessed(operation().expect("only what has a vector form gets a likely stride"))
            }
            Step::Varying if effects::runs_for_each_item(instruction) => Treatment::LaneByLane,
            Step::Varying if address::accessed_pointer(instruction).is_some() => {
                Access::choose(instruction, shapes, tile, self.isa)
                    .map_or(Treatment::LaneByLane, Treatment::Access)
            }
            Step::Varying => operation().map_or(Treatment::LaneByLane, Treatment::Wide),
        }
    }

    /// For an instruction with a fixed stride.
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

/// How the lanes' operands combine, if one atomic can stand for all.
fn combiner(atomic: Value, shapes: &Shapes) -> Option<Operator> {
    use AtomicOp::*;
    if !atomic.is(Opcode::LLVMAtomicRMW) || atomic.is_volatile() || shapes.of(atomic.operand(0)).x != UNIFORM
    {
        return None;
    }
    match atomic.atomic_op() {
        _ if !atomic.ty().is_int() || atomic.ty().int_bits() > 64 => None,
        LLVMAtomicRMWBinOpAdd | LLVMAtomicRMWBinOpSub => Some(Operator::Add),
        LLVMAtomicRMWBinOpAnd => Some(Operator::And),
        LLVMAtomicRMWBinOpOr => Some(Operator::Or),
        LLVMAtomicRMWBinOpXor => Some(Operator::Xor),
        LLVMAtomicRMWBinOpMin => Some(Operator::SMin),
        LLVMAtomicRMWBinOpMax => Some(Operator::SMax),
        LLVMAtomicRMWBinOpUMin => Some(Operator::UMin),
        LLVMAtomicRMWBinOpUMax => Some(Operator::UMax),
        _ => None,
    }
}
