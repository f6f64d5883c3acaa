//! Modules and data layouts.

use std::mem::ManuallyDrop;

use inkwell::llvm_sys::LLVMModule;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMContextRef;
use inkwell::llvm_sys::target::*;

use super::bridge::*;
use super::raw::{FromRaw, c_string, handle, list, pointers};
use super::{Function, Linkage, Metadata, Type, Value};

handle!(Module, LLVMModule, Lasting);
handle!(Layout, LLVMOpaqueTargetData, Lasting);

impl<'ir> Module<'ir> {
    pub fn of(module: &'ir inkwell::module::Module<'_>) -> Module<'ir> {
        Module::from_raw(module.as_mut_ptr())
    }

    bind! {
        pub(super) fn context(self) -> LLVMContextRef = LLVMGetModuleContext(self);
        pub fn layout(self) -> Layout<'ir> = LLVMGetModuleDataLayout(self);
        /// From now on, instructions and blocks get no names. Those that inlining makes hold a kernel's long name.
        pub fn discard_local_names(self) = LLVMContextSetDiscardValueNames(self.context(), true);
        pub fn set_triple(self, triple: &str) = LLVMSetTarget(self, &c_string(triple));
        pub fn set_layout(self, layout: Layout<'_>) = LLVMSetModuleDataLayout(self, layout);
        fn first_function(self) -> Option<Function<'ir>> = LLVMGetFirstFunction(self);
        fn first_global(self) -> Option<Value<'ir>> = LLVMGetFirstGlobal(self);
        fn first_alias(self) -> Option<Value<'ir>> = LLVMGetFirstGlobalAlias(self);
        /// LLVM changes a name that is taken.
        pub fn add_function(self, name: &str, ty: Type<'ir>) -> Function<'ir> = LLVMAddFunction(self, &c_string(name), ty) if ty.is_function();
        pub fn add_global(self, name: &str, ty: Type<'ir>, address_space: u32) -> Value<'ir>
            = LLVMAddGlobalInAddressSpace(self, ty, &c_string(name), address_space);
        /// The overload of an intrinsic that has this signature.
        pub fn intrinsic(self, name: &str, ty: Type<'ir>) -> Option<Function<'ir>> = ncpuIntrinsic(self, name, name.len(), ty) if ty.is_function();
        fn add_alias(self, target: Value<'ir>) -> Value<'ir>
            = LLVMAddAlias2(self, target.value_type(), 0u32, target, c"ncpu.own");
        /// Keeps a global from being removed, even by the linker.
        pub fn keep_in_object(self, global: Value<'ir>) = ncpuKeepInObject(self, global) if global.as_global_value().is_some();
        /// Under `opt`, this ends the process.
        pub fn emit_error(self, message: &str) = ncpuEmitError(self, message, message.len());
        pub fn emit_warning(self, message: &str) = ncpuEmitWarning(self, message, message.len());
        /// Erases all globals, named metadata and assembly.
        pub fn clear(self) = ncpuClear(self);
        pub fn drop_assembly(self) = LLVMSetModuleInlineAsm2(self, c"", 0usize);
        pub fn drop_debug_address_spaces(self) = ncpuDropDebugAddressSpaces(self);
        pub fn remarks_enabled(self) -> bool = ncpuRemarksEnabled(self);

        pub fn void(self) -> Type<'ir> = LLVMVoidTypeInContext(self.context());
        pub fn int(self, bits: u32) -> Type<'ir> = LLVMIntTypeInContext(self.context(), bits);
        pub fn half(self) -> Type<'ir> = LLVMHalfTypeInContext(self.context());
        pub fn float(self) -> Type<'ir> = LLVMFloatTypeInContext(self.context());
        pub fn double(self) -> Type<'ir> = LLVMDoubleTypeInContext(self.context());
        pub fn pointer_in(self, address_space: u32) -> Type<'ir> = LLVMPointerTypeInContext(self.context(), address_space);
        pub fn struct_of(self, fields: &[Type<'ir>], packed: bool) -> Type<'ir>
            = LLVMStructTypeInContext(self.context(), &pointers(fields), fields.len(), packed);
        pub fn const_struct(self, fields: &[Value<'ir>], packed: bool) -> Value<'ir>
            = LLVMConstStructInContext(self.context(), &pointers(fields), fields.len(), packed) if fields.iter().all(|field| field.is_constant());
        fn metadata_text(self, text: &str) -> Metadata<'ir> = LLVMMDStringInContext2(self.context(), text, text.len());
        fn tuple(self, items: &[Metadata<'ir>]) -> Metadata<'ir> = LLVMMDNodeInContext2(self.context(), &pointers(items), items.len());
        fn metadata_value(self, metadata: Metadata<'ir>) -> Value<'ir> = LLVMMetadataAsValue(self.context(), metadata);
        /// The bytes and a NUL.
        fn const_string(self, bytes: &[u8]) -> Value<'ir>
            = LLVMConstStringInContext2(self.context(), bytes.as_ptr().cast::<std::ffi::c_char>(), bytes.len(), false);
    }

    pub fn pointer(self) -> Type<'ir> {
        self.pointer_in(0)
    }

    pub fn i32(self, value: u32) -> Value<'ir> {
        self.int(32).int(value.into())
    }

    pub fn i64(self, value: u64) -> Value<'ir> {
        self.int(64).int(value as i64)
    }

    pub fn functions(self) -> std::vec::IntoIter<Function<'ir>> {
        list(self.first_function(), Function::next_function)
    }

    pub fn definitions(self) -> impl Iterator<Item = Function<'ir>> {
        self.functions().filter(|function| !function.is_declaration())
    }

    pub fn globals(self) -> std::vec::IntoIter<Value<'ir>> {
        list(self.first_global(), Value::next_global)
    }

    pub fn aliases(self) -> std::vec::IntoIter<Value<'ir>> {
        list(self.first_alias(), Value::next_alias)
    }

    /// The external function of this name, declared with `ty` if need be. It is never one that the
    /// module's author has given the same name.
    pub fn declare(self, name: &str, ty: Type<'ir>) -> Function<'ir> {
        match self.function(name).map(|function| *function).or(self.global(name)) {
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
    pub fn add_constant(self, name: &str, value: Value<'ir>) -> Value<'ir> {
        let constant = self.add_global(name, value.ty(), 0);
        constant.set_initializer(value);
        constant.set_constant_global(true);
        constant.set_linkage(Linkage::LLVMPrivateLinkage);
        constant
    }

    /// A name for this object's own definition of a function, which the linker cannot replace.
    pub fn add_private_alias(self, function: Function<'ir>) -> Value<'ir> {
        let alias = self.add_alias(*function);
        alias.set_linkage(Linkage::LLVMPrivateLinkage);
        alias
    }

    pub fn add_string(self, bytes: &[u8]) -> Value<'ir> {
        let string = self.add_constant("ncpu.text", self.const_string(bytes));
        string.set_unnamed_address();
        string.set_alignment(1);
        string
    }

    /// A metadata node of constants, for [`Value::set_metadata`].
    pub fn node(self, constants: &[Value<'ir>]) -> Value<'ir> {
        self.metadata_value(
            self.tuple(&constants.iter().map(|constant| constant.as_metadata()).collect::<Vec<_>>()),
        )
    }

    /// The `prof` metadata of a two-way branch that goes the first way `odds` times as often.
    pub fn branch_odds(self, odds: u32) -> Value<'ir> {
        let [taken, not_taken] = [odds, 1].map(|weight| self.i32(weight).as_metadata());
        self.metadata_value(self.tuple(&[self.metadata_text("branch_weights"), taken, not_taken]))
    }

    /// The same module, for inkwell. It must not be dropped, since it is not ours.
    pub(super) fn for_inkwell(self) -> ManuallyDrop<inkwell::module::Module<'ir>> {
        // SAFETY: the module is alive for `'ir`, and this wrapper never frees it.
        ManuallyDrop::new(unsafe { inkwell::module::Module::new(self.raw()) })
    }

    pub fn triple(self) -> String {
        self.for_inkwell().get_triple().as_str().to_string_lossy().into_owned()
    }

    pub fn verify(self) -> Result<(), String> {
        self.for_inkwell().verify().map_err(|message| message.to_string_lossy().into_owned())
    }

    /// Runs `body` with no pass skipped, whatever `-opt-bisect-limit` or `-opt-disable` say.
    pub fn without_pass_gate<T>(self, body: impl FnOnce() -> T) -> T {
        // SAFETY: the module is alive, and null asks for a gate that is always open.
        let gate = unsafe { ncpuSwapPassGate(self.raw(), std::ptr::null_mut()) };
        let result = body();
        // SAFETY: the context's own gate outlives it.
        unsafe { ncpuSwapPassGate(self.raw(), gate) };
        result
    }
}

impl<'ir> Layout<'ir> {
    bind! {
        /// The distance between two elements of an array of `ty`.
        pub fn size(self, ty: Type<'ir>) -> u64 = LLVMABISizeOfType(self, ty) if ty.is_sized();
        /// The bytes that a store of `ty` writes.
        pub fn store_size(self, ty: Type<'ir>) -> u64 = LLVMStoreSizeOfType(self, ty) if ty.is_sized();
        pub fn bits(self, ty: Type<'ir>) -> u64 = LLVMSizeOfTypeInBits(self, ty) if ty.is_sized();
        pub fn alignment(self, ty: Type<'ir>) -> u32 = LLVMABIAlignmentOfType(self, ty) if ty.is_sized();
        pub fn field_offset(self, ty: Type<'ir>, field: u32) -> u64 = LLVMOffsetOfElement(self, ty, field) if field < ty.field_count();
        pub fn pointer_size(self) -> u32 = LLVMPointerSize(self);
    }
}
