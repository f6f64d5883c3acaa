//! The vector forms of instructions that do not touch memory.

use super::{guess, wide};
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::model::target::VectorIsa;
use crate::stages::vectorize::plan::operation::{self, Operation};

/// Gives an operand's vector.
pub type Operands<'a, 'ir> = &'a mut dyn FnMut(Value<'ir>) -> Value<'ir>;

/// What is needed to emit an operation for one vector of work-items.
pub struct Lanes<'a, 'ir> {
    pub builder: &'a Builder<'ir>,
    pub isa: VectorIsa,
    pub mask: Value<'ir>,
    pub is_uniform: &'a dyn Fn(Value<'ir>) -> bool,
    /// Gives the value of a uniform operand.
    pub scalar: &'a dyn Fn(Value<'ir>) -> Value<'ir>,
}

impl<'ir> Lanes<'_, 'ir> {
    pub fn lanes(&self) -> u32 {
        self.mask.ty().lanes()
    }

    pub fn operate(
        &self,
        instruction: Value<'ir>,
        operation: &Operation,
        vector: Operands<'_, 'ir>,
    ) -> Value<'ir> {
        let builder = self.builder;
        let ty = wide::type_of(builder.module, instruction.ty(), self.lanes());
        let mut operands = |may_stay_scalar: &dyn Fn(usize) -> bool, count: usize| -> Vec<Value<'ir>> {
            let choose = |(index, operand): (usize, Value<'ir>)| {
                if may_stay_scalar(index) && (self.is_uniform)(operand) {
                    (self.scalar)(operand)
                } else {
                    vector(operand)
                }
            };
            instruction.operands().take(count).enumerate().map(choose).collect()
        };
        let (all, opcode) =
            (instruction.operand_count(), || instruction.opcode().expect("this is an instruction"));
        match *operation {
            Operation::Plain => {
                // A `getelementptr` may keep its uniform operands scalar, but needs at least one vector
                // operand to yield a vector.
                let is_address =
                    instruction.is(Opcode::LLVMGetElementPtr) && !instruction.operands().all(self.is_uniform);
                let is_choice = instruction.is(Opcode::LLVMSelect);
                let copy = guess::repeat(
                    builder,
                    instruction,
                    &operands(&|index| is_address || (is_choice && index == 0), all),
                );
                copy.set_type(ty);
                copy
            }
            Operation::Division => self.divide(opcode(), &operands(&|_| false, all)),
            Operation::SharedDivision => self.divide(opcode(), &operands(&|index| index == 1, all)),
            Operation::LongDivision => self.divide_long(opcode(), &operands(&|index| index == 1, all)),
            Operation::Intrinsic(name) => {
                let callee = instruction.callee().expect("an intrinsic is called directly");
                let call =
                    builder.intrinsic(name, ty, &operands(&|index| callee.keeps_scalar(index), all - 1));
                call.copy_flags_from(instruction);
                call
            }
            Operation::Routine(_) => unreachable!("`routines` emits these"),
            Operation::Regroup => self.regroup(instruction, vector),
            Operation::Repack => self.repack(vector(instruction.operand(0)), instruction.ty()),
        }
    }

    fn regroup(&self, instruction: Value<'ir>, vector: Operands<'_, 'ir>) -> Value<'ir> {
        let builder = self.builder;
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

    /// Widens a bit cast to or from a vector type.
    fn repack(&self, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
        let builder = self.builder;
        let members = if value.ty().is_vector() { vec![value] } else { wide::members(builder, value) };
        let members = match operation::fits_word(to, builder.module.layout()) {
            true => self.repack_by_shifts(&members, to),
            false => self.repack_by_shuffles(&members, to),
        };
        if to.is_vector() { wide::assemble(builder, &members) } else { members[0] }
    }

    /// Joins each work-item's bits into one integer, and cuts that up again.
    fn repack_by_shifts(&self, members: &[Value<'ir>], to: Type<'ir>) -> Vec<Value<'ir>> {
        let (builder, layout) = (self.builder, self.builder.module.layout());
        let bits = |ty: Type<'ir>| layout.bits(ty) as u32;
        let integers = |ty: Type<'ir>| builder.module.int(bits(ty)).vector(self.lanes());
        let word = integers(to);
        let place = |(index, &member): (u32, &Value<'ir>)| {
            let own = builder.bitcast(member, integers(member.ty().element()));
            let position = word.int((index * bits(own.ty().element())).into());
            builder.binary(Opcode::LLVMShl, builder.resize(own, word), position)
        };
        let joined = (0..).zip(members).map(place).fold(word.zero(), |low, high| builder.or(high, low));
        let cut = |position: u32| {
            let own = builder.resize(builder.lshr(joined, word.int(position.into())), integers(to.scalar()));
            builder.bitcast(own, to.scalar().vector(self.lanes()))
        };
        (0..bits(to)).step_by(bits(to.scalar()) as usize).map(cut).collect()
    }

    /// Interleaves the members so that each work-item's bits are contiguous, casts the whole, and
    /// deinterleaves the result.
    fn repack_by_shuffles(&self, members: &[Value<'ir>], to: Type<'ir>) -> Vec<Value<'ir>> {
        let builder = self.builder;
        let packed = wide::concatenate(builder, &wide::interleave(builder, members));
        let count = if to.is_vector() { to.lanes() } else { 1 };
        let cast = builder.bitcast(packed, to.scalar().vector(count * self.lanes()));
        wide::deinterleave(builder, &wide::pieces(builder, cast, self.lanes()))
    }
}
