//! Tells LLVM which of a kernel's accesses go to different memories, so that it can keep values in registers.
//!
//! A CPU has one address space, so LLVM takes any two pointer arguments to overlap. But the host's memory is never
//! local memory, and each local argument and variable has its own. Only plain accesses are marked, so nothing moves
//! across a barrier, an atomic or a volatile access because of this.

use indexmap::IndexMap;

use crate::analysis::{address, arguments};
use crate::llvm::{Function, Opcode, Value};
use crate::model::address_space;

/// The metadata grows with the square of the number of objects. Those past this many count as one.
const MAX_OBJECTS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Memory {
    Host,
    Local,
}

/// What overlaps no other of its kind.
#[derive(PartialEq, Eq, Hash)]
enum Object<'ir> {
    Local(Value<'ir>),
    Allocation(u32),
}

/// `allocation_of` numbers the objects of the host's memory that are known to lie apart.
pub fn separate<'ir>(kernel: Function<'ir>, allocation_of: impl Fn(Value<'ir>) -> Option<u32>) {
    let (mut by_memory, mut by_object) = ([Vec::new(), Vec::new()], IndexMap::<Object, Vec<Value>>::new());
    for access in kernel.instructions().filter(|&access| address::is_plain_access(access)) {
        let objects = address::accessed_pointer(access).expect("this is an access").underlying_objects();
        let holds_all = |memory: &Memory| objects.iter().all(|&object| memory_of(object) == Some(*memory));
        let Some(memory) = [Memory::Host, Memory::Local].into_iter().find(holds_all) else { continue };
        by_memory[memory as usize].push(access);
        let own = match (&objects[..], memory) {
            (&[object], Memory::Local) => Some(Object::Local(object)),
            (&[object], Memory::Host) => allocation_of(object).map(Object::Allocation),
            _ => None,
        };
        own.into_iter().for_each(|object| by_object.entry(object).or_default().push(access));
    }
    if by_memory.iter().all(|accesses| !accesses.is_empty()) {
        Value::separate_accesses(&by_memory);
    }
    let mut classes = Vec::from_iter(by_object.into_values());
    if classes.len() > MAX_OBJECTS {
        let rest = classes.split_off(MAX_OBJECTS).concat();
        classes.push(rest);
    }
    Value::separate_accesses(&classes);
}

/// This goes by where a pointer comes from, and not by its type, since programs cast between address spaces wrongly.
fn memory_of(object: Value) -> Option<Memory> {
    let is_by_value = |pointer: Value| {
        pointer
            .parameter_index()
            .is_some_and(|index| pointer.parameter_owner().parameter_attributes(index).has("byval"))
    };
    let local_if = |is_local| Some(if is_local { Memory::Local } else { Memory::Host });
    match object.parameter_index() {
        _ if is_by_value(object) => None,
        Some(index) => local_if(address_space::is_local_parameter(object.parameter_owner(), index)),
        None if object.as_global().is_some() => local_if(address_space::is_local(object)),
        // The host has filled the struct, and nothing writes to it.
        None if object.is(Opcode::LLVMLoad) => {
            is_by_value(address::base(object.operand(0))).then_some(Memory::Host)
        }
        None => arguments::host_place_of(object).map(|_| Memory::Host),
    }
}
