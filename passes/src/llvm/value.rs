//! What all values have, and constants and globals.

use std::ffi::CStr;
use std::fmt;

use inkwell::llvm_sys::comdat::LLVMSetComdat;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::{LLVMUnnamedAddr, LLVMUse, LLVMValue, LLVMVisibility};

use super::bridge::*;
use super::raw::{bytes, c_string, handle, list, take_message, text};
use super::{Function, Linkage, Opcode, Type};

handle!(Value, LLVMValue);
handle!(Use, LLVMUse);

impl Use {
    bind! {
        fn next(self) -> Option<Use> = LLVMGetNextUse(self);
        fn user(self) -> Value = LLVMGetUser(self);
    }
}

impl Value {
    bind! {
        pub fn ty(self) -> Type = LLVMTypeOf(self);
        pub fn set_name(self, name: &str) = LLVMSetValueName2(self, name, name.len());
        pub fn take_name(self, from: Value) = ncpuTakeName(self, from);
        pub fn replace_uses_with(self, other: Value) = LLVMReplaceAllUsesWith(self, other);
        fn first_use(self) -> Option<Use> = LLVMGetFirstUse(self);
        fn signed_operand_count(self) -> i32 = LLVMGetNumOperands(self);
        pub fn operand(self, index: usize) -> Value = LLVMGetOperand(self, index);
        pub fn set_operand(self, index: usize, value: Value) = LLVMSetOperand(self, index, value);

        pub fn as_function(self) -> Option<Function> = LLVMIsAFunction(self);
        pub fn as_instruction(self) -> Option<Value> = LLVMIsAInstruction(self);
        pub fn as_parameter(self) -> Option<Value> = LLVMIsAArgument(self);
        pub fn as_variable(self) -> Option<Value> = LLVMIsAGlobalVariable(self);
        pub fn as_global(self) -> Option<Value> = LLVMIsAGlobalValue(self);
        pub fn as_constant_expression(self) -> Option<Value> = LLVMIsAConstantExpr(self);
        fn as_constant_int(self) -> Option<Value> = LLVMIsAConstantInt(self);
        fn as_constant_float(self) -> Option<Value> = LLVMIsAConstantFP(self);
        pub fn is_constant(self) -> bool = LLVMIsConstant(self);
        /// Undef or poison.
        pub fn is_undefined(self) -> bool = LLVMIsUndef(self);
        pub fn is_zero(self) -> bool = LLVMIsNull(self);
        fn sign_extended(self) -> i64 = LLVMConstIntGetSExtValue(self);
        pub fn parameter_owner(self) -> Function = LLVMGetParamParent(self);
        pub fn constant_member(self, index: u32) -> Option<Value> = LLVMGetAggregateElement(self, index);
        pub fn const_address(self, ty: Type) -> Value = LLVMConstPtrToInt(self, ty);
        pub fn const_sub(self, other: Value) -> Value = LLVMConstSub(self, other);
        pub fn const_pointer_cast(self, ty: Type) -> Value = LLVMConstPointerCast(self, ty);
        pub fn const_offset(self, bytes: Value) -> Value = LLVMConstGEP2(self.ty().int_of(8), self, [bytes].as_slice(), 1u32);
        pub fn constant_opcode(self) -> Opcode = LLVMGetConstOpcode(self);
        /// A constant expression like this one, with as many other operands.
        pub fn with_constant_operands(self, operands: &[Value]) -> Value = ncpuWithOperands(self, operands);
        fn as_assembly(self) -> Option<Value> = LLVMIsAInlineAsm(self);
        /// As `set_initializer`, but the type may change.
        pub fn replace_initializer(self, value: Value) = ncpuReplaceInitializer(self, value);
        pub fn remove_dead_constant_users(self) = ncpuRemoveDeadConstantUsers(self);
        /// Turns the constant expressions through which functions use this constant into instructions.
        pub fn expand_constant_users(self) = ncpuExpandConstantUsers(self);

        /// Of a global, an alloca or a memory access; 0 where a global has none.
        pub fn alignment(self) -> u32 = LLVMGetAlignment(self);
        pub fn set_alignment(self, bytes: u32) = LLVMSetAlignment(self, bytes);
        /// What a global holds; for a function, its signature.
        pub fn value_type(self) -> Type = LLVMGlobalGetValueType(self);
        pub fn is_declaration(self) -> bool = LLVMIsDeclaration(self);
        pub fn linkage(self) -> Linkage = LLVMGetLinkage(self);
        pub fn set_linkage(self, linkage: Linkage) = LLVMSetLinkage(self, linkage);
        pub fn set_default_visibility(self) = LLVMSetVisibility(self, LLVMVisibility::LLVMDefaultVisibility);
        pub fn set_hidden(self) = LLVMSetVisibility(self, LLVMVisibility::LLVMHiddenVisibility);
        /// Whether LLVM knows a function of the C library by this global's name.
        pub fn has_library_name(self) -> bool = ncpuHasLibraryName(self);
        pub fn set_unnamed_address(self) = LLVMSetUnnamedAddress(self, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
        pub fn leave_comdat(self) = LLVMSetComdat(self, std::ptr::null_mut());
        pub fn set_section(self, name: &str) = LLVMSetSection(self, &c_string(name));
        pub fn initializer(self) -> Option<Value> = LLVMGetInitializer(self);
        pub fn set_initializer(self, value: Value) = LLVMSetInitializer(self, value);
        pub fn is_constant_variable(self) -> bool = LLVMIsGlobalConstant(self);
        pub fn set_constant_variable(self, constant: bool) = LLVMSetGlobalConstant(self, constant);
        pub fn set_externally_initialized(self) = LLVMSetExternallyInitialized(self, true);
        pub fn erase_variable(self) = LLVMDeleteGlobal(self);
        pub(super) fn next_variable(self) -> Option<Value> = LLVMGetNextGlobal(self);
        pub(super) fn next_alias(self) -> Option<Value> = LLVMGetNextGlobalAlias(self);
    }

    pub fn const_vector(lanes: &[Value]) -> Value {
        // SAFETY: the list holds live constants, and LLVM only reads it.
        super::raw::FromRaw::from_raw(unsafe {
            LLVMConstVector(lanes.as_ptr().cast_mut().cast(), lanes.len() as u32)
        })
    }

    /// The name, which is any bytes.
    pub fn name_bytes(self) -> Vec<u8> {
        let mut length = 0;
        // SAFETY: the value is alive, and LLVM gives the name's length.
        unsafe { bytes(LLVMGetValueName2(self.0.as_ptr(), &mut length), length) }
    }

    pub fn set_name_bytes(self, name: &[u8]) {
        // SAFETY: the value is alive, and LLVM copies the name.
        unsafe { LLVMSetValueName2(self.0.as_ptr(), name.as_ptr().cast(), name.len()) }
    }

    /// The name, for matching and for messages.
    pub fn name(self) -> String {
        String::from_utf8_lossy(&self.name_bytes()).into_owned()
    }

    /// A string attribute of a global variable; empty where it has none.
    pub fn variable_attribute(self, key: &CStr) -> String {
        let mut length = 0;
        // SAFETY: this is a live variable, and the bridge gives the text's length.
        unsafe { text(ncpuGlobalAttribute(self.0.as_ptr(), key.as_ptr(), &mut length), length) }
    }

    /// One item for each use, so a user may come more than once.
    pub fn users(self) -> impl Iterator<Item = Value> {
        list(self.first_use(), Use::next).map(Use::user).collect::<Vec<_>>().into_iter()
    }

    pub fn is_used(self) -> bool {
        self.first_use().is_some()
    }

    pub fn operand_count(self) -> usize {
        self.signed_operand_count() as usize
    }

    pub fn operands(self) -> impl Iterator<Item = Value> {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    pub fn replace_operand(self, old: Value, new: Value) {
        for index in (0..self.operand_count()).filter(|&index| self.operand(index) == old) {
            self.set_operand(index, new);
        }
    }

    pub fn is_assembly(self) -> bool {
        self.as_assembly().is_some()
    }

    pub fn is_instruction(self) -> bool {
        self.as_instruction().is_some()
    }

    /// The signed value of a scalar integer constant of up to 64 bits.
    pub fn as_int(self) -> Option<i64> {
        let constant = self.as_constant_int()?;
        (constant.ty().is_int() && constant.ty().int_bits() <= 64).then(|| constant.sign_extended())
    }

    /// The same without sign.
    pub fn as_unsigned(self) -> Option<u64> {
        self.as_int().map(|value| value as u64 & u64::MAX >> (64 - self.ty().int_bits()))
    }

    /// The value of a scalar floating-point constant.
    pub fn as_float(self) -> Option<f64> {
        let constant = self.as_constant_float().filter(|constant| constant.ty().is_float())?;
        let mut is_inexact = 0;
        // SAFETY: the value is a live floating-point constant.
        Some(unsafe { LLVMConstRealGetDouble(constant.0.as_ptr(), &mut is_inexact) })
    }

    pub fn is_internal(self) -> bool {
        matches!(self.linkage(), Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
    }

    /// Leaves an internal global's name to the library function that is called the same.
    pub fn give_up_name(self) {
        self.set_name(&format!("{}.own", self.name()));
    }

    /// Makes a global private to its object.
    pub fn internalize(self) {
        self.set_default_visibility();
        self.leave_comdat();
        if self.linkage() != Linkage::LLVMPrivateLinkage {
            self.set_linkage(Linkage::LLVMInternalLinkage);
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the value is alive, and the message is ours.
        formatter.write_str(&unsafe { take_message(LLVMPrintValueToString(self.0.as_ptr())) })
    }
}
