//! Decides which structs that a kernel takes by value, its `byval` arguments, each work-item must copy. All
//! work-items share one that is only read.

use crate::analysis::address::{self, Uses};
use crate::analysis::allocas;
use crate::analysis::index::Index;
use crate::llvm::{Builder, Function, Opcode, Value};

/// Gives each work-item a private copy of any argument that the kernel may write.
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

/// Reads from the argument itself in place of a private copy that never changes. Inlining makes such a copy for
/// each function that takes the struct by value, and Clang puts the body of every kernel in one.
///
/// This follows [`copy_if_written`], so nothing writes the arguments.
pub fn drop_unchanged_copies(kernel: Function) {
    for (index, parameter) in kernel.parameters().enumerate() {
        let attributes = kernel.parameter_attributes(index);
        if !attributes.has("byval") {
            continue;
        }
        // Each copy that is dropped may have had copies of its own.
        let mut pending = vec![parameter];
        while let Some(source) = pending.pop() {
            let mut readers = Vec::from_iter(Uses::of(source).consumers.into_iter().map(|(user, _)| user));
            readers.retain(|reader| reader.intrinsic() == Some("llvm.memcpy"));
            for copy in indexmap::IndexSet::<_>::from_iter(readers) {
                let Some((alloca, offset)) = unchanged_copy(copy, parameter) else { continue };
                let alignment = attributes.number("align").unwrap_or(1).max(alloca.alignment().into());
                attributes.add_number("align", alignment);
                let markers = Uses::of(alloca).consumers.into_iter().map(|(user, _)| user);
                markers.filter(|&user| is_lifetime_marker(user)).for_each(Value::erase);
                copy.erase();
                let builder = Builder::at_start(kernel);
                let shared = builder.pointer_cast(builder.offset_by(parameter, offset), alloca.ty());
                alloca.replace_and_erase(shared);
                pending.push(shared);
            }
        }
    }
}

/// If `copy` fills a whole alloca that nothing else writes from a fixed place in `parameter`: that alloca, and
/// the place's offset.
fn unchanged_copy<'ir>(copy: Value<'ir>, parameter: Value<'ir>) -> Option<(Value<'ir>, u64)> {
    let alloca = address::base(copy.operand(0));
    let size = alloca.is(Opcode::LLVMAlloca).then(|| allocas::size(alloca))??;
    let source = Index::exact(copy.operand(1));
    let offset = u64::try_from(source.constant).ok()?;
    let is_whole = copy.operand(2).as_unsigned() == Some(size) && !copy.is_atomic_or_volatile();
    if !is_whole || source.base() != Some(parameter) || !offset.is_multiple_of(alloca.alignment().into()) {
        return None;
    }
    let mut uses = Uses::of(alloca);
    uses.consumers.retain(|&(user, _)| user != copy && !is_lifetime_marker(user));
    uses.only_reads().then_some((alloca, offset))
}

fn is_lifetime_marker(call: Value) -> bool {
    call.intrinsic().is_some_and(|name| name.starts_with("llvm.lifetime."))
}
