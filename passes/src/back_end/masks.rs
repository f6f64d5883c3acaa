//! Keeps inactive lanes from turning active when a mask is spilled.
//!
//! The code generator pads a mask of 8, 16 or 32 lanes with false ones by a narrow `kmov`. The register
//! allocator takes that for a plain copy, and may spill the source with its upper bits. So no mask is
//! padded with lanes that are known to be false.

use super::opaque;
use crate::llvm::{Builder, Function, Opcode, Value};

/// The lanes that the narrowest `kmov` moves.
const GROUP: u32 = 8;

/// A masked access of 8 bytes has no instruction, and would be padded where we cannot intervene.
pub fn widen_short_accesses(function: Function) {
    let short = function.module().int(8).vector(GROUP);
    for access in function.instructions() {
        let is_load = match access.intrinsic() {
            Some("llvm.masked.load") if access.ty() == short => true,
            Some("llvm.masked.store") if access.operand(0).ty() == short => false,
            _ => continue,
        };
        let builder = Builder::before(access);
        let pad = |value: Value| {
            if value.ty().is_vector() {
                builder.shuffle(value, value.ty().zero(), 0..2 * GROUP)
            } else {
                value
            }
        };
        let arguments: Vec<Value> = access.arguments().into_iter().map(pad).collect();
        if is_load {
            let wide = builder.intrinsic("llvm.masked.load", arguments[2].ty(), &arguments);
            access.replace_and_erase(builder.permute(wide, 0..GROUP));
        } else {
            builder.intrinsic("llvm.masked.store", access.ty(), &arguments);
            access.erase();
        }
    }
}

pub fn hide_padding(function: Function) {
    let module = function.module();
    for shuffle in function.instructions().filter(|instruction| instruction.is(Opcode::LLVMShuffleVector)) {
        if shuffle.ty().scalar() != module.int(1) {
            continue;
        }
        for index in (0..2).filter(|&index| supplies_padding(shuffle, index)) {
            let (builder, constant) = (Builder::before(shuffle), shuffle.operand(index));
            let words =
                builder.resize(builder.freeze(constant), module.int(32).vector(constant.ty().lanes()));
            shuffle.set_operand(index, builder.is_not_zero(opaque(&builder, words)));
        }
    }
}

/// Whether an operand is a constant, and some group of the result's lanes has nothing from the other.
fn supplies_padding(shuffle: Value, index: usize) -> bool {
    let (operand, lanes) = (shuffle.operand(index), shuffle.operand(0).ty().lanes());
    let is_padding = |group: &[Option<u32>]| {
        let mut sources = group.iter().flatten().peekable();
        sources.peek().is_some() && sources.all(|source| (source / lanes) as usize == index)
    };
    operand.is_constant()
        && !operand.is_undefined()
        && shuffle.shuffle_mask().chunks(GROUP as usize).any(is_padding)
}
