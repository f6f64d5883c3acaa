//! Rewrites loads and stores of short vectors of small elements, such as `uchar4`, as those of integers.
//!
//! Shifts then take the elements apart. The alternative is shuffles of bytes, which are slower to run and far
//! slower to compile.

use crate::analysis::address;
use crate::llvm::{Builder, Function, Opcode, Type, Value};
use crate::stages::vectorize::plan::access::packs;
use crate::stages::vectorize::plan::operation::fits_word;

/// Wider values are rewritten only at the cost of more registers, or of 64-bit shifts.
const MAX_BITS: u64 = 32;

pub fn pack(function: Function) {
    let (module, layout) = (function.module(), function.module().layout());
    for access in function.instructions().filter(|&access| address::is_plain_access(access)) {
        let ty = address::accessed_value(access).ty();
        if !ty.is_vector()
            || layout.bits(ty) > MAX_BITS
            || !fits_word(ty, layout)
            || !packs(ty.element(), layout)
        {
            continue;
        }
        let (builder, word) = (Builder::before(access), module.int(layout.bits(ty) as u32));
        if access.is(Opcode::LLVMLoad) {
            let packed = builder.load_aligned(word, access.operand(0), access.alignment());
            access.replace_and_erase(builder.bitcast(packed, ty));
        } else {
            access.set_operand(0, joined(&builder, access.operand(0), word));
        }
    }
}

/// The bits of `vector`. Unlike a bit cast, this does not let a poison element, such as the padding of a
/// `char3`, spoil the others.
fn joined<'ir>(builder: &Builder<'ir>, vector: Value<'ir>, word: Type<'ir>) -> Value<'ir> {
    let bits = word.int_bits() / vector.ty().lanes();
    let place = |index: u32| {
        let element = builder.freeze(builder.extract(vector, builder.module.i32(index)));
        let own = builder.resize(builder.bitcast(element, word.int_of(bits)), word);
        builder.binary(Opcode::LLVMShl, own, word.int((index * bits).into()))
    };
    (1..vector.ty().lanes()).fold(place(0), |low, index| builder.or(low, place(index)))
}
