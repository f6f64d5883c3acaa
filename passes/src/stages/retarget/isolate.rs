//! Makes the kernels the module's only exports, and drops all that they cannot reach.
//!
//! A device module holds copies of host functions, which must never replace the host's own at link time.
//! Every function and call also gets the C calling convention here. Otherwise a call to a kernel would have a
//! different convention from its callee, and LLVM would turn it into `unreachable`.

use ncpu_abi::SUBHANDLER_SUFFIX;

use crate::emit::annotations;
use crate::llvm::{Linkage, Opcode, Value};
use crate::model::context::Context;
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::kernel_function::{
    self, C_CONVENTION, KERNEL_ATTRIBUTE, SPIR_FUNCTION_CONVENTION, SPIR_KERNEL_CONVENTION,
};

/// The name by which the SYCL runtime knows a `device_global`.
pub fn device_global_name(global: Value) -> Option<String> {
    Some(global.global_attribute(c"sycl-unique-id"))
        .filter(|name| !name.is_empty() && !global.is_declaration())
}

fn is_spir(convention: u32) -> bool {
    convention == SPIR_KERNEL_CONVENTION || convention == SPIR_FUNCTION_CONVENTION
}

pub fn run(context: &Context) -> Result {
    let module = context.module;
    let mut errors = Vec::new();
    for function in module.functions() {
        if kernel_function::is_kernel(function) {
            let name = function.name();
            for suffix in [SUBHANDLER_SUFFIX, kernel_function::BODY_SUFFIX] {
                let symbol = format!("{name}{suffix}");
                let taken = module.function(&symbol).map(|function| *function).or(module.global(&symbol));
                // A mere declaration of the subhandler (the kernel's `.SYCLNCPU` entry) is no clash: it
                // refers to the one that we will define.
                let is_reference = |global: Value| suffix == SUBHANDLER_SUFFIX && global.is_declaration();
                if taken.is_some_and(|global| !is_reference(global)) {
                    let cause =
                        format!("the symbol '{symbol}' exists already, and is reserved for this kernel");
                    errors.push(Error::new(ErrorKind::Invalid, cause).at(*function));
                }
            }
            if function.value_type().is_variadic() || !function.value_type().return_type().is_void() {
                let cause = "a kernel must return void and take a fixed list of arguments";
                errors.push(Error::new(ErrorKind::Invalid, cause).at(*function));
            }
            function.function_attributes().set_string(KERNEL_ATTRIBUTE, "");
            function.leave_comdat();
            function.set_linkage(match function.linkage() {
                Linkage::LLVMWeakODRLinkage | Linkage::LLVMLinkOnceODRLinkage => Linkage::LLVMWeakODRLinkage,
                Linkage::LLVMWeakAnyLinkage | Linkage::LLVMLinkOnceAnyLinkage => Linkage::LLVMWeakAnyLinkage,
                _ => Linkage::LLVMExternalLinkage,
            });
        } else if !function.is_declaration() && !function.name().ends_with(SUBHANDLER_SUFFIX) {
            function.internalize();
        }
        if is_spir(function.convention()) {
            function.set_convention(C_CONVENTION);
        }
        for call in function.instructions().filter(|instruction| instruction.is(Opcode::LLVMCall)) {
            if is_spir(call.call_convention()) {
                call.set_call_convention(C_CONVENTION);
            }
        }
    }
    error::all_of(errors)?;

    annotations::drop_lists_of_globals(module);
    for global in module.globals().filter(|global| !global.is_declaration()) {
        if device_global_name(global).is_some() {
            // The host writes it, so LLVM must neither fold nor drop it.
            global.leave_comdat();
            global.set_linkage(Linkage::LLVMExternalLinkage);
        } else if global.linkage() != Linkage::LLVMAppendingLinkage {
            global.internalize();
        }
    }
    for alias in module.aliases() {
        alias.replace_uses_with(alias.operand(0));
        alias.set_default_visibility();
        alias.set_linkage(Linkage::LLVMInternalLinkage);
    }
    // OpenCL C does not reserve the names of the C library, so a module may define its own `memcpy`. Such a
    // definition is renamed, or the calls to `memcpy` that LLVM generates would bind to it.
    let globals = module.functions().map(|function| *function).chain(module.globals());
    globals.filter(|global| global.is_internal() && global.has_library_name()).for_each(Value::give_up_name);
    context.run_llvm("globaldce")
}
