//! Changes a module's data layout while preserving the size of every type and the offset of every field.
//!
//! Sizes and offsets are part of the contract with the host code, and the input's layout defines them. A type
//! *moves* if the new layout would lay it out differently, and each use of such a type is rewritten in terms
//! of bytes. Types on which both layouts agree, as nearly all do, stay as they are.

use rustc_hash::FxHashMap;

use crate::analysis::address::Offset;
use crate::llvm::{Builder, Layout, Module, Opcode, Type, Value};
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel_function;

struct Change<'ir> {
    module: Module<'ir>,
    old: Layout<'ir>,
    new: Layout<'ir>,
    moved: FxHashMap<Type<'ir>, bool>,
    constants: FxHashMap<Value<'ir>, Value<'ir>>,
}

pub fn change(module: Module, new: Layout) -> Result {
    let (moved, constants) = Default::default();
    let mut change = Change { module, old: module.layout(), new, moved, constants };
    module.globals().for_each(|global| change.global(global));
    for function in module.functions() {
        change.parameters(*function, function.parameter_count());
        if kernel_function::is_kernel(function)
            && let Some(parameter) = function.parameters().find(|parameter| change.moves(parameter.ty()))
        {
            let cause = format!("an argument of type {} whose layout is not the host's", parameter.ty());
            return Err(Error::new(ErrorKind::Unsupported, cause).at(*function).into());
        }
        function.instructions().for_each(|instruction| change.instruction(instruction));
    }
    module.set_layout(new);
    Ok(())
}

impl<'ir> Change<'ir> {
    fn moves(&mut self, ty: Type<'ir>) -> bool {
        if let Some(&known) = self.moved.get(&ty) {
            return known;
        }
        let (old, new) = (self.old, self.new);
        let moves = ty.is_sized()
            && (old.size(ty) != new.size(ty)
                || (ty.is_array() && self.moves(ty.element()))
                || (ty.is_struct()
                    && (0..ty.field_count()).any(|field| {
                        old.field_offset(ty, field) != new.field_offset(ty, field)
                            || self.moves(ty.field(field))
                    })));
        self.moved.insert(ty, moves);
        moves
    }

    fn as_bytes(&self, ty: Type<'ir>) -> Type<'ir> {
        self.module.int(8).array(self.old.size(ty))
    }

    /// The members of a struct or an array, with their offsets.
    fn members(&self, ty: Type<'ir>) -> Vec<(u32, Type<'ir>, u64)> {
        let offset = |index: u32, member: Type| {
            if ty.is_struct() {
                self.old.field_offset(ty, index)
            } else {
                u64::from(index) * self.old.size(member)
            }
        };
        (0..).zip(ty.members()).map(|(index, member)| (index, member, offset(index, member))).collect()
    }

    fn moves_members(&mut self, ty: Type<'ir>) -> bool {
        (ty.is_struct() || ty.is_array()) && self.moves(ty)
    }

    fn global(&mut self, global: Value<'ir>) {
        let ty = global.value_type();
        if global.alignment() == 0 && ty.is_sized() && !global.name().starts_with("llvm.") {
            global.set_alignment(self.old.alignment(ty));
        }
        if let Some(initializer) = global.initializer() {
            let image = self.memory_image(initializer);
            if image != initializer {
                global.replace_initializer(image);
            }
        }
    }

    /// A constant whose bytes under the new layout are those of `value` under the old one.
    fn memory_image(&mut self, value: Value<'ir>) -> Value<'ir> {
        let ty = value.ty();
        if !ty.is_struct() && !ty.is_array() {
            return self.constant(value);
        }
        let moves = self.moves(ty);
        if value.operand_count() == 0 && !moves {
            return value;
        }
        if value.is_zero() || value.is_undefined() {
            return self.as_bytes(ty).zero();
        }
        let byte = self.module.int(8);
        let (mut fields, mut end, mut changed) = (Vec::new(), 0, moves);
        for (index, _, offset) in self.members(ty) {
            let member = value.constant_member(index).expect("the index is within the type");
            let image = self.memory_image(member);
            changed |= image != member;
            fields.extend([byte.array(offset.saturating_sub(end)).zero(), image]);
            end = offset + self.new.size(image.ty());
        }
        fields.push(byte.array(self.old.size(ty).saturating_sub(end)).zero());
        if changed { self.module.const_struct(&fields, true) } else { value }
    }

    /// Rewrites a constant expression so that it yields the same address under the new layout. Any other
    /// value is returned unchanged.
    fn constant(&mut self, value: Value<'ir>) -> Value<'ir> {
        if value.as_constant_expression().is_none() {
            return value;
        }
        if let Some(&known) = self.constants.get(&value) {
            return known;
        }
        let operands: Vec<Value> = value.operands().map(|operand| self.constant(operand)).collect();
        let mut result = value.with_constant_operands(&operands);
        if result.operation() == Some(Opcode::LLVMGetElementPtr) && self.moves(result.indexed_type()) {
            let bytes = self.module.int(64).int(Offset::of(result, self.old).constant);
            result = result.operand(0).const_offset(bytes);
        }
        self.constants.insert(value, result);
        result
    }

    fn parameters(&mut self, owner: Value<'ir>, count: usize) {
        for attributes in (0..count).map(|index| owner.parameter_attributes(index)) {
            for name in ["byval", "sret"] {
                if let Some(ty) = attributes.type_of(name).filter(|&ty| self.moves(ty)) {
                    attributes.add_type(name, self.as_bytes(ty));
                    if !attributes.has("align") {
                        attributes.add_number("align", self.old.alignment(ty).into());
                    }
                }
            }
        }
    }

    fn instruction(&mut self, instruction: Value<'ir>) {
        for (index, operand) in instruction.operands().enumerate() {
            let same_address = self.constant(operand);
            if same_address != operand {
                instruction.set_operand(index, same_address);
            }
        }
        let builder = || Builder::before(instruction);
        match instruction.opcode() {
            Some(Opcode::LLVMGetElementPtr) if self.moves(instruction.indexed_type()) => {
                let builder = builder();
                let bytes = Offset::of(instruction, self.old).emit(&builder);
                instruction.replace_and_erase(builder.offset(instruction.operand(0), bytes));
            }
            Some(Opcode::LLVMAlloca) if self.moves(instruction.allocated_type()) => {
                let bytes = builder().alloca(self.as_bytes(instruction.allocated_type()));
                bytes.set_operand(0, instruction.operand(0));
                bytes.set_alignment(instruction.alignment());
                instruction.replace_and_erase(bytes);
            }
            Some(Opcode::LLVMLoad) if self.moves_members(instruction.ty()) => {
                let value = self.load(&builder(), instruction.ty(), instruction.operand(0), instruction);
                instruction.replace_and_erase(value);
            }
            Some(Opcode::LLVMStore) if self.moves_members(instruction.operand(0).ty()) => {
                self.store(&builder(), instruction.operand(0), instruction.operand(1), instruction);
                instruction.erase();
            }
            Some(Opcode::LLVMCall) => self.parameters(instruction, instruction.arguments().len()),
            _ => {}
        }
    }

    fn load(
        &mut self,
        builder: &Builder<'ir>,
        ty: Type<'ir>,
        pointer: Value<'ir>,
        whole_load: Value<'ir>,
    ) -> Value<'ir> {
        if !self.moves_members(ty) {
            return as_volatile_as(whole_load, builder.load_aligned(ty, pointer, 1));
        }
        self.members(ty).into_iter().fold(ty.poison(), |whole, (index, member, offset)| {
            builder.with_member(
                whole,
                self.load(builder, member, builder.offset_by(pointer, offset), whole_load),
                index,
            )
        })
    }

    fn store(
        &mut self,
        builder: &Builder<'ir>,
        value: Value<'ir>,
        pointer: Value<'ir>,
        whole_store: Value<'ir>,
    ) {
        if !self.moves_members(value.ty()) {
            as_volatile_as(whole_store, builder.store_aligned(value, pointer, 1));
            return;
        }
        for (index, _, offset) in self.members(value.ty()) {
            self.store(
                builder,
                builder.member(value, index),
                builder.offset_by(pointer, offset),
                whole_store,
            );
        }
    }
}

fn as_volatile_as<'ir>(model: Value<'ir>, access: Value<'ir>) -> Value<'ir> {
    if model.is_volatile() {
        access.set_volatile();
    }
    access
}
