//! Conversions of numbers and pointers.

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::number_name;
use crate::Result;
use crate::binary::Instruction;
use crate::ir::Opcode::*;
use crate::ir::{Float, Value};
use crate::reader::Reader;

pub fn convert(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([value], ir) = (reader.operands(instruction)?, reader.ir);
    let to = reader.ty(instruction.result_type)?;
    let saturates = matches!(instruction.op(), Some(Op::SatConvertSToU | Op::SatConvertUToS))
        || to.holds_ints() && reader.outline.has(instruction.id, Decoration::SaturatedConversion);
    let usual_rounding = if to.holds_floats() { "rte" } else { "rtz" };
    let rounds = to.holds_floats() || value.ty().holds_floats();
    let rounding = reader.rounding(instruction)?.filter(|&mode| rounds && mode != usual_rounding);
    if saturates || rounding.is_some() {
        let target = number_name(to).unwrap_or_default();
        let saturation = if saturates { "_sat" } else { "" };
        let rounding = rounding.map(|mode| format!("_{mode}")).unwrap_or_default();
        return reader.builtin(
            &format!("{}_R{target}{saturation}{rounding}", instruction.name()),
            to,
            &[value],
        );
    }
    match instruction.op() {
        Some(Op::ConvertFToU) => ir.cast(LLVMFPToUI, value, to),
        Some(Op::ConvertFToS) => ir.cast(LLVMFPToSI, value, to),
        Some(Op::ConvertUToF) => ir.cast(LLVMUIToFP, value, to),
        Some(Op::ConvertSToF) => ir.cast(LLVMSIToFP, value, to),
        Some(Op::FConvert) if ir.bits(to)? < ir.bits(value.ty())? => ir.cast(LLVMFPTrunc, value, to),
        // Between the two types of 16 bits, the way is through `float`, which holds both exactly.
        Some(Op::FConvert) if ir.bits(to)? == ir.bits(value.ty())? && to != value.ty() => {
            ir.cast(LLVMFPTrunc, ir.cast(LLVMFPExt, value, to.with_scalar(ir.float(Float::Single))?)?, to)
        }
        Some(Op::FConvert) => ir.cast(LLVMFPExt, value, to),
        op => ir.resize(value, to, op == Some(Op::SConvert)),
    }
}

pub fn bitcast(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([value], ir) = (reader.operands(instruction)?, reader.ir);
    let (from, to, address) = (value.ty(), reader.ty(instruction.result_type)?, ir.int(64)?);
    reader.inherit_access(instruction, instruction.first::<1>()?[0]);
    match (from.holds_pointers(), to.holds_pointers()) {
        _ if from == to => Ok(value),
        (true, true) => ir.cast(LLVMAddrSpaceCast, value, to),
        (true, false) => ir.cast(LLVMBitCast, ir.cast(LLVMPtrToInt, value, from.with_scalar(address)?)?, to),
        (false, true) => ir.cast(LLVMIntToPtr, ir.cast(LLVMBitCast, value, to.with_scalar(address)?)?, to),
        (false, false) => ir.cast(LLVMBitCast, value, to),
    }
}

/// Gives null if the pointer is into another kind of memory.
pub fn checked_cast(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [pointer, class] = instruction.first()?;
    let space = match StorageClass::from_u32(class) {
        Some(StorageClass::CrossWorkgroup) => "Global",
        Some(StorageClass::Workgroup) => "Local",
        Some(StorageClass::Function) => "Private",
        _ => return Err("a generic pointer cannot have this storage class".to_owned()),
    };
    reader.inherit_access(instruction, pointer);
    let (ty, arguments) =
        (reader.ty(instruction.result_type)?, [reader.value(pointer)?, reader.ir.i32(class)]);
    reader.builtin(&format!("GenericCastToPtrExplicit_To{space}"), ty, &arguments)
}
