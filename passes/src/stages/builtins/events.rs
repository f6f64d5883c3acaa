//! Replaces the event type of asynchronous copies, which no CPU back end knows, with a pointer.
//!
//! `target("spirv.Event")` has the layout of a pointer, so memory that holds one needs no change. Only SSA
//! values are retyped, and the functions that take or return one. Nothing ever inspects an event's value.

use crate::llvm::{Builder, Function, Module, Type, TypeKind};

fn is_event(ty: Type) -> bool {
    ty.kind() == TypeKind::LLVMTargetExtTypeKind && ty.to_string() == "target(\"spirv.Event\")"
}

pub fn replace_with_pointers(module: Module) {
    let pointer = module.pointer();
    for function in module.definitions() {
        for instruction in function.instructions() {
            for (index, operand) in instruction.operands().enumerate() {
                if operand.is_constant() && is_event(operand.ty()) {
                    instruction.set_operand(index, pointer.zero());
                }
            }
        }
        let values = function.parameters().chain(function.instructions());
        values.filter(|value| is_event(value.ty())).for_each(|value| value.set_type(pointer));
    }
    module.functions().for_each(retype_signature);
}

fn retype_signature(old: Function) {
    let (module, signature) = (old.module(), old.value_type());
    let retype = |ty| if is_event(ty) { module.pointer() } else { ty };
    let parameters: Vec<Type> = signature.parameters().into_iter().map(retype).collect();
    let new_signature = retype(signature.return_type()).function(&parameters, signature.is_variadic());
    if new_signature == signature {
        return;
    }
    let new = module.add_function("", new_signature);
    new.take_name(*old);
    new.take_body(old);
    new.set_linkage(old.linkage());
    for call in old.calls() {
        let replacement = Builder::before(call).call(new, &call.arguments());
        replacement.copy_attributes_from(call);
        replacement.set_call_convention(call.call_convention());
        call.replace_and_erase(replacement);
    }
    old.replace_uses_with(*new);
    old.erase_function();
}
