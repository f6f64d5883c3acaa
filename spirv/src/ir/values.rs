//! Values, and the making of constants.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use super::{Ir, Opcode, Type};
use crate::{Result, require};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(super) LLVMValueRef);

#[derive(Clone, Copy)]
pub struct Block(pub(super) LLVMBasicBlockRef);

pub(super) fn raw(values: &[Value]) -> *mut LLVMValueRef {
    values.as_ptr().cast_mut().cast()
}

impl Value {
    pub(super) fn is_a(self, test: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
        // SAFETY: each `LLVMIsA` function takes any live value.
        !unsafe { test(self.0) }.is_null()
    }

    pub fn ty(self) -> Type {
        // SAFETY: the value is live.
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn is_constant(self) -> bool {
        self.is_a(LLVMIsAConstant)
    }

    pub fn is_null(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    /// An integer constant, as an unsigned number.
    pub fn as_int(self) -> Option<u64> {
        let fits = self.is_a(LLVMIsAConstantInt) && self.ty().int_bits()? <= 64;
        // SAFETY: the value is an integer constant of at most 64 bits.
        fits.then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    fn opcode(self) -> Option<Opcode> {
        // SAFETY: the value is live, and of the kind that each query takes.
        unsafe {
            match self.is_a(LLVMIsAInstruction) {
                true => Some(LLVMGetInstructionOpcode(self.0)),
                false => self.is_a(LLVMIsAConstantExpr).then(|| LLVMGetConstOpcode(self.0)),
            }
        }
    }

    fn operands(self) -> Vec<Self> {
        if !self.is_a(LLVMIsAUser) || self.is_a(LLVMIsAGlobalValue) {
            return Vec::new();
        }
        // SAFETY: the value is a live user, and each index is in range.
        unsafe {
            (0..LLVMGetNumOperands(self.0) as u32).map(|index| Self(LLVMGetOperand(self.0, index))).collect()
        }
    }

    /// The constants of which a constant is made.
    pub fn constant_parts(self) -> Vec<Self> {
        if self.is_constant() { self.operands() } else { Vec::new() }
    }

    /// The pointer from which a few casts, and steps of no bytes, lead to this one.
    pub fn without_casts(self) -> Self {
        const MAX_STEPS: usize = 8;
        let source = |value: &Self| {
            let is_step = matches!(value.opcode()?, Opcode::LLVMAddrSpaceCast | Opcode::LLVMGetElementPtr);
            let operands = is_step.then(|| value.operands())?;
            operands[1..].iter().all(|index| index.is_null()).then(|| operands[0])
        };
        std::iter::successors(Some(self), source).take(MAX_STEPS).last().unwrap_or(self)
    }

    /// The type for which an `alloca` of one element has room.
    pub fn allocated_type(self) -> Option<Type> {
        let is_single = self.is_a(LLVMIsAAllocaInst) && self.operands()[0].as_int() == Some(1);
        // SAFETY: the value is a live `alloca`.
        is_single.then(|| Type(unsafe { LLVMGetAllocatedType(self.0) }))
    }

    /// LLVM adds a number if the name is taken.
    pub fn set_name(self, name: &str) {
        // SAFETY: the value is live, and LLVM copies the name. It ignores a name for a constant.
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    /// Has no effect on a result that was folded to a constant.
    pub fn forbid_wrapping(self, signed: bool, unsigned: bool) {
        use Opcode::*;
        if !self.is_constant() && matches!(self.opcode(), Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl)) {
            // SAFETY: the value is an instruction that has these flags.
            unsafe {
                LLVMSetNSW(self.0, signed.into());
                LLVMSetNUW(self.0, unsigned.into());
            }
        }
    }

    /// Removes an instruction that has no result. The handle must be dropped with it.
    pub fn erase(self) {
        if self.is_a(LLVMIsAInstruction) && self.ty().is_void() {
            // SAFETY: the instruction is live, and nothing in the IR can use it.
            unsafe { LLVMInstructionEraseFromParent(self.0) }
        }
    }
}

impl Type {
    fn filled(self, make: unsafe extern "C" fn(LLVMTypeRef) -> LLVMValueRef) -> Result<Value> {
        require(self.is_sized(), "the type has no values")?;
        // SAFETY: the type is live and has values.
        Ok(Value(unsafe { make(self.0) }))
    }

    pub fn null(self) -> Result<Value> {
        // LLVM has no null image.
        self.filled(if self.is_handle() { LLVMGetUndef } else { LLVMConstNull })
    }

    pub fn undefined(self) -> Result<Value> {
        self.filled(LLVMGetUndef)
    }

    pub fn poison(self) -> Result<Value> {
        self.filled(LLVMGetPoison)
    }

    /// An integer from its bits, lowest first, or a vector with that in each lane. Bits beyond its width are cut.
    pub fn wide_constant(self, bits: &[u64]) -> Result<Value> {
        require(self.holds_ints() && !bits.is_empty(), "the type is not an integer")?;
        // SAFETY: the type is an integer, and LLVM reads as many words as the slice has.
        let scalar = Value(unsafe {
            LLVMConstIntOfArbitraryPrecision(self.scalar().0, bits.len() as u32, bits.as_ptr())
        });
        self.lanes().map_or(Ok(scalar), |lanes| self.composite(&vec![scalar; lanes as usize]))
    }

    pub fn constant(self, number: u64) -> Result<Value> {
        self.wide_constant(&[number])
    }

    pub fn all_ones(self) -> Result<Value> {
        require(self.holds_ints(), "the type is not an integer")?;
        self.filled(LLVMConstAllOnes)
    }

    /// A constant structure, array or vector.
    pub fn composite(self, members: &[Value]) -> Result<Value> {
        let fits =
            |(index, member): (u64, &Value)| member.is_constant() && self.member(index) == Some(member.ty());
        let count = members.len() as u64;
        let is_valid = self.is_sized() && self.length() == Some(count) && (0..).zip(members).all(fits);
        require(is_valid, "the members do not fit the type")?;
        // SAFETY: the members are constants of the right number and types, and LLVM only reads the list.
        Ok(Value(unsafe {
            match self.lanes() {
                Some(lanes) => LLVMConstVector(raw(members), lanes),
                None if self.is_struct() => LLVMConstNamedStruct(self.0, raw(members), count as u32),
                None => LLVMConstArray2(LLVMGetElementType(self.0), raw(members), count),
            }
        }))
    }
}

impl Ir<'_> {
    pub fn i32(&self, number: u32) -> Value {
        // SAFETY: the context is live, and the number fits.
        Value(unsafe { LLVMConstInt(LLVMInt32TypeInContext(self.context), number.into(), 0) })
    }

    pub fn i64(&self, number: u64) -> Value {
        // SAFETY: the context is live.
        Value(unsafe { LLVMConstInt(LLVMInt64TypeInContext(self.context), number, 0) })
    }

    pub fn truth(&self, truth: bool) -> Value {
        // SAFETY: the context is live, and the number fits.
        Value(unsafe { LLVMConstInt(LLVMInt1TypeInContext(self.context), truth.into(), 0) })
    }
}
