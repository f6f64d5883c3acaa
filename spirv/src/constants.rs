//! Constants. A specialization constant has its default.

use ncpu_abi::image::sampler;
use rspirv::spirv::Op;

use crate::binary::Instruction;
use crate::ir::{Opcode, Type, Value};
use crate::reader::Reader;
use crate::{Result, require};

/// An integer from a literal, whose lowest word is first.
pub fn integer(ty: Type, words: &[u32]) -> Result<Value> {
    let bits = ty.int_bits().ok_or("the type is not a number")?;
    require(words.len() == bits.div_ceil(32) as usize, "the literal does not fit its type")?;
    let join = |pair: &[u32]| pair.iter().rev().fold(0, |high, &low| high << 32 | u64::from(low));
    ty.wide_constant(&Vec::from_iter(words.chunks(2).map(join)))
}

impl Reader<'_> {
    pub fn constant(&mut self, definition: &Instruction) -> Result<Value> {
        use Op::*;
        let (ir, ty) = (self.ir, self.ty(definition.result_type)?);
        let value = match definition.op() {
            Some(ConstantTrue | SpecConstantTrue) => ir.truth(true),
            Some(ConstantFalse | SpecConstantFalse) => ir.truth(false),
            Some(Constant | SpecConstant) if ty.float().is_some() => {
                let bits = integer(ir.int(ir.bits(ty)? as u32)?, &definition.operands)?;
                ir.cast(Opcode::LLVMBitCast, bits, ty)?
            }
            Some(Constant | SpecConstant) => integer(ty, &definition.operands)?,
            Some(ConstantNull) => ty.null()?,
            Some(Undef) => ty.undefined()?,
            Some(ConstantComposite | SpecConstantComposite) => {
                ty.composite(&self.values(&definition.operands)?)?
            }
            Some(ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT) => {
                self.replicate(definition)?
            }
            Some(ConstantFunctionPointerINTEL) => {
                let [function] = self.operands(definition)?;
                ir.cast(Opcode::LLVMAddrSpaceCast, function, ty)?
            }
            Some(SpecConstantOp) => {
                let ([opcode], operands) = definition.split()?;
                let operation = Instruction::new(opcode, definition.result_type, definition.id, operands);
                // Operands come first, so that lowering one instruction never starts in the middle of another.
                for (&id, _) in
                    operands.iter().zip(crate::instructions::id_positions(&operation)).filter(|pair| pair.1)
                {
                    if !self.outline.definition(id)?.is_type() {
                        self.value(id)?;
                    }
                }
                self.lower(&operation)?.ok_or("the operation has no result")?
            }
            _ => return Err("a constant cannot be made of it".to_owned()),
        };
        require(value.is_constant(), "the value cannot be computed before the program runs")?;
        Ok(value)
    }

    /// Whether LLVM has no constant for this: a sampler, or one of a feature that ncpu lacks, such as a matrix.
    pub fn is_lacking(&mut self, definition: &Instruction) -> Result<bool> {
        Ok(match definition.op() {
            None | Some(Op::ConstantSampler | Op::ConstantPipeStorage | Op::AsmINTEL) => true,
            Some(Op::ConstantComposite | Op::SpecConstantComposite) => {
                self.ty(definition.result_type)?.is_handle()
            }
            Some(op) => op == Op::AsmTargetINTEL,
        })
    }

    /// Such a constant is a call in each function that uses it, so that at most those functions are refused.
    pub fn lacking_constant(&mut self, definition: &Instruction) -> Result<Value> {
        let (ir, ty) = (self.ir, self.ty(definition.result_type)?);
        let name = match definition.op() {
            Some(Op::ConstantComposite | Op::SpecConstantComposite) => {
                self.outline.definition(definition.result_type)?.name()
            }
            _ => definition.name(),
        };
        let ty = if ty.is_sized() { ty } else { ir.handle(&name) };
        let value = ir.in_block(self.body()?.prologue, || match definition.op() {
            Some(Op::ConstantSampler) => {
                let [addressing, is_normalized, filter] = definition.first()?;
                let bits = sampler::new(is_normalized != 0, addressing as usize, filter as usize);
                let bits = ir.i32(bits.ok_or("the sampler has an unknown mode")?);
                self.call_named("__translate_sampler_initializer".to_owned(), ty, &[bits])
            }
            _ => self.builtin(&name, ty, &[]),
        })?;
        self.body()?.values.insert(definition.id, value);
        Ok(value)
    }
}
