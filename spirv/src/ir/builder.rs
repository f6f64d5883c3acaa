//! Instructions. LLVM folds one whose operands are constants, which is how specialization constants are computed.

use std::ffi::c_char;

use inkwell::llvm_sys::LLVMCallConv;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use super::Opcode::{self, *};
use super::values::raw;
use super::{Block, FloatPredicate, IntPredicate, Ir, Type, Value};
use crate::{Result, require};

const UNNAMED: *const c_char = c"".as_ptr();
const MISMATCH: &str = "an operand has the wrong type";

impl Ir<'_> {
    pub fn move_to_end(&self, block: Block) {
        // SAFETY: the builder and the block are live.
        unsafe { LLVMPositionBuilderAtEnd(self.builder, block.0) }
    }

    /// Runs `build` at the end of another block.
    pub fn in_block<T>(&self, block: Block, build: impl FnOnce() -> T) -> T {
        // SAFETY: the builder is live.
        let current = Block(unsafe { LLVMGetInsertBlock(self.builder) });
        self.move_to_end(block);
        let built = build();
        self.move_to_end(current);
        built
    }

    /// `made` must be a new instruction or a constant.
    fn with_fast_math(&self, made: LLVMValueRef) -> Value {
        // SAFETY: the value is live, and gets flags only if it is an instruction that has them.
        unsafe {
            if Value(made).is_a(LLVMIsAInstruction) && LLVMCanValueUseFastMathFlags(made) != 0 {
                LLVMSetFastMathFlags(made, self.fast_math.get());
            }
        }
        Value(made)
    }

    pub fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Result<Value> {
        let fits = match opcode {
            LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem => left.ty().holds_floats(),
            LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMShl | LLVMLShr
            | LLVMAShr | LLVMAnd | LLVMOr | LLVMXor => left.ty().holds_ints(),
            _ => false,
        };
        require(fits && left.ty() == right.ty(), MISMATCH)?;
        // SAFETY: the operands are of one type, which the opcode takes.
        Ok(self.with_fast_math(unsafe { LLVMBuildBinOp(self.builder, opcode, left.0, right.0, UNNAMED) }))
    }

    pub fn negate_float(&self, value: Value) -> Result<Value> {
        require(value.ty().holds_floats(), MISMATCH)?;
        // SAFETY: the operand is of a floating-point type.
        Ok(self.with_fast_math(unsafe { LLVMBuildFNeg(self.builder, value.0, UNNAMED) }))
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value, right: Value) -> Result<Value> {
        let ty = left.ty();
        require(ty == right.ty() && (ty.holds_ints() || ty.holds_pointers()), MISMATCH)?;
        // SAFETY: the operands are integers or pointers of one type.
        Ok(Value(unsafe { LLVMBuildICmp(self.builder, predicate, left.0, right.0, UNNAMED) }))
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Value, right: Value) -> Result<Value> {
        require(left.ty() == right.ty() && left.ty().holds_floats(), MISMATCH)?;
        // SAFETY: the operands are of one floating-point type.
        Ok(self.with_fast_math(unsafe { LLVMBuildFCmp(self.builder, predicate, left.0, right.0, UNNAMED) }))
    }

    pub fn select(&self, condition: Value, yes: Value, no: Value) -> Result<Value> {
        let (choice, ty) = (condition.ty(), yes.ty());
        let fits = choice.scalar().int_bits() == Some(1)
            && (choice.lanes().is_none() || choice.lanes() == ty.lanes());
        require(fits && ty == no.ty(), MISMATCH)?;
        // SAFETY: the condition is a truth value, or one for each lane of two operands of one type.
        Ok(Value(unsafe { LLVMBuildSelect(self.builder, condition.0, yes.0, no.0, UNNAMED) }))
    }

    /// Gives `value` itself if it has the type already.
    pub fn cast(&self, opcode: Opcode, value: Value, to: Type) -> Result<Value> {
        let from = value.ty();
        let (ints, floats) = (from.holds_ints() && to.holds_ints(), from.holds_floats() && to.holds_floats());
        let is_number = |ty: Type| ty.holds_ints() || ty.holds_floats();
        let growth = self.bits(to)?.cmp(&self.bits(from)?);
        let fits = match opcode {
            LLVMBitCast => is_number(from) && is_number(to) && growth.is_eq(),
            _ if from.lanes() != to.lanes() => false,
            LLVMTrunc => ints && growth.is_lt(),
            LLVMZExt | LLVMSExt => ints && growth.is_ge(),
            LLVMFPTrunc => floats && growth.is_lt(),
            LLVMFPExt => floats && (growth.is_gt() || from == to),
            LLVMFPToUI | LLVMFPToSI => from.holds_floats() && to.holds_ints(),
            LLVMUIToFP | LLVMSIToFP => from.holds_ints() && to.holds_floats(),
            LLVMPtrToInt => from.holds_pointers() && to.holds_ints(),
            LLVMIntToPtr => from.holds_ints() && to.holds_pointers(),
            LLVMAddrSpaceCast => from.holds_pointers() && to.holds_pointers(),
            _ => false,
        };
        require(fits, "the operand cannot be converted to this type")?;
        // SAFETY: the opcode is valid for the two types, or they are equal and LLVM builds nothing.
        Ok(Value(unsafe { LLVMBuildCast(self.builder, opcode, value.0, to.0, UNNAMED) }))
    }

    /// Extends or truncates integers.
    pub fn resize(&self, value: Value, to: Type, is_signed: bool) -> Result<Value> {
        let extension = if is_signed { LLVMSExt } else { LLVMZExt };
        self.cast(if self.bits(to)? < self.bits(value.ty())? { LLVMTrunc } else { extension }, value, to)
    }

    pub fn freeze(&self, value: Value) -> Value {
        // SAFETY: the value is live.
        Value(unsafe { LLVMBuildFreeze(self.builder, value.0, UNNAMED) })
    }

    pub fn extract_lane(&self, vector: Value, lane: Value) -> Result<Value> {
        require(
            vector.ty().lanes().is_some() && lane.ty().int_bits().is_some_and(|bits| bits <= 64),
            MISMATCH,
        )?;
        // SAFETY: the operands are a vector and an integer.
        Ok(Value(unsafe { LLVMBuildExtractElement(self.builder, vector.0, lane.0, UNNAMED) }))
    }

    pub fn insert_lane(&self, vector: Value, element: Value, lane: Value) -> Result<Value> {
        let fits = vector.ty().lanes().is_some() && vector.ty().scalar() == element.ty();
        require(fits && lane.ty().int_bits().is_some_and(|bits| bits <= 64), MISMATCH)?;
        // SAFETY: the operands are a vector, an element for it and an integer.
        Ok(Value(unsafe { LLVMBuildInsertElement(self.builder, vector.0, element.0, lane.0, UNNAMED) }))
    }

    /// A lane of `None` may hold anything.
    pub fn shuffle(&self, left: Value, right: Value, lanes: &[Option<u32>]) -> Result<Value> {
        let length = left.ty().lanes().filter(|_| left.ty() == right.ty()).ok_or(MISMATCH)?;
        require(lanes.iter().flatten().all(|&lane| lane < 2 * length), "a component is out of range")?;
        let any = self.int(32)?.poison()?;
        let lanes = Vec::from_iter(lanes.iter().map(|lane| lane.map_or(any, |lane| self.i32(lane))));
        let mask = any.ty().vector(lanes.len() as u32)?.composite(&lanes)?;
        // SAFETY: the operands are vectors of one type, and the mask is a constant that is in range.
        Ok(Value(unsafe { LLVMBuildShuffleVector(self.builder, left.0, right.0, mask.0, UNNAMED) }))
    }

    /// Repeats a scalar in each lane that `model` has. Any other value stays as it is.
    pub fn splat(&self, value: Value, model: Type) -> Result<Value> {
        let (Some(lanes), None) = (model.lanes(), value.ty().lanes()) else { return Ok(value) };
        let empty = value.ty().vector(lanes)?.poison()?;
        self.shuffle(self.insert_lane(empty, value, self.i32(0))?, empty, &vec![Some(0); lanes as usize])
    }

    /// A member of a structure, an array or a vector.
    pub fn extract(&self, composite: Value, index: u32) -> Result<Value> {
        member_type(composite.ty(), index)?;
        if composite.ty().lanes().is_some() {
            return self.extract_lane(composite, self.i32(index));
        }
        // SAFETY: the aggregate has this member.
        Ok(Value(unsafe { LLVMBuildExtractValue(self.builder, composite.0, index, UNNAMED) }))
    }

    pub fn insert(&self, composite: Value, member: Value, index: u32) -> Result<Value> {
        require(member_type(composite.ty(), index)? == member.ty(), MISMATCH)?;
        if composite.ty().lanes().is_some() {
            return self.insert_lane(composite, member, self.i32(index));
        }
        // SAFETY: the aggregate has this member, of this type.
        Ok(Value(unsafe { LLVMBuildInsertValue(self.builder, composite.0, member.0, index, UNNAMED) }))
    }

    /// Room for one value of `ty`, or for `count`.
    pub fn alloca(&self, ty: Type, count: Option<Value>) -> Result<Value> {
        let count = count.unwrap_or(self.i32(1));
        require(ty.is_sized() && count.ty().int_bits().is_some(), MISMATCH)?;
        // SAFETY: the type has a size, and the count is an integer.
        Ok(Value(unsafe { LLVMBuildArrayAlloca(self.builder, ty.0, count.0, UNNAMED) }))
    }

    pub fn load(&self, ty: Type, pointer: Value, is_volatile: bool) -> Result<Value> {
        require(ty.is_sized() && pointer.ty().space().is_some(), MISMATCH)?;
        // SAFETY: the type has a size, and the address is a pointer.
        Ok(Value(unsafe {
            let load = LLVMBuildLoad2(self.builder, ty.0, pointer.0, UNNAMED);
            LLVMSetVolatile(load, is_volatile.into());
            load
        }))
    }

    pub fn store(&self, value: Value, pointer: Value, is_volatile: bool) -> Result<Value> {
        require(value.ty().is_sized() && pointer.ty().space().is_some(), MISMATCH)?;
        // SAFETY: the value has a size, and the address is a pointer.
        Ok(Value(unsafe {
            let store = LLVMBuildStore(self.builder, value.0, pointer.0);
            LLVMSetVolatile(store, is_volatile.into());
            store
        }))
    }

    /// `getelementptr`. Also says whether the way leads through a packed structure.
    pub fn address(
        &self,
        ty: Type,
        base: Value,
        indices: &[Value],
        in_bounds: bool,
    ) -> Result<(Value, bool)> {
        let mut lanes = indices.iter().chain([&base]).filter_map(|value| value.ty().lanes());
        let is_uniform = lanes.next().is_none_or(|first| lanes.all(|other| other == first));
        let are_ints =
            indices.iter().all(|index| index.ty().scalar().int_bits().is_some_and(|bits| bits <= 64));
        require(ty.is_sized() && base.ty().holds_pointers() && is_uniform && are_ints, MISMATCH)?;
        let (mut indices, mut inner, mut is_packed) = (indices.to_vec(), ty, false);
        for index in indices.iter_mut().skip(1) {
            let mut member = 0;
            if inner.is_struct() {
                member = index.as_int().ok_or("an index into a structure is not a constant")?;
                *index = self.i32(member as u32);
            }
            is_packed |= inner.is_packed();
            inner = inner.member(member).ok_or("an index is out of range")?;
        }
        let build = if in_bounds { LLVMBuildInBoundsGEP2 } else { LLVMBuildGEP2 };
        // SAFETY: the indices are valid for the type, and LLVM only reads the list.
        let address =
            unsafe { build(self.builder, ty.0, base.0, raw(&indices), indices.len() as u32, UNNAMED) };
        Ok((Value(address), is_packed))
    }

    fn any_call(&self, signature: Type, callee: Value, arguments: &[Value]) -> Result<Value> {
        let (_, parameters) = signature.signature().ok_or(MISMATCH)?;
        let fits = arguments.iter().map(|argument| argument.ty()).eq(parameters);
        require(fits && callee.ty().space().is_some(), "the arguments do not fit the function")?;
        let count = arguments.len() as u32;
        // SAFETY: the arguments fit the signature, and LLVM only reads the list.
        let call =
            unsafe { LLVMBuildCall2(self.builder, signature.0, callee.0, raw(arguments), count, UNNAMED) };
        Ok(self.with_fast_math(call))
    }

    pub fn call(&self, signature: Type, callee: Value, arguments: &[Value]) -> Result<Value> {
        let call = self.any_call(signature, callee, arguments)?;
        // SAFETY: the value is a call.
        unsafe { LLVMSetInstructionCallConv(call.0, LLVMCallConv::LLVMSPIRFUNCCallConv as u32) };
        Ok(call)
    }

    pub fn intrinsic(&self, name: &'static str, overloads: &[Type], arguments: &[Value]) -> Result<Value> {
        let is_plain = |ty: &Type| ty.holds_ints() || ty.holds_floats() || ty.holds_pointers();
        require(overloads.iter().all(is_plain), MISMATCH)?;
        let callee = self.declare_intrinsic(name, overloads)?;
        self.any_call(callee.signature(), *callee, arguments)
    }

    pub fn phi(&self, ty: Type) -> Result<Value> {
        require(ty.is_sized(), MISMATCH)?;
        // SAFETY: the type has values.
        Ok(Value(unsafe { LLVMBuildPhi(self.builder, ty.0, UNNAMED) }))
    }

    pub fn add_incoming(&self, phi: Value, mut value: Value, mut from: Block) -> Result {
        require(phi.is_a(LLVMIsAPHINode) && phi.ty() == value.ty(), MISMATCH)?;
        // SAFETY: the value fits the phi, and each list has one item.
        unsafe { LLVMAddIncoming(phi.0, &mut value.0, &mut from.0, 1) };
        Ok(())
    }

    pub fn jump(&self, target: Block) -> Value {
        // SAFETY: the block is live.
        Value(unsafe { LLVMBuildBr(self.builder, target.0) })
    }

    pub fn branch(&self, condition: Value, yes: Block, no: Block) -> Result<Value> {
        require(condition.ty().int_bits() == Some(1), MISMATCH)?;
        // SAFETY: the blocks are live, and the condition is a truth value.
        Ok(Value(unsafe { LLVMBuildCondBr(self.builder, condition.0, yes.0, no.0) }))
    }

    pub fn switch(&self, selector: Value, default: Block, cases: &[(Value, Block)]) -> Result<Value> {
        let fits = |(case, _): &(Value, Block)| case.is_a(LLVMIsAConstantInt) && case.ty() == selector.ty();
        require(selector.ty().int_bits().is_some() && cases.iter().all(fits), MISMATCH)?;
        // SAFETY: the blocks are live, and the cases are constants of the selector's type.
        Ok(Value(unsafe {
            let switch = LLVMBuildSwitch(self.builder, selector.0, default.0, cases.len() as u32);
            cases.iter().for_each(|(case, target)| LLVMAddCase(switch, case.0, target.0));
            switch
        }))
    }

    pub fn leave(&self, result: Option<Value>) -> Value {
        // SAFETY: the result is live. The verifier compares its type with the function's.
        Value(unsafe {
            result.map_or_else(|| LLVMBuildRetVoid(self.builder), |value| LLVMBuildRet(self.builder, value.0))
        })
    }

    pub fn unreachable(&self) -> Value {
        // SAFETY: the builder is live.
        Value(unsafe { LLVMBuildUnreachable(self.builder) })
    }
}

fn member_type(composite: Type, index: u32) -> Result<Type> {
    let is_in_range = composite.length().is_some_and(|length| u64::from(index) < length);
    Ok(composite.member(index.into()).filter(|_| is_in_range).ok_or("an index is out of range")?)
}
