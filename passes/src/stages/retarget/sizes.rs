//! Refuses types whose size LLVM cannot compute, before any stage asks for it.
//!
//! LLVM ends the process when asked for the size of a scalable vector. It counts other sizes in bits, so they
//! overflow at 2^61 bytes.

use ncpu_abi::MAX_PRIVATE_BYTES;
use rustc_hash::FxHashMap;

use crate::llvm::{Layout, Module, Opcode, Type, TypeKind, Value};
use crate::model::error::{Error, ErrorKind, Result};

/// This only prevents that overflow. The limits on private and local memory are far lower, but are checked
/// later, on what remains after optimization.
const MAX_OBJECT_BYTES: u128 = 1 << 60;

pub fn check<'ir>(module: Module<'ir>) -> Result {
    let mut sizes = Sizes { layout: module.layout(), known: FxHashMap::default() };
    for global in module.globals() {
        sizes.check(global.value_type(), 1)?;
    }
    for function in module.functions() {
        let at = |place: Value<'ir>| move |error: Error| error.at(place);
        for (index, parameter) in function.parameters().enumerate() {
            let pointee = function.parameter_attributes(index).type_of("byval");
            sizes.check(pointee.unwrap_or(parameter.ty()), 1).map_err(at(*function))?;
        }
        for instruction in function.instructions() {
            let (ty, count) = match instruction.opcode() {
                Some(Opcode::LLVMAlloca) => (instruction.allocated_type(), constant_count(instruction)),
                Some(Opcode::LLVMGetElementPtr) => (instruction.indexed_type(), 0),
                Some(Opcode::LLVMStore) => (instruction.operand(0).ty(), 1),
                _ => (instruction.ty(), 1),
            };
            // LLVM's C API reports the greatest alignment, 2^32, as 0.
            if instruction.is(Opcode::LLVMAlloca)
                && !(1..=MAX_PRIVATE_BYTES).contains(&instruction.alignment().into())
            {
                let cause = format!("private memory that is aligned to more than {MAX_PRIVATE_BYTES} bytes");
                return Err(Error::new(ErrorKind::Limit, cause).at(instruction).into());
            }
            sizes.check(ty, count).map_err(at(instruction))?;
        }
    }
    Ok(())
}

/// The number of elements of an `alloca`, or 1 if it is known only at run time.
fn constant_count(alloca: Value) -> u128 {
    let count = alloca.operand(0);
    count.as_unsigned().map_or(if count.is_constant() { u128::MAX } else { 1 }, u128::from)
}

struct Sizes<'ir> {
    layout: Layout<'ir>,
    known: FxHashMap<Type<'ir>, Option<u128>>,
}

impl<'ir> Sizes<'ir> {
    fn check(&mut self, ty: Type<'ir>, count: u128) -> std::result::Result<(), Error> {
        match self.bytes(ty) {
            None => {
                let cause = format!("scalable vectors, and opaque types that are no pointers: {ty}");
                Err(Error::new(ErrorKind::Unsupported, cause))
            }
            Some(bytes) if bytes.saturating_mul(count) > MAX_OBJECT_BYTES => {
                Err(Error::new(ErrorKind::Limit, "an object is larger than the address space"))
            }
            Some(_) => Ok(()),
        }
    }

    /// A type's size, computed without overflow and ignoring the padding between a struct's fields. `None` if
    /// the type is or contains a scalable vector, or an opaque type for which a pointer cannot stand.
    fn bytes(&mut self, ty: Type<'ir>) -> Option<u128> {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let layout = self.layout;
        let bytes = match ty.kind() {
            _ if ty.is_scalable() => None,
            TypeKind::LLVMTargetExtTypeKind => Some(8).filter(|_| ty.is_sized() && layout.size(ty) == 8),
            TypeKind::LLVMArrayTypeKind => {
                let padded =
                    |bytes| if bytes > MAX_OBJECT_BYTES { bytes } else { layout.size(ty.element()).into() };
                self.bytes(ty.element()).map(|bytes| padded(bytes).saturating_mul(ty.array_length().into()))
            }
            TypeKind::LLVMStructTypeKind => ty
                .members()
                .into_iter()
                .try_fold(0u128, |sum, member| Some(sum.saturating_add(self.bytes(member)?))),
            _ if ty.is_scalar() || ty.is_vector() => Some(layout.size(ty).into()),
            _ => Some(0),
        };
        self.known.insert(ty, bytes);
        bytes
    }
}
