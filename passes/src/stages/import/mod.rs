//! Reads the *dialects*, the ways in which producers of IR spell kernels and built-ins.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-import`
//!
//! [`run`] rewrites what differs in structure. Afterwards a kernel is what `kernel_function` takes for one, and
//! local memory is a kernel's parameter or a defined variable.
//!
//! What differs only in name stays in the IR, since unreachable code may name anything, and since a refusal
//! must show the name that the producer wrote. [`decode`] and [`query`] give the one meaning of such a name,
//! which is all that the stage `builtins` sees of it.

pub mod builtin;
mod dialects;
mod gpus;
mod images;
pub mod math_functions;
mod query;
mod spelling;

use ncpu_abi::SUBHANDLER_SUFFIX;

use self::builtin::{Decoding, IsFunction, Refusal};
pub use self::dialects::cuda::is_dynamic_shared_memory;
pub use self::dialects::host_opencl::has_c_convention;
pub use self::dialects::spirv::is_variable;
use self::dialects::{c, clang, cuda, host_opencl, mux, opencl, spirv};
pub use self::gpus::gpu_of;
pub use self::images::handle_of_parameter;
pub use self::query::Query;
use crate::emit::annotations;
use crate::llvm::{Function, Module};
use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel_function::{self, SPIR_FUNCTION_CONVENTION};
use crate::model::mangling;

pub fn run(context: &Context) -> Result {
    let module = context.module;
    if let Some(gpu) = gpu_of(module) {
        let cause = format!("device code for {gpu}; compile it for spir64");
        return Err(Error::new(ErrorKind::Unsupported, cause).into());
    }
    annotations::drop_lists_of_globals(module);
    mux::mark_kernels(module)?;
    host_opencl::restore_local_globals(module);
    spirv::replace_mask_variables(module);
    cuda::reveal_symbols(module);
    kernel_function::kernels(module).into_iter().for_each(cuda::cast_pointer_parameters);
    cuda::pass_dynamic_shared_memory(module)
}

/// What a declared function does, unless it is a [`query`].
pub fn decode(symbol: &str, function: Function, is_function: IsFunction) -> Decoding {
    let identifier = mangling::identifier(symbol);
    let name = identifier.unwrap_or(symbol);
    if let Some(operation) = name.strip_prefix(spirv::PREFIX) {
        spirv::decode(operation, symbol, function, is_function).map(Some)
    } else if let Some(operation) = name.strip_prefix(mux::PREFIX) {
        mux::decode(operation).ok_or(Refusal::Unknown).map(Some)
    } else if let Some(intrinsic) = symbol.strip_prefix(clang::PREFIX) {
        clang::decode(intrinsic, function).ok_or(Refusal::Unknown).map(Some)
    } else if identifier.is_some() {
        opencl::decode(name, symbol, function, is_function)
    } else {
        c::decode(symbol, function)
    }
}

/// The id or the size that a function or a variable gives. `uneven` is the size of a full group, if others may be
/// smaller.
pub fn query(symbol: &str, uneven: Option<[u32; 3]>) -> Option<Query> {
    let name = mangling::identifier(symbol).unwrap_or(symbol);
    if let Some(name) = name.strip_prefix(spirv::PREFIX) {
        spirv::query(name, uneven)
    } else if let Some(intrinsic) = symbol.strip_prefix(clang::PREFIX) {
        clang::query(intrinsic)
    } else {
        Some(opencl::query(name.strip_prefix(mux::PREFIX).unwrap_or(name))?.with_groups(uneven))
    }
}

/// The functions that are kernels in any dialect, before [`run`] has marked them as such.
pub fn kernels(module: Module<'_>) -> Vec<Function<'_>> {
    let is_kernel = |&function: &Function| kernel_function::is_kernel(function) || mux::is_kernel(function);
    module.definitions().filter(is_kernel).collect()
}

/// Whether a module is for a device, and has not been lowered. `-mtriple` may have replaced its triple, so its functions count too.
pub fn has_device_code(module: Module) -> bool {
    let is_for_device = |function: Function| {
        let is_built_in =
            || [spirv::PREFIX, mux::PREFIX, clang::PREFIX].iter().any(|mark| function.name().contains(mark));
        function.convention() == SPIR_FUNCTION_CONVENTION
            || mux::is_kernel(function)
            || (function.is_declaration() && function.is_used() && is_built_in())
    };
    let is_lowered = module.definitions().any(|function| function.name().ends_with(SUBHANDLER_SUFFIX));
    ["spir", "native_cpu"].iter().any(|start| module.triple().starts_with(start))
        || gpu_of(module).is_some()
        || module.functions().any(kernel_function::is_marked)
        || (!is_lowered && module.functions().any(is_for_device))
}
