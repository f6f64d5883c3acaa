//! Gives each work-item a private copy of any `byval` argument that the kernel may write. Without one, all
//! work-items share the caller's copy.

use crate::analysis::address::Uses;
use crate::llvm::{Builder, Function};

pub fn copy_if_written(kernel: Function) {
    let module = kernel.module();
    for (index, parameter) in kernel.parameters().enumerate() {
        let attributes = kernel.parameter_attributes(index);
        let Some(ty) = attributes.type_of("byval") else { continue };
        let size = module.layout().size(ty);
        let alignment =
            attributes.number("align").map_or(module.layout().alignment(ty), |bytes| bytes as u32);
        if !Uses::of(parameter).only_reads() {
            let builder = Builder::at_start(kernel);
            let copy = builder.alloca(ty);
            copy.set_alignment(alignment);
            parameter.replace_uses_with(builder.pointer_cast(copy, parameter.ty()));
            builder.copy_memory(copy, alignment, parameter, alignment, module.i64(size));
        }
        attributes.add_number("align", alignment.into());
    }
}
