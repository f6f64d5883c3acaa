//! The instructions of AVX-512 that math routines call, for a float, a double or a vector of any length. The forms for
//! all lengths give the same bits. `passes/library/math/avx512/avx512.cl` says what each computes.
//!
//! Until the width is known, each is a declaration of one lane, such as `ncpu.avx512.scalef.pd`.

use super::vectors;
use crate::llvm::{Builder, Function, Module, Value};
use crate::model::routine::Routine;

const PREFIX: &str = "ncpu.avx512.";
const REGISTER_BITS: u32 = 512;
/// Holds the numbers of a look-up's row, separated by commas.
const ROW: &str = "ncpu-row";
const COLUMNS: u32 = 16;

/// Marks the instructions that the library has brought into the module.
pub fn adopt(module: Module) {
    for function in module.functions() {
        match function.name().strip_prefix(PREFIX) {
            Some("lookup.ps" | "lookup.pd") => {
                Vec::from_iter(function.calls()).into_iter().for_each(bind_row)
            }
            Some(_) => Routine::Avx512.mark(function),
            None => {}
        }
    }
}

/// Gives each row a declaration of its own. As an argument, LLVM could merge two rows into one that is no constant.
fn bind_row(call: Value) {
    let (builder, [table, row, index]) = (Builder::before(call), [0, 1, 2].map(|index| call.operand(index)));
    let (numbers, row) = table.initializer().zip(row.as_unsigned()).expect("a table's row is a constant");
    let number = |column| {
        let number = numbers.constant_member(row as u32 * COLUMNS + column).and_then(Value::as_float);
        format!("{:e}", number.expect("a row is full"))
    };
    let name = format!("{PREFIX}lookup.{}.{row}", table.name());
    let look_up = builder.module.declare(&name, call.ty().function(&[index.ty()], false));
    look_up.function_attributes().set_string(ROW, &Vec::from_iter((0..COLUMNS).map(number)).join(","));
    Routine::Avx512.mark(look_up);
    call.replace_and_erase(builder.call(look_up, &[index]));
}

/// The declaration of the estimate of `1 / sqrt(x)` for a double.
pub fn reciprocal_root(module: Module) -> Function {
    let ty = module.double().function(&[module.double()], false);
    let function = module.declare(&format!("{PREFIX}rsqrt14.pd"), ty);
    Routine::Avx512.mark(function);
    function
}

/// The arguments are all scalars, or all vectors of one length.
pub fn call<'ir>(builder: &Builder<'ir>, instruction: Function<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
    if let Some(row) = instruction.function_attributes().string(ROW) {
        let ty = instruction.value_type().return_type();
        let number = |text: &str| ty.float(text.parse().expect("a row holds numbers"));
        return look_up(builder, &Vec::from_iter(row.split(',').map(number)), arguments[0]);
    }
    if !arguments[0].ty().is_vector() {
        let vectors = Vec::from_iter(arguments.iter().map(|&argument| builder.splat(argument, 2)));
        return builder.extract(call(builder, instruction, &vectors), builder.module.i32(0));
    }
    let name = instruction.name();
    by_registers(builder, arguments, 128, |parts| compute(builder, &name[PREFIX.len()..], parts))
}

/// Applies `operate` to each register's worth of the arguments, which are first padded to at least `least_bits`.
fn by_registers<'ir>(
    builder: &Builder<'ir>,
    arguments: &[Value<'ir>],
    least_bits: u32,
    operate: impl Fn(&[Value<'ir>]) -> Value<'ir>,
) -> Value<'ir> {
    let ty = arguments[0].ty();
    let (lanes, bits) = (ty.lanes(), builder.module.layout().bits(ty.element()) as u32);
    let own = lanes.next_power_of_two().clamp(least_bits / bits, REGISTER_BITS / bits);
    let part = |first: u32| {
        let cut = |&whole: &Value<'ir>| match lanes == own {
            true => whole,
            false => builder.permute(whole, (first..first + own).map(|lane| lane % lanes)),
        };
        operate(&Vec::from_iter(arguments.iter().map(cut)))
    };
    let parts = Vec::from_iter((0..lanes).step_by(own as usize).map(part));
    vectors::slice(builder, vectors::concatenate(builder, &parts), 0, lanes)
}

fn compute<'ir>(builder: &Builder<'ir>, name: &str, operands: &[Value<'ir>]) -> Value<'ir> {
    /// The mantissa is from 1 up to 2, or NaN for a negative number.
    const POSITIVE_MANTISSA: u32 = 0b1100;
    const CURRENT_ROUNDING: u32 = 4;
    let (module, ty) = (builder.module, operands[0].ty());
    let (bits, is_estimate) = (module.layout().bits(ty) as u32, name.starts_with("rsqrt14"));
    let mut arguments = operands.to_vec();
    arguments.extend(name.starts_with("getmant").then(|| module.i32(POSITIVE_MANTISSA)));
    arguments.extend([ty.zero(), module.int(ty.lanes().max(8)).all_ones()]);
    arguments.extend((bits == REGISTER_BITS && !is_estimate).then(|| module.i32(CURRENT_ROUNDING)));
    let family = if is_estimate { "llvm.x86.avx512" } else { "llvm.x86.avx512.mask" };
    builder.intrinsic(&format!("{family}.{name}.{bits}"), ty, &arguments)
}

/// A load for one index, and a permutation of one or two registers for several.
fn look_up<'ir>(builder: &Builder<'ir>, row: &[Value<'ir>], index: Value<'ir>) -> Value<'ir> {
    let (module, ty, index) = (builder.module, row[0].ty(), builder.freeze(index));
    if !index.ty().is_vector() {
        let table = module.add_constant("ncpu.row", ty.const_array(row));
        // That lets LLVM merge the copies.
        table.set_unnamed_address();
        let column = builder.and(index, index.ty().int((COLUMNS - 1).into()));
        return builder.load(ty, builder.index(ty, table, &[column]));
    }
    by_registers(builder, &[index], REGISTER_BITS, |indices| {
        let (indices, result) = (indices[0], ty.vector(indices[0].ty().lanes()));
        match Vec::from_iter(row.chunks(result.lanes() as usize).map(Value::const_vector))[..] {
            [low, high] => {
                builder.intrinsic("llvm.x86.avx512.vpermi2var.pd.512", result, &[low, indices, high])
            }
            ref whole => builder.intrinsic("llvm.x86.avx512.permvar.sf.512", result, &[whole[0], indices]),
        }
    })
}
