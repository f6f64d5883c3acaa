//! The legality check: finds anything that keeps a region scalar, whatever the cost model would say.

use crate::analysis::allocas;
use crate::analysis::synchronization::Synchronization;
use crate::llvm::{Function, Opcode, Type, TypeKind, Value};
use crate::model::primitive::Primitives;

/// The most private memory per work-item. With more, a tile's private memory would not stay in the caches.
const MAX_PRIVATE_BYTES: u64 = 16 << 10;

pub struct Obstacle<'ir> {
    pub at: Value<'ir>,
    /// For the remark.
    pub reason: &'static str,
}

/// An instruction that prevents vectorization, and the reason to give in the remark.
pub fn find<'ir>(
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Option<(Value<'ir>, &'static str)> {
    let mut private_bytes = 0;
    for alloca in allocas::of(function) {
        let Some(size) = allocas::size(alloca) else {
            return Some((alloca, "it has a private array whose size is not constant"));
        };
        private_bytes += size;
        if private_bytes > MAX_PRIVATE_BYTES {
            return Some((alloca, "it has more than 16 KiB of private memory"));
        }
    }
    for instruction in function.instructions() {
        let is_branch =
            matches!(instruction.opcode(), Some(Opcode::LLVMBr | Opcode::LLVMRet | Opcode::LLVMUnreachable));
        if instruction == instruction.block().terminator() && !is_branch {
            return Some((instruction, "it may handle an exception"));
        }
        let is_stored_whole = !instruction.is(Opcode::LLVMStore) || can_widen(instruction.operand(0).ty());
        if !can_widen(instruction.ty()) || !is_stored_whole {
            return Some((instruction, "it has a value of a type that cannot be widened"));
        }
    }
    if let Some(at) = excess_of_vector_indexing(function) {
        return Some((at, "it picks too many elements of vectors by indices that are not constant"));
    }
    // Lanes run in lockstep, so a lane that spin-waits for another lane of its tile would deadlock.
    Synchronization::of(function, primitives)
        .wait()
        .map(|atomic| (atomic, "it may wait in a loop for an atomic"))
}

/// An element with a variable index is chosen by a `select` for each element of its vector. This is the most of
/// those in a region. Beyond it, a shuffle instruction for each work-item is faster, and far smaller.
const MAX_ELEMENT_CHOICES: u32 = 200;

/// The instruction with which a region passes [`MAX_ELEMENT_CHOICES`].
pub fn excess_of_vector_indexing(function: Function) -> Option<Value> {
    let mut choices = 0;
    function.instructions().find(|instruction| {
        if instruction.is(Opcode::LLVMExtractElement) && !instruction.operand(1).is_constant() {
            let ty = instruction.operand(0).ty();
            choices += if ty.is_scalable() || ty.lanes() <= 4 { 0 } else { ty.lanes() };
        }
        choices > MAX_ELEMENT_CHOICES
    })
}

/// The most scalars that an aggregate or a vector may contain and still be widened.
const MAX_MEMBERS: u64 = 64;

pub fn scalar_count(ty: Type) -> Option<u64> {
    match ty.kind() {
        TypeKind::LLVMArrayTypeKind => scalar_count(ty.element())?.checked_mul(ty.array_length()),
        TypeKind::LLVMVectorTypeKind | TypeKind::LLVMStructTypeKind => {
            ty.members().into_iter().map(scalar_count).sum()
        }
        _ => ty.is_scalar().then_some(1),
    }
}

fn can_widen(ty: Type) -> bool {
    ty.is_void() || scalar_count(ty).is_some_and(|count| count <= MAX_MEMBERS)
}
