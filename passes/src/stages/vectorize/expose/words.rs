//! Rewrites loads and stores of short vectors of small elements, such as `uchar4`, as those of integers.
//!
//! Shifts then take the elements apart. The alternative is shuffles of bytes, which are slower to run and far
//! slower to compile. Where all elements get the same operations, the words stay [whole](packed).

use rustc_hash::FxHashMap;

use crate::analysis::address;
use crate::emit::packed;
use crate::llvm::{Block, Builder, Function, Opcode, Type, Value};
use crate::stages::vectorize::plan::access::packs;
use crate::stages::vectorize::plan::operation::fits_word;

/// Wider values are rewritten only at the cost of more registers, or of 64-bit shifts.
const MAX_BITS: u64 = 32;
/// The longest chain of operations that is kept packed.
const MAX_DEPTH: u32 = 256;

/// Returns whether it has left dead code behind.
pub fn pack(function: Function) -> bool {
    let (module, layout) = (function.module(), function.module().layout());
    let is_short = |&access: &Value| {
        let ty = address::accessed_value(access).ty();
        ty.is_vector() && layout.bits(ty) <= MAX_BITS && fits_word(ty, layout) && packs(ty.element(), layout)
    };
    let word_of = |access| module.int(layout.bits(address::accessed_value(access).ty()) as u32);
    let accesses =
        function.instructions().filter(|&access| address::is_plain_access(access)).filter(is_short);
    let (loads, stores): (Vec<_>, Vec<_>) = accesses.partition(|access| access.is(Opcode::LLVMLoad));
    for load in loads {
        let builder = Builder::before(load);
        let word = builder.load_aligned(word_of(load), load.operand(0), load.alignment());
        load.replace_and_erase(builder.bitcast(word, load.ty()));
    }
    let mut known = Known::default();
    for store in stores {
        let (builder, vector, word) = (Builder::before(store), store.operand(0), word_of(store));
        let elements = elements_of(vector).filter(|_| word.int_bits() == 32);
        let whole = elements.and_then(|elements| as_word(&builder, elements, MAX_DEPTH, &mut known));
        store.set_operand(0, whole.unwrap_or_else(|| joined(&builder, vector, word)));
    }
    known.values().any(Option::is_some)
}

/// The integers that a chain of insertions has put into a vector.
fn elements_of(mut vector: Value) -> Option<Vec<Value>> {
    let mut elements = vec![None; vector.ty().lanes() as usize];
    while vector.is(Opcode::LLVMInsertElement) && vector.ty().element().is_int() {
        elements.get_mut(vector.operand(2).as_unsigned()? as usize)?.get_or_insert(vector.operand(1));
        vector = vector.operand(0);
    }
    elements.into_iter().collect()
}

/// What [`as_word`] has found for some elements, in each block.
type Known<'ir> = FxHashMap<(Block<'ir>, Vec<Value<'ir>>), Option<Value<'ir>>>;

/// Emits the word of these elements, if the same operations lead to each of them from whole words.
fn as_word<'ir>(
    builder: &Builder<'ir>,
    elements: Vec<Value<'ir>>,
    depth: u32,
    known: &mut Known<'ir>,
) -> Option<Value<'ir>> {
    let key = (builder.block(), elements);
    if let Some(&word) = known.get(&key) {
        return word;
    }
    let elements = &key.1;
    let word = as_leaf(elements).or_else(|| {
        let (operation, depth) = (packed::operation(elements[0])?, depth.checked_sub(1)?);
        elements.iter().all(|&own| packed::operation(own) == Some(operation)).then_some(())?;
        let mut operand =
            |index| as_word(builder, elements.iter().map(|own| own.operand(index)).collect(), depth, known);
        Some(packed::apply(builder, operation, elements[0].ty().int_bits(), [operand(0)?, operand(1)?]))
    });
    known.insert(key, word);
    word
}

/// The word that the elements were taken from in this order, or that they make as constants.
fn as_leaf<'ir>(elements: &[Value<'ir>]) -> Option<Value<'ir>> {
    let (first, bits) = (elements[0], elements[0].ty().int_bits());
    let word = first.ty().int_of(32);
    if first.is_constant() {
        let joined =
            elements.iter().rev().try_fold(0, |high, own| Some(high << bits | own.as_unsigned()?))?;
        return Some(word.int((joined as i32).into()));
    }
    let vector = first.is(Opcode::LLVMExtractElement).then(|| first.operand(0))?;
    let is_in_place = |(index, own): (i64, &Value<'ir>)| {
        own.is(Opcode::LLVMExtractElement)
            && own.operand(0) == vector
            && own.operand(1).as_int() == Some(index)
    };
    ((0..).zip(elements).all(is_in_place) && vector.is(Opcode::LLVMBitCast))
        .then(|| vector.operand(0))
        .filter(|own| own.ty() == word)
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
