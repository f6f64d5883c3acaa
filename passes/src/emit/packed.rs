//! Operations on each byte or half of a 32-bit word.
//!
//! To the vectorizer such a word is one lane, so a register holds the elements of several work-items side by side. Each
//! operation is a declaration until it is emitted at the width of its caller.

use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::routine::Routine;

const PREFIX: &str = "ncpu.packed.";
const INSTRUCTIONS: [(Opcode, &str); 6] = [
    (Opcode::LLVMAdd, "add"),
    (Opcode::LLVMSub, "sub"),
    (Opcode::LLVMMul, "mul"),
    (Opcode::LLVMAnd, "and"),
    (Opcode::LLVMOr, "or"),
    (Opcode::LLVMXor, "xor"),
];
const INTRINSICS: [&str; 8] = [
    "llvm.umin",
    "llvm.umax",
    "llvm.smin",
    "llvm.smax",
    "llvm.uadd.sat",
    "llvm.usub.sat",
    "llvm.sadd.sat",
    "llvm.ssub.sat",
];

/// The name of what an instruction does to its two operands, if that has a packed form.
pub fn operation(element: Value) -> Option<&'static str> {
    let instruction = INSTRUCTIONS.into_iter().find_map(|(opcode, name)| element.is(opcode).then_some(name));
    instruction.or(element.intrinsic().filter(|name| INTRINSICS.contains(name)))
}

/// Calls the declaration of an [`operation`] on elements of so many bits.
pub fn apply<'ir>(builder: &Builder<'ir>, operation: &str, bits: u32, words: [Value<'ir>; 2]) -> Value<'ir> {
    let word = builder.module.int(32);
    let routine =
        builder.module.declare(&format!("{PREFIX}{bits}.{operation}"), word.function(&[word; 2], false));
    Routine::Packed.mark(routine);
    builder.call(routine, &words)
}

/// Emits what the declaration stands for, on words or on vectors of them.
pub fn call<'ir>(builder: &Builder<'ir>, routine: Function<'ir>, words: &[Value<'ir>]) -> Value<'ir> {
    let (name, ty) = (routine.name(), words[0].ty());
    let (bits, operation) = name[PREFIX.len()..].split_once('.').expect("`apply` has named it");
    let bits: u32 = bits.parse().expect("`apply` has named it");
    let elements = builder.module.int(bits).vector(builder.module.layout().bits(ty) as u32 / bits);
    let [left, right] = [0, 1].map(|index| builder.bitcast(words[index], elements));
    let result = match INSTRUCTIONS.into_iter().find(|&(_, name)| name == operation) {
        Some((opcode, _)) => builder.binary(opcode, left, right),
        None => builder.intrinsic(operation, elements, &[left, right]),
    };
    builder.bitcast(result, ty)
}
