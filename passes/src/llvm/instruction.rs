//! The methods of values that are instructions.

use std::ffi::CStr;

use inkwell::llvm_sys::LLVMOpaqueMetadata;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;

use super::bridge::*;
use super::raw::{collect, handle, pointers, text};
use super::{AtomicOp, Block, FloatPredicate, Function, Opcode, Ordering, Predicate, Type, Value};

handle!(
    /// Any metadata.
    Metadata,
    LLVMOpaqueMetadata,
    Lasting
);
handle!(
    /// A place in the source, from debug information.
    Location,
    LLVMOpaqueMetadata,
    Lasting
);
handle!(
    /// A function's debug information.
    Subprogram,
    LLVMOpaqueMetadata,
    Lasting
);

/// The bits of [`Value::fast_math`].
pub mod fast_math {
    pub const ALLOW_REASSOCIATION: u32 = 1;
    pub const NO_NANS: u32 = 1 << 1;
    pub const NO_INFINITIES: u32 = 1 << 2;
    pub const ALLOW_RECIPROCAL: u32 = 1 << 4;
    pub const ALLOW_CONTRACTION: u32 = 1 << 5;
    pub const APPROXIMATE: u32 = 1 << 6;
}

impl<'ir> Location<'ir> {
    bind! {
        pub fn line(self) -> u32 = LLVMDILocationGetLine(self);
        fn scope(self) -> Metadata<'ir> = LLVMDILocationGetScope(self);
        fn inlined_at(self) -> Option<Location<'ir>> = LLVMDILocationGetInlinedAt(self);
        fn file(self) -> Option<Metadata<'ir>> = LLVMDIScopeGetFile(self.scope());
    }

    pub fn file_name(self) -> String {
        let Some(file) = self.file() else { return String::new() };
        let mut length = 0;
        // SAFETY: the file is alive, and LLVM gives the name's length.
        unsafe { text(LLVMDIFileGetFilename(file.raw(), &mut length), length as usize) }
    }

    /// The folder in which the file was compiled.
    pub fn folder(self) -> String {
        let Some(file) = self.file() else { return String::new() };
        let mut length = 0;
        // SAFETY: as in `file_name`.
        unsafe { text(LLVMDIFileGetDirectory(file.raw(), &mut length), length as usize) }
    }

    /// The whole text of the file, if the debug information holds it, or else nothing.
    pub fn source(self) -> String {
        let Some(file) = self.file() else { return String::new() };
        let mut length = 0;
        // SAFETY: as in `file_name`.
        unsafe { text(LLVMDIFileGetSource(file.raw(), &mut length), length as usize) }
    }
}

impl<'ir> Value<'ir> {
    bind! {
        fn instruction_opcode(self) -> Opcode = LLVMGetInstructionOpcode(self) if self.is_instruction();
        pub fn block(self) -> Block<'ir> = LLVMGetInstructionParent(self) if self.is_instruction();
        pub fn next(self) -> Option<Value<'ir>> = LLVMGetNextInstruction(self) if self.is_instruction();
        pub fn erase(self) = LLVMInstructionEraseFromParent(self) if self.is_instruction() && !self.is_used();
        pub fn detach(self) = LLVMInstructionRemoveFromParent(self) if self.is_instruction();
        /// A copy that is in no block yet.
        pub fn duplicate(self) -> Value<'ir> = LLVMInstructionClone(self) if self.is_instruction();
        /// Changes the result's type in place; the caller makes the operands and users agree.
        pub fn set_type(self, ty: Type<'ir>) = ncpuSetType(self, ty) if !self.is_constant();
        /// Moves this instruction and all after it to a new block, to which the old one branches.
        pub fn split_block_before(self) -> Block<'ir> = ncpuSplitBefore(self) if self.is_instruction();

        /// This and the next three are for the branch back to a loop's header.
        pub fn forbid_vectorizing(self) = ncpuForbidVectorizing(self) if self.is(Opcode::LLVMBr);
        pub fn forbid_unrolling(self) = ncpuSetLoopOption(self, c"llvm.loop.unroll.disable", None::<Value>) if self.is(Opcode::LLVMBr);
        pub fn unroll_only_if_constant(self) = ncpuSetLoopOption(self, c"llvm.loop.unroll.runtime.disable", None::<Value>) if self.is(Opcode::LLVMBr);
        pub fn request_unrolling(self, count: u32)
            = ncpuSetLoopOption(self, c"llvm.loop.unroll.count", self.ty().int_of(32).int(count.into())) if self.is(Opcode::LLVMBr);

        /// Whether debug information places a variable at this address.
        pub fn is_declared(self) -> bool = ncpuIsDeclared(self);
        /// Tells the debugger that this `alloca` is now where `slot` points.
        pub fn declare_through(self, slot: Value<'ir>) = ncpuDeclareThrough(self, slot) if slot.is(Opcode::LLVMAlloca);
        pub fn repeat_declarations(self, before: Value<'ir>) = ncpuRepeatDeclarations(self, before) if before.is_instruction();
        pub fn location(self) -> Option<Location<'ir>> = LLVMInstructionGetDebugLoc(self) if self.is_instruction();
        pub fn set_location(self, location: Option<Location<'ir>>) = LLVMInstructionSetDebugLoc(self, location) if self.is_instruction();
        fn line(self) -> u32 = LLVMGetDebugLocLine(self) if self.is_instruction() || self.as_function().is_some();
        fn as_terminator(self) -> Option<Value<'ir>> = LLVMIsATerminatorInst(self) if self.is_instruction();
        pub fn metadata(self, kind: &str) -> Option<Value<'ir>> = LLVMGetMetadata(self, self.ty().metadata_kind(kind)) if self.is_instruction();
        pub fn set_metadata(self, kind: &str, node: Option<Value<'ir>>)
            = LLVMSetMetadata(self, self.ty().metadata_kind(kind), node) if self.is_instruction();
        pub(super) fn as_metadata(self) -> Metadata<'ir> = LLVMValueAsMetadata(self);
        pub fn copy_metadata_from(self, other: Value<'ir>) = ncpuCopyMetadata(self, other) if self.is_instruction() && other.is_instruction();
        /// Copies wrap and fast-math flags. Does nothing to a constant.
        pub fn copy_flags_from(self, other: Value<'ir>) = ncpuCopyFlags(self, other) if other.is_instruction();
        /// Drops the attributes and metadata that hold only where the instruction stood.
        pub fn drop_undefined_behavior(self) = ncpuDropUndefinedBehavior(self) if self.is_instruction();
        pub fn drop_poison_flags(self) = ncpuDropPoisonFlags(self) if self.is_instruction();
        pub fn has_no_signed_wrap(self) -> bool = LLVMGetNSW(self) if self.is_any(&[Opcode::LLVMAdd, Opcode::LLVMSub, Opcode::LLVMMul, Opcode::LLVMShl, Opcode::LLVMTrunc]);
        pub fn has_no_unsigned_wrap(self) -> bool = LLVMGetNUW(self) if self.is_any(&[Opcode::LLVMAdd, Opcode::LLVMSub, Opcode::LLVMMul, Opcode::LLVMShl, Opcode::LLVMTrunc]);
        pub fn is_disjoint(self) -> bool = LLVMGetIsDisjoint(self) if self.is(Opcode::LLVMOr);
        pub fn is_non_negative(self) -> bool = LLVMGetNNeg(self) if self.is(Opcode::LLVMZExt);
        fn takes_fast_math(self) -> bool = LLVMCanValueUseFastMathFlags(self) if self.is_instruction();
        fn fast_math_flags(self) -> u32 = LLVMGetFastMathFlags(self) if self.takes_fast_math();
        fn clear_fast_math(self) = ncpuClearFastMath(self) if self.takes_fast_math();
        fn set_fast_math_flags(self, flags: u32) = LLVMSetFastMathFlags(self, flags) if self.takes_fast_math();

        pub fn is_speculatable(self) -> bool = ncpuIsSpeculatable(self) if self.is_instruction();
        pub fn may_read(self) -> bool = ncpuMayRead(self) if self.is_instruction();
        pub fn may_write(self) -> bool = ncpuMayWrite(self) if self.is_instruction();
        pub fn has_side_effects(self) -> bool = ncpuHasSideEffects(self) if self.is_instruction();
        pub fn is_atomic_or_volatile(self) -> bool = ncpuIsAtomicOrVolatile(self) if self.is_instruction();
        pub fn is_volatile(self) -> bool = LLVMGetVolatile(self) if self.is_access();
        pub fn clear_volatile(self) = LLVMSetVolatile(self, false) if self.is_access();
        pub fn set_volatile(self) = LLVMSetVolatile(self, true) if self.is_access();
        pub fn ordering(self) -> Ordering = LLVMGetOrdering(self) if self.is_any(&[Opcode::LLVMLoad, Opcode::LLVMStore, Opcode::LLVMAtomicRMW, Opcode::LLVMFence]);
        /// Whether a fence orders nothing for other threads.
        pub fn is_within_thread(self) -> bool = LLVMIsAtomicSingleThread(self) if self.is(Opcode::LLVMFence);
        pub fn set_ordering(self, ordering: Ordering) = LLVMSetOrdering(self, ordering) if self.is_any(&[Opcode::LLVMLoad, Opcode::LLVMStore, Opcode::LLVMAtomicRMW]);
        pub fn success_ordering(self) -> Ordering = LLVMGetCmpXchgSuccessOrdering(self) if self.is(Opcode::LLVMAtomicCmpXchg);
        pub fn set_success_ordering(self, ordering: Ordering) = LLVMSetCmpXchgSuccessOrdering(self, ordering) if self.is(Opcode::LLVMAtomicCmpXchg);
        pub fn set_failure_ordering(self, ordering: Ordering) = LLVMSetCmpXchgFailureOrdering(self, ordering) if self.is(Opcode::LLVMAtomicCmpXchg);
        pub fn atomic_op(self) -> AtomicOp = LLVMGetAtomicRMWBinOp(self) if self.is(Opcode::LLVMAtomicRMW);
        /// Replaces an `atomicrmw` or `cmpxchg` with a plain load and store.
        pub fn lower_atomic(self) = ncpuLowerAtomic(self) if self.is_any(&[Opcode::LLVMAtomicRMW, Opcode::LLVMAtomicCmpXchg]);

        pub fn predicate(self) -> Predicate = LLVMGetICmpPredicate(self) if self.is(Opcode::LLVMICmp);
        pub fn float_predicate(self) -> FloatPredicate = LLVMGetFCmpPredicate(self) if self.is(Opcode::LLVMFCmp);
        pub fn allocated_type(self) -> Type<'ir> = LLVMGetAllocatedType(self) if self.is(Opcode::LLVMAlloca);
        pub fn indexed_type(self) -> Type<'ir> = LLVMGetGEPSourceElementType(self) if self.operation() == Some(Opcode::LLVMGetElementPtr);
        fn incoming_count(self) -> u32 = LLVMCountIncoming(self) if self.is(Opcode::LLVMPHI);
        fn incoming_block(self, index: u32) -> Block<'ir> = LLVMGetIncomingBlock(self, index) if index < self.incoming_count();
        pub fn add_incoming(self, value: Value<'ir>, from: Block<'ir>)
            = LLVMAddIncoming(self, &pointers(&[value]), &pointers(&[from]), 1u32) if self.is(Opcode::LLVMPHI) && value.ty() == self.ty();
        pub(super) fn successor_count(self) -> u32 = LLVMGetNumSuccessors(self) if self.as_terminator().is_some();
        pub(super) fn successor(self, index: u32) -> Block<'ir> = LLVMGetSuccessor(self, index) if index < self.successor_count();
        fn mask_value(self, lane: u32) -> i32 = LLVMGetMaskValue(self, lane) if self.is(Opcode::LLVMShuffleVector) && lane < self.ty().lanes();

        pub fn called_value(self) -> Value<'ir> = LLVMGetCalledValue(self) if self.is(Opcode::LLVMCall);
        pub fn called_type(self) -> Type<'ir> = LLVMGetCalledFunctionType(self) if self.is(Opcode::LLVMCall);
        fn argument_count(self) -> usize = LLVMGetNumArgOperands(self) if self.is(Opcode::LLVMCall);
        pub fn call_convention(self) -> u32 = LLVMGetInstructionCallConv(self) if self.is(Opcode::LLVMCall);
        pub fn set_call_convention(self, convention: u32) = LLVMSetInstructionCallConv(self, convention) if self.is(Opcode::LLVMCall);
        pub fn copy_attributes_from(self, other: Value<'ir>) = ncpuCopyAttributes(self, other) if [self, other].iter().all(|value| value.is(Opcode::LLVMCall)) || [self, other].iter().all(|value| value.as_function().is_some());
        pub fn copy_parameter_attributes_from(self, callee: Function<'ir>) = ncpuCopyParameterAttributes(self, callee) if self.is(Opcode::LLVMCall);
        pub fn remark(self, missed: bool, name: &'static CStr, message: &str)
            = ncpuEmitRemark(self, missed, name, message, message.len(), self.users_location()) if self.is_instruction();
    }

    /// `None` for a value that is no instruction.
    pub fn opcode(self) -> Option<Opcode> {
        self.as_instruction().map(Value::instruction_opcode)
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn is_any(self, opcodes: &[Opcode]) -> bool {
        self.opcode().is_some_and(|opcode| opcodes.contains(&opcode))
    }

    /// The opcode of an instruction or a constant expression.
    pub fn operation(self) -> Option<Opcode> {
        self.opcode().or_else(|| self.as_constant_expression().map(Value::constant_opcode))
    }

    /// Whether this is a load, a store or an atomic.
    pub fn is_access(self) -> bool {
        self.is_any(&[Opcode::LLVMLoad, Opcode::LLVMStore, Opcode::LLVMAtomicRMW, Opcode::LLVMAtomicCmpXchg])
    }

    pub fn function(self) -> Function<'ir> {
        self.block().function()
    }

    pub fn replace_and_erase(self, replacement: Value<'ir>) {
        self.replace_uses_with(replacement);
        self.erase();
    }

    /// The function that this value calls directly, if it is a call.
    pub fn callee(self) -> Option<Function<'ir>> {
        self.is(Opcode::LLVMCall).then(|| self.called_value().as_function())?
    }

    /// The name, without overload suffixes, of the intrinsic that this value calls.
    pub fn intrinsic(self) -> Option<&'static str> {
        self.callee()?.intrinsic_name()
    }

    /// Replaces a call with its callee's body, if LLVM can, and returns the calls that came with it.
    pub fn inline(self) -> Option<Vec<Value<'ir>>> {
        // A copy of an indirect branch would still lead to the blocks of the original.
        if self.callee().expect("only a direct call can be inlined").indirect_branch().is_some() {
            return None;
        }
        let mut is_inlined = false;
        // SAFETY: this is a live call, and the bridge calls `push` with the list that it is given.
        let calls = collect(|list, push| is_inlined = unsafe { ncpuInline(self.raw(), list, push) });
        is_inlined.then_some(calls)
    }

    pub fn arguments(self) -> Vec<Value<'ir>> {
        self.operands().take(self.argument_count()).collect()
    }

    /// A phi's values with their blocks.
    pub fn incoming(self) -> impl Iterator<Item = (Value<'ir>, Block<'ir>)> {
        (0..self.incoming_count())
            .map(move |index| (self.operand(index as usize), self.incoming_block(index)))
    }

    pub fn incoming_from(self, block: Block<'ir>) -> Value<'ir> {
        self.incoming().find(|&(_, from)| from == block).expect("a phi has a value for each edge").0
    }

    /// The source lanes of a `shufflevector`; `None` for a poison lane.
    pub fn shuffle_mask(self) -> Vec<Option<u32>> {
        (0..self.ty().lanes()).map(|lane| u32::try_from(self.mask_value(lane)).ok()).collect()
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn member_path(self) -> Vec<u32> {
        assert!(self.is_any(&[Opcode::LLVMExtractValue, Opcode::LLVMInsertValue]));
        // SAFETY: the instruction is of one of those kinds, so it has that many indices.
        unsafe {
            let count = LLVMGetNumIndices(self.raw()) as usize;
            std::slice::from_raw_parts(LLVMGetIndices(self.raw()), count).to_vec()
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

    /// Tells LLVM that no access of one class ever overlaps an access of another.
    pub fn separate_accesses(classes: &[Vec<Value<'ir>>]) {
        let members = (0..)
            .zip(classes)
            .flat_map(|(class, members)| members.iter().map(move |&access| (access, class)));
        let (accesses, mut numbers): (Vec<Value>, Vec<u32>) = members.unzip();
        assert!(accesses.iter().all(|access| access.is_instruction()));
        if classes.len() > 1 && !accesses.is_empty() {
            // SAFETY: both lists have that length, and each number is below the count of classes.
            unsafe {
                ncpuSeparateAccesses(
                    pointers(&accesses).as_mut_ptr(),
                    numbers.as_mut_ptr(),
                    accesses.len(),
                    classes.len() as u32,
                )
            }
        }
    }

    pub fn keep_fast_math(self, kept: u32) {
        let flags = self.fast_math();
        if flags & !kept != 0 {
            self.clear_fast_math();
            self.set_fast_math_flags(flags & kept);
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
        let file = unsafe { text(LLVMGetDebugLocFilename(self.raw(), &mut length), length as usize) };
        (line != 0).then(|| format!("{file}:{line}"))
    }

    /// The innermost line outside the headers of SYCL and C++, in which every barrier and access of a SYCL kernel lies.
    pub fn users_location(self) -> Option<Location<'ir>> {
        const HEADERS: [&str; 2] = ["include/sycl/", "include/c++/"];
        std::iter::successors(self.location(), |frame| frame.inlined_at()).find(|frame| {
            frame.line() != 0 && !HEADERS.iter().any(|folder| frame.file_name().contains(folder))
        })
    }
}

impl<'ir> Type<'ir> {
    bind! {
        pub(super) fn metadata_kind(self, name: &str) -> u32
            = LLVMGetMDKindIDInContext(self.context(), name, name.len());
    }
}
