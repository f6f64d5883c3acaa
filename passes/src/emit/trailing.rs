//! Gives functions a further pointer as their last parameter, and calls the argument for it.

use crate::llvm::{Builder, Function, Type, Value};

/// Gives the function that replaces `old`. The body is moved, not copied.
pub fn add_parameter<'ir>(old: Function<'ir>, ty: Type<'ir>, name: &str) -> Function<'ir> {
    let signature = old.value_type();
    let parameters = [signature.parameters(), vec![ty]].concat();
    let new = old.module().add_function("", signature.return_type().function(&parameters, false));
    new.take_name(*old);
    new.set_linkage(old.linkage());
    new.take_body(old);
    new.parameter(old.parameter_count()).set_name(name);
    forget_purity(*new);
    old.replace_uses_with(*new);
    old.erase_function();
    new
}

pub fn add_argument(old: Value, argument: Value) {
    let builder = Builder::before(old);
    let mut arguments = old.arguments();
    arguments.push(argument);
    let types: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
    let new = builder.call_indirect(old.ty().function(&types, false), old.called_value(), &arguments);
    new.copy_attributes_from(old);
    new.copy_metadata_from(old);
    new.copy_flags_from(old);
    new.set_call_convention(old.call_convention());
    new.take_name(old);
    forget_purity(new);
    old.replace_and_erase(new);
}

/// What Clang says of a function's accesses is false once it makes some through the new parameter. It marks one that
/// reads only ids as not accessing memory, for example.
fn forget_purity(function_or_call: Value) {
    function_or_call.function_attributes().remove("memory");
    function_or_call.function_attributes().remove("speculatable");
}
