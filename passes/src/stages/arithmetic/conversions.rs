//! Gives each conversion to an integer one result for a value that is out of range, where LLVM has poison.
//!
//! OpenCL promises some result, and kernels do convert negative numbers to unsigned types. Scalar and vector code would
//! use different instructions for that, so each conversion is written with those that agree.

use crate::llvm::{Builder, Function, Opcode, Type, Value};
use crate::model::target::VectorIsa;

pub fn settle(function: Function, isa: VectorIsa) {
    for conversion in
        function.instructions().filter(|own| own.is_any(&[Opcode::LLVMFPToSI, Opcode::LLVMFPToUI]))
    {
        let (builder, value, ty) = (Builder::before(conversion), conversion.operand(0), conversion.ty());
        let (bits, module) = (ty.scalar().int_bits(), function.module());
        let word = if ty.is_vector() { module.int(32).vector(ty.lanes()) } else { module.int(32) };
        // Every finite `half` fits a signed word.
        let is_unsigned = conversion.is(Opcode::LLVMFPToUI) && value.ty().scalar() != module.half();
        let result = match isa {
            _ if bits < 32 => builder.resize(convert(&builder, value, word, false, isa), ty),
            VectorIsa::Avx512 | VectorIsa::Neon => convert(&builder, value, ty, is_unsigned, isa),
            _ if bits == 32 && is_unsigned => by_signed_halves(&builder, value, word, isa),
            _ => convert(&builder, value, ty, is_unsigned, isa),
        };
        conversion.replace_and_erase(result);
    }
}

/// The processor's own conversion. Arm's saturates.
fn convert<'ir>(
    builder: &Builder<'ir>,
    value: Value<'ir>,
    ty: Type<'ir>,
    is_unsigned: bool,
    isa: VectorIsa,
) -> Value<'ir> {
    if isa == VectorIsa::Neon {
        return builder.intrinsic(
            if is_unsigned { "llvm.fptoui.sat" } else { "llvm.fptosi.sat" },
            ty,
            &[value],
        );
    }
    builder.freeze(builder.cast(if is_unsigned { Opcode::LLVMFPToUI } else { Opcode::LLVMFPToSI }, value, ty))
}

/// From 2^31 on, the signed conversion gives only the top bit, and the rest comes from a second one.
fn by_signed_halves<'ir>(
    builder: &Builder<'ir>,
    value: Value<'ir>,
    word: Type<'ir>,
    isa: VectorIsa,
) -> Value<'ir> {
    let lowered = builder.binary(Opcode::LLVMFSub, value, value.ty().float(2f64.powi(31)));
    let [low, high] = [value, lowered].map(|part| convert(builder, part, word, false, isa));
    builder.or(low, builder.and(high, builder.binary(Opcode::LLVMAShr, low, word.int(31))))
}
