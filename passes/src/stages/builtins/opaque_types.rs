//! Replaces SPIR-V's opaque types, which no CPU back end knows, with pointers. Those that kernels can use are
//! images, samplers and the event of an asynchronous copy.
//!
//! They have the layout of a pointer, so memory that holds one needs no change. Only SSA values are retyped, also
//! those that hold one as a member, and the functions that take or return one.

use rustc_hash::FxHashMap;

use crate::llvm::{Builder, Function, Module, Opcode, Type, TypeKind, Value};

/// `ty` with a pointer in the place of each opaque type.
fn retype<'ir>(module: Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    match ty.kind() {
        TypeKind::LLVMTargetExtTypeKind => module.pointer(),
        TypeKind::LLVMArrayTypeKind => retype(module, ty.element()).array(ty.array_length()),
        TypeKind::LLVMStructTypeKind => {
            let fields = Vec::from_iter(ty.members().into_iter().map(|field| retype(module, field)));
            if fields == ty.members() { ty } else { module.struct_of(&fields, ty.is_packed()) }
        }
        TypeKind::LLVMFunctionTypeKind => {
            let parameters = Vec::from_iter(ty.parameters().into_iter().map(|own| retype(module, own)));
            retype(module, ty.return_type()).function(&parameters, ty.is_variadic())
        }
        _ => ty,
    }
}

fn retype_constant<'ir>(module: Module<'ir>, constant: Value<'ir>) -> Value<'ir> {
    let ty = retype(module, constant.ty());
    let members = || Vec::from_iter(constant.operands().map(|member| retype_constant(module, member)));
    match ty.kind() {
        _ if ty == constant.ty() => constant,
        _ if constant.operand_count() == 0 => ty.zero(),
        TypeKind::LLVMArrayTypeKind => ty.element().const_array(&members()),
        _ => module.const_struct(&members(), ty.is_packed()),
    }
}

/// Gives the successor of each function that it has replaced.
pub fn replace_with_pointers(module: Module<'_>) -> FxHashMap<Function<'_>, Function<'_>> {
    for function in module.definitions() {
        for instruction in function.instructions() {
            for (index, operand) in
                instruction.operands().enumerate().filter(|(_, value)| value.is_constant())
            {
                let retyped = retype_constant(module, operand);
                if retyped != operand {
                    instruction.set_operand(index, retyped);
                }
            }
        }
        let values = function.parameters().chain(function.instructions());
        values.for_each(|value| value.set_type(retype(module, value.ty())));
    }
    let instructions = module.definitions().flat_map(Function::instructions);
    for call in instructions.filter(|call| call.is(Opcode::LLVMCall)) {
        let signature = retype(module, call.called_type());
        if signature != call.called_type() {
            let replacement =
                Builder::before(call).call_indirect(signature, call.called_value(), &call.arguments());
            replacement.copy_attributes_from(call);
            replacement.set_call_convention(call.call_convention());
            call.replace_and_erase(replacement);
        }
    }
    module.functions().filter_map(|old| Some((old, retype_signature(old)?))).collect()
}

fn retype_signature(old: Function<'_>) -> Option<Function<'_>> {
    let (module, signature) = (old.module(), old.value_type());
    let new_signature = retype(module, signature);
    if new_signature == signature {
        return None;
    }
    let new = module.add_function("", new_signature);
    new.take_name(*old);
    new.take_body(old);
    new.set_linkage(old.linkage());
    old.replace_uses_with(*new);
    old.erase_function();
    Some(new)
}
