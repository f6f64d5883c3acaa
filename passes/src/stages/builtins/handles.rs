//! Gives kernels the parameters through which the host passes images and samplers.
//!
//! Inside a kernel, an image is the address of its [`Image`], which the kernel takes by value. A sampler is its bits
//! in the guise of a pointer, and the kernel takes those as an `i32`.

use ncpu_abi::image::Image;
use ncpu_protocol::Handle;

use crate::emit::wrapper;
use crate::llvm::{Function, Opcode, Type};
use crate::stages::import;

pub fn of_parameters(kernel: Function) -> Vec<Option<Handle>> {
    (0..kernel.parameter_count()).map(|index| import::handle_of_parameter(kernel, index)).collect()
}

/// Wraps a kernel whose handles have become pointers.
pub fn take_by_value<'ir>(kernel: Function<'ir>, handles: &[Option<Handle>]) {
    if handles.iter().all(Option::is_none) {
        return;
    }
    let module = kernel.module();
    let outer_type = |(ty, handle): (Type<'ir>, &Option<Handle>)| match handle {
        Some(Handle::Sampler) => module.int(32),
        Some(Handle::Image(_)) => module.pointer(),
        None => ty,
    };
    let types = Vec::from_iter(kernel.value_type().parameters().into_iter().zip(handles).map(outer_type));
    let outer =
        wrapper::replace_kernel(kernel, &types, |builder, argument, ty| match argument.ty().is_int() {
            true => builder.cast(Opcode::LLVMIntToPtr, argument, ty),
            false => builder.pointer_cast(argument, ty),
        });
    for (index, handle) in handles.iter().enumerate().filter(|(_, handle)| handle.is_some()) {
        let attributes = outer.parameter_attributes(index);
        attributes.keep_only(&[]);
        if let Some(Handle::Image(_)) = handle {
            attributes.add_type("byval", module.int(8).array(size_of::<Image>() as u64));
            attributes.add_number("align", align_of::<Image>() as u64);
        }
    }
}
