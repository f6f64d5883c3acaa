//! The vector forms of instructions that do not touch memory, and the lane-by-lane form of any other.

use super::reciprocal_root::{self, ReciprocalRoot};
use super::widener::{Part, Widener};
use super::{guess, wide};
use crate::analysis::shapes::{UNIFORM, strides};
use crate::llvm::{Opcode, Type, Value, fast_math};
use crate::model::target::VectorIsa;
use crate::model::vector_math::vector_variant;

/// Gives an operand's vector.
type Operands<'a> = &'a mut dyn FnMut(Value) -> Value;

/// How an instruction is done for many work-items.
pub enum Method {
    /// The same instruction on vectors.
    Plain,
    Division,
    Intrinsic(&'static str),
    /// A function of the vector math library, and its lanes.
    Library(String, u32),
    ReciprocalRoot(ReciprocalRoot),
    /// Only picks or moves members of aggregates.
    Regroup,
    /// A bit cast to or from a vector.
    Repack,
    LaneByLane,
}

pub fn method(instruction: Value, isa: VectorIsa, lanes: u32, is_uniform: impl Fn(Value) -> bool) -> Method {
    use Opcode::*;
    if let Some(root) = reciprocal_root::find(instruction, isa, lanes) {
        return Method::ReciprocalRoot(root);
    }
    let ty = instruction.ty();
    let is_scalar = ty.is_scalar() && instruction.operands().all(|operand| operand.ty().is_scalar());
    let is_member = |index: usize, of: Type| {
        instruction.operand(index).as_int().is_some_and(|index| (0..of.lanes().into()).contains(&index))
    };
    match instruction.opcode() {
        Some(LLVMExtractValue | LLVMShuffleVector) => Method::Regroup,
        Some(LLVMInsertValue) if instruction.member_path().len() == 1 => Method::Regroup,
        Some(LLVMExtractElement) if is_member(1, instruction.operand(0).ty()) => Method::Regroup,
        Some(LLVMInsertElement) if is_member(2, ty) => Method::Regroup,
        Some(LLVMSelect) if !is_scalar && !instruction.operand(0).ty().is_vector() => Method::Regroup,
        Some(LLVMBitCast) if !is_scalar => Method::Repack,
        Some(LLVMCall) => call_method(instruction, isa, lanes, is_uniform).unwrap_or(Method::LaneByLane),
        _ if !is_scalar => Method::LaneByLane,
        _ if strides::is_division(instruction) && !instruction.is_speculatable() => Method::Division,
        _ => Method::Plain,
    }
}

fn call_method(
    call: Value,
    isa: VectorIsa,
    lanes: u32,
    is_uniform: impl Fn(Value) -> bool,
) -> Option<Method> {
    let (callee, ty, arguments) = (call.callee()?, call.ty(), call.arguments());
    if call.may_read() || !arguments.iter().all(|argument| argument.ty().is_scalar()) {
        return None;
    }
    if ty.is_float() && arguments.iter().all(|argument| argument.ty() == ty) {
        let bits = callee.module().layout().bits(ty) as u32;
        let own_lanes = lanes.clamp(128 / bits, isa.register_bits() / bits);
        let approximate = call.fast_math() & fast_math::APPROXIMATE != 0;
        if let Some(name) = vector_variant(&callee.name(), isa, own_lanes, approximate) {
            return Some(Method::Library(name, own_lanes));
        }
    }
    let fits = |(index, &argument): (usize, &Value)| !callee.keeps_scalar(index) || is_uniform(argument);
    let name = callee.intrinsic_name()?;
    (callee.is_elementwise() && arguments.iter().enumerate().all(fits)).then_some(Method::Intrinsic(name))
}

impl Widener<'_> {
    pub fn operate(&self, instruction: Value, part: Part, vector: Operands) -> Value {
        let builder = &self.builder;
        let is_uniform = |operand: Value| self.shapes.of(operand).x == UNIFORM;
        let ty = wide::type_of(builder.module, instruction.ty(), self.lanes());
        let mut operands = |may_stay_scalar: &dyn Fn(usize) -> bool, count: usize| -> Vec<Value> {
            let choose =
                |(index, operand): (usize, Value)| match may_stay_scalar(index) && is_uniform(operand) {
                    true => self.first(operand, part.0),
                    false => vector(operand),
                };
            instruction.operands().take(count).enumerate().map(choose).collect()
        };
        let all = instruction.operand_count();
        match method(instruction, self.isa, self.lanes(), is_uniform) {
            Method::Plain => {
                let is_address =
                    instruction.is(Opcode::LLVMGetElementPtr) && !instruction.operands().all(is_uniform);
                let is_choice = instruction.is(Opcode::LLVMSelect);
                let copy = guess::repeat(
                    builder,
                    instruction,
                    &operands(&|index| is_address || (is_choice && index == 0), all),
                );
                copy.set_type(ty);
                copy
            }
            Method::Division => self.divide(instruction, &operands(&|_| false, all), self.masks[part.1]),
            Method::Intrinsic(name) => {
                let callee = instruction.callee().expect("an intrinsic is called directly");
                let call =
                    builder.intrinsic(name, ty, &operands(&|index| callee.keeps_scalar(index), all - 1));
                call.copy_flags_from(instruction);
                call
            }
            Method::Library(name, lanes) => {
                self.call_library(&name, lanes, &operands(&|_| false, all - 1), self.masks[part.1])
            }
            Method::ReciprocalRoot(root) => {
                reciprocal_root::emit(builder, vector(root.factor), vector(root.radicand), self.isa)
            }
            Method::Regroup => self.regroup(instruction, vector),
            Method::Repack => self.repack(vector(instruction.operand(0)), instruction.ty()),
            Method::LaneByLane => self.lane_by_lane(instruction, part),
        }
    }

    fn divide(&self, instruction: Value, operands: &[Value], mask: Value) -> Value {
        use Opcode::*;
        let builder = &self.builder;
        let opcode = instruction.opcode().expect("a division is an instruction");
        let (dividend, ty) = (operands[0], operands[0].ty());
        let divisor = builder.select(mask, operands[1], ty.int(1));
        if instruction.ty().int_bits() > 32 {
            return builder.binary(opcode, dividend, divisor);
        }
        // No vector unit divides integers, but a double holds such a quotient closely enough to truncate.
        let (to_float, to_int) = if matches!(opcode, LLVMSDiv | LLVMSRem) {
            (LLVMSIToFP, LLVMFPToSI)
        } else {
            (LLVMUIToFP, LLVMFPToUI)
        };
        let [left, right] = [dividend, divisor]
            .map(|value| builder.cast(to_float, value, builder.module.double().vector(self.lanes())));
        let quotient = builder.cast(to_int, builder.binary(LLVMFDiv, left, right), ty);
        if matches!(opcode, LLVMSDiv | LLVMUDiv) {
            quotient
        } else {
            builder.sub(dividend, builder.mul(quotient, divisor))
        }
    }

    fn call_library(&self, name: &str, lanes: u32, arguments: &[Value], mask: Value) -> Value {
        let builder = &self.builder;
        // The library is slow on special values, so lanes that do not count get an ordinary one.
        let prepare = |&argument: &Value| {
            let ordinary = argument.ty().float(1.0);
            let argument = builder.select(mask, argument, ordinary);
            match lanes > self.lanes() {
                true => {
                    vec![builder.shuffle(argument, ordinary, (0..lanes).map(|lane| lane.min(self.lanes())))]
                }
                false => wide::pieces(builder, argument, lanes),
            }
        };
        let arguments: Vec<Vec<Value>> = arguments.iter().map(prepare).collect();
        let call = |piece: usize| {
            let arguments: Vec<Value> = arguments.iter().map(|pieces| pieces[piece]).collect();
            let call = builder.call_named(name, arguments[0].ty(), &arguments);
            call.function_attributes().add_pure();
            call
        };
        let results: Vec<Value> = (0..arguments[0].len()).map(call).collect();
        wide::slice(builder, wide::concatenate(builder, &results), 0, self.lanes())
    }

    fn regroup(&self, instruction: Value, vector: Operands) -> Value {
        let builder = &self.builder;
        let first = vector(instruction.operand(0));
        let constant =
            |index| instruction.operand(index).as_int().expect("the method was chosen for a constant") as u32;
        let mut operand = |index| vector(instruction.operand(index));
        match instruction.opcode() {
            Some(Opcode::LLVMExtractValue) => {
                instruction.member_path().into_iter().fold(first, |whole, index| builder.member(whole, index))
            }
            Some(Opcode::LLVMInsertValue) => {
                builder.with_member(first, operand(1), instruction.member_path()[0])
            }
            Some(Opcode::LLVMExtractElement) => builder.member(first, constant(1)),
            Some(Opcode::LLVMInsertElement) => builder.with_member(first, operand(1), constant(2)),
            Some(Opcode::LLVMSelect) => wide::blend(builder, first, operand(1), operand(2)),
            _ => {
                let sources = [wide::members(builder, first), wide::members(builder, operand(1))].concat();
                let pick =
                    |lane: Option<u32>| lane.map_or(sources[0].ty().poison(), |lane| sources[lane as usize]);
                wide::assemble(builder, &instruction.shuffle_mask().into_iter().map(pick).collect::<Vec<_>>())
            }
        }
    }

    /// Lays each work-item's members side by side, and cuts the bits up anew.
    fn repack(&self, value: Value, to: Type) -> Value {
        let builder = &self.builder;
        let members = if value.ty().is_vector() { vec![value] } else { wide::members(builder, value) };
        let packed = wide::concatenate(builder, &wide::interleave(builder, &members));
        let count = if to.is_vector() { to.lanes() } else { 1 };
        let cast = builder.bitcast(packed, to.scalar().vector(count * self.lanes()));
        let members = wide::deinterleave(builder, &wide::pieces(builder, cast, self.lanes()));
        if to.is_vector() { wide::assemble(builder, &members) } else { members[0] }
    }
}
