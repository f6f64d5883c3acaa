//! Decomposes addresses into bases and offsets, and follows the uses of a pointer.

use rustc_hash::FxHashSet;

use crate::llvm::{Builder, Layout, Opcode, Value};
use crate::model::{address_space, inputs};

pub const CACHE_LINE: u64 = 64;

/// The offset that a `getelementptr` adds to its pointer: `constant + Σ index × scale`, in bytes. LLVM's own
/// `collectOffset` gives up on a vector of addresses into structs, which retargeting must handle too when it
/// changes the data layout.
pub struct Offset<'ir> {
    pub constant: i64,
    pub scaled: Vec<(Value<'ir>, i64)>,
}

impl<'ir> Offset<'ir> {
    pub fn of(gep: Value<'ir>, layout: Layout<'ir>) -> Offset<'ir> {
        let mut offset = Offset { constant: 0, scaled: Vec::new() };
        let mut ty = gep.indexed_type();
        for (position, index) in gep.operands().skip(1).enumerate() {
            let bytes = if position > 0 && ty.is_struct() {
                let field = index.as_int().or_else(|| index.constant_member(0)?.as_int()).unwrap_or(0) as u32;
                let bytes = layout.field_offset(ty, field) as i64;
                ty = ty.field(field);
                bytes
            } else {
                if position > 0 {
                    ty = ty.element();
                }
                let scale = layout.size(ty) as i64;
                if index.as_int().is_none() {
                    offset.scaled.push((index, scale));
                }
                index.as_int().unwrap_or(0).wrapping_mul(scale)
            };
            offset.constant = offset.constant.wrapping_add(bytes);
        }
        offset
    }

    pub fn emit(&self, builder: &Builder<'ir>) -> Value<'ir> {
        let word = builder.module.int(64);
        self.scaled.iter().fold(word.int(self.constant), |sum, &(index, scale)| {
            builder.add(builder.mul(builder.resize_signed(index, word), word.int(scale)), sum)
        })
    }
}

/// The pointer that `pointer` is a cast of or an offset from, if it is either.
pub fn derived_from(pointer: Value) -> Option<Value> {
    let derives = matches!(pointer.operation()?, Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast);
    derives.then(|| pointer.operand(0))
}

/// `pointer` with all address-space casts and offsets stripped.
pub fn base(pointer: Value) -> Value {
    std::iter::successors(Some(pointer), |&pointer| derived_from(pointer)).last().unwrap_or(pointer)
}

/// The pointer through which a load, a store or an atomic reaches memory.
pub fn accessed_pointer(instruction: Value) -> Option<Value> {
    match instruction.opcode()? {
        Opcode::LLVMLoad | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => Some(instruction.operand(0)),
        Opcode::LLVMStore => Some(instruction.operand(1)),
        _ => None,
    }
}

/// Whether this is a load or a store that is neither atomic nor volatile.
pub fn is_plain_access(instruction: Value) -> bool {
    instruction.is_any(&[Opcode::LLVMLoad, Opcode::LLVMStore]) && !instruction.is_atomic_or_volatile()
}

/// Whether a pointer of a work-item function leads to memory that outlasts the group, as far as can be seen.
pub fn is_in_buffer(pointer: Value) -> bool {
    let lasts = |object: Value| {
        let is_input = object.as_parameter().is_some() && inputs::argument_index(object).is_none();
        !is_input && !object.is(Opcode::LLVMAlloca) && !address_space::is_local(object)
    };
    lasts(pointer) && pointer.underlying_objects().into_iter().all(lasts)
}

/// Whether this copies memory, to its first operand from its second.
pub fn is_copy(instruction: Value) -> bool {
    matches!(instruction.intrinsic(), Some("llvm.memcpy" | "llvm.memcpy.inline" | "llvm.memmove"))
}

pub fn set_accessed_pointer(access: Value, pointer: Value) {
    access.set_operand(usize::from(access.is(Opcode::LLVMStore)), pointer);
}

/// A value of the type that a load, a store or an atomic reads or writes.
pub fn accessed_value(access: Value) -> Value {
    match access.opcode() {
        Some(Opcode::LLVMLoad) => access,
        Some(Opcode::LLVMStore) => access.operand(0),
        _ => access.operand(1),
    }
}

/// The uses of an object's address.
pub struct Uses<'ir> {
    /// The casts, offsets, phis and selects that may point into the object.
    pub pointers: Vec<Value<'ir>>,
    /// All other users, each with the pointer that it uses.
    pub consumers: Vec<(Value<'ir>, Value<'ir>)>,
}

impl<'ir> Uses<'ir> {
    pub fn of(object: Value<'ir>) -> Uses<'ir> {
        let mut uses = Uses { pointers: Vec::new(), consumers: Vec::new() };
        let (mut seen, mut pending) = (FxHashSet::default(), vec![object]);
        while let Some(pointer) = pending.pop() {
            for user in pointer.users() {
                if derived_from(user).is_none() && !user.is(Opcode::LLVMPHI) && !user.is(Opcode::LLVMSelect) {
                    uses.consumers.push((user, pointer));
                } else if seen.insert(user) {
                    uses.pointers.push(user);
                    pending.push(user);
                }
            }
        }
        uses
    }

    /// Whether the address may escape, by being stored or passed to something that we cannot follow.
    pub fn escapes(&self) -> bool {
        self.consumers.iter().any(|&(user, pointer)| match user.opcode() {
            Some(Opcode::LLVMLoad | Opcode::LLVMICmp) => false,
            Some(Opcode::LLVMStore) => user.operand(0) == pointer,
            _ => !matches!(user.intrinsic(), Some("llvm.memcpy" | "llvm.memmove" | "llvm.memset")),
        })
    }

    pub fn only_reads(&self) -> bool {
        self.consumers.iter().all(|&(user, pointer)| {
            user.is(Opcode::LLVMLoad)
                || (user.intrinsic() == Some("llvm.memcpy") && user.operand(0) != pointer)
        })
    }
}
