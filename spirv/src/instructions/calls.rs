//! Calls of the module's own functions, and of those that it imports.

use crate::Result;
use crate::binary::Instruction;
use crate::ir::Value;
use crate::reader::Reader;

pub fn direct(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([callee], arguments) = instruction.split()?;
    let [_, signature] = reader.outline.function(callee)?.head.first()?;
    let call = reader.ir.call(reader.ty(signature)?, reader.value(callee)?, &reader.values(arguments)?)?;
    reader.add_attributes(call, &reader.symbols.call_attributes[&callee])?;
    Ok(call)
}

pub fn indirect(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([callee], ids) = instruction.split()?;
    let (ir, arguments) = (reader.ir, reader.values(ids)?);
    let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty()));
    let signature = reader.ty(instruction.result_type)?.function(&types)?;
    let callee = ir.cast(crate::ir::Opcode::LLVMAddrSpaceCast, reader.value(callee)?, ir.pointer(0))?;
    let call = ir.call(signature, callee, &arguments)?;
    let attributes = reader.indirect_call_attributes(instruction.id, ids)?;
    reader.add_attributes(call, &attributes)?;
    Ok(call)
}
