//! Making instructions. Operations on constants fold, so a result may be no instruction.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMBuilderRef;

use super::raw::{IntoRaw, pointers};
use super::{
    AtomicOp, Block, FloatPredicate, Function, Location, Module, Opcode, Ordering, Predicate, Type, Value,
};

pub struct Builder<'ir> {
    raw: LLVMBuilderRef,
    pub module: Module<'ir>,
}

impl<'ir> IntoRaw<LLVMBuilderRef> for &Builder<'ir> {
    fn into_raw(self) -> LLVMBuilderRef {
        self.raw
    }
}

impl<'ir> Drop for Builder<'ir> {
    fn drop(&mut self) {
        // SAFETY: the builder is ours, and is not used again.
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}

/// As `bind!`, for methods that borrow the builder and pass it first.
macro_rules! build {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $ty:ty),*) $(-> $ret:ty)?
        = $function:ident($($actual:expr),*) $(if $requirement:expr)?;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self $(, $arg: $ty)*) $(-> $ret)? {
            $(assert!($requirement, concat!("`", stringify!($name), "` requires ", stringify!($requirement)));)?
            // SAFETY: as in `bind!`.
            super::raw::FromRaw::from_raw(unsafe { $function(self.raw $(, IntoRaw::into_raw($actual))*) })
        }
    )*};
}

impl<'ir> Builder<'ir> {
    fn new(module: Module<'ir>) -> Builder<'ir> {
        // SAFETY: the context is alive.
        Builder { raw: unsafe { LLVMCreateBuilderInContext(module.context()) }, module }
    }

    pub fn at_end(block: Block<'ir>) -> Builder<'ir> {
        let builder = Builder::new(block.function().module());
        builder.move_to(block);
        builder
    }

    /// New instructions get the debug location of `instruction`.
    pub fn before(instruction: Value<'ir>) -> Builder<'ir> {
        let builder = Builder::new(instruction.function().module());
        builder.move_before(instruction);
        builder
    }

    /// Just after `instruction`, or after all the phis if it is one.
    pub fn after(instruction: Value<'ir>) -> Builder<'ir> {
        let next = if instruction.is(Opcode::LLVMPHI) {
            instruction.block().first_non_phi()
        } else {
            instruction.next().expect("only a terminator is last")
        };
        let builder = Builder::before(next);
        builder.set_location(instruction.location());
        builder
    }

    /// At the top of a function, with no debug location.
    pub fn at_start(function: Function<'ir>) -> Builder<'ir> {
        let builder =
            function.entry().first().map_or_else(|| Builder::at_end(function.entry()), Builder::before);
        builder.set_location(None);
        builder
    }

    build! {
        fn move_to(block: Block<'ir>) = LLVMPositionBuilderAtEnd(block);
        fn move_before(instruction: Value<'ir>) = LLVMPositionBuilderBefore(instruction) if instruction.is_instruction();
        fn block() -> Block<'ir> = LLVMGetInsertBlock();
        fn set_location(location: Option<Location<'ir>>) = LLVMSetCurrentDebugLocation2(location);
        fn insert(instruction: Value<'ir>) = LLVMInsertIntoBuilder(instruction) if instruction.is_instruction();

        fn binary(opcode: Opcode, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildBinOp(opcode, left, right, c"") if left.ty() == right.ty();
        fn add(left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildAdd(left, right, c"") if left.ty() == right.ty();
        fn sub(left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildSub(left, right, c"") if left.ty() == right.ty();
        fn mul(left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildMul(left, right, c"") if left.ty() == right.ty();
        fn udiv(left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildUDiv(left, right, c"") if left.ty() == right.ty();
        fn urem(left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildURem(left, right, c"") if left.ty() == right.ty();
        fn lshr(left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildLShr(left, right, c"") if left.ty() == right.ty();
        fn and(left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildAnd(left, right, c"") if left.ty() == right.ty();
        fn or(left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildOr(left, right, c"") if left.ty() == right.ty();
        fn negate_float(value: Value<'ir>) -> Value<'ir> = LLVMBuildFNeg(value, c"");
        fn not(value: Value<'ir>) -> Value<'ir> = LLVMBuildNot(value, c"");
        fn freeze(value: Value<'ir>) -> Value<'ir> = LLVMBuildFreeze(value, c"");
        fn compare(predicate: Predicate, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> = LLVMBuildICmp(predicate, left, right, c"") if left.ty() == right.ty();
        /// For an integer or a pointer, or each lane of a vector of them.
        fn is_zero(value: Value<'ir>) -> Value<'ir> = LLVMBuildIsNull(value, c"");
        fn is_not_zero(value: Value<'ir>) -> Value<'ir> = LLVMBuildIsNotNull(value, c"");
        fn compare_floats(predicate: FloatPredicate, left: Value<'ir>, right: Value<'ir>) -> Value<'ir>
            = LLVMBuildFCmp(predicate, left, right, c"") if left.ty() == right.ty();
        fn select(condition: Value<'ir>, yes: Value<'ir>, no: Value<'ir>) -> Value<'ir> = LLVMBuildSelect(condition, yes, no, c"") if yes.ty() == no.ty() && condition.ty().scalar().is_int();
        fn cast(opcode: Opcode, value: Value<'ir>, ty: Type<'ir>) -> Value<'ir> = LLVMBuildCast(opcode, value, ty, c"");
        fn bitcast(value: Value<'ir>, ty: Type<'ir>) -> Value<'ir> = LLVMBuildBitCast(value, ty, c"");
        /// Zero-extends or truncates.
        fn resize(value: Value<'ir>, ty: Type<'ir>) -> Value<'ir> = LLVMBuildIntCast2(value, ty, false, c"") if value.ty().scalar().is_int() && ty.scalar().is_int();
        /// Sign-extends or truncates.
        fn resize_signed(value: Value<'ir>, ty: Type<'ir>) -> Value<'ir> = LLVMBuildIntCast2(value, ty, true, c"") if value.ty().scalar().is_int() && ty.scalar().is_int();
        /// To another address space, or to an integer.
        fn pointer_cast(value: Value<'ir>, ty: Type<'ir>) -> Value<'ir> = LLVMBuildPointerCast(value, ty, c"") if value.ty().scalar().is_pointer();

        fn alloca(ty: Type<'ir>) -> Value<'ir> = LLVMBuildAlloca(ty, c"");
        fn load(ty: Type<'ir>, pointer: Value<'ir>) -> Value<'ir> = LLVMBuildLoad2(ty, pointer, c"") if pointer.ty().is_pointer();
        fn store(value: Value<'ir>, pointer: Value<'ir>) -> Value<'ir> = LLVMBuildStore(value, pointer) if pointer.ty().is_pointer();
        fn index(ty: Type<'ir>, pointer: Value<'ir>, indices: &[Value<'ir>]) -> Value<'ir>
            = LLVMBuildGEP2(ty, pointer, &pointers(indices), indices.len(), c"") if pointer.ty().scalar().is_pointer() && ty.is_sized();
        fn copy_memory(to: Value<'ir>, to_alignment: u32, from: Value<'ir>, from_alignment: u32, size: Value<'ir>) -> Value<'ir>
            = LLVMBuildMemCpy(to, to_alignment, from, from_alignment, size);
        fn atomic(op: AtomicOp, pointer: Value<'ir>, value: Value<'ir>, ordering: Ordering) -> Value<'ir>
            = LLVMBuildAtomicRMW(op, pointer, value, ordering, false);
        /// Gives the value found, and whether it was `expected`. The orders are for success and for failure.
        fn compare_exchange(pointer: Value<'ir>, expected: Value<'ir>, new: Value<'ir>, orders: [Ordering; 2]) -> Value<'ir>
            = LLVMBuildAtomicCmpXchg(pointer, expected, new, orders[0], orders[1], false);
        fn fence(ordering: Ordering) -> Value<'ir> = LLVMBuildFence(ordering, false, c"");

        fn extract(vector: Value<'ir>, lane: Value<'ir>) -> Value<'ir> = LLVMBuildExtractElement(vector, lane, c"") if vector.ty().is_vector();
        fn insert_lane(vector: Value<'ir>, value: Value<'ir>, lane: Value<'ir>) -> Value<'ir>
            = LLVMBuildInsertElement(vector, value, lane, c"") if vector.ty().is_vector() && vector.ty().element() == value.ty();
        fn shuffle_by(first: Value<'ir>, second: Value<'ir>, lanes: Value<'ir>) -> Value<'ir> = LLVMBuildShuffleVector(first, second, lanes, c"") if first.ty().is_vector() && first.ty() == second.ty() && lanes.is_constant();
        fn member(aggregate: Value<'ir>, index: u32) -> Value<'ir> = LLVMBuildExtractValue(aggregate, index, c"") if u64::from(index) < aggregate.ty().member_count();
        fn with_member(aggregate: Value<'ir>, value: Value<'ir>, index: u32) -> Value<'ir>
            = LLVMBuildInsertValue(aggregate, value, index, c"") if u64::from(index) < aggregate.ty().member_count();

        fn call_indirect(ty: Type<'ir>, callee: Value<'ir>, arguments: &[Value<'ir>]) -> Value<'ir>
            = LLVMBuildCall2(ty, callee, &pointers(arguments), arguments.len(), c"") if ty.is_function() && callee.ty().is_pointer();
        fn phi(ty: Type<'ir>) -> Value<'ir> = LLVMBuildPhi(ty, c"");
        fn jump(to: Block<'ir>) -> Value<'ir> = LLVMBuildBr(to);
        fn branch(condition: Value<'ir>, yes: Block<'ir>, no: Block<'ir>) -> Value<'ir> = LLVMBuildCondBr(condition, yes, no);
        fn empty_switch(value: Value<'ir>, default: Block<'ir>) -> Value<'ir> = LLVMBuildSwitch(value, default, 4u32);
        fn ret(value: Value<'ir>) -> Value<'ir> = LLVMBuildRet(value);
        fn ret_void() -> Value<'ir> = LLVMBuildRetVoid();
        fn unreachable() -> Value<'ir> = LLVMBuildUnreachable();
    }

    pub fn switch(
        &self,
        value: Value<'ir>,
        default: Block<'ir>,
        cases: impl IntoIterator<Item = (Value<'ir>, Block<'ir>)>,
    ) {
        let switch = self.empty_switch(value, default);
        for (case, block) in cases {
            // SAFETY: `switch` is a switch, and the case and the block are alive.
            unsafe { LLVMAddCase(switch.into_raw(), case.into_raw(), block.into_raw()) }
        }
    }

    pub fn call(&self, callee: Function<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
        self.call_indirect(callee.value_type(), *callee, arguments)
    }

    /// Calls the overload of an intrinsic that fits the arguments and `result`.
    pub fn intrinsic(&self, name: &str, result: Type<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
        let ty = signature(result, arguments);
        let callee =
            self.module.intrinsic(name, ty).unwrap_or_else(|| panic!("LLVM has no {name} of type {ty}"));
        self.call(callee, arguments)
    }

    /// Calls a function by name, declaring it from the arguments if need be.
    pub fn call_named(&self, name: &str, result: Type<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
        let ty = signature(result, arguments);
        self.call_indirect(ty, *self.module.declare(name, ty), arguments)
    }

    /// `pointer` plus a number of bytes, which may wrap.
    pub fn offset(&self, pointer: Value<'ir>, bytes: Value<'ir>) -> Value<'ir> {
        self.index(self.module.int(8), pointer, &[bytes])
    }

    pub fn offset_by(&self, pointer: Value<'ir>, bytes: u64) -> Value<'ir> {
        if bytes == 0 { pointer } else { self.offset(pointer, self.module.i64(bytes)) }
    }

    pub fn load_aligned(&self, ty: Type<'ir>, pointer: Value<'ir>, alignment: u32) -> Value<'ir> {
        let load = self.load(ty, pointer);
        load.set_alignment(alignment);
        load
    }

    pub fn store_aligned(&self, value: Value<'ir>, pointer: Value<'ir>, alignment: u32) -> Value<'ir> {
        let store = self.store(value, pointer);
        store.set_alignment(alignment);
        store
    }

    /// Lanes of `first` and `second` laid end to end.
    pub fn shuffle(
        &self,
        first: Value<'ir>,
        second: Value<'ir>,
        lanes: impl IntoIterator<Item = u32>,
    ) -> Value<'ir> {
        let lanes: Vec<Value> = lanes.into_iter().map(|lane| self.module.i32(lane)).collect();
        self.shuffle_by(first, second, Value::const_vector(&lanes))
    }

    pub fn permute(&self, vector: Value<'ir>, lanes: impl IntoIterator<Item = u32>) -> Value<'ir> {
        self.shuffle(vector, vector.ty().poison(), lanes)
    }

    pub fn splat(&self, value: Value<'ir>, lanes: u32) -> Value<'ir> {
        let first = self.insert_lane(value.ty().vector(lanes).poison(), value, self.module.i32(0));
        self.permute(first, (0..lanes).map(|_| 0))
    }

    pub fn is_negative(&self, value: Value<'ir>) -> Value<'ir> {
        self.compare(Predicate::LLVMIntSLT, value, value.ty().zero())
    }
}

fn signature<'ir>(result: Type<'ir>, arguments: &[Value<'ir>]) -> Type<'ir> {
    result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>(), false)
}
