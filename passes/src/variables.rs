//! A function's private variables, which are its `alloca`s.

use ncpu_abi::MAX_PRIVATE_BYTES;

use crate::error::{Error, ErrorKind, Result};
use crate::llvm::{Builder, Function, Opcode, Value};

pub fn of(function: Function) -> Vec<Value> {
    function.instructions().filter(|instruction| instruction.is(Opcode::LLVMAlloca)).collect()
}

/// In bytes, unless they are known only at run time.
pub fn size(variable: Value) -> Option<u64> {
    let count = variable.operand(0).as_int().filter(|_| variable.block() == variable.function().entry())?;
    Some(variable.function().module().layout().size(variable.allocated_type()).saturating_mul(count as u64))
}

pub fn larger_than(bytes: u64, function: Function) -> Vec<Value> {
    of(function).into_iter().filter(|&variable| size(variable).is_some_and(|size| size > bytes)).collect()
}

pub fn total_size(function: Function) -> u64 {
    of(function).into_iter().filter_map(size).fold(0, u64::saturating_add)
}

/// Moves those of a known size before all other instructions, and gives the first of the others.
pub fn gather_at_start(function: Function) -> Value {
    let is_fixed = |instruction: &Value| instruction.is(Opcode::LLVMAlloca) && size(*instruction).is_some();
    let (fixed, others): (Vec<Value>, Vec<Value>) = function.entry().instructions().partition(is_fixed);
    let builder = Builder::before(others[0]);
    for variable in fixed {
        variable.detach();
        builder.insert(variable);
    }
    others[0]
}

pub fn check_limit(function: Function) -> Result {
    let bytes = total_size(function);
    if bytes > MAX_PRIVATE_BYTES {
        let cause =
            format!("{bytes} bytes of private memory for each work-item; the most is {MAX_PRIVATE_BYTES}");
        return Err(Error::new(ErrorKind::Limit, cause).at(*function).into());
    }
    Ok(())
}
