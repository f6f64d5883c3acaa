//! Modules and data layouts.

use std::ffi::CStr;

use inkwell::llvm_sys::LLVMModule;
use inkwell::llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMContextRef;
use inkwell::llvm_sys::target::*;

use super::bridge::*;
use super::raw::{FromRaw, c_string, handle, list, take_message};
use super::{Function, Linkage, Metadata, Type, Value};

handle!(Module, LLVMModule);
handle!(Layout, LLVMOpaqueTargetData);

impl Module {
    pub fn of(module: &inkwell::module::Module) -> Module {
        Module::from_raw(module.as_mut_ptr())
    }

    bind! {
        pub(super) fn context(self) -> LLVMContextRef = LLVMGetModuleContext(self);
        pub fn layout(self) -> Layout = LLVMGetModuleDataLayout(self);
        pub fn set_triple(self, triple: &str) = LLVMSetTarget(self, &c_string(triple));
        pub fn set_layout(self, layout: Layout) = LLVMSetModuleDataLayout(self, layout);
        fn first_function(self) -> Option<Function> = LLVMGetFirstFunction(self);
        fn first_variable(self) -> Option<Value> = LLVMGetFirstGlobal(self);
        fn first_alias(self) -> Option<Value> = LLVMGetFirstGlobalAlias(self);
        pub fn function(self, name: &str) -> Option<Function> = LLVMGetNamedFunctionWithLength(self, name, name.len());
        pub fn variable(self, name: &str) -> Option<Value> = LLVMGetNamedGlobalWithLength(self, name, name.len());
        /// LLVM changes a name that is taken.
        pub fn add_function(self, name: &str, ty: Type) -> Function = LLVMAddFunction(self, &c_string(name), ty);
        pub fn add_variable(self, name: &str, ty: Type, address_space: u32) -> Value
            = LLVMAddGlobalInAddressSpace(self, ty, &c_string(name), address_space);
        /// The overload of an intrinsic that has this signature.
        pub fn intrinsic(self, name: &str, ty: Type) -> Option<Function> = ncpuIntrinsic(self, name, name.len(), ty);
        fn add_alias(self, target: Value) -> Value
            = LLVMAddAlias2(self, target.value_type(), 0u32, target, c"ncpu.own");
        /// Keeps a global from being removed, even by the linker.
        pub fn keep_in_object(self, global: Value) = ncpuKeepInObject(self, global);
        /// Under `opt`, this ends the process.
        pub fn emit_error(self, message: &str) = ncpuEmitError(self, message, message.len());
        pub fn drop_debug_address_spaces(self) = ncpuDropDebugAddressSpaces(self);
        pub fn remarks_enabled(self) -> bool = ncpuRemarksEnabled(self);

        pub fn void(self) -> Type = LLVMVoidTypeInContext(self.context());
        pub fn int(self, bits: u32) -> Type = LLVMIntTypeInContext(self.context(), bits);
        pub fn half(self) -> Type = LLVMHalfTypeInContext(self.context());
        pub fn float(self) -> Type = LLVMFloatTypeInContext(self.context());
        pub fn double(self) -> Type = LLVMDoubleTypeInContext(self.context());
        pub fn pointer_in(self, address_space: u32) -> Type = LLVMPointerTypeInContext(self.context(), address_space);
        pub fn struct_of(self, fields: &[Type], packed: bool) -> Type
            = LLVMStructTypeInContext(self.context(), fields, fields.len(), packed);
        pub fn const_struct(self, fields: &[Value], packed: bool) -> Value
            = LLVMConstStructInContext(self.context(), fields, fields.len(), packed);
        fn metadata_text(self, text: &str) -> Metadata = LLVMMDStringInContext2(self.context(), text, text.len());
        fn tuple(self, items: &[Metadata]) -> Metadata = LLVMMDNodeInContext2(self.context(), items, items.len());
        fn metadata_value(self, metadata: Metadata) -> Value = LLVMMetadataAsValue(self.context(), metadata);
        /// The bytes and a NUL.
        fn const_string(self, bytes: &[u8]) -> Value
            = LLVMConstStringInContext2(self.context(), bytes.as_ptr().cast::<std::ffi::c_char>(), bytes.len(), false);
    }

    pub fn pointer(self) -> Type {
        self.pointer_in(0)
    }

    pub fn i32(self, value: u32) -> Value {
        self.int(32).int(value.into())
    }

    pub fn i64(self, value: u64) -> Value {
        self.int(64).int(value as i64)
    }

    pub fn functions(self) -> std::vec::IntoIter<Function> {
        list(self.first_function(), Function::next_function)
    }

    pub fn definitions(self) -> impl Iterator<Item = Function> {
        self.functions().filter(|function| !function.is_declaration())
    }

    pub fn variables(self) -> std::vec::IntoIter<Value> {
        list(self.first_variable(), Value::next_variable)
    }

    pub fn aliases(self) -> std::vec::IntoIter<Value> {
        list(self.first_alias(), Value::next_alias)
    }

    /// The external function of this name, declared with `ty` if need be. It is never one that the
    /// module's author has given the same name.
    pub fn declare(self, name: &str, ty: Type) -> Function {
        match self.function(name).map(|function| *function).or(self.variable(name)) {
            Some(own) if own.is_internal() => own.give_up_name(),
            Some(taken) => {
                // A kernel leaves no symbol of its own name, and `llc` drops the leading byte.
                let declaration = taken.as_function().filter(|function| function.is_declaration());
                return declaration.unwrap_or_else(|| self.declare(&format!("\x01{name}"), ty));
            }
            None => {}
        }
        self.add_function(name, ty)
    }

    /// A private constant that holds `value`.
    pub fn add_constant(self, name: &str, value: Value) -> Value {
        let constant = self.add_variable(name, value.ty(), 0);
        constant.set_initializer(value);
        constant.set_constant_variable(true);
        constant.set_linkage(Linkage::LLVMPrivateLinkage);
        constant
    }

    /// A name for this object's own definition of a function, which the linker cannot replace.
    pub fn add_private_alias(self, function: Function) -> Value {
        let alias = self.add_alias(*function);
        alias.set_linkage(Linkage::LLVMPrivateLinkage);
        alias
    }

    pub fn add_string(self, bytes: &[u8]) -> Value {
        let string = self.add_constant("ncpu.text", self.const_string(bytes));
        string.set_unnamed_address();
        string.set_alignment(1);
        string
    }

    /// A metadata node of constants, for [`Value::set_metadata`].
    pub fn node(self, constants: &[Value]) -> Value {
        self.metadata_value(
            self.tuple(&constants.iter().map(|constant| constant.as_metadata()).collect::<Vec<_>>()),
        )
    }

    /// The `prof` metadata of a two-way branch that goes the first way `odds` times as often.
    pub fn branch_odds(self, odds: u32) -> Value {
        let [taken, not_taken] = [odds, 1].map(|weight| self.i32(weight).as_metadata());
        self.metadata_value(self.tuple(&[self.metadata_text("branch_weights"), taken, not_taken]))
    }

    pub fn triple(self) -> String {
        // SAFETY: the module is alive and owns the string.
        unsafe { CStr::from_ptr(LLVMGetTarget(self.0.as_ptr())) }.to_string_lossy().into_owned()
    }

    pub fn verify(self) -> Result<(), String> {
        let mut message = std::ptr::null_mut();
        // SAFETY: the module is alive, and LLVM always leaves us a message.
        unsafe {
            let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
            let broken = LLVMVerifyModule(self.0.as_ptr(), action, &mut message) != 0;
            let message = take_message(message);
            if broken { Err(message) } else { Ok(()) }
        }
    }
}

impl Layout {
    bind! {
        /// The distance between two elements of an array of `ty`.
        pub fn size(self, ty: Type) -> u64 = LLVMABISizeOfType(self, ty);
        /// The bytes that a store of `ty` writes.
        pub fn store_size(self, ty: Type) -> u64 = LLVMStoreSizeOfType(self, ty);
        pub fn bits(self, ty: Type) -> u64 = LLVMSizeOfTypeInBits(self, ty);
        pub fn alignment(self, ty: Type) -> u32 = LLVMABIAlignmentOfType(self, ty);
        pub fn field_offset(self, ty: Type, field: u32) -> u64 = LLVMOffsetOfElement(self, ty, field);
        pub fn pointer_size(self) -> u32 = LLVMPointerSize(self);
    }
}
