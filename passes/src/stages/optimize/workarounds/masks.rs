//! Works around faults in LLVM 22's code generator that make a masked load or store touch memory outside its
//! active lanes.

use super::opaque;
use crate::llvm::{Builder, Function, Opcode, Value};

/// The number of mask bits that the narrowest `kmov` moves.
const GROUP: u32 = 8;

/// Widens masked accesses of `<8 x i8>` to 16 lanes. No instruction does the short form, so the code
/// generator would pad the mask itself, too late for [`hide_padding`] to prevent the fault.
pub fn widen_short_accesses<'ir>(function: Function<'ir>) {
    let short = function.module().int(8).vector(GROUP);
    for access in function.instructions() {
        let is_load = match access.intrinsic() {
            Some("llvm.masked.load") if access.ty() == short => true,
            Some("llvm.masked.store") if access.operand(0).ty() == short => false,
            _ => continue,
        };
        let builder = Builder::before(access);
        let pad = |value: Value<'ir>| {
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

/// Hides the constant operand of each shuffle that pads a mask. The code generator pads a mask of 8, 16 or 32
/// lanes with false lanes by using a narrow `kmov`. The register allocator mistakes that for a plain copy,
/// and may spill the source with its upper bits still set, which activates the padding lanes.
pub fn hide_padding(function: Function) {
    let module = function.module();
    for shuffle in function.instructions().filter(|instruction| instruction.is(Opcode::LLVMShuffleVector)) {
        if shuffle.ty().scalar() != module.int(1) {
            continue;
        }
        for index in (0..2).filter(|&index| supplies_padding(shuffle, index)) {
            hide_operand(shuffle, index);
        }
    }
}

/// Hides the constant masks of integer stores. The code generator turns a truncating masked store with one
/// active lane into a scalar store of the full width, which overwrites the next elements.
pub fn hide_constant_store_masks(function: Function) {
    const MASK: usize = 2;
    for store in function.instructions().filter(|call| call.intrinsic() == Some("llvm.masked.store")) {
        if store.operand(MASK).is_constant() && store.operand(0).ty().scalar().is_int() {
            hide_operand(store, MASK);
        }
    }
}

fn hide_operand(user: Value, index: usize) {
    let (builder, mask) = (Builder::before(user), user.operand(index));
    let words = builder.resize(builder.freeze(mask), builder.module.int(32).vector(mask.ty().lanes()));
    user.set_operand(index, builder.is_not_zero(opaque(&builder, words)));
}

/// Whether the operand at `index` is a constant that alone supplies some group of [`GROUP`] result lanes.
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
