//! Gives each conversion to an integer one result for a value that is out of range, where LLVM has poison.
//!
//! OpenCL promises some result, and kernels do convert negative numbers to unsigned types. Scalar and vector code would
//! use different instructions for that, so each conversion is written with those that agree. So is one that saturates, which
//! x86's code generator would make lane by lane.

use crate::llvm::{Builder, FloatPredicate, Function, Opcode, Type, Value};
use crate::model::target::VectorIsa;

pub fn settle(function: Function, isa: VectorIsa) {
    for call in function.instructions().filter(|_| isa != VectorIsa::Neon) {
        if let Some(name @ ("llvm.fptosi.sat" | "llvm.fptoui.sat")) = call.intrinsic()
            && matches!(call.ty().scalar().int_bits(), 8 | 16 | 32 | 64)
        {
            call.replace_and_erase(saturated(
                &Builder::before(call),
                call.operand(0),
                call.ty(),
                name == "llvm.fptosi.sat",
            ));
        }
    }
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

/// Limits a number to the range of `ty`, and then converts it in the plain way. NaN gives 0.
fn saturated<'ir>(
    builder: &Builder<'ir>,
    mut value: Value<'ir>,
    ty: Type<'ir>,
    is_signed: bool,
) -> Value<'ir> {
    use FloatPredicate::{LLVMRealOGE, LLVMRealOGT, LLVMRealOLT, LLVMRealORD};
    let (module, bits) = (builder.module, ty.scalar().int_bits());
    if module.layout().bits(value.ty().scalar()) < 32 {
        value = builder.cast(Opcode::LLVMFPExt, value, ty.with_element(module.float()));
    }
    let (real, size_bits) = (value.ty(), bits - u32::from(is_signed));
    let end = 2f64.powi(size_bits as i32);
    let keep_if = |predicate, value, other| {
        builder.select(builder.compare_floats(predicate, value, other), value, other)
    };
    let number = if is_signed { keep_if(LLVMRealORD, value, real.zero()) } else { value };
    let raised = keep_if(LLVMRealOGT, number, real.float(if is_signed { -end } else { 0.0 }));
    if bits < 32 {
        return builder.cast(Opcode::LLVMFPToSI, keep_if(LLVMRealOLT, raised, real.float(end - 1.0)), ty);
    }
    // The greatest integer may be no number of the other type.
    let plain = builder.cast(if is_signed { Opcode::LLVMFPToSI } else { Opcode::LLVMFPToUI }, raised, ty);
    let greatest = if is_signed { ty.int(i64::MAX >> (64 - bits)) } else { ty.all_ones() };
    builder.select(builder.compare_floats(LLVMRealOGE, raised, real.float(end)), greatest, plain)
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
