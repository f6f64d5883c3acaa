//! Rewrites the copy of a small struct as a load and a store of its words, where those have a vector form that is
//! faster than a copy for each lane.

use crate::analysis::address;
use crate::analysis::shapes::Shapes;
use crate::llvm::{Builder, Opcode, Type, Value};

const WORD_BYTES: u64 = 4;
const MAX_WORDS: u64 = 8;

/// The number of words that an instruction copies, if it is a copy of a few.
pub fn words_in(copy: Value) -> Option<u32> {
    let bytes = (address::is_copy(copy) && !copy.is_atomic_or_volatile())
        .then(|| copy.operand(2).as_unsigned())??;
    (bytes.is_multiple_of(WORD_BYTES) && (1..=MAX_WORDS).contains(&(bytes / WORD_BYTES)))
        .then_some((bytes / WORD_BYTES) as u32)
}

/// This invalidates `shapes`.
pub fn expand<'ir>(shapes: &Shapes<'ir>) {
    for copy in shapes.flow.order.blocks().flat_map(|(_, block)| block.instructions()) {
        let Some(words) = words_in(copy) else { continue };
        let [to, from] = [0, 1].map(|side| copy.operand(side));
        let is_regular = |pointer| {
            shapes
                .of(pointer)
                .x
                .stride()
                .is_some_and(|stride| [0, i64::from(words) * WORD_BYTES as i64].contains(&stride))
        };
        // A private struct is copied in the units by which it is interleaved.
        let is_private =
            |pointer: Value| pointer.underlying_objects().iter().any(|object| object.is(Opcode::LLVMAlloca));
        let regular = [to, from].into_iter().filter(|&pointer| is_regular(pointer)).count();
        if [to, from].into_iter().any(is_private) || regular < if words.is_power_of_two() { 1 } else { 2 } {
            continue;
        }
        replace(copy, copy.function().module().int(32).vector(words));
    }
}

/// Gives the load and the store of `vector` that take the copy's place.
pub fn replace<'ir>(copy: Value<'ir>, vector: Type<'ir>) -> [Value<'ir>; 2] {
    let builder = Builder::before(copy);
    let size = builder.module.layout().size(vector.element());
    let alignment = |side| copy.parameter_attributes(side).number("align").unwrap_or(1).min(size) as u32;
    let load = builder.load_aligned(vector, copy.operand(1), alignment(1));
    let store = builder.store_aligned(load, copy.operand(0), alignment(0));
    copy.erase();
    [load, store]
}
