//! The call site that is being lowered, and the helpers that all families of built-ins use on it.

use crate::llvm::{Builder, Module, Type, Value};
use crate::model::address_space::GENERIC_SPACE;
use crate::model::mangling::{self, Scalar, Signature};
pub use crate::model::scalars::{is_scalar_of, scalar_of};
use crate::model::target::VectorIsa;
use crate::stages::builtins::library::Library;
use crate::stages::import::builtin::{Decoded, Refusal};

pub type Lowered<'ir, T = Value<'ir>> = Result<T, Refusal>;

/// The longest vector that is scalarized. OpenCL's have at most 16 elements, but an intrinsic's may have
/// more.
const MAX_LANES: u32 = 1024;

pub fn require<'ir>(is_right: bool) -> Lowered<'ir, ()> {
    if is_right { Ok(()) } else { Err(Refusal::WrongSignature) }
}

/// A value with its signedness, which LLVM's types do not record.
#[derive(Clone, Copy)]
pub struct Operand<'ir> {
    pub value: Value<'ir>,
    pub is_unsigned: bool,
}

impl<'ir> Operand<'ir> {
    pub fn signed(value: Value<'ir>) -> Operand<'ir> {
        Operand { value, is_unsigned: false }
    }

    pub fn unsigned(value: Value<'ir>) -> Operand<'ir> {
        Operand { value, is_unsigned: true }
    }

    pub fn with(self, value: Value<'ir>) -> Operand<'ir> {
        Operand { value, ..self }
    }

    pub fn ty(self) -> Type<'ir> {
        self.value.ty()
    }
}

/// Whether this is one of OpenCL's numbers, or a vector of them.
pub fn is_numeric(ty: Type) -> bool {
    scalar_of(ty.scalar(), false).is_some()
}

/// `None` for a scalar.
pub fn lanes(ty: Type) -> Option<u32> {
    ty.is_vector().then(|| ty.lanes())
}

pub struct Site<'a, 'ir> {
    pub builder: Builder<'ir>,
    pub module: Module<'ir>,
    pub call: Value<'ir>,
    pub result: Type<'ir>,
    /// The call's operands that have not been consumed yet.
    pub operands: Vec<Operand<'ir>>,
    pub fast_math: u32,
    pub isa: VectorIsa,
    library: &'a Library<'ir>,
}

impl<'a, 'ir> Site<'a, 'ir> {
    pub fn new(
        call: Value<'ir>,
        decoded: &Decoded,
        library: &'a Library<'ir>,
        isa: VectorIsa,
    ) -> Lowered<'ir, Site<'a, 'ir>> {
        let arguments = call.arguments();
        require(arguments.len() >= decoded.skipped)?;
        let is_unsigned = |index| decoded.unsigned.checked_shr(index).is_some_and(|bits| bits & 1 != 0);
        let operands = (0..).zip(&arguments[decoded.skipped..]);
        let operands =
            operands.map(|(index, &value)| Operand { value, is_unsigned: is_unsigned(index) }).collect();
        let builder = Builder::before(call);
        let (module, result, fast_math) = (builder.module, call.ty(), call.fast_math());
        Ok(Site { builder, module, call, result, operands, fast_math, isa, library })
    }

    pub fn exactly<const N: usize>(&self) -> Lowered<'ir, [Operand<'ir>; N]> {
        self.operands.as_slice().try_into().map_err(|_| Refusal::WrongSignature)
    }

    pub fn take_first(&mut self) -> Lowered<'ir, Operand<'ir>> {
        require(!self.operands.is_empty())?;
        Ok(self.operands.remove(0))
    }

    /// Zero-extends or truncates an integer operand to `bits`.
    pub fn index(&self, operand: Operand<'ir>, bits: u32) -> Lowered<'ir> {
        require(operand.ty().is_int())?;
        Ok(self.builder.resize(operand.value, self.module.int(bits)))
    }

    /// Whether an integer, or each of a vector, is not zero.
    pub fn is_true(&self, value: Value<'ir>) -> Lowered<'ir> {
        require(value.ty().scalar().is_int())?;
        Ok(self.builder.is_not_zero(value))
    }

    /// Converts a truth value to the call's result type, an integer whose width differs between dialects.
    pub fn truth_result(&self, truth: Value<'ir>) -> Lowered<'ir> {
        require(self.result.scalar().is_int() && lanes(self.result) == lanes(truth.ty()))?;
        Ok(self.builder.resize(self.is_true(truth)?, self.result))
    }

    /// Gives a new operation the call's fast-math flags.
    pub fn with_flags(&self, value: Value<'ir>) -> Value<'ir> {
        value.set_fast_math(self.fast_math);
        value
    }

    /// Calls the library's routine for exactly these operands. A pointer is passed as `void *`.
    pub fn routine(&self, name: &str, operands: &[Operand<'ir>]) -> Lowered<'ir> {
        self.try_routine(name, operands, Scalar::Void).ok_or(Refusal::WrongSignature)
    }

    /// Calls the library's routine for these operands, whose pointers point to `pointee`, if it has one.
    pub fn try_routine(&self, name: &str, operands: &[Operand<'ir>], pointee: Scalar) -> Option<Value<'ir>> {
        let parameter = |operand: &Operand| match operand.ty() {
            ty if ty.is_pointer() => {
                Some(mangling::Type::pointer(GENERIC_SPACE, mangling::Type::Scalar(pointee)))
            }
            ty if ty.is_vector() => {
                Some(mangling::Type::Vector(ty.lanes(), scalar_of(ty.element(), operand.is_unsigned)?))
            }
            ty => scalar_of(ty, operand.is_unsigned).map(mangling::Type::Scalar),
        };
        let parameters = operands.iter().map(parameter).collect::<Option<_>>()?;
        let routine = self.library.routine(&Signature { name: name.to_owned(), parameters })?;
        let argument = |operand: &Operand<'ir>| match operand.ty().is_pointer() {
            true => self.builder.pointer_cast(operand.value, self.module.pointer_in(GENERIC_SPACE)),
            false => operand.value,
        };
        Some(self.builder.call(routine, &operands.iter().map(argument).collect::<Vec<_>>()))
    }

    /// Calls `scalar` for each lane of the vector operands, and builds a vector of the results. Scalar
    /// operands are passed unchanged.
    pub fn each_lane(
        &self,
        operands: &[Operand<'ir>],
        scalar: impl Fn(&[Operand<'ir>], u32) -> Lowered<'ir>,
    ) -> Lowered<'ir> {
        let mut lengths = operands.iter().filter_map(|operand| lanes(operand.ty()));
        let Some(length) = lengths.next() else { return scalar(operands, 0) };
        require(lengths.all(|other| other == length))?;
        self.vector_of(length, |lane| {
            let element = |operand: &Operand<'ir>| operand.with(self.lane(operand.value, lane));
            scalar(&operands.iter().map(element).collect::<Vec<_>>(), lane)
        })
    }

    /// An element of a vector, or a scalar itself.
    pub fn lane(&self, value: Value<'ir>, lane: u32) -> Value<'ir> {
        if value.ty().is_vector() { self.builder.extract(value, self.module.i32(lane)) } else { value }
    }

    pub fn vector_of(&self, length: u32, element: impl Fn(u32) -> Lowered<'ir>) -> Lowered<'ir> {
        require(length <= MAX_LANES)?;
        let elements = (0..length).map(element).collect::<Lowered<Vec<_>>>()?;
        let ty = elements.first().map(|first| first.ty()).filter(|ty| ty.is_scalar());
        let empty = ty.ok_or(Refusal::WrongSignature)?.vector(length).poison();
        let insert =
            |vector, (lane, element)| self.builder.insert_lane(vector, element, self.module.i32(lane));
        Ok((0..).zip(elements).fold(empty, insert))
    }
}
