//! Makes a kernel a helper, and a new function around it the kernel.

use crate::llvm::{Builder, Function, Type, Value};
use crate::model::kernel_function::KERNEL_ATTRIBUTE;

/// Gives the new kernel, which takes `parameters`. `convert` makes an argument of the type that the old one takes,
/// where the two differ.
pub fn replace_kernel<'ir>(
    kernel: Function<'ir>,
    parameters: &[Type<'ir>],
    convert: impl Fn(&Builder<'ir>, Value<'ir>, Type<'ir>) -> Value<'ir>,
) -> Function<'ir> {
    let module = kernel.module();
    let wrapper = module.add_function("", module.void().function(parameters, false));
    wrapper.take_name(*kernel);
    wrapper.set_linkage(kernel.linkage());
    wrapper.copy_attributes_from(*kernel);
    wrapper.copy_attachments_from(kernel);
    wrapper.set_subprogram(None);
    let builder = Builder::at_end(wrapper.append_block("entry"));
    builder.set_location(kernel.subprogram().map(|model| wrapper.add_artificial_subprogram(model)));
    let argument = |(given, taken): (Value<'ir>, Value<'ir>)| {
        if given.ty() == taken.ty() { given } else { convert(&builder, given, taken.ty()) }
    };
    let arguments = Vec::from_iter(wrapper.parameters().zip(kernel.parameters()).map(argument));
    builder.call(kernel, &arguments).copy_parameter_attributes_from(kernel);
    builder.ret_void();
    kernel.set_name(&format!("{}.body", wrapper.name()));
    kernel.function_attributes().remove_string(KERNEL_ATTRIBUTE);
    kernel.internalize();
    wrapper
}
