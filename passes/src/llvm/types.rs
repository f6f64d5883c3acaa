//! Types, and the constants that are made from one.

use std::fmt;

use inkwell::llvm_sys::LLVMType;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMContextRef;

use super::raw::{handle, take_message};
use super::{TypeKind, Value};

handle!(Type, LLVMType);

impl Type {
    bind! {
        pub(super) fn context(self) -> LLVMContextRef = LLVMGetTypeContext(self);
        pub fn kind(self) -> TypeKind = LLVMGetTypeKind(self);
        pub fn int_bits(self) -> u32 = LLVMGetIntTypeWidth(self);
        pub fn address_space(self) -> u32 = LLVMGetPointerAddressSpace(self);
        pub fn is_sized(self) -> bool = LLVMTypeIsSized(self);
        /// Of a vector or an array.
        pub fn element(self) -> Type = LLVMGetElementType(self);
        pub fn lanes(self) -> u32 = LLVMGetVectorSize(self);
        pub fn array_length(self) -> u64 = LLVMGetArrayLength2(self);
        pub fn field_count(self) -> u32 = LLVMCountStructElementTypes(self);
        pub fn field(self, index: u32) -> Type = LLVMStructGetTypeAtIndex(self, index);
        pub fn is_packed(self) -> bool = LLVMIsPackedStruct(self);
        pub fn return_type(self) -> Type = LLVMGetReturnType(self);
        pub fn is_variadic(self) -> bool = LLVMIsFunctionVarArg(self);

        pub fn vector(self, lanes: u32) -> Type = LLVMVectorType(self, lanes);
        pub fn array(self, length: u64) -> Type = LLVMArrayType2(self, length);
        /// The type of a function that returns this one.
        pub fn function(self, parameters: &[Type], variadic: bool) -> Type
            = LLVMFunctionType(self, parameters, parameters.len(), variadic);
        /// An integer type of the same context.
        pub fn int_of(self, bits: u32) -> Type = LLVMIntTypeInContext(self.context(), bits);

        pub fn zero(self) -> Value = LLVMConstNull(self);
        pub fn all_ones(self) -> Value = LLVMConstAllOnes(self);
        pub fn poison(self) -> Value = LLVMGetPoison(self);
        fn scalar_int(self, value: i64) -> Value = LLVMConstInt(self, value as u64, true);
        /// A floating-point constant, in every lane of a vector.
        pub fn float(self, value: f64) -> Value = LLVMConstReal(self, value);
        pub fn const_array(self, elements: &[Value]) -> Value
            = LLVMConstArray2(self, elements, elements.len() as u64);
    }

    /// An integer constant, wrapped to this type, in every lane of a vector.
    pub fn int(self, value: i64) -> Value {
        if self.is_vector() {
            return Value::const_vector(&vec![self.element().int(value); self.lanes() as usize]);
        }
        self.scalar_int(self.wrap(value))
    }

    /// `value` as a signed number of this integer type holds it.
    pub fn wrap(self, value: i64) -> i64 {
        let unused = 64u32.saturating_sub(self.int_bits());
        (value << unused) >> unused
    }

    pub fn parameters(self) -> Vec<Type> {
        // SAFETY: this is a function type, and the list has room for what LLVM writes.
        unsafe {
            let mut types = vec![self; LLVMCountParamTypes(self.0.as_ptr()) as usize];
            LLVMGetParamTypes(self.0.as_ptr(), types.as_mut_ptr().cast());
            types
        }
    }

    /// Empty for any other type.
    pub fn struct_name(self) -> String {
        // SAFETY: the type is a live struct, which owns its name if it has one.
        let name = self
            .is_struct()
            .then(|| unsafe { LLVMGetStructName(self.0.as_ptr()) })
            .filter(|name| !name.is_null());
        // SAFETY: as above.
        name.map(|name| unsafe { std::ffi::CStr::from_ptr(name) }.to_string_lossy().into_owned())
            .unwrap_or_default()
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::LLVMVoidTypeKind
    }

    pub fn is_int(self) -> bool {
        self.kind() == TypeKind::LLVMIntegerTypeKind
    }

    pub fn is_float(self) -> bool {
        use TypeKind::*;
        matches!(self.kind(), LLVMHalfTypeKind | LLVMBFloatTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind)
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::LLVMPointerTypeKind
    }

    pub fn is_vector(self) -> bool {
        self.kind() == TypeKind::LLVMVectorTypeKind
    }

    pub fn is_struct(self) -> bool {
        self.kind() == TypeKind::LLVMStructTypeKind
    }

    pub fn is_array(self) -> bool {
        self.kind() == TypeKind::LLVMArrayTypeKind
    }

    /// Whether a vector can have this type as its element.
    pub fn is_scalar(self) -> bool {
        self.is_int() || self.is_float() || self.is_pointer()
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(self) -> Type {
        if self.is_vector() { self.element() } else { self }
    }

    /// The types of the members of a struct, an array or a vector.
    pub fn members(self) -> Vec<Type> {
        match self.kind() {
            TypeKind::LLVMStructTypeKind => (0..self.field_count()).map(|index| self.field(index)).collect(),
            TypeKind::LLVMArrayTypeKind => vec![self.element(); self.array_length() as usize],
            TypeKind::LLVMVectorTypeKind => vec![self.element(); self.lanes() as usize],
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the type is alive, and the message is ours.
        formatter.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.0.as_ptr())) })
    }
}
