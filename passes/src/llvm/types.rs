//! Types, and the constants that are made from one.

use std::fmt;

use inkwell::llvm_sys::LLVMType;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMContextRef;

use super::bridge::ncpuIsScalable;
use super::raw::{FromRaw, handle, pointers, take_message};
use super::{TypeKind, Value};

handle!(Type, LLVMType, Lasting);

impl<'ir> Type<'ir> {
    bind! {
        pub(super) fn context(self) -> LLVMContextRef = LLVMGetTypeContext(self);
        pub fn kind(self) -> TypeKind = LLVMGetTypeKind(self);
        pub fn int_bits(self) -> u32 = LLVMGetIntTypeWidth(self) if self.is_int();
        pub fn address_space(self) -> u32 = LLVMGetPointerAddressSpace(self) if self.scalar().is_pointer();
        pub fn is_sized(self) -> bool = LLVMTypeIsSized(self);
        /// Whether its size is known only at run time.
        pub fn is_scalable(self) -> bool = ncpuIsScalable(self);
        /// Of a vector or an array.
        pub fn element(self) -> Type<'ir> = LLVMGetElementType(self) if self.is_vector() || self.is_array();
        pub fn lanes(self) -> u32 = LLVMGetVectorSize(self) if self.is_vector();
        pub fn array_length(self) -> u64 = LLVMGetArrayLength2(self) if self.is_array();
        pub fn is_packed(self) -> bool = LLVMIsPackedStruct(self) if self.is_struct();
        pub fn field_count(self) -> u32 = LLVMCountStructElementTypes(self) if self.is_struct();
        pub fn field(self, index: u32) -> Type<'ir> = LLVMStructGetTypeAtIndex(self, index) if index < self.field_count();
        pub fn return_type(self) -> Type<'ir> = LLVMGetReturnType(self) if self.is_function();
        pub fn is_variadic(self) -> bool = LLVMIsFunctionVarArg(self) if self.is_function();

        pub fn vector(self, lanes: u32) -> Type<'ir> = LLVMVectorType(self, lanes) if self.is_scalar() && lanes > 0;
        pub fn array(self, length: u64) -> Type<'ir> = LLVMArrayType2(self, length);
        /// The type of a function that returns this one.
        pub fn function(self, parameters: &[Type<'ir>], variadic: bool) -> Type<'ir>
            = LLVMFunctionType(self, &pointers(parameters), parameters.len(), variadic);
        /// An integer type of the same context.
        pub fn int_of(self, bits: u32) -> Type<'ir> = LLVMIntTypeInContext(self.context(), bits);

        pub fn zero(self) -> Value<'ir> = LLVMConstNull(self);
        pub fn all_ones(self) -> Value<'ir> = LLVMConstAllOnes(self) if self.scalar().is_int();
        pub fn poison(self) -> Value<'ir> = LLVMGetPoison(self);
        fn scalar_int(self, value: i64) -> Value<'ir> = LLVMConstInt(self, value as u64, true) if self.is_int();
        /// A floating-point constant, in every lane of a vector.
        pub fn float(self, value: f64) -> Value<'ir> = LLVMConstReal(self, value) if self.scalar().is_float();
        pub fn const_array(self, elements: &[Value<'ir>]) -> Value<'ir>
            = LLVMConstArray2(self, &pointers(elements), elements.len() as u64) if elements.iter().all(|element| element.is_constant() && element.ty() == self);
    }

    /// An integer constant, wrapped to this type, in every lane of a vector.
    pub fn int(self, value: i64) -> Value<'ir> {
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

    pub fn parameters(self) -> Vec<Type<'ir>> {
        assert!(self.is_function());
        // SAFETY: this is a function type, and the list has room for what LLVM writes.
        unsafe {
            let mut types = vec![std::ptr::null_mut(); LLVMCountParamTypes(self.raw()) as usize];
            LLVMGetParamTypes(self.raw(), types.as_mut_ptr());
            types.into_iter().map(Type::from_raw).collect()
        }
    }

    pub(super) fn is_function(self) -> bool {
        self.kind() == TypeKind::LLVMFunctionTypeKind
    }

    /// Empty for any other type.
    pub fn struct_name(self) -> String {
        // SAFETY: the type is a live struct, which owns its name if it has one.
        let name =
            self.is_struct().then(|| unsafe { LLVMGetStructName(self.raw()) }).filter(|name| !name.is_null());
        // SAFETY: as above.
        name.map(|name| unsafe { std::ffi::CStr::from_ptr(name) }.to_string_lossy().into_owned())
            .unwrap_or_default()
    }

    /// The name of a target's opaque type, such as `spirv.Image`.
    pub fn target_name(self) -> Option<String> {
        // SAFETY: the type is live and of this kind, and owns its name.
        (self.kind() == TypeKind::LLVMTargetExtTypeKind).then(|| unsafe {
            std::ffi::CStr::from_ptr(LLVMGetTargetExtTypeName(self.raw())).to_string_lossy().into_owned()
        })
    }

    /// The integer parameters of such a type.
    pub fn target_numbers(self) -> Vec<u32> {
        assert!(self.kind() == TypeKind::LLVMTargetExtTypeKind);
        // SAFETY: the type is live and of this kind, and each index is in range.
        unsafe {
            let indices = 0..LLVMGetTargetExtTypeNumIntParams(self.raw());
            indices.map(|index| LLVMGetTargetExtTypeIntParam(self.raw(), index)).collect()
        }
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
    pub fn scalar(self) -> Type<'ir> {
        if self.is_vector() { self.element() } else { self }
    }

    /// A vector of `element` with as many lanes, or `element` itself if this is no vector.
    pub fn with_element(self, element: Type<'ir>) -> Type<'ir> {
        if self.is_vector() { element.vector(self.lanes()) } else { element }
    }

    /// Of a struct or an array.
    pub(super) fn member_count(self) -> u64 {
        if self.is_array() { self.array_length() } else { self.field_count().into() }
    }

    /// The types of the members of a struct, an array or a vector.
    pub fn members(self) -> Vec<Type<'ir>> {
        match self.kind() {
            TypeKind::LLVMStructTypeKind => (0..self.field_count()).map(|index| self.field(index)).collect(),
            TypeKind::LLVMArrayTypeKind => vec![self.element(); self.array_length() as usize],
            TypeKind::LLVMVectorTypeKind => vec![self.element(); self.lanes() as usize],
            _ => Vec::new(),
        }
    }
}

impl<'ir> fmt::Display for Type<'ir> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the type is alive, and the message is ours.
        formatter.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.raw())) })
    }
}
