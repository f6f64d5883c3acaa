//! Arithmetic and logic, on scalars and vectors alike.

use rspirv::spirv::{Decoration, Op};

use crate::binary::Instruction;
use crate::ir::FloatPredicate::{LLVMRealOLT, LLVMRealONE};
use crate::ir::IntPredicate::{LLVMIntEQ, LLVMIntNE, LLVMIntSLT, LLVMIntULT};
use crate::ir::Opcode::{self, *};
use crate::ir::{Type, Value};
use crate::reader::Reader;
use crate::{Result, require};

fn width(ty: Type) -> Result<u32> {
    Ok(ty.scalar().int_bits().ok_or("an operand is not an integer")?)
}

fn with_wrap_flags(reader: &Reader, instruction: &Instruction, value: Value) -> Value {
    let has = |decoration| reader.outline.has(instruction.id, decoration);
    value.forbid_wrapping(has(Decoration::NoSignedWrap), has(Decoration::NoUnsignedWrap));
    value
}

pub fn binary(reader: &mut Reader, instruction: &Instruction, opcode: Opcode) -> Result<Value> {
    let [left, mut right] = reader.operands(instruction)?;
    if matches!(opcode, LLVMShl | LLVMLShr | LLVMAShr) {
        right = reader.ir.resize(right, left.ty(), false)?;
    }
    Ok(with_wrap_flags(reader, instruction, reader.ir.binary(opcode, left, right)?))
}

pub fn negate(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([value], ir) = (reader.operands(instruction)?, reader.ir);
    match instruction.op() {
        Some(Op::FNegate) => ir.negate_float(value),
        Some(Op::SNegate) => {
            Ok(with_wrap_flags(reader, instruction, ir.binary(LLVMSub, value.ty().null()?, value)?))
        }
        _ => ir.binary(LLVMXor, value, value.ty().all_ones()?),
    }
}

/// The remainder that has the sign of the divisor.
pub fn modulo(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([dividend, divisor], ir) = (reader.operands(instruction)?, reader.ir);
    let (is_float, zero) = (instruction.is(Op::FMod), divisor.ty().null()?);
    let test = |value, of_floats, of_ints| match is_float {
        true => ir.compare_floats(of_floats, value, zero),
        false => ir.compare(of_ints, value, zero),
    };
    let remainder = ir.binary(if is_float { LLVMFRem } else { LLVMSRem }, dividend, divisor)?;
    let is_negative = |value| test(value, LLVMRealOLT, LLVMIntSLT);
    let signs_differ = ir.binary(LLVMXor, is_negative(remainder)?, is_negative(divisor)?)?;
    let is_wrong = ir.binary(LLVMAnd, signs_differ, test(remainder, LLVMRealONE, LLVMIntNE)?)?;
    ir.select(is_wrong, ir.binary(if is_float { LLVMFAdd } else { LLVMAdd }, remainder, divisor)?, remainder)
}

pub fn scale(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [vector, factor] = reader.operands(instruction)?;
    reader.ir.binary(LLVMFMul, vector, reader.ir.splat(factor, vector.ty())?)
}

/// The operations that give a low part and a high one.
pub fn extended(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([left, right], ir) = (reader.operands(instruction)?, reader.ir);
    let (low, high) = match instruction.op() {
        Some(Op::IAddCarry) => {
            let sum = ir.binary(LLVMAdd, left, right)?;
            (sum, ir.compare(LLVMIntULT, sum, left)?)
        }
        Some(Op::ISubBorrow) => (ir.binary(LLVMSub, left, right)?, ir.compare(LLVMIntULT, left, right)?),
        op => {
            let name = if op == Some(Op::SMulExtended) { "ocl_s_mul_hi" } else { "ocl_u_mul_hi" };
            (ir.binary(LLVMMul, left, right)?, reader.builtin(name, left.ty(), &[left, right])?)
        }
    };
    let pair = reader.ty(instruction.result_type)?;
    let high_type = pair.member(1).filter(|_| pair.is_struct()).ok_or("the result is not a pair")?;
    reader.assemble(pair, &[low, ir.resize(high, high_type, false)?])
}

pub fn bit_field(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let (ir, is_insert) = (reader.ir, instruction.is(Op::BitFieldInsert));
    let [base, field, offset, count] = match is_insert {
        true => reader.operands(instruction)?,
        false => reader.operands(instruction).map(|[base, offset, count]| [base, base, offset, count])?,
    };
    let ty = base.ty();
    let spread =
        |number: Value| ir.splat(ir.resize(number, number.ty().with_scalar(ty.scalar())?, false)?, ty);
    let (offset, count) = (spread(offset)?, spread(count)?);
    // For a field of no bits, this shifts by the whole width. The result is poison, and is not selected.
    let others = ir.binary(LLVMSub, ty.constant(width(ty)?.into())?, count)?;
    let is_empty = ir.compare(LLVMIntEQ, count, ty.null()?)?;
    if is_insert {
        let mask = ir.binary(LLVMShl, ir.binary(LLVMLShr, ty.all_ones()?, others)?, offset)?;
        let changes =
            ir.binary(LLVMAnd, ir.binary(LLVMXor, base, ir.binary(LLVMShl, field, offset)?)?, mask)?;
        return ir.select(is_empty, base, ir.binary(LLVMXor, base, changes)?);
    }
    let at_top = ir.binary(LLVMShl, base, ir.binary(LLVMSub, others, offset)?)?;
    let shift = if instruction.is(Op::BitFieldSExtract) { LLVMAShr } else { LLVMLShr };
    ir.select(is_empty, ty.null()?, ir.binary(shift, at_top, others)?)
}

pub fn bits(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([value], ir) = (reader.operands(instruction)?, reader.ir);
    width(value.ty())?;
    let name = if instruction.is(Op::BitCount) { "llvm.ctpop" } else { "llvm.bitreverse" };
    ir.resize(ir.intrinsic(name, &[value.ty()], &[value])?, reader.ty(instruction.result_type)?, false)
}

pub fn integer_dot(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    use Op::*;
    let ([left, right], ir) = (reader.operands(instruction)?, reader.ir);
    let ty = reader.ty(instruction.result_type)?;
    let (is_left_signed, is_right_signed) = match instruction.op() {
        Some(SDot | SDotAccSat) => (true, true),
        Some(SUDot | SUDotAccSat) => (true, false),
        _ => (false, false),
    };
    let widen = |operand: Value, is_signed| {
        let is_packed = operand.ty().lanes().is_none();
        let vector = if is_packed { ir.cast(LLVMBitCast, operand, ir.int(8)?.vector(4)?)? } else { operand };
        ir.resize(vector, vector.ty().with_scalar(ty)?, is_signed)
    };
    let products = ir.binary(LLVMMul, widen(left, is_left_signed)?, widen(right, is_right_signed)?)?;
    let lanes = products.ty().lanes().unwrap_or(1);
    reader.budget.spend(lanes.into())?;
    let sum = (1..lanes).try_fold(ir.extract(products, 0)?, |sum, lane| {
        ir.binary(LLVMAdd, sum, ir.extract(products, lane)?)
    })?;
    if matches!(instruction.op(), Some(SDot | UDot | SUDot)) {
        return Ok(sum);
    }
    let [_, _, accumulator] = reader.operands(instruction)?;
    ir.intrinsic(if is_left_signed { "llvm.sadd.sat" } else { "llvm.uadd.sat" }, &[ty], &[sum, accumulator])
}

pub fn fused(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let operands = reader.operands::<3>(instruction)?;
    reader.builtin("ocl_fma", operands[0].ty(), &operands)
}

pub fn fence(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [value] = reader.operands(instruction)?;
    require(value.ty().holds_floats(), "the operand is not of a floating-point type")?;
    reader.ir.intrinsic("llvm.arithmetic.fence", &[value.ty()], &[value])
}

pub fn select(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [condition, yes, no] = reader.operands(instruction)?;
    let [_, yes_id, no_id] = instruction.first()?;
    [yes_id, no_id].into_iter().for_each(|source| reader.inherit_access(instruction, source));
    reader.ir.select(condition, yes, no)
}

pub fn expect(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [value, expected] = reader.operands(instruction)?;
    match value.ty().int_bits() {
        Some(_) => reader.ir.intrinsic("llvm.expect", &[value.ty()], &[value, expected]),
        None => Ok(value),
    }
}

pub fn assume(reader: &mut Reader, instruction: &Instruction) -> Result {
    let condition = reader.operands::<1>(instruction)?;
    reader.ir.intrinsic("llvm.assume", &[], &condition).map(drop)
}
