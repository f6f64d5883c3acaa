//! Relates LLVM's number types to OpenCL's.

use super::mangling::Scalar;
use crate::llvm::{Type, TypeKind};

/// OpenCL's name for a number type.
pub fn scalar_of(ty: Type, is_unsigned: bool) -> Option<Scalar> {
    match ty.kind() {
        TypeKind::LLVMHalfTypeKind => Some(Scalar::Half),
        TypeKind::LLVMFloatTypeKind => Some(Scalar::Float),
        TypeKind::LLVMDoubleTypeKind => Some(Scalar::Double),
        TypeKind::LLVMIntegerTypeKind => Scalar::integer(ty.int_bits(), is_unsigned),
        _ => None,
    }
}

pub fn is_scalar_of(scalar: Scalar, ty: Type) -> bool {
    scalar_of(ty, false).is_some_and(|own| own.is_float() == scalar.is_float() && own.bits() == scalar.bits())
}
