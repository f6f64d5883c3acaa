//! Turns a scalar division in a loop into a product, if the divisor comes from outside the loop.
//!
//! Tiles divide to find their row in a group, and kernels to take a flat index apart. For unsigned numbers of up to
//! 32 bits, `x / d` is the upper half of the 128-bit product of `x + 1` and `(2^64 - 1) / d`.

use rustc_hash::FxHashMap;

use crate::llvm::{Builder, Function, Opcode, Value};

/// A division must be expected to run this many times for each value of its divisor.
const LEAST_REUSE: u64 = 8;

pub fn hoist<'ir>(function: Function<'ir>) {
    let module = function.module();
    let is_candidate = |division: &Value<'ir>| {
        division.is_any(&[Opcode::LLVMUDiv, Opcode::LLVMURem])
            && division.ty() == module.int(32)
            && !division.operand(1).is_constant()
    };
    let divisions = Vec::from_iter(function.instructions().filter(is_candidate));
    if divisions.is_empty() {
        return;
    }
    let frequencies = function.block_frequencies();
    let frequency = |value: Value<'ir>| {
        frequencies[&if value.is_instruction() { value.block() } else { function.entry() }]
    };
    let (word, double_word) = (module.int(64), module.int(128));
    let (mut reciprocals, mut products) = (FxHashMap::default(), Vec::new());
    for division in divisions {
        let [dividend, divisor] = [0, 1].map(|index| division.operand(index));
        if frequency(division) / LEAST_REUSE < frequency(divisor).max(1) {
            continue;
        }
        let reciprocal = *reciprocals.entry(divisor).or_insert_with(|| {
            let builder =
                if divisor.is_instruction() { Builder::after(divisor) } else { Builder::at_start(function) };
            // Here the divisor may be 0 or poison, since the division may never be reached.
            let divisor = builder.resize(builder.freeze(divisor), word);
            builder.udiv(word.all_ones(), builder.intrinsic("llvm.umax", word, &[divisor, word.int(1)]))
        });
        let builder = Builder::before(division);
        let factors = [builder.add(builder.resize(dividend, word), word.int(1)), reciprocal];
        let [left, right] = factors.map(|factor| builder.resize(factor, double_word));
        let quotient =
            builder.resize(builder.lshr(builder.mul(left, right), double_word.int(64)), divisor.ty());
        products.push(match division.is(Opcode::LLVMUDiv) {
            true => (division, quotient),
            false => (division, builder.sub(dividend, builder.mul(quotient, divisor))),
        });
    }
    // One division may be the divisor of another, so none goes before all are done.
    products.into_iter().for_each(|(division, result)| division.replace_and_erase(result));
}
