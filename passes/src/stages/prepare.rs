//! Adds the state parameter and the subhandlers alone.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-prepare`
//!
//! ```text
//! spir_kernel void @K(ptr addrspace(1) %p, i32 %n)
//!     becomes   internal void @K.NativeCPUKernel(ptr addrspace(1) %p, i32 %n, ptr %state)
//!     and       void @K.SYCLNCPU(ptr %args, ptr %state)
//! ```
//!
//! There are no work-item loops: the caller fills in every id and calls once for each work-item.

use super::builtins::ids;
use super::state::{self, Kernels};
use super::{import, retarget};
use crate::emit::subhandler;
use crate::llvm::{Builder, Function};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel_function::{self, BODY_SUFFIX, KERNEL_ATTRIBUTE};

pub fn run(context: &Context) -> Result {
    let module = context.module;
    import::run(context)?;
    retarget::to_host(context)?;
    ids::run(module, None)?;
    let bodies = state::add_parameters(module, kernel_function::kernels(module), Kernels::TakeState)?;

    bodies.into_iter().for_each(add_subhandler);
    Ok(())
}

fn add_subhandler(body: Function) {
    let name = body.name_bytes();
    let subhandler = subhandler::declare(body.module(), &name, body.linkage());
    subhandler::copy_target(subhandler, body);
    body.set_name_bytes(&[&name, BODY_SUFFIX.as_bytes()].concat());
    body.function_attributes().remove_string(KERNEL_ATTRIBUTE);
    body.internalize();

    let builder = Builder::at_end(subhandler.append_block("entry"));
    let count = body.parameter_count() - 1;
    let load = |index| {
        subhandler::load_argument(&builder, subhandler.parameter(0), index, body.parameter(index).ty())
    };
    let arguments: Vec<_> = (0..count).map(load).chain([subhandler.parameter(1)]).collect();
    // With `byval` on the call, each work-item gets a copy that it may write.
    builder.call(body, &arguments).copy_parameter_attributes_from(body);
    builder.ret_void();
}
