//! Types, and their sizes.

use std::ffi::CString;

use inkwell::llvm_sys::LLVMTypeKind::{self, *};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target::*;

use super::Ir;
use crate::{Result, require};

const MAX_INTEGER_BITS: u32 = 4096;
const MAX_LANES: u32 = 1024;
/// More than a process can address, and little enough that LLVM's sizes in bits cannot overflow.
const MAX_BYTES: u64 = 1 << 48;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(pub(super) LLVMTypeRef);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Float {
    Half,
    Brain,
    Single,
    Double,
}

impl Type {
    fn kind(self) -> LLVMTypeKind {
        // SAFETY: the type is live.
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_void(self) -> bool {
        self.kind() == LLVMVoidTypeKind
    }

    pub fn is_struct(self) -> bool {
        self.kind() == LLVMStructTypeKind
    }

    pub fn is_aggregate(self) -> bool {
        self.is_struct() || self.kind() == LLVMArrayTypeKind
    }

    pub fn is_packed(self) -> bool {
        // SAFETY: the type is a live structure.
        self.is_struct() && unsafe { LLVMIsPackedStruct(self.0) } != 0
    }

    pub fn is_sized(self) -> bool {
        // SAFETY: the type is live.
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    /// Whether this is an image, a matrix or another type whose values only built-ins understand.
    pub fn is_handle(self) -> bool {
        self.kind() == LLVMTargetExtTypeKind
    }

    /// The integer parameters of such a type.
    pub fn handle_numbers(self) -> Vec<u32> {
        // SAFETY: the type is live and of this kind, and each index is in range.
        unsafe {
            let count = if self.is_handle() { LLVMGetTargetExtTypeNumIntParams(self.0) } else { 0 };
            (0..count).map(|index| LLVMGetTargetExtTypeIntParam(self.0, index)).collect()
        }
    }

    /// The width of an integer.
    pub fn int_bits(self) -> Option<u32> {
        // SAFETY: the type is a live integer.
        (self.kind() == LLVMIntegerTypeKind).then(|| unsafe { LLVMGetIntTypeWidth(self.0) })
    }

    pub fn float(self) -> Option<Float> {
        match self.kind() {
            LLVMHalfTypeKind => Some(Float::Half),
            LLVMBFloatTypeKind => Some(Float::Brain),
            LLVMFloatTypeKind => Some(Float::Single),
            LLVMDoubleTypeKind => Some(Float::Double),
            _ => None,
        }
    }

    /// The address space of a pointer.
    pub fn space(self) -> Option<u32> {
        // SAFETY: the type is a live pointer.
        (self.kind() == LLVMPointerTypeKind).then(|| unsafe { LLVMGetPointerAddressSpace(self.0) })
    }

    pub fn lanes(self) -> Option<u32> {
        // SAFETY: the type is a live vector.
        (self.kind() == LLVMVectorTypeKind).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    /// The element of a vector, or any other type itself.
    pub fn scalar(self) -> Self {
        self.lanes().and_then(|_| self.member(0)).unwrap_or(self)
    }

    pub fn holds_ints(self) -> bool {
        self.scalar().int_bits().is_some()
    }

    pub fn holds_floats(self) -> bool {
        self.scalar().float().is_some()
    }

    pub fn holds_pointers(self) -> bool {
        self.scalar().space().is_some()
    }

    /// The number of members of a structure, an array or a vector.
    pub fn length(self) -> Option<u64> {
        // SAFETY: the type is live, and of the kind that each query takes.
        unsafe {
            match self.kind() {
                LLVMStructTypeKind => Some(LLVMCountStructElementTypes(self.0).into()),
                LLVMArrayTypeKind => Some(LLVMGetArrayLength2(self.0)),
                _ => self.lanes().map(u64::from),
            }
        }
    }

    /// The type of a member. The index is checked only in a structure.
    pub fn member(self, index: u64) -> Option<Self> {
        let length = self.length()?;
        // SAFETY: the type is live and has members, and a structure's index is in range.
        unsafe {
            match self.is_struct() {
                true => (index < length).then(|| Self(LLVMStructGetTypeAtIndex(self.0, index as u32))),
                false => Some(Self(LLVMGetElementType(self.0))),
            }
        }
    }

    pub fn vector(self, lanes: u32) -> Result<Self> {
        let is_scalar = self.int_bits().is_some() || self.float().is_some() || self.space().is_some();
        require(is_scalar && (1..=MAX_LANES).contains(&lanes), "there is no such vector")?;
        // SAFETY: the element and the length are valid.
        Ok(Self(unsafe { LLVMVectorType(self.0, lanes) }))
    }

    /// `scalar`, in as many lanes as this type has.
    pub fn with_scalar(self, scalar: Self) -> Result<Self> {
        self.lanes().map_or(Ok(scalar), |lanes| scalar.vector(lanes))
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Self]) -> Result<Self> {
        let is_valid = (self.is_void() || self.is_sized()) && parameters.iter().all(|ty| ty.is_sized());
        require(is_valid, "a parameter or a result has no size")?;
        // SAFETY: all types are live and valid in their places, and LLVM only reads the list.
        Ok(Self(unsafe { LLVMFunctionType(self.0, raw(parameters), parameters.len() as u32, 0) }))
    }

    /// The result and the parameters of a function type.
    pub fn signature(self) -> Option<(Self, Vec<Self>)> {
        // SAFETY: the type is a live function type, and the list has room for its parameters.
        (self.kind() == LLVMFunctionTypeKind).then(|| unsafe {
            let mut parameters = vec![self; LLVMCountParamTypes(self.0) as usize];
            LLVMGetParamTypes(self.0, parameters.as_mut_ptr().cast());
            (Self(LLVMGetReturnType(self.0)), parameters)
        })
    }
}

pub(super) fn raw(types: &[Type]) -> *mut LLVMTypeRef {
    types.as_ptr().cast_mut().cast()
}

impl Ir<'_> {
    pub fn void(&self) -> Type {
        // SAFETY: the context is live.
        Type(unsafe { LLVMVoidTypeInContext(self.context) })
    }

    pub fn int(&self, bits: u32) -> Result<Type> {
        require((1..=MAX_INTEGER_BITS).contains(&bits), "there is no integer of this width")?;
        // SAFETY: the context is live, and the width is valid.
        Ok(Type(unsafe { LLVMIntTypeInContext(self.context, bits) }))
    }

    pub fn float(&self, float: Float) -> Type {
        let make = match float {
            Float::Half => LLVMHalfTypeInContext,
            Float::Brain => LLVMBFloatTypeInContext,
            Float::Single => LLVMFloatTypeInContext,
            Float::Double => LLVMDoubleTypeInContext,
        };
        // SAFETY: the context is live.
        Type(unsafe { make(self.context) })
    }

    pub fn pointer(&self, space: u8) -> Type {
        // SAFETY: the context is live.
        Type(unsafe { LLVMPointerTypeInContext(self.context, space.into()) })
    }

    pub fn array(&self, element: Type, length: u64) -> Result<Type> {
        require(self.size(element)?.saturating_mul(length) <= MAX_BYTES, "the array is too large")?;
        // SAFETY: the element is live and has a size.
        Ok(Type(unsafe { LLVMArrayType2(element.0, length) }))
    }

    /// Structures have no names, so those of the same members are one type, also across modules.
    pub fn structure(&self, members: &[Type], is_packed: bool) -> Result<Type> {
        let add = |sum: u64, &member| self.size(member).map(|size| sum.saturating_add(size));
        require(members.iter().try_fold(0, add)? <= MAX_BYTES, "the structure is too large")?;
        let count = members.len() as u32;
        // SAFETY: the members are live and have sizes, and LLVM only reads the list.
        Ok(Type(unsafe { LLVMStructTypeInContext(self.context, raw(members), count, is_packed.into()) }))
    }

    /// A structure whose members are not known.
    pub fn opaque(&self) -> Type {
        // SAFETY: the context is live.
        Type(unsafe { LLVMStructCreateNamed(self.context, c"opaque".as_ptr()) })
    }

    /// `target("spirv.NAME")`.
    pub fn handle(&self, name: &str) -> Type {
        self.handle_with(name, &[], &[])
    }

    /// An image's type, as Clang spells it. The numbers are the operands of `OpTypeImage` after the first.
    pub fn image(&self, name: &str, numbers: [u32; 7]) -> Type {
        self.handle_with(name, &[self.void()], &numbers)
    }

    fn handle_with(&self, name: &str, types: &[Type], numbers: &[u32]) -> Type {
        let name = CString::new(format!("spirv.{name}")).unwrap_or_default();
        let (first, count) = (numbers.as_ptr().cast_mut(), numbers.len() as u32);
        // SAFETY: the context and the types are live, and LLVM only reads the lists.
        Type(unsafe {
            LLVMTargetExtTypeInContext(
                self.context,
                name.as_ptr(),
                raw(types),
                types.len() as u32,
                first,
                count,
            )
        })
    }

    fn measure<T>(
        &self,
        ty: Type,
        query: unsafe extern "C" fn(LLVMTargetDataRef, LLVMTypeRef) -> T,
    ) -> Result<T> {
        require(ty.is_sized(), "a type has no size")?;
        // SAFETY: the layout is live, and the type has a size, which is all that these queries need.
        Ok(unsafe { query(self.layout, ty.0) })
    }

    /// The distance in bytes between the elements of an array.
    pub fn size(&self, ty: Type) -> Result<u64> {
        self.measure(ty, LLVMABISizeOfType)
    }

    pub fn bits(&self, ty: Type) -> Result<u64> {
        self.measure(ty, LLVMSizeOfTypeInBits)
    }

    pub fn alignment(&self, ty: Type) -> Result<u32> {
        self.measure(ty, LLVMABIAlignmentOfType)
    }

    pub fn offset(&self, structure: Type, member: u32) -> Option<u64> {
        let is_valid = structure.is_struct() && structure.member(member.into()).is_some();
        // SAFETY: the structure is live and has this member.
        is_valid.then(|| unsafe { LLVMOffsetOfElement(self.layout, structure.0, member) })
    }
}
