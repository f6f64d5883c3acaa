//! Functions, variables and attributes.

use std::ffi::CString;
use std::ops::Deref;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::{
    LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, LLVMCallConv, LLVMUnnamedAddr,
};

use super::{Block, Ir, Linkage, Type, Value, types};
use crate::{Result, require};

#[derive(Clone, Copy)]
pub struct Function(pub(super) Value);

#[derive(Clone, Copy)]
pub struct Variable(Value);

#[derive(Clone, Copy)]
pub struct Attribute(LLVMAttributeRef);

/// The part of a function or a call that an attribute describes.
#[derive(Clone, Copy)]
pub enum Place {
    Whole,
    Result,
    Parameter(u32),
}

impl Deref for Function {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl Deref for Variable {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl Function {
    pub fn signature(self) -> Type {
        // SAFETY: the function is live.
        Type(unsafe { LLVMGlobalGetValueType(self.0.0) })
    }

    pub fn parameters(self) -> Vec<Value> {
        // SAFETY: the function is live, and the list has room for its parameters.
        unsafe {
            let mut parameters = vec![self.0; LLVMCountParams(self.0.0) as usize];
            LLVMGetParams(self.0.0, parameters.as_mut_ptr().cast());
            parameters
        }
    }

    pub fn make_kernel(self) {
        // SAFETY: the function is live.
        unsafe { LLVMSetFunctionCallConv(self.0.0, LLVMCallConv::LLVMSPIRKERNELCallConv as u32) }
    }

    /// Removes a function that nothing uses. The handles of it and its instructions must be dropped with it.
    pub fn erase_function(self) {
        // SAFETY: the function is live, and is deleted only if nothing in the IR uses it.
        unsafe {
            if LLVMGetFirstUse(self.0.0).is_null() {
                LLVMDeleteFunction(self.0.0);
            }
        }
    }
}

impl Variable {
    pub fn initialize(self, value: Value) -> Result {
        // SAFETY: the variable is live, and gets only a constant of its own type.
        unsafe {
            let fits = value.is_constant() && value.ty().0 == LLVMGlobalGetValueType(self.0.0);
            require(fits, "the initializer is not a constant of the variable's type")?;
            LLVMSetInitializer(self.0.0, value.0);
        }
        Ok(())
    }

    pub fn make_constant(self, may_merge: bool) {
        // SAFETY: the variable is live.
        unsafe {
            LLVMSetGlobalConstant(self.0.0, 1);
            if may_merge {
                LLVMSetUnnamedAddress(self.0.0, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
            }
        }
    }

    pub fn is_constant_zero(self) -> bool {
        // SAFETY: the variable is live, and its initializer is looked at only if it has one.
        unsafe {
            let initializer = LLVMGetInitializer(self.0.0);
            LLVMIsGlobalConstant(self.0.0) != 0 && !initializer.is_null() && Value(initializer).is_null()
        }
    }
}

impl Value {
    pub fn as_function(self) -> Option<Function> {
        self.is_a(LLVMIsAFunction).then_some(Function(self))
    }

    pub fn as_variable(self) -> Option<Variable> {
        self.is_a(LLVMIsAGlobalVariable).then_some(Variable(self))
    }

    /// Applies to a function or a variable.
    pub fn set_linkage(self, linkage: Linkage) {
        if self.is_a(LLVMIsAGlobalValue) {
            // SAFETY: the value is a live global.
            unsafe { LLVMSetLinkage(self.0, linkage) }
        }
    }

    /// Applies to a variable, an `alloca`, a load or a store.
    pub fn set_alignment(self, bytes: u32) -> Result {
        require(bytes.is_power_of_two(), "the alignment is not a power of two")?;
        let kinds = [LLVMIsAGlobalVariable, LLVMIsAAllocaInst, LLVMIsALoadInst, LLVMIsAStoreInst];
        if kinds.into_iter().any(|kind| self.is_a(kind)) {
            // SAFETY: the value is of a kind that has an alignment.
            unsafe { LLVMSetAlignment(self.0, bytes) }
        }
        Ok(())
    }

    /// Applies to a function or a call.
    pub fn add_attribute(self, place: Place, attribute: Attribute) {
        let index = match place {
            Place::Whole => LLVMAttributeFunctionIndex,
            Place::Result => LLVMAttributeReturnIndex,
            Place::Parameter(index) => index + 1,
        };
        // SAFETY: both handles are live, and the value is of the kind that each function takes.
        unsafe {
            if self.is_a(LLVMIsAFunction) {
                LLVMAddAttributeAtIndex(self.0, index, attribute.0);
            } else if self.is_a(LLVMIsACallInst) {
                LLVMAddCallSiteAttribute(self.0, index, attribute.0);
            }
        }
    }
}

fn attribute_kind(name: &'static str) -> u32 {
    // SAFETY: LLVM reads only the bytes of the name.
    let kind = unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
    assert_ne!(kind, 0, "LLVM has no attribute {name}");
    kind
}

impl Ir<'_> {
    pub fn flag(&self, name: &'static str) -> Attribute {
        // SAFETY: the context is live, and the kind exists.
        Attribute(unsafe { LLVMCreateEnumAttribute(self.context, attribute_kind(name), 0) })
    }

    pub fn aligned(&self, bytes: u32) -> Result<Attribute> {
        require(bytes.is_power_of_two(), "the alignment is not a power of two")?;
        // SAFETY: the context is live, and the alignment is valid.
        Ok(Attribute(unsafe { LLVMCreateEnumAttribute(self.context, attribute_kind("align"), bytes.into()) }))
    }

    pub fn typed_attribute(&self, name: &'static str, ty: Type) -> Result<Attribute> {
        self.size(ty)?;
        // SAFETY: the context and the type are live, and the kind exists.
        Ok(Attribute(unsafe { LLVMCreateTypeAttribute(self.context, attribute_kind(name), ty.0) }))
    }

    pub fn text_attribute(&self, key: &str, text: &str) -> Attribute {
        let [(key, key_length), (text, length)] =
            [key, text].map(|text| (text.as_ptr().cast(), text.len() as u32));
        // SAFETY: the context is live, and LLVM copies both strings.
        Attribute(unsafe { LLVMCreateStringAttribute(self.context, key, key_length, text, length) })
    }

    /// Declares a function without a name.
    pub fn add_function(&self, signature: Type) -> Result<Function> {
        self.add_named_function("", signature)
    }

    /// An intrinsic gets its attributes only if it has its name from the start.
    pub fn add_named_function(&self, name: &str, signature: Type) -> Result<Function> {
        let name = CString::new(name).unwrap_or_default();
        require(signature.signature().is_some(), "the type is not that of a function")?;
        // SAFETY: the module is live, and the type is that of a function.
        let function = Value(unsafe {
            let function = LLVMAddFunction(self.module, name.as_ptr(), signature.0);
            LLVMSetFunctionCallConv(function, LLVMCallConv::LLVMSPIRFUNCCallConv as u32);
            function
        });
        function.add_attribute(Place::Whole, self.flag("nounwind"));
        Ok(Function(function))
    }

    /// Declares a variable without a name, whose address has the type `pointer`.
    pub fn add_variable(&self, ty: Type, pointer: Type) -> Result<Variable> {
        let space = pointer.space().ok_or("the type is not a pointer")?;
        require(ty.is_sized() || ty.is_struct(), "no variable can have this type")?;
        // SAFETY: the module is live, and the type is valid for a variable.
        Ok(Variable(Value(unsafe { LLVMAddGlobalInAddressSpace(self.module, ty.0, c"".as_ptr(), space) })))
    }

    pub fn add_block(&self, function: Function) -> Block {
        // SAFETY: the context and the function are live.
        Block(unsafe { LLVMAppendBasicBlockInContext(self.context, function.0.0, c"".as_ptr()) })
    }

    /// `overloads` has a type for each suffix of the intrinsic's full name.
    pub(super) fn declare_intrinsic(&self, name: &'static str, overloads: &[Type]) -> Result<Function> {
        // SAFETY: the module and the types are live, the intrinsic exists, and LLVM only reads the list.
        let declaration = Value(unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert_ne!(id, 0, "LLVM has no intrinsic {name}");
            LLVMGetIntrinsicDeclaration(self.module, id, types::raw(overloads), overloads.len())
        });
        declaration.as_function().ok_or_else(|| format!("the name {name} is taken"))
    }
}
