//! Making instructions. Operations on constants fold, so a result may be no instruction.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMBuilderRef;

use super::raw::IntoRaw;
use super::{
    AtomicOp, Block, FloatPredicate, Function, Metadata, Module, Opcode, Ordering, Predicate, Type, Value,
};

pub struct Builder {
    raw: LLVMBuilderRef,
    pub module: Module,
}

impl IntoRaw<LLVMBuilderRef> for &Builder {
    fn into_raw(self) -> LLVMBuilderRef {
        self.raw
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        // SAFETY: the builder is ours, and is not used again.
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}

/// As `bind!`, for methods that borrow the builder and pass it first.
macro_rules! build {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $ty:ty),*) $(-> $ret:ty)?
        = $function:ident($($actual:expr),*);)*) => {$(
        $(#[$doc])*
        pub fn $name(&self $(, $arg: $ty)*) $(-> $ret)? {
            // SAFETY: the handles are alive and of the right kind, by this module's contract.
            super::raw::FromRaw::from_raw(unsafe { $function(self.raw $(, IntoRaw::into_raw($actual))*) })
        }
    )*};
}

impl Builder {
    fn new(module: Module) -> Builder {
        // SAFETY: the context is alive.
        Builder { raw: unsafe { LLVMCreateBuilderInContext(module.context()) }, module }
    }

    pub fn at_end(block: Block) -> Builder {
        let builder = Builder::new(block.function().module());
        builder.move_to(block);
        builder
    }

    /// New instructions get the debug location of `instruction`.
    pub fn before(instruction: Value) -> Builder {
        let builder = Builder::new(instruction.function().module());
        builder.move_before(instruction);
        builder
    }

    /// Just after `instruction`, or after all the phis if it is one.
    pub fn after(instruction: Value) -> Builder {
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
    pub fn at_start(function: Function) -> Builder {
        let builder =
            function.entry().first().map_or_else(|| Builder::at_end(function.entry()), Builder::before);
        builder.set_location(None);
        builder
    }

    build! {
        fn move_to(block: Block) = LLVMPositionBuilderAtEnd(block);
        fn move_before(instruction: Value) = LLVMPositionBuilderBefore(instruction);
        fn block() -> Block = LLVMGetInsertBlock();
        fn set_location(location: Option<Metadata>) = LLVMSetCurrentDebugLocation2(location);
        fn insert(instruction: Value) = LLVMInsertIntoBuilder(instruction);

        fn binary(opcode: Opcode, left: Value, right: Value) -> Value = LLVMBuildBinOp(opcode, left, right, c"");
        fn add(left: Value, right: Value) -> Value = LLVMBuildAdd(left, right, c"");
        fn sub(left: Value, right: Value) -> Value = LLVMBuildSub(left, right, c"");
        fn mul(left: Value, right: Value) -> Value = LLVMBuildMul(left, right, c"");
        fn udiv(left: Value, right: Value) -> Value = LLVMBuildUDiv(left, right, c"");
        fn urem(left: Value, right: Value) -> Value = LLVMBuildURem(left, right, c"");
        fn lshr(left: Value, right: Value) -> Value = LLVMBuildLShr(left, right, c"");
        fn and(left: Value, right: Value) -> Value = LLVMBuildAnd(left, right, c"");
        fn or(left: Value, right: Value) -> Value = LLVMBuildOr(left, right, c"");
        fn not(value: Value) -> Value = LLVMBuildNot(value, c"");
        fn freeze(value: Value) -> Value = LLVMBuildFreeze(value, c"");
        fn compare(predicate: Predicate, left: Value, right: Value) -> Value = LLVMBuildICmp(predicate, left, right, c"");
        /// For an integer or a pointer, or each lane of a vector of them.
        fn is_zero(value: Value) -> Value = LLVMBuildIsNull(value, c"");
        fn is_not_zero(value: Value) -> Value = LLVMBuildIsNotNull(value, c"");
        fn compare_floats(predicate: FloatPredicate, left: Value, right: Value) -> Value
            = LLVMBuildFCmp(predicate, left, right, c"");
        fn select(condition: Value, yes: Value, no: Value) -> Value = LLVMBuildSelect(condition, yes, no, c"");
        fn cast(opcode: Opcode, value: Value, ty: Type) -> Value = LLVMBuildCast(opcode, value, ty, c"");
        fn bitcast(value: Value, ty: Type) -> Value = LLVMBuildBitCast(value, ty, c"");
        /// Zero-extends or truncates.
        fn resize(value: Value, ty: Type) -> Value = LLVMBuildIntCast2(value, ty, false, c"");
        /// Sign-extends or truncates.
        fn resize_signed(value: Value, ty: Type) -> Value = LLVMBuildIntCast2(value, ty, true, c"");
        /// To another address space, or to an integer.
        fn pointer_cast(value: Value, ty: Type) -> Value = LLVMBuildPointerCast(value, ty, c"");

        fn alloca(ty: Type) -> Value = LLVMBuildAlloca(ty, c"");
        fn load(ty: Type, pointer: Value) -> Value = LLVMBuildLoad2(ty, pointer, c"");
        fn store(value: Value, pointer: Value) -> Value = LLVMBuildStore(value, pointer);
        fn index(ty: Type, pointer: Value, indices: &[Value]) -> Value
            = LLVMBuildGEP2(ty, pointer, indices, indices.len(), c"");
        fn copy_memory(to: Value, to_alignment: u32, from: Value, from_alignment: u32, size: Value) -> Value
            = LLVMBuildMemCpy(to, to_alignment, from, from_alignment, size);
        fn atomic(op: AtomicOp, pointer: Value, value: Value, ordering: Ordering) -> Value
            = LLVMBuildAtomicRMW(op, pointer, value, ordering, false);
        /// Gives the value found, and whether it was `expected`. The orders are for success and for failure.
        fn compare_exchange(pointer: Value, expected: Value, new: Value, orders: [Ordering; 2]) -> Value
            = LLVMBuildAtomicCmpXchg(pointer, expected, new, orders[0], orders[1], false);
        fn fence(ordering: Ordering) -> Value = LLVMBuildFence(ordering, false, c"");

        fn extract(vector: Value, lane: Value) -> Value = LLVMBuildExtractElement(vector, lane, c"");
        fn insert_lane(vector: Value, value: Value, lane: Value) -> Value
            = LLVMBuildInsertElement(vector, value, lane, c"");
        fn shuffle_by(first: Value, second: Value, lanes: Value) -> Value = LLVMBuildShuffleVector(first, second, lanes, c"");
        fn member(aggregate: Value, index: u32) -> Value = LLVMBuildExtractValue(aggregate, index, c"");
        fn with_member(aggregate: Value, value: Value, index: u32) -> Value
            = LLVMBuildInsertValue(aggregate, value, index, c"");

        fn call_indirect(ty: Type, callee: Value, arguments: &[Value]) -> Value
            = LLVMBuildCall2(ty, callee, arguments, arguments.len(), c"");
        fn phi(ty: Type) -> Value = LLVMBuildPhi(ty, c"");
        fn jump(to: Block) -> Value = LLVMBuildBr(to);
        fn branch(condition: Value, yes: Block, no: Block) -> Value = LLVMBuildCondBr(condition, yes, no);
        fn empty_switch(value: Value, default: Block) -> Value = LLVMBuildSwitch(value, default, 4u32);
        fn ret(value: Value) -> Value = LLVMBuildRet(value);
        fn ret_void() -> Value = LLVMBuildRetVoid();
        fn unreachable() -> Value = LLVMBuildUnreachable();
    }

    pub fn switch(&self, value: Value, default: Block, cases: impl IntoIterator<Item = (Value, Block)>) {
        let switch = self.empty_switch(value, default);
        for (case, block) in cases {
            // SAFETY: `switch` is a switch, and the case and the block are alive.
            unsafe { LLVMAddCase(switch.into_raw(), case.into_raw(), block.into_raw()) }
        }
    }

    pub fn call(&self, callee: Function, arguments: &[Value]) -> Value {
        self.call_indirect(callee.value_type(), *callee, arguments)
    }

    /// Calls the overload of an intrinsic that fits the arguments and `result`.
    pub fn intrinsic(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let ty = signature(result, arguments);
        let callee =
            self.module.intrinsic(name, ty).unwrap_or_else(|| panic!("LLVM has no {name} of type {ty}"));
        self.call(callee, arguments)
    }

    /// Calls a function by name, declaring it from the arguments if need be.
    pub fn call_named(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let ty = signature(result, arguments);
        self.call_indirect(ty, *self.module.declare(name, ty), arguments)
    }

    /// `pointer` plus a number of bytes, which may wrap.
    pub fn offset(&self, pointer: Value, bytes: Value) -> Value {
        self.index(self.module.int(8), pointer, &[bytes])
    }

    pub fn offset_by(&self, pointer: Value, bytes: u64) -> Value {
        if bytes == 0 { pointer } else { self.offset(pointer, self.module.i64(bytes)) }
    }

    pub fn load_aligned(&self, ty: Type, pointer: Value, alignment: u32) -> Value {
        let load = self.load(ty, pointer);
        load.set_alignment(alignment);
        load
    }

    pub fn store_aligned(&self, value: Value, pointer: Value, alignment: u32) -> Value {
        let store = self.store(value, pointer);
        store.set_alignment(alignment);
        store
    }

    /// Lanes of `first` and `second` laid end to end.
    pub fn shuffle(&self, first: Value, second: Value, lanes: impl IntoIterator<Item = u32>) -> Value {
        let lanes: Vec<Value> = lanes.into_iter().map(|lane| self.module.i32(lane)).collect();
        self.shuffle_by(first, second, Value::const_vector(&lanes))
    }

    pub fn permute(&self, vector: Value, lanes: impl IntoIterator<Item = u32>) -> Value {
        self.shuffle(vector, vector.ty().poison(), lanes)
    }

    pub fn splat(&self, value: Value, lanes: u32) -> Value {
        let first = self.insert_lane(value.ty().vector(lanes).poison(), value, self.module.i32(0));
        self.permute(first, (0..lanes).map(|_| 0))
    }
}

fn signature(result: Type, arguments: &[Value]) -> Type {
    result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>(), false)
}
