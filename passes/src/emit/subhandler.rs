//! What all subhandlers, the kernels' exported entry points, have in common: the symbol, the argument
//! list, the prefix and the listing in the object.

use ncpu_abi::{KERNEL_SECTION, SUBHANDLER_SUFFIX};

use crate::llvm::{Builder, Function, Linkage, Module, Type, Value};

/// Adds `void NAME.SYCLNCPU(ptr args, ptr state)`, still without a body.
pub fn declare<'ir>(module: Module<'ir>, kernel_name: &[u8], linkage: Linkage) -> Function<'ir> {
    let name = [kernel_name, SUBHANDLER_SUFFIX.as_bytes()].concat();
    let subhandler = module.add_function("", module.void().function(&[module.pointer(); 2], false));
    if let Some(reference) = str::from_utf8(&name).ok().and_then(|name| module.function(name)) {
        reference.replace_uses_with(*subhandler);
        reference.erase_function();
    }
    subhandler.set_name_bytes(&name);
    subhandler.set_linkage(linkage);
    subhandler.parameter(0).set_name("args");
    subhandler.parameter(1).set_name("state");
    subhandler
}

/// Gives `to` the processor of `from`, so that both pass vectors in the same registers.
pub fn copy_target(to: Function, from: Function) {
    for key in ["target-cpu", "target-features", "min-legal-vector-width", "prefer-vector-width"] {
        if let Some(value) = from.function_attributes().string(key) {
            to.function_attributes().set_string(key, &value);
        }
    }
}

/// The argument `index`. A pointer is its slot; any other value is behind it, at any alignment.
pub fn load_argument<'ir>(
    builder: &Builder<'ir>,
    args: Value<'ir>,
    index: usize,
    ty: Type<'ir>,
) -> Value<'ir> {
    let slot = builder.offset_by(args, 8 * index as u64);
    if ty.is_pointer() {
        builder.load(ty, slot)
    } else {
        builder.load_aligned(ty, builder.load(builder.module.pointer(), slot), 1)
    }
}

/// Puts a [`Prefix`](ncpu_abi::Prefix) before the subhandler's code, which leads to `constant`.
pub fn set_prefix<'ir>(subhandler: Function<'ir>, magic: u64, constant: Value<'ir>) {
    let module = subhandler.module();
    // Measured from this object's own copy, since another's may win the weak symbol.
    let own = module.add_private_alias(subhandler);
    let offset = constant.const_address(module.int(64)).const_sub(own.const_address(module.int(64)));
    subhandler.set_prefix(module.const_struct(&[module.i64(magic), offset], false));
}

/// Lists subhandlers, each with its kernel's name, where a program that is linked with the object finds them.
pub fn list<'ir>(module: Module<'ir>, entries: &[(Value<'ir>, Function<'ir>)]) {
    let rows: Vec<Value> =
        entries.iter().map(|&(name, subhandler)| module.const_struct(&[name, *subhandler], false)).collect();
    if let Some(first) = rows.first() {
        let list = module.add_constant("ncpu.kernels", first.ty().const_array(&rows));
        list.set_section(KERNEL_SECTION);
        list.set_alignment(8);
        module.keep_in_object(list);
    }
}
