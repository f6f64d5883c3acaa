//! What all values have, and constants and globals.

use std::ffi::CStr;
use std::fmt;

use inkwell::llvm_sys::comdat::LLVMSetComdat;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::{LLVMUnnamedAddr, LLVMUse, LLVMValue, LLVMVisibility};

use super::bridge::*;
use super::raw::{bytes, c_string, collect, handle, list, pointers, take_message, text};
use super::{Function, Linkage, Opcode, Type};

handle!(Value, LLVMValue, Erasable);
handle!(Use, LLVMUse, Lasting);

impl<'ir> Use<'ir> {
    bind! {
        fn next(self) -> Option<Use<'ir>> = LLVMGetNextUse(self);
        fn user(self) -> Value<'ir> = LLVMGetUser(self);
    }
}

impl<'ir> Value<'ir> {
    bind! {
        pub fn ty(self) -> Type<'ir> = LLVMTypeOf(self);
        pub fn set_name(self, name: &str) = LLVMSetValueName2(self, name, name.len());
        pub fn take_name(self, from: Value<'ir>) = ncpuTakeName(self, from);
        pub fn replace_uses_with(self, other: Value<'ir>) = LLVMReplaceAllUsesWith(self, other) if self != other && self.ty() == other.ty();
        fn first_use(self) -> Option<Use<'ir>> = LLVMGetFirstUse(self);
        fn signed_operand_count(self) -> i32 = LLVMGetNumOperands(self) if self.as_user().is_some();
        pub fn operand(self, index: usize) -> Value<'ir> = LLVMGetOperand(self, index) if index < self.operand_count();
        pub fn set_operand(self, index: usize, value: Value<'ir>) = LLVMSetOperand(self, index, value) if index < self.operand_count() && self.is_instruction();

        pub fn as_function(self) -> Option<Function<'ir>> = LLVMIsAFunction(self);
        pub fn as_instruction(self) -> Option<Value<'ir>> = LLVMIsAInstruction(self);
        pub fn as_parameter(self) -> Option<Value<'ir>> = LLVMIsAArgument(self);
        pub fn as_global(self) -> Option<Value<'ir>> = LLVMIsAGlobalVariable(self);
        pub fn as_global_value(self) -> Option<Value<'ir>> = LLVMIsAGlobalValue(self);
        pub fn as_constant_expression(self) -> Option<Value<'ir>> = LLVMIsAConstantExpr(self);
        fn as_user(self) -> Option<Value<'ir>> = LLVMIsAUser(self);
        fn as_alias(self) -> Option<Value<'ir>> = LLVMIsAGlobalAlias(self);
        /// Before LLVM 21, the address of a block is a user of its function.
        pub fn as_block_address(self) -> Option<Value<'ir>> = LLVMIsABlockAddress(self);
        fn as_constant_int(self) -> Option<Value<'ir>> = LLVMIsAConstantInt(self);
        fn as_constant_float(self) -> Option<Value<'ir>> = LLVMIsAConstantFP(self);
        pub fn is_constant(self) -> bool = LLVMIsConstant(self);
        /// Undef or poison.
        pub fn is_undefined(self) -> bool = LLVMIsUndef(self);
        pub fn is_zero(self) -> bool = LLVMIsNull(self);
        fn sign_extended(self) -> i64 = LLVMConstIntGetSExtValue(self) if self.as_constant_int().is_some();
        pub fn parameter_owner(self) -> Function<'ir> = LLVMGetParamParent(self) if self.as_parameter().is_some();
        pub fn constant_member(self, index: u32) -> Option<Value<'ir>> = LLVMGetAggregateElement(self, index) if self.is_constant();
        pub fn const_address(self, ty: Type<'ir>) -> Value<'ir> = LLVMConstPtrToInt(self, ty) if self.is_constant();
        pub fn const_sub(self, other: Value<'ir>) -> Value<'ir> = LLVMConstSub(self, other) if self.is_constant() && other.is_constant();
        pub fn const_pointer_cast(self, ty: Type<'ir>) -> Value<'ir> = LLVMConstPointerCast(self, ty) if self.is_constant();
        pub fn const_offset(self, bytes: Value<'ir>) -> Value<'ir> = LLVMConstGEP2(self.ty().int_of(8), self, &pointers(&[bytes]), 1u32) if self.is_constant() && bytes.is_constant();
        pub fn constant_opcode(self) -> Opcode = LLVMGetConstOpcode(self) if self.as_constant_expression().is_some();
        /// A constant expression like this one, with as many other operands.
        pub fn with_constant_operands(self, operands: &[Value<'ir>]) -> Value<'ir> = ncpuWithOperands(self, &pointers(operands)) if self.as_constant_expression().is_some() && operands.len() == self.operand_count() && operands.iter().all(|operand| operand.is_constant());
        fn as_assembly(self) -> Option<Value<'ir>> = LLVMIsAInlineAsm(self);
        /// As `set_initializer`, but the type may change.
        pub fn replace_initializer(self, value: Value<'ir>) = ncpuReplaceInitializer(self, value) if self.as_global().is_some() && value.is_constant();
        pub fn remove_dead_constant_users(self) = ncpuRemoveDeadConstantUsers(self) if self.is_constant();
        /// Turns the constant expressions through which functions use this constant into instructions.
        pub fn expand_constant_users(self) = ncpuExpandConstantUsers(self) if self.is_constant();

        /// Of a global, an alloca or a memory access; 0 where a global has none.
        pub fn alignment(self) -> u32 = LLVMGetAlignment(self) if self.has_alignment();
        pub fn set_alignment(self, bytes: u32) = LLVMSetAlignment(self, bytes) if self.has_alignment();
        /// What a global holds; for a function, its signature.
        pub fn value_type(self) -> Type<'ir> = LLVMGlobalGetValueType(self) if self.as_global_value().is_some();
        pub fn is_declaration(self) -> bool = LLVMIsDeclaration(self) if self.as_global_value().is_some();
        pub fn linkage(self) -> Linkage = LLVMGetLinkage(self) if self.as_global_value().is_some();
        pub fn set_linkage(self, linkage: Linkage) = LLVMSetLinkage(self, linkage) if self.as_global_value().is_some();
        pub fn set_default_visibility(self) = LLVMSetVisibility(self, LLVMVisibility::LLVMDefaultVisibility) if self.as_global_value().is_some();
        pub fn set_hidden(self) = LLVMSetVisibility(self, LLVMVisibility::LLVMHiddenVisibility) if self.as_global_value().is_some();
        /// Whether LLVM knows a function of the C library by this global's name.
        pub fn has_library_name(self) -> bool = ncpuHasLibraryName(self) if self.as_global_value().is_some();
        pub fn set_unnamed_address(self) = LLVMSetUnnamedAddress(self, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr) if self.as_global_value().is_some();
        pub fn leave_comdat(self) = LLVMSetComdat(self, std::ptr::null_mut()) if self.as_global().is_some() || self.as_function().is_some();
        pub fn set_section(self, name: &str) = LLVMSetSection(self, &c_string(name)) if self.as_global().is_some() || self.as_function().is_some();
        pub fn initializer(self) -> Option<Value<'ir>> = LLVMGetInitializer(self) if self.as_global().is_some();
        pub fn set_initializer(self, value: Value<'ir>) = LLVMSetInitializer(self, value) if self.as_global().is_some() && value.is_constant() && value.ty() == self.value_type();
        pub fn is_constant_global(self) -> bool = LLVMIsGlobalConstant(self) if self.as_global().is_some();
        pub fn is_thread_local(self) -> bool = LLVMIsThreadLocal(self) if self.as_global().is_some();
        pub fn set_constant_global(self, constant: bool) = LLVMSetGlobalConstant(self, constant) if self.as_global().is_some();
        pub fn set_externally_initialized(self) = LLVMSetExternallyInitialized(self, true) if self.as_global().is_some();
        pub fn set_global_attribute(self, key: &CStr, value: &str) = ncpuSetGlobalAttribute(self, key, &c_string(value)) if self.as_global().is_some();
        pub fn erase_global(self) = LLVMDeleteGlobal(self) if self.as_global().is_some() && !self.is_used();
        pub(super) fn next_global(self) -> Option<Value<'ir>> = LLVMGetNextGlobal(self) if self.as_global().is_some();
        pub(super) fn next_alias(self) -> Option<Value<'ir>> = LLVMGetNextGlobalAlias(self) if self.as_alias().is_some();
    }

    pub fn const_vector(lanes: &[Value<'ir>]) -> Value<'ir> {
        assert!(
            !lanes.is_empty() && lanes.iter().all(|lane| lane.is_constant() && lane.ty() == lanes[0].ty())
        );
        // SAFETY: the list holds live constants, and LLVM only reads it.
        super::raw::FromRaw::from_raw(unsafe {
            LLVMConstVector(pointers(lanes).as_mut_ptr(), lanes.len() as u32)
        })
    }

    /// The name, which is any bytes.
    pub fn name_bytes(self) -> Vec<u8> {
        let mut length = 0;
        // SAFETY: the value is alive, and LLVM gives the name's length.
        unsafe { bytes(LLVMGetValueName2(self.raw(), &mut length), length) }
    }

    pub fn set_name_bytes(self, name: &[u8]) {
        // SAFETY: the value is alive, and LLVM copies the name.
        unsafe { LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()) }
    }

    /// The name, for matching and for messages.
    pub fn name(self) -> String {
        String::from_utf8_lossy(&self.name_bytes()).into_owned()
    }

    /// A string attribute of a global variable; empty where it has none.
    pub fn global_attribute(self, key: &CStr) -> String {
        assert!(self.as_global().is_some());
        let mut length = 0;
        // SAFETY: this is a live variable, and the bridge gives the text's length.
        unsafe { text(ncpuGlobalAttribute(self.raw(), key.as_ptr(), &mut length), length) }
    }

    /// Every object that a pointer may point into, looking through casts, offsets, phis and selects.
    pub fn underlying_objects(self) -> Vec<Value<'ir>> {
        // SAFETY: the value is alive, and the bridge calls `push` with the list that it is given.
        collect(|list, push| unsafe { ncpuUnderlyingObjects(self.raw(), list, push) })
    }

    /// One item for each use, so a user may come more than once.
    pub fn users(self) -> impl Iterator<Item = Value<'ir>> {
        list(self.first_use(), Use::next).map(Use::user).collect::<Vec<_>>().into_iter()
    }

    pub fn is_used(self) -> bool {
        self.first_use().is_some()
    }

    pub fn operand_count(self) -> usize {
        self.as_user().map_or(0, |user| user.signed_operand_count() as usize)
    }

    pub fn operands(self) -> impl Iterator<Item = Value<'ir>> {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    pub fn replace_operand(self, old: Value<'ir>, new: Value<'ir>) {
        for index in (0..self.operand_count()).filter(|&index| self.operand(index) == old) {
            self.set_operand(index, new);
        }
    }

    fn has_alignment(self) -> bool {
        self.as_global().is_some()
            || self.as_function().is_some()
            || self.is(Opcode::LLVMAlloca)
            || self.is_access()
    }

    /// The C string that this pointer is known to point to.
    pub fn constant_string(self) -> Option<String> {
        let mut size = 0;
        // SAFETY: the value is alive, and LLVM gives `size` bytes that its context owns, or null.
        unsafe {
            let start = ncpuConstantString(self.raw(), &mut size);
            (!start.is_null()).then(|| super::raw::text(start, size))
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
        Some(unsafe { LLVMConstRealGetDouble(constant.raw(), &mut is_inexact) })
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

    /// The position among its function's parameters, if it is one.
    pub fn parameter_index(self) -> Option<usize> {
        self.as_parameter()?.parameter_owner().parameters().position(|own| own == self)
    }
}

impl<'ir> fmt::Display for Value<'ir> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: the value is alive, and the message is ours.
        formatter.write_str(&unsafe { take_message(LLVMPrintValueToString(self.raw())) })
    }
}
