//! A function's private variables, which are its `alloca`s.

use ncpu_abi::MAX_PRIVATE_BYTES;

use crate::error::{Error, ErrorKind, Result};
use crate::llvm::{Function, Opcode, Value};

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

pub fn check_limit(function: Function) -> Result {
    let bytes = of(function).into_iter().filter_map(size).fold(0, u64::saturating_add);
    if bytes > MAX_PRIVATE_BYTES {
        let cause =
            format!("{bytes} bytes of private memory for each work-item; the most is {MAX_PRIVATE_BYTES}");
        return Err(Error::new(ErrorKind::Limit, cause).at(*function).into());
    }
    Ok(())
}
