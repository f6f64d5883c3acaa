//! The vector forms of calls to [routines](Routine).

use rustc_hash::FxHashMap;

use super::operations::{Lanes, Operands};
use crate::emit::control::SURE;
use crate::emit::{avx512, estimate, lanes, packed};
use crate::llvm::{Builder, Function, Opcode, Type, Value};
use crate::model::effort::Effort;
use crate::model::routine::Routine;
use crate::model::target::VectorIsa;
use crate::stages::vectorize::plan::operation::{self, Operation};

/// Around a call in the C convention, however rare, LLVM keeps the caller's vectors in memory. In `intel_ocl_bicc` the
/// callee saves zmm16 to zmm31, and in `preserve_allcc` all of AVX2's registers.
const KEEPS_UPPER_REGISTERS: u32 = 77;
const KEEPS_ALL_REGISTERS: u32 = 15;

/// As [`Lanes::operate`], for a call to a routine too.
pub fn operate<'ir>(
    lanes: &Lanes<'_, 'ir>,
    instruction: Value<'ir>,
    operation: &Operation,
    vector: Operands<'_, 'ir>,
) -> Value<'ir> {
    match (operation, instruction.callee()) {
        (Operation::Routine(_), Some(callee)) => {
            call(lanes, callee, instruction.arguments().into_iter().map(vector).collect())
        }
        _ => lanes.operate(instruction, operation, vector),
    }
}

/// `arguments` are vectors.
fn call<'ir>(lanes: &Lanes<'_, 'ir>, callee: Function<'ir>, arguments: Vec<Value<'ir>>) -> Value<'ir> {
    let (builder, form) = (lanes.builder, || vector_form(callee, lanes.lanes(), lanes.isa));
    match Routine::of(callee) {
        Some(Routine::Estimate) => estimate::reciprocal_root(builder, arguments[0], lanes.isa),
        Some(Routine::Avx512) => avx512::call(builder, callee, &arguments),
        Some(Routine::Packed) => packed::call(builder, callee, &arguments),
        Some(Routine::Rare) => call_rarely(builder, form(), [(lanes.mask, arguments)])[0],
        _ => call_vector_form(builder, form(), &arguments),
    }
}

/// Makes each of the calls of a vector form, which are a mask and vectors of arguments, unless no lane of any needs it.
pub fn call_rarely<'ir>(
    builder: &Builder<'ir>,
    form: Function<'ir>,
    calls: impl IntoIterator<Item = (Value<'ir>, Vec<Value<'ir>>)>,
) -> Vec<Value<'ir>> {
    let under_mask = |(mask, mut arguments): (Value<'ir>, Vec<Value<'ir>>)| {
        arguments[0] = builder.both(mask, builder.freeze(arguments[0]));
        arguments
    };
    let calls = Vec::from_iter(calls.into_iter().map(under_mask));
    let in_need = calls.iter().map(|arguments| arguments[0]).reduce(|union, lanes| builder.or(union, lanes));
    builder.choose(
        builder.not(lanes::any(builder, in_need.expect("there is a call"))),
        SURE,
        || calls.iter().map(|arguments| arguments[1]).collect(),
        || calls.iter().map(|arguments| call_vector_form(builder, form, arguments)).collect(),
    )
}

fn call_vector_form<'ir>(
    builder: &Builder<'ir>,
    form: Function<'ir>,
    arguments: &[Value<'ir>],
) -> Value<'ir> {
    let call = builder.call(form, arguments);
    call.set_call_convention(form.convention());
    call
}

/// The module gets one for each number of lanes.
pub fn vector_form(routine: Function, lanes: u32, isa: VectorIsa) -> Function {
    let known = routine.module().function(&form_name(routine, lanes));
    known.unwrap_or_else(|| add_vector_form(routine, lanes, isa))
}

fn form_name(routine: Function, lanes: u32) -> String {
    format!("{}.x{lanes}", routine.name())
}

pub fn vector_type(routine: Function, lanes: u32) -> Type {
    let scalar = routine.value_type();
    let parameters = Vec::from_iter(scalar.parameters().into_iter().map(|ty| ty.vector(lanes)));
    scalar.return_type().vector(lanes).function(&parameters, false)
}

/// A function that applies the routine to each lane.
pub fn add_vector_form(routine: Function, lanes: u32, isa: VectorIsa) -> Function {
    let module = routine.module();
    let function = module.add_function(&form_name(routine, lanes), vector_type(routine, lanes));
    function.copy_attributes_from(*routine);
    (0..routine.parameter_count()).for_each(|index| function.parameter_attributes(index).keep_only(&[]));
    function.result_attributes().keep_only(&[]);
    function.function_attributes().remove("speculatable");
    function.internalize();
    let bits = module.layout().bits(routine.value_type().return_type()) as u32 * lanes;
    match isa {
        // Longer vectors would be passed on the stack, and would leave the caller few registers to keep.
        _ if Routine::of(routine) != Some(Routine::Rare) || bits > 2 * isa.register_bits() => {}
        VectorIsa::Avx512 => function.set_convention(KEEPS_UPPER_REGISTERS),
        // Unless the result is in a whole register, LLVM returns with `vzeroupper`, which clears half of each that it has restored.
        VectorIsa::Avx2 if bits >= isa.register_bits() => function.set_convention(KEEPS_ALL_REGISTERS),
        _ => {}
    }
    Routine::unmark(function);
    Effort::Cleanup.mark(function);

    let builder = Builder::at_end(function.append_block("entry"));
    let mask = module.int(1).vector(lanes).all_ones();
    let is_uniform = &Value::is_constant;
    let all = Lanes { builder: &builder, isa, mask, is_uniform, scalar: &|constant| constant };
    builder.ret(widen_body(&all, routine).unwrap_or_else(|| lane_by_lane(&all, routine)));
    function
}

/// `None`, with nothing emitted, unless the routine is only arithmetic.
fn widen_body<'ir>(all: &Lanes<'_, 'ir>, routine: Function<'ir>) -> Option<Value<'ir>> {
    let (builder, end) = (all.builder, routine.entry().terminator());
    let choose = |instruction: Value<'ir>| {
        let is_arithmetic =
            instruction.ty().is_scalar() && !instruction.ty().is_pointer() && !instruction.may_read();
        Some((instruction, operation::choose(instruction, Value::is_constant).filter(|_| is_arithmetic)?))
    };
    let steps: Vec<_> =
        routine.entry().instructions().filter(|&value| value != end).map(choose).collect::<Option<_>>()?;
    let result = end.is(Opcode::LLVMRet).then(|| end.operand(0))?;
    let mut vectors = FxHashMap::from_iter(routine.parameters().zip(builder.function().parameters()));
    let vector = |vectors: &FxHashMap<_, _>, value| {
        vectors.get(&value).copied().unwrap_or_else(|| builder.splat(value, all.lanes()))
    };
    for (instruction, operation) in steps {
        let wide = operate(all, instruction, &operation, &mut |operand| vector(&vectors, operand));
        vectors.insert(instruction, wide);
    }
    Some(vector(&vectors, result))
}

fn lane_by_lane<'ir>(all: &Lanes<'_, 'ir>, routine: Function<'ir>) -> Value<'ir> {
    let (builder, function) = (all.builder, all.builder.function());
    let (wanted, others) = match Routine::of(routine) {
        Some(Routine::Rare) => (function.parameter(0), function.parameter(1)),
        _ => (all.mask, function.value_type().return_type().poison()),
    };
    lanes::fold_active(builder, wanted, others, |results, lane| {
        let arguments = Vec::from_iter(function.parameters().map(|vector| builder.extract(vector, lane)));
        builder.insert_lane(results, builder.call(routine, &arguments), lane)
    })
}
