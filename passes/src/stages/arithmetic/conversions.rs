//! Gives each conversion to an integer one result for a value that is out of range, where LLVM has poison.
//!
//! OpenCL promises some result, and kernels do convert negative numbers to unsigned types. Scalar and vector code would
//! use different instructions for that, so each conversion is written with those that agree.

use crate::llvm::{Builder, FloatPredicate, Function, Opcode, Type, Value};
use crate::model::target::VectorIsa;

pub fn settle(function: Function, isa: VectorIsa) {
    for conversion in
        function.instructions().filter(|own| own.is_any(&[Opcode::LLVMFPToSI, Opcode::LLVMFPToUI]))
    {
        let (builder, value, ty) = (Builder::before(conversion), conversion.operand(0), conversion.ty());
        let (bits, module) = (ty.scalar().int_bits(), function.module());
        let word = ty.with_element(module.int(32));
        // Every finite `half` fits a signed word.
        let is_unsigned = conversion.is(Opcode::LLVMFPToUI) && value.ty().scalar() != module.half();
        let result = match isa {
            _ if bits < 32 => builder.resize(signed(&builder, value, word, isa), ty),
            VectorIsa::Neon if is_unsigned => builder.intrinsic("llvm.fptoui.sat", ty, &[value]),
            _ if is_unsigned => by_signed_halves(&builder, value, ty, isa),
            _ => signed(&builder, value, ty, isa),
        };
        conversion.replace_and_erase(result);
    }
}

/// The processor's own conversion. Arm's saturates, and x86 gives the least integer.
fn signed<'ir>(builder: &Builder<'ir>, value: Value<'ir>, ty: Type<'ir>, isa: VectorIsa) -> Value<'ir> {
    match isa {
        VectorIsa::Neon => builder.intrinsic("llvm.fptosi.sat", ty, &[value]),
        _ => builder.freeze(builder.cast(Opcode::LLVMFPToSI, value, ty)),
    }
}

/// The upper half of the range is moved into the lower, and gets its top bit back afterwards.
fn by_signed_halves<'ir>(
    builder: &Builder<'ir>,
    value: Value<'ir>,
    ty: Type<'ir>,
    isa: VectorIsa,
) -> Value<'ir> {
    let top = ty.scalar().int_bits() - 1;
    let middle = value.ty().float(2f64.powi(top as i32));
    let is_upper = builder.compare_floats(FloatPredicate::LLVMRealOGE, value, middle);
    let lower = builder.select(is_upper, builder.binary(Opcode::LLVMFSub, value, middle), value);
    let top_bit =
        builder.binary(Opcode::LLVMShl, builder.cast(Opcode::LLVMZExt, is_upper, ty), ty.int(top.into()));
    builder.binary(Opcode::LLVMXor, signed(builder, lower, ty, isa), top_bit)
}
