//! x86's estimate of `1 / sqrt(x)`, for a float or a vector of any length. The instructions for all lengths give the
//! same bits.

use super::control::ALMOST_SURE;
use super::{lanes, vectors};
use crate::llvm::{Builder, FloatPredicate, Opcode, Value};
use crate::model::subnormals;
use crate::model::target::VectorIsa;

pub fn is_available(isa: VectorIsa) -> bool {
    matches!(isa, VectorIsa::Avx2 | VectorIsa::Avx512)
}

pub fn reciprocal_root<'ir>(builder: &Builder<'ir>, x: Value<'ir>, isa: VectorIsa) -> Value<'ir> {
    let ty = x.ty();
    if !ty.is_vector() {
        return builder.extract(reciprocal_root(builder, builder.splat(x, 4), isa), builder.module.i32(0));
    }
    if isa == VectorIsa::Avx512 || subnormals::are_flushed_in(builder.function()) {
        return by_instruction(builder, x, isa);
    }
    // The AVX instruction treats a subnormal as 0, so tiny inputs are scaled first. That path is out of line,
    // because the input is usually a sum of squares, which is seldom subnormal or 0.
    let is_tiny = builder.compare_floats(FloatPredicate::LLVMRealOLT, x, ty.float(f32::MIN_POSITIVE.into()));
    let scaled = || {
        let scale = |value, by: f64| {
            builder.select(is_tiny, builder.binary(Opcode::LLVMFMul, value, ty.float(by)), value)
        };
        vec![scale(by_instruction(builder, scale(x, 4096.0 * 4096.0), isa), 4096.0)]
    };
    let is_plain = builder.not(lanes::any(builder, builder.freeze(is_tiny)));
    builder.choose(is_plain, ALMOST_SURE, || vec![by_instruction(builder, x, isa)], scaled)[0]
}

fn by_instruction<'ir>(builder: &Builder<'ir>, x: Value<'ir>, isa: VectorIsa) -> Value<'ir> {
    let lanes = x.ty().lanes();
    let own = lanes.clamp(4, isa.register_bits() / 32);
    let padded = if lanes < own { builder.permute(x, (0..own).map(|lane| lane % lanes)) } else { x };
    let estimate = |part: Value<'ir>| match (isa, own) {
        (VectorIsa::Avx512, _) => {
            let (name, all) = (
                format!("llvm.x86.avx512.rsqrt14.ps.{}", 32 * own),
                builder.module.int(own.max(8)).all_ones(),
            );
            builder.intrinsic(&name, part.ty(), &[part, part.ty().zero(), all])
        }
        (_, 4) => builder.intrinsic("llvm.x86.sse.rsqrt.ps", part.ty(), &[part]),
        _ => builder.intrinsic("llvm.x86.avx.rsqrt.ps.256", part.ty(), &[part]),
    };
    let parts = Vec::from_iter(vectors::pieces(builder, padded, own).into_iter().map(estimate));
    vectors::slice(builder, vectors::concatenate(builder, &parts), 0, lanes)
}
