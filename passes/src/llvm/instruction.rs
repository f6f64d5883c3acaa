//! The methods of values that are instructions.

use std::ffi::{CStr, c_void};

use inkwell::llvm_sys::LLVMOpaqueMetadata;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;

use super::bridge::*;
use super::raw::{FromRaw, handle, text};
use super::{AtomicOp, Block, FloatPredicate, Function, Opcode, Ordering, Predicate, Type, Value};

handle!(
    /// Any metadata. Outside this module, a debug location or a subprogram.
    Metadata,
    LLVMOpaqueMetadata
);

/// The bits of [`Value::fast_math`].
pub mod fast_math {
    pub const ALLOW_RECIPROCAL: u32 = 1 << 4;
    pub const ALLOW_CONTRACTION: u32 = 1 << 5;
    pub const APPROXIMATE: u32 = 1 << 6;
}

impl Metadata {
    bind! {
        /// The first line of a subprogram.
        pub fn first_location(self) -> Metadata = ncpuLocationOf(self);
        fn line(self) -> u32 = LLVMDILocationGetLine(self);
        fn scope(self) -> Metadata = LLVMDILocationGetScope(self);
        fn inlined_at(self) -> Option<Metadata> = LLVMDILocationGetInlinedAt(self);
        fn file(self) -> Option<Metadata> = LLVMDIScopeGetFile(self);
    }

    /// For a location.
    fn file_name(self) -> String {
        let Some(file) = self.scope().file() else { return String::new() };
        let mut length = 0;
        // SAFETY: the file is alive, and LLVM gives the name's length.
        unsafe { text(LLVMDIFileGetFilename(file.0.as_ptr(), &mut length), length as usize) }
    }
}

impl Value {
    bind! {
        fn instruction_opcode(self) -> Opcode = LLVMGetInstructionOpcode(self);
        pub fn block(self) -> Block = LLVMGetInstructionParent(self);
        pub fn next(self) -> Option<Value> = LLVMGetNextInstruction(self);
        pub fn erase(self) = LLVMInstructionEraseFromParent(self);
        pub fn detach(self) = LLVMInstructionRemoveFromParent(self);
        /// A copy that is in no block yet.
        pub fn duplicate(self) -> Value = LLVMInstructionClone(self);
        /// Changes the result's type in place; the caller makes the operands and users agree.
        pub fn set_type(self, ty: Type) = ncpuSetType(self, ty);
        /// Moves this instruction and all after it to a new block, to which the old one branches.
        pub fn split_block_before(self) -> Block = ncpuSplitBefore(self);

        /// This and the next two are for the branch back to a loop's header.
        pub fn forbid_unrolling(self) = ncpuSetLoopOption(self, c"llvm.loop.unroll.disable", None::<Value>);
        pub fn unroll_only_if_constant(self) = ncpuSetLoopOption(self, c"llvm.loop.unroll.runtime.disable", None::<Value>);
        pub fn request_unrolling(self, count: u32)
            = ncpuSetLoopOption(self, c"llvm.loop.unroll.count", self.ty().int_of(32).int(count.into()));

        /// Whether debug information places a variable at this address.
        pub fn is_declared(self) -> bool = ncpuIsDeclared(self);
        /// Tells the debugger that this `alloca` is now where `slot` points.
        pub fn declare_through(self, slot: Value) = ncpuDeclareThrough(self, slot);
        pub fn repeat_declarations(self, before: Value) = ncpuRepeatDeclarations(self, before);
        pub fn location(self) -> Option<Metadata> = LLVMInstructionGetDebugLoc(self);
        pub fn set_location(self, location: Option<Metadata>) = LLVMInstructionSetDebugLoc(self, location);
        fn line(self) -> u32 = LLVMGetDebugLocLine(self);
        pub fn metadata(self, kind: &str) -> Option<Value> = LLVMGetMetadata(self, self.ty().metadata_kind(kind));
        pub fn set_metadata(self, kind: &str, node: Option<Value>)
            = LLVMSetMetadata(self, self.ty().metadata_kind(kind), node);
        pub(super) fn as_metadata(self) -> Metadata = LLVMValueAsMetadata(self);
        pub fn copy_metadata_from(self, other: Value) = ncpuCopyMetadata(self, other);
        /// Copies wrap and fast-math flags. Does nothing to a constant.
        pub fn copy_flags_from(self, other: Value) = ncpuCopyFlags(self, other);
        pub fn drop_poison_flags(self) = ncpuDropPoisonFlags(self);
        pub fn has_no_signed_wrap(self) -> bool = LLVMGetNSW(self);
        pub fn has_no_unsigned_wrap(self) -> bool = LLVMGetNUW(self);
        pub fn is_disjoint(self) -> bool = LLVMGetIsDisjoint(self);
        pub fn is_non_negative(self) -> bool = LLVMGetNNeg(self);
        pub fn is_exact(self) -> bool = LLVMGetExact(self);
        fn takes_fast_math(self) -> bool = LLVMCanValueUseFastMathFlags(self);
        fn fast_math_flags(self) -> u32 = LLVMGetFastMathFlags(self);
        fn set_fast_math_flags(self, flags: u32) = LLVMSetFastMathFlags(self, flags);

        pub fn is_speculatable(self) -> bool = ncpuIsSpeculatable(self);
        pub fn may_read(self) -> bool = ncpuMayRead(self);
        pub fn may_write(self) -> bool = ncpuMayWrite(self);
        pub fn has_side_effects(self) -> bool = ncpuHasSideEffects(self);
        pub fn is_atomic_or_volatile(self) -> bool = ncpuIsAtomicOrVolatile(self);
        pub fn is_volatile(self) -> bool = LLVMGetVolatile(self);
        /// This and the next are for any access but a `cmpxchg`.
        pub fn ordering(self) -> Ordering = LLVMGetOrdering(self);
        pub fn set_ordering(self, ordering: Ordering) = LLVMSetOrdering(self, ordering);
        pub fn success_ordering(self) -> Ordering = LLVMGetCmpXchgSuccessOrdering(self);
        pub fn set_success_ordering(self, ordering: Ordering) = LLVMSetCmpXchgSuccessOrdering(self, ordering);
        pub fn set_failure_ordering(self, ordering: Ordering) = LLVMSetCmpXchgFailureOrdering(self, ordering);
        pub fn atomic_op(self) -> AtomicOp = LLVMGetAtomicRMWBinOp(self);
        /// Replaces an `atomicrmw` or `cmpxchg` with a plain load and store.
        pub fn lower_atomic(self) = ncpuLowerAtomic(self);

        pub fn predicate(self) -> Predicate = LLVMGetICmpPredicate(self);
        pub fn float_predicate(self) -> FloatPredicate = LLVMGetFCmpPredicate(self);
        pub fn allocated_type(self) -> Type = LLVMGetAllocatedType(self);
        pub fn indexed_type(self) -> Type = LLVMGetGEPSourceElementType(self);
        fn incoming_count(self) -> u32 = LLVMCountIncoming(self);
        fn incoming_block(self, index: u32) -> Block = LLVMGetIncomingBlock(self, index);
        pub fn add_incoming(self, value: Value, from: Block)
            = LLVMAddIncoming(self, [value].as_slice(), [from].as_slice(), 1u32);
        pub(super) fn successor_count(self) -> u32 = LLVMGetNumSuccessors(self);
        pub(super) fn successor(self, index: u32) -> Block = LLVMGetSuccessor(self, index);
        pub fn set_successor(self, index: usize, block: Block) = LLVMSetSuccessor(self, index, block);
        fn mask_value(self, lane: u32) -> i32 = LLVMGetMaskValue(self, lane);

        pub fn called_value(self) -> Value = LLVMGetCalledValue(self);
        pub fn called_type(self) -> Type = LLVMGetCalledFunctionType(self);
        fn argument_count(self) -> usize = LLVMGetNumArgOperands(self);
        pub fn call_convention(self) -> u32 = LLVMGetInstructionCallConv(self);
        pub fn set_call_convention(self, convention: u32) = LLVMSetInstructionCallConv(self, convention);
        /// Between two calls or two functions.
        pub fn copy_attributes_from(self, other: Value) = ncpuCopyAttributes(self, other);
        pub fn copy_parameter_attributes_from(self, callee: Function) = ncpuCopyParameterAttributes(self, callee);
        pub fn remark(self, missed: bool, name: &'static CStr, message: &str)
            = ncpuEmitRemark(self, missed, name, message, message.len(), self.users_location());
    }

    /// `None` for a value that is no instruction.
    pub fn opcode(self) -> Option<Opcode> {
        self.as_instruction().map(Value::instruction_opcode)
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn function(self) -> Function {
        self.block().function()
    }

    pub fn replace_and_erase(self, replacement: Value) {
        self.replace_uses_with(replacement);
        self.erase();
    }

    /// The function that this value calls directly, if it is a call.
    pub fn callee(self) -> Option<Function> {
        self.is(Opcode::LLVMCall).then(|| self.called_value().as_function())?
    }

    /// The name, without overload suffixes, of the intrinsic that this value calls.
    pub fn intrinsic(self) -> Option<&'static str> {
        self.callee()?.intrinsic_name()
    }

    /// Replaces a call with its callee's body, if LLVM can, and returns the calls that came with it.
    pub fn inline(self) -> Option<Vec<Value>> {
        unsafe extern "C" fn push(list: *mut c_void, call: LLVMValueRef) {
            // SAFETY: `list` is the vector below.
            unsafe { (*list.cast::<Vec<LLVMValueRef>>()).push(call) }
        }
        let mut calls: Vec<LLVMValueRef> = Vec::new();
        // SAFETY: this is a live call, and the vector outlives the bridge's use of it.
        let inlined = unsafe { ncpuInline(self.0.as_ptr(), (&raw mut calls).cast(), push) };
        inlined.then(|| calls.into_iter().map(Value::from_raw).collect())
    }

    pub fn arguments(self) -> Vec<Value> {
        self.operands().take(self.argument_count()).collect()
    }

    /// A phi's values with their blocks.
    pub fn incoming(self) -> impl Iterator<Item = (Value, Block)> {
        (0..self.incoming_count())
            .map(move |index| (self.operand(index as usize), self.incoming_block(index)))
    }

    /// The source lanes of a `shufflevector`; `None` for a poison lane.
    pub fn shuffle_mask(self) -> Vec<Option<u32>> {
        (0..self.ty().lanes()).map(|lane| u32::try_from(self.mask_value(lane)).ok()).collect()
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn member_path(self) -> Vec<u32> {
        // SAFETY: the instruction is of one of those kinds, so it has that many indices.
        unsafe {
            let count = LLVMGetNumIndices(self.0.as_ptr()) as usize;
            std::slice::from_raw_parts(LLVMGetIndices(self.0.as_ptr()), count).to_vec()
        }
    }

    pub fn fast_math(self) -> u32 {
        if self.is_instruction() && self.takes_fast_math() { self.fast_math_flags() } else { 0 }
    }

    /// Does nothing to a value that cannot carry the flags.
    pub fn set_fast_math(self, flags: u32) {
        if self.is_instruction() && self.takes_fast_math() {
            self.set_fast_math_flags(flags);
        }
    }

    /// `file:line` of an instruction or a function that has debug information.
    pub fn source_position(self) -> Option<String> {
        if let Some(location) = self.is_instruction().then(|| self.users_location()).flatten() {
            return Some(format!("{}:{}", location.file_name(), location.line()));
        }
        let line = self.line();
        let mut length = 0;
        // SAFETY: the value is alive, and LLVM gives the name's length.
        let file = unsafe { text(LLVMGetDebugLocFilename(self.0.as_ptr(), &mut length), length as usize) };
        (line != 0).then(|| format!("{file}:{line}"))
    }

    /// The innermost line outside SYCL's headers, in which every barrier and access of a SYCL kernel lies.
    pub fn users_location(self) -> Option<Metadata> {
        std::iter::successors(self.location(), |frame| frame.inlined_at())
            .find(|frame| frame.line() != 0 && !frame.file_name().contains("include/sycl/"))
    }
}

impl Type {
    bind! {
        pub(super) fn metadata_kind(self, name: &str) -> u32
            = LLVMGetMDKindIDInContext(self.context(), name, name.len());
    }
}
