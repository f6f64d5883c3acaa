//! A function's private variables, which are its `alloca`s.

use ncpu_abi::MAX_PRIVATE_BYTES;

use crate::llvm::{Function, Opcode, Value};
use crate::model::error::{Error, ErrorKind, Result};

pub fn of(function: Function) -> Vec<Value> {
    function.instructions().filter(|instruction| instruction.is(Opcode::LLVMAlloca)).collect()
}

/// The size in bytes of a static alloca: one of constant size in the entry block. `None` for any other.
pub fn size(alloca: Value) -> Option<u64> {
    constant_size(alloca).filter(|_| alloca.block() == alloca.function().entry())
}

pub fn has_constant_size(value: Value) -> bool {
    value.is(Opcode::LLVMAlloca) && constant_size(value).is_some()
}

/// The bytes that one execution of an alloca takes, if that is a constant. Outside the entry block it may be
/// executed many times.
fn constant_size(alloca: Value) -> Option<u64> {
    let count = alloca.operand(0).as_unsigned()?;
    Some(alloca.function().module().layout().size(alloca.allocated_type()).saturating_mul(count))
}

pub fn larger_than(bytes: u64, function: Function) -> Vec<Value> {
    of(function).into_iter().filter(|&alloca| size(alloca).is_some_and(|size| size > bytes)).collect()
}

pub fn total_size(function: Function) -> u64 {
    of(function).into_iter().filter_map(size).fold(0, u64::saturating_add)
}

pub fn check_limit(function: Function) -> Result {
    let layout = function.module().layout();
    // A struct that is passed by value may be copied to private memory, so it counts too.
    let copies = (0..function.parameter_count())
        .filter_map(|index| function.parameter_attributes(index).type_of("byval"));
    let largest_copy = copies.map(|ty| layout.size(ty)).max().unwrap_or(0);
    let bytes =
        of(function).into_iter().filter_map(constant_size).fold(0, u64::saturating_add).max(largest_copy);
    if bytes > MAX_PRIVATE_BYTES {
        let cause =
            format!("{bytes} bytes of private memory for each work-item; the most is {MAX_PRIVATE_BYTES}");
        return Err(Error::new(ErrorKind::Limit, cause).at(*function).into());
    }
    Ok(())
}
