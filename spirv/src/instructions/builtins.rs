//! The instructions that become calls of `__spirv_NAME`, for the passes to lower or to refuse.

use std::sync::LazyLock;

use ncpu_passes::builtins::mangling::{self, Scalar, Signature};
use rspirv::grammar::{ExtendedInstruction, LogicalOperand, OPENCL_STD_100_INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{Decoration, Op};
use rustc_hash::FxHashMap;

use crate::binary::Instruction;
use crate::ir::{Float, Opcode, Place, Type, Value};
use crate::outline::Set;
use crate::reader::Reader;
use crate::{Result, require};

static OPENCL: LazyLock<FxHashMap<u32, &ExtendedInstruction>> = LazyLock::new(|| {
    OPENCL_STD_100_INSTRUCTION_TABLE.iter().map(|entry| (entry.opcode.into(), entry)).collect()
});

/// The functions whose usual error is more than DPC++'s `-ffp-accuracy` may allow.
#[rustfmt::skip]
const INEXACT: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cos", "cosh", "erf", "erfc", "exp", "exp10", "exp2",
    "expm1", "hypot", "log", "log10", "log1p", "log2", "pow", "rsqrt", "sin", "sinh", "sqrt", "tan", "tanh",
];

fn scalar(ty: Type) -> Option<(Scalar, &'static str)> {
    Some(match (ty.int_bits(), ty.float()) {
        (Some(8), _) => (Scalar::Char, "char"),
        (Some(16), _) => (Scalar::Short, "short"),
        (Some(32), _) => (Scalar::Int, "int"),
        (Some(64), _) => (Scalar::Long, "long"),
        (_, Some(Float::Half)) => (Scalar::Half, "half"),
        (_, Some(Float::Single)) => (Scalar::Float, "float"),
        (_, Some(Float::Double)) => (Scalar::Double, "double"),
        _ => return None,
    })
}

/// OpenCL C's name for a number or a vector, such as `int4`.
pub fn number_name(ty: Type) -> Option<String> {
    Some(format!(
        "{}{}",
        scalar(ty.scalar())?.1,
        ty.lanes().map(|lanes| lanes.to_string()).unwrap_or_default()
    ))
}

/// The name of an instruction says whether its integers are signed, so all are mangled as signed.
fn mangled(ty: Type) -> mangling::Type {
    let element = scalar(ty.scalar()).map(|(scalar, _)| scalar);
    let element = element.or((ty.scalar().int_bits() == Some(1)).then_some(Scalar::Bool));
    match (element, ty.lanes(), ty.space()) {
        (Some(element), Some(lanes), _) => mangling::Type::Vector(lanes, element),
        (Some(element), None, _) => mangling::Type::Scalar(element),
        (_, _, Some(space)) => mangling::Type::pointer(space, mangling::Type::Scalar(Scalar::Void)),
        // The overloads for different images need different names.
        _ => mangling::Type::Named(vec![
            ty.handle_numbers().iter().fold("object".to_owned(), |name, number| format!("{name}_{number}")),
        ]),
    }
}

/// Whether each word in turn is an id. The list has no end, since the last kind may repeat.
fn ids_among(kinds: &'static [LogicalOperand]) -> impl Iterator<Item = bool> {
    let is_id = |operand: &LogicalOperand| {
        matches!(operand.kind, OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics)
    };
    let rest = kinds.last().is_some_and(|last| is_id(last) || last.kind == OperandKind::ImageOperands);
    kinds.iter().map(is_id).chain(std::iter::repeat(rest))
}

pub fn id_positions(instruction: &Instruction) -> impl Iterator<Item = bool> + use<> {
    ids_among(instruction.operand_kinds())
}

impl Reader<'_> {
    /// Calls a function that is declared once for each name and type.
    pub(crate) fn call_named(&mut self, name: String, result: Type, arguments: &[Value]) -> Result<Value> {
        let signature = result.function(&Vec::from_iter(arguments.iter().map(|argument| argument.ty())))?;
        let key = (name, signature);
        let callee = match self.builtins.get(&key) {
            Some(&known) => known,
            None => {
                let new = self.ir.add_named_function(&key.0, signature)?;
                *self.builtins.entry(key).or_insert(new)
            }
        };
        self.ir.call(signature, *callee, arguments)
    }

    fn call_mangled(
        &mut self,
        name: String,
        parameters: Vec<mangling::Type>,
        result: Type,
        arguments: &[Value],
    ) -> Result<Value> {
        self.call_named(mangling::write(&Signature { name, parameters }), result, arguments)
    }

    pub fn builtin(&mut self, name: &str, result: Type, arguments: &[Value]) -> Result<Value> {
        // Overloads that differ only in their results need names of their own, or modules could not be linked.
        let is_implied = name.contains("_R") || arguments.iter().any(|argument| argument.ty() == result);
        let suffix =
            number_name(result).filter(|_| !is_implied).map(|ty| format!("_R{ty}")).unwrap_or_default();
        let parameters = arguments.iter().map(|argument| mangled(argument.ty())).collect();
        self.call_mangled(format!("__spirv_{name}{suffix}"), parameters, result, arguments)
    }

    /// A literal becomes an `i32`.
    fn arguments(&mut self, words: &[u32], are_ids: impl Iterator<Item = bool>) -> Result<Vec<Value>> {
        let argument = |(&word, is_id)| if is_id { self.value(word) } else { Ok(self.ir.i32(word)) };
        words.iter().zip(are_ids).map(argument).collect()
    }

    fn result_type(&mut self, instruction: &Instruction) -> Result<Type> {
        if instruction.result_type == 0 { Ok(self.ir.void()) } else { self.ty(instruction.result_type) }
    }

    /// An instruction that ncpu lacks.
    pub(super) fn lacking(&mut self, instruction: &Instruction) -> Result<Option<Value>> {
        let is_misplaced = instruction.is_type()
            || matches!(
                instruction.op(),
                Some(Op::Function | Op::FunctionParameter | Op::Phi | Op::Decorate)
            );
        require(!is_misplaced, "the instruction is out of place")?;
        // Some operands are types, or objects that have no value. The call will be refused, so it needs none.
        let arguments = self.arguments(&instruction.operands, id_positions(instruction)).unwrap_or_default();
        let result = self.result_type(instruction)?;
        self.builtin(&instruction.name(), result, &arguments).map(Some)
    }

    /// A call that the passes will refuse, in the place of a form of `instruction` that ncpu lacks.
    pub(super) fn stand_in(&mut self, instruction: &Instruction, name: &str) -> Result<Option<Value>> {
        let result = self.result_type(instruction)?;
        self.builtin(name, result, &[]).map(Some)
    }

    /// The name of a type such as a matrix that an instruction gives, takes, or reaches through a pointer.
    pub(super) fn handle_in(&self, instruction: &Instruction) -> Option<String> {
        let ids = instruction.operands.iter().zip(id_positions(instruction)).filter(|(_, is_id)| *is_id);
        let types = ids.filter_map(|(&id, _)| self.type_id_of(id).ok()).chain([instruction.result_type]);
        types.filter_map(|ty| self.handle_within(ty)).next()
    }

    fn handle_within(&self, mut ty: u32) -> Option<String> {
        const MAX_LEVELS: usize = 8;
        for _ in 0..MAX_LEVELS {
            let definition = self.outline.definition(ty).ok()?;
            ty = *match definition.op() {
                Some(Op::TypePointer) => definition.operands.get(1),
                Some(Op::TypeStruct | Op::TypeArray) => definition.operands.first(),
                _ => {
                    return self
                        .types
                        .get(&ty)?
                        .0
                        .is_handle()
                        .then(|| definition.name().replacen("Type", "", 1));
                }
            }?;
        }
        None
    }

    /// Calls the intrinsic with which DPC++'s own IR bounds the error of a function.
    fn bounded(&mut self, name: &str, max_error: f32, arguments: &[Value]) -> Result<Value> {
        let ty = arguments.first().ok_or("an operand is missing")?.ty();
        let call = self.call_named(
            format!("llvm.fpbuiltin.{name}.{}", number_name(ty).unwrap_or_default()),
            ty,
            arguments,
        )?;
        call.add_attribute(
            Place::Whole,
            self.ir.text_attribute("fpbuiltin-max-error", &max_error.to_string()),
        );
        Ok(call)
    }
}

pub fn call(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let arguments = reader.arguments(&instruction.operands, id_positions(instruction))?;
    let result = reader.result_type(instruction)?;
    reader.builtin(&instruction.name(), result, &arguments)
}

pub fn extended(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([_, number], words) = instruction.split()?;
    let result = reader.ty(instruction.result_type)?;
    let entry = match reader.outline.set_of(instruction).ok_or("the instruction set is not imported")? {
        Set::OpenCl => {
            OPENCL.get(&number).ok_or_else(|| format!("OpenCL.std has no instruction {number}"))?
        }
        _ => return reader.builtin("ExtInstOfAnotherSet", result, &[]),
    };
    let arguments = reader.arguments(words, ids_among(entry.operands))?;
    let max_error =
        reader.outline.decoration(instruction.id, Decoration::FPMaxErrorDecorationINTEL).map(f32::from_bits);
    match (entry.opname, max_error, arguments.as_slice()) {
        ("sincos", Some(error), &[angle, cosine]) => {
            reader.ir.store(reader.bounded("cos", error, &[angle])?, cosine, false)?;
            reader.bounded("sin", error, &[angle])
        }
        (name, Some(error), _) if INEXACT.contains(&name) => reader.bounded(name, error, &arguments),
        (name, ..) => reader.builtin(&format!("ocl_{name}"), result, &arguments),
    }
}

/// The passes read the size of an element from the types in the name.
pub fn async_copy(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let (ids, bytes) = if instruction.is(Op::GroupAsyncCopy) {
        let ids: [u32; 6] = instruction.first()?;
        (ids, reader.ir.size(reader.pointee_of(ids[1])?)?)
    } else {
        let [scope, to, from, bytes, count, stride, event] = instruction.first()?;
        ([scope, to, from, count, stride, event], reader.integer(bytes)?)
    };
    let (arguments, result) = (reader.values(&ids)?, reader.ty(instruction.result_type)?);
    let Some(bytes) = u32::try_from(bytes).ok().filter(|bytes| bytes.is_power_of_two()) else {
        return reader.builtin("AsyncCopyOfStructures", result, &[]);
    };
    let parameter = |(index, argument): (usize, &Value)| match (index, argument.ty().space()) {
        (1 | 2, Some(space)) => mangling::Type::pointer(space, mangling::Type::Vector(bytes, Scalar::Char)),
        _ => mangled(argument.ty()),
    };
    let parameters = arguments.iter().enumerate().map(parameter).collect();
    reader.call_mangled("__spirv_GroupAsyncCopy".to_owned(), parameters, result, &arguments)
}

/// SPIR-V's bits for local and global memory are those of OpenCL C, eight places higher.
pub fn memory_semantics(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([pointer], ir) = (reader.operands(instruction)?, reader.ir);
    let fence =
        reader.call_mangled("get_fence".to_owned(), vec![mangled(pointer.ty())], ir.int(32)?, &[pointer])?;
    ir.binary(Opcode::LLVMShl, fence, ir.i32(8))
}

/// The result may also be a pair of 32-bit halves.
pub fn clock(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let (scope, ir) = (reader.operands::<1>(instruction)?, reader.ir);
    let ticks = reader.builtin("ReadClockKHR", ir.int(64)?, &scope)?;
    ir.cast(Opcode::LLVMBitCast, ticks, reader.ty(instruction.result_type)?)
}
