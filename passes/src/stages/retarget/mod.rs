//! Gives a device module the triple, data layout, calling conventions and target features of a CPU.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-retarget`, which runs `import` first
//!
//! Address spaces are kept. The CPU back ends treat them all alike, and later stages need them to recognize
//! local memory.

pub mod isolate;
mod layout;
mod sizes;

use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel_function;

pub fn run(context: &Context) -> Result {
    to_host(context)?;
    context.module.definitions().for_each(|function| context.target.stamp(function));
    Ok(())
}

/// Does all of the retargeting that does not depend on the processor model. Without it, `llc` would replace
/// the data layout itself, and so change the offsets of fields.
pub fn to_host(context: &Context) -> Result {
    let module = context.module;
    let triple = module.triple();
    if kernel_function::kernels(module).is_empty() {
        let cause = "the device code has no kernel, which is a named and defined function with the spir_kernel \
                     convention; link it with the module that has one";
        return Err(Error::new(ErrorKind::Invalid, cause).into());
    }
    if module.layout().pointer_size() != 8 || matches!(triple.split('-').next(), Some("spir" | "spirv32")) {
        let cause = format!("32-bit device code (triple '{triple}'); compile it for spir64");
        let error = Error::new(ErrorKind::Unsupported, cause);
        return Err(kernel_function::kernels(module)
            .first()
            .map_or(error.clone(), |kernel| error.at(**kernel))
            .into());
    }
    isolate::run(context)?;
    sizes::check(module)?;
    layout::change(module, context.target.machine.layout())?;
    // gdb cannot evaluate `DW_OP_xderef`, so with address spaces in the debug information it could print no
    // variable.
    module.drop_debug_address_spaces();
    module.set_triple(&context.target.triple);
    Ok(())
}
