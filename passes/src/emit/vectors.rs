//! Cuts vectors apart, joins them, and permutes their lanes.

use crate::llvm::{Builder, Opcode, Predicate, Value};
use crate::model::target::VectorIsa;

pub fn slice<'ir>(builder: &Builder<'ir>, vector: Value<'ir>, first: u32, count: u32) -> Value<'ir> {
    if count == vector.ty().lanes() { vector } else { builder.permute(vector, first..first + count) }
}

/// Concatenates vectors of one type.
pub fn concatenate<'ir>(builder: &Builder<'ir>, parts: &[Value<'ir>]) -> Value<'ir> {
    let total = parts[0].ty().lanes() * parts.len() as u32;
    let mut level = parts.to_vec();
    while level.len() > 1 {
        let join = |pair: &[Value<'ir>]| {
            let second = pair.get(1).copied().unwrap_or(pair[0].ty().poison());
            builder.shuffle(pair[0], second, 0..2 * pair[0].ty().lanes())
        };
        level = level.chunks(2).map(join).collect();
    }
    slice(builder, level[0], 0, total)
}

/// Splits a vector into vectors of `lanes` lanes.
pub fn pieces<'ir>(builder: &Builder<'ir>, vector: Value<'ir>, lanes: u32) -> Vec<Value<'ir>> {
    (0..vector.ty().lanes() / lanes).map(|piece| slice(builder, vector, piece * lanes, lanes)).collect()
}

/// Gives each lane the value of the lane that `sources` names. Those are 32-bit numbers, taken modulo the
/// number of lanes.
pub fn rearrange<'ir>(
    builder: &Builder<'ir>,
    isa: VectorIsa,
    values: Value<'ir>,
    sources: Value<'ir>,
) -> Value<'ir> {
    let (module, ty, lanes) = (builder.module, values.ty(), values.ty().lanes());
    let known = |lane| {
        let source = sources.is_constant().then(|| sources.constant_member(lane))??;
        if source.is_undefined() { Some(0) } else { source.as_int().map(|source| source as u32 % lanes) }
    };
    if let Some(known) = (0..lanes).map(known).collect::<Option<Vec<u32>>>() {
        return builder.permute(values, known);
    }
    let sources = builder.and(builder.freeze(sources), sources.ty().int(i64::from(lanes) - 1));
    let bits = module.layout().bits(ty.element()) as u32;
    if !matches!(isa, VectorIsa::Avx2 | VectorIsa::Avx512)
        || lanes < 8
        || bits > 64
        || ty.element().is_pointer()
    {
        return (0..lanes).map(|lane| module.i32(lane)).fold(ty.poison(), |result, lane| {
            builder.insert_lane(result, builder.extract(values, builder.extract(sources, lane)), lane)
        });
    }
    let whole = builder.bitcast(values, module.int(bits).vector(lanes));
    let word = |first_bit: u32| {
        let shift = whole.ty().int(first_bit.into());
        let words = builder.resize(builder.lshr(whole, shift), sources.ty());
        let moved = builder.resize(rearrange_words(builder, isa, words, sources), whole.ty());
        builder.binary(Opcode::LLVMShl, moved, shift)
    };
    let result = (0..bits).step_by(32).map(word).reduce(|low, high| builder.or(low, high));
    builder.bitcast(result.expect("an element has bits"), ty)
}

/// x86 permutes the 32-bit words of one register. A longer vector takes that for each pair of its registers.
/// The intrinsics are far less IR than an extraction and an insertion for each lane.
fn rearrange_words<'ir>(
    builder: &Builder<'ir>,
    isa: VectorIsa,
    words: Value<'ir>,
    sources: Value<'ir>,
) -> Value<'ir> {
    let lanes = words.ty().lanes().min(isa.register_bits() / 32);
    let name = if lanes == 16 { "llvm.x86.avx512.permvar.si.512" } else { "llvm.x86.avx2.permd" };
    let registers = pieces(builder, words, lanes);
    let fill = |sources: Value<'ir>| {
        let from = |register| builder.intrinsic(name, sources.ty(), &[register, sources]);
        (1..).zip(&registers[1..]).fold(from(registers[0]), |below, (number, &register)| {
            let last_below = sources.ty().int(i64::from(number * lanes) - 1);
            builder.select(builder.compare(Predicate::LLVMIntSGT, sources, last_below), from(register), below)
        })
    };
    concatenate(builder, &pieces(builder, sources, lanes).into_iter().map(fill).collect::<Vec<_>>())
}
