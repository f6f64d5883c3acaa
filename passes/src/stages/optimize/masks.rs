//! Keeps the masks of AVX2 in the form in which its instructions make and take them.
//!
//! The code generator sees one block at a time. Between blocks it packs a mask of eight lanes into 16-bit words, which
//! takes two instructions on the way out and two on the way in. A vector of 32-bit words passes as it is.

use rustc_hash::FxHashMap;

use crate::llvm::{Builder, Function, Opcode, Predicate, Value};

const LANES: u32 = 8;

pub fn widen_between_blocks<'ir>(function: Function<'ir>) {
    let module = function.module();
    let (mask, words) = (module.int(1).vector(LANES), module.int(32).vector(LANES));
    let masks = || function.instructions().filter(|value| value.ty() == mask);
    let narrow = |builder: Builder<'ir>, wide| builder.compare(Predicate::LLVMIntSLT, wide, words.zero());

    let (phis, others): (Vec<Value>, Vec<Value>) = masks().partition(|value| value.is(Opcode::LLVMPHI));
    let mut widened = FxHashMap::from_iter(phis.iter().map(|&phi| (phi, Builder::before(phi).phi(words))));
    let mut wide = |value: Value<'ir>| {
        *widened.entry(value).or_insert_with(|| {
            let builder =
                if value.is_instruction() { Builder::after(value) } else { Builder::at_start(function) };
            builder.resize_signed(value, words)
        })
    };
    for &phi in &phis {
        for (value, from) in Vec::from_iter(phi.incoming()) {
            let incoming = wide(value);
            wide(phi).add_incoming(incoming, from);
        }
    }
    for &value in phis.iter().chain(&others) {
        let is_apart = |user: &Value<'ir>| {
            !user.is(Opcode::LLVMPHI) && (value.is(Opcode::LLVMPHI) || user.block() != value.block())
        };
        for user in Vec::from_iter(value.users().filter(is_apart)) {
            user.replace_operand(value, narrow(Builder::before(user), wide(value)));
        }
    }
    phis.into_iter().for_each(|phi| phi.replace_and_erase(mask.poison()));
}
