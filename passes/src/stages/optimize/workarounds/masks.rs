//! Works around faults in LLVM's code generator that make a masked load or store touch memory outside its
//! active lanes.

use super::opaque;
use crate::llvm::{Builder, Function, MaskedAccess, Opcode, Value};

/// The number of mask bits that the narrowest `kmov` moves.
const GROUP: u32 = 8;

/// Widens masked accesses of `<8 x i8>` to 16 lanes. No instruction does the short form, so the code
/// generator would pad the mask itself, too late for [`hide_padding`] to prevent the fault.
pub fn widen_short_accesses<'ir>(function: Function<'ir>) {
    let short = function.module().int(8).vector(GROUP);
    for (call, access) in runs(function).filter(|(_, access)| access.values.ty() == short) {
        let builder = Builder::before(call);
        let pad = |value: Value<'ir>| builder.shuffle(value, value.ty().zero(), 0..2 * GROUP);
        let wide =
            MaskedAccess { values: pad(access.values), mask: pad(access.mask), ..access }.emit(&builder);
        if access.is_store {
            call.erase();
        } else {
            call.replace_and_erase(builder.permute(wide, 0..GROUP));
        }
    }
}

/// The masked loads and stores of neighbouring elements.
fn runs<'ir>(function: Function<'ir>) -> impl Iterator<Item = (Value<'ir>, MaskedAccess<'ir>)> {
    let accesses = function.instructions().filter_map(|call| Some((call, MaskedAccess::of(call)?)));
    accesses.filter(|(_, access)| !access.is_scattered())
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
    for (call, access) in runs(function) {
        if access.is_store && access.mask.is_constant() && access.values.ty().scalar().is_int() {
            hide_operand(call, MaskedAccess::mask_position(true));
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
