//! Questions for LLVM's analyses, through `queries.cpp`.

use std::ffi::c_void;

use inkwell::llvm_sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use rustc_hash::FxHashMap;

use super::raw::{FromRaw, pointers};
use super::{Block, Function, Machine, MaskedAccess, Opcode, Value};

unsafe extern "C" {
    fn ncpuFindUnrollRequests(
        function: LLVMValueRef,
        list: *mut c_void,
        push: unsafe extern "C" fn(*mut c_void, LLVMBasicBlockRef, u32),
    );
    fn ncpuHashCode(function: LLVMValueRef) -> u64;
    fn ncpuHaveSameCode(one: LLVMValueRef, other: LLVMValueRef) -> bool;
    fn ncpuMayOverlap(function: LLVMValueRef, pairs: *mut LLVMValueRef, count: usize, answers: *mut bool);
    fn ncpuBlockFrequencies(function: LLVMValueRef, frequencies: *mut u64);
    fn ncpuHasMaskedAccess(machine: LLVMTargetMachineRef, access: LLVMValueRef, alignment: u32) -> bool;
    fn ncpuEvaluate(instruction: LLVMValueRef, operands: *mut LLVMValueRef) -> LLVMValueRef;
}

impl<'ir> Function<'ir> {
    /// The header of each loop that has a `#pragma unroll`, with the number of copies that it asks for.
    /// That is `None` if the loop's length is not a constant.
    pub fn unroll_requests(self) -> FxHashMap<Block<'ir>, Option<u32>> {
        unsafe extern "C" fn push(list: *mut c_void, header: LLVMBasicBlockRef, copies: u32) {
            // SAFETY: `list` is the vector below.
            unsafe { (*list.cast::<Vec<(LLVMBasicBlockRef, u32)>>()).push((header, copies)) }
        }
        assert!(!self.is_declaration());
        let mut requests: Vec<(LLVMBasicBlockRef, u32)> = Vec::new();
        // SAFETY: the function has a body, and the vector outlives the call.
        unsafe { ncpuFindUnrollRequests(self.raw(), (&raw mut requests).cast(), push) };
        let wrap = |(header, copies)| (Block::from_raw(header), (copies > 0).then_some(copies));
        requests.into_iter().map(wrap).collect()
    }

    /// Functions with [the same code](Self::has_same_code_as) have the same hash.
    pub fn code_hash(self) -> u64 {
        assert!(!self.is_declaration());
        // SAFETY: the function has a body.
        unsafe { ncpuHashCode(self.raw()) }
    }

    /// Whether either could stand for the other, leaving aside the metadata of the functions themselves.
    pub fn has_same_code_as(self, other: Function<'ir>) -> bool {
        assert!(!self.is_declaration() && !other.is_declaration());
        // SAFETY: both have bodies.
        unsafe { ncpuHaveSameCode(self.raw(), other.raw()) }
    }

    /// For each pair of its loads or stores, whether LLVM's alias analysis lets them access the same memory.
    pub fn may_overlap(self, pairs: &[[Value<'ir>; 2]]) -> Vec<bool> {
        let is_own = |access: &Value| {
            access.is_any(&[Opcode::LLVMLoad, Opcode::LLVMStore]) && access.function() == self
        };
        assert!(!self.is_declaration() && pairs.as_flattened().iter().all(is_own));
        let (mut accesses, mut answers) = (pointers(pairs.as_flattened()), vec![true; pairs.len()]);
        // SAFETY: the accesses are the function's, and there is room for an answer for each two.
        unsafe { ncpuMayOverlap(self.raw(), accesses.as_mut_ptr(), pairs.len(), answers.as_mut_ptr()) };
        answers
    }

    /// How often each block is expected to run, relative to the others.
    pub fn block_frequencies(self) -> FxHashMap<Block<'ir>, u64> {
        assert!(!self.is_declaration());
        let mut frequencies = vec![0; self.blocks().len()];
        // SAFETY: the function has a body, and the vector has room for each of its blocks.
        unsafe { ncpuBlockFrequencies(self.raw(), frequencies.as_mut_ptr()) };
        self.blocks().zip(frequencies).collect()
    }
}

impl<'ir> Value<'ir> {
    /// What this instruction would give for these constant operands, if LLVM can work that out.
    pub fn evaluate(self, operands: &[Value<'ir>]) -> Option<Value<'ir>> {
        assert!(self.is_instruction() && !self.is(Opcode::LLVMPHI) && operands.len() == self.operand_count());
        assert!(self.operands().zip(operands).all(|(own, new)| new.is_constant() && new.ty() == own.ty()));
        // SAFETY: the instruction is alive, and the list has a constant of the right type for each operand.
        FromRaw::from_raw(unsafe { ncpuEvaluate(self.raw(), pointers(operands).as_mut_ptr()) })
    }
}

impl Machine {
    /// Whether the processor has an instruction for a masked access. If not, the code generator expands it into
    /// scalar code for each lane.
    pub fn has_instruction_for(&self, access: Value) -> bool {
        let alignment = MaskedAccess::of(access).expect("the access is masked").alignment;
        // SAFETY: the machine is alive, and the call is to one of the intrinsics that the bridge expects.
        unsafe { ncpuHasMaskedAccess(self.raw(), access.raw(), alignment) }
    }
}
