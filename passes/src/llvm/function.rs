//! Functions and their blocks.

use std::ffi::c_void;
use std::ops::Deref;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMGetSubprogram, LLVMSetSubprogram};
use inkwell::llvm_sys::prelude::LLVMBasicBlockRef;
use inkwell::llvm_sys::{LLVMBasicBlock, LLVMValue};

use super::bridge::*;
use super::raw::{FromRaw, IntoRaw, c_string, handle, list, pointers};
use super::{Location, Module, Opcode, Subprogram, Value};

handle!(Function, LLVMValue, Erasable);
handle!(Block, LLVMBasicBlock, Erasable);

impl<'ir> Deref for Function<'ir> {
    type Target = Value<'ir>;

    fn deref(&self) -> &Value<'ir> {
        // SAFETY: `handle!` gives both one layout, and a function is a value.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

/// A block of a natural loop.
pub struct LoopMember<'ir> {
    pub block: Block<'ir>,
    /// The header of the innermost loop that holds the block.
    pub header: Block<'ir>,
    /// The header of the loop around that one.
    pub outer: Option<Block<'ir>>,
}

impl<'ir> Function<'ir> {
    bind! {
        pub fn module(self) -> Module<'ir> = LLVMGetGlobalParent(self);
        pub fn parameter_count(self) -> usize = LLVMCountParams(self);
        pub fn parameter(self, index: usize) -> Value<'ir> = LLVMGetParam(self, index) if index < self.parameter_count();
        pub fn convention(self) -> u32 = LLVMGetFunctionCallConv(self);
        pub fn set_convention(self, convention: u32) = LLVMSetFunctionCallConv(self, convention);
        pub fn entry(self) -> Block<'ir> = LLVMGetEntryBasicBlock(self) if !self.is_declaration();
        fn first_block(self) -> Option<Block<'ir>> = LLVMGetFirstBasicBlock(self);
        pub fn append_block(self, name: &str) -> Block<'ir>
            = LLVMAppendBasicBlockInContext(self.ty().context(), self, &c_string(name));
        pub fn erase_function(self) = LLVMDeleteFunction(self) if !self.is_still_needed();
        pub(super) fn next_function(self) -> Option<Function<'ir>> = LLVMGetNextFunction(self);
        pub fn set_prefix(self, data: Value<'ir>) = LLVMSetPrefixData(self, data) if data.is_constant();
        pub fn subprogram(self) -> Option<Subprogram<'ir>> = LLVMGetSubprogram(self);
        pub fn set_subprogram(self, subprogram: Option<Subprogram<'ir>>) = LLVMSetSubprogram(self, subprogram);
        /// Lets code of the subprogram `model` be inlined here. Gives a location for the calls.
        pub fn add_artificial_subprogram(self, model: Subprogram<'ir>) -> Location<'ir>
            = ncpuAddArtificialSubprogram(self, model);
        /// Takes the blocks, attributes and metadata of `other`, whose parameters are a prefix of ours.
        pub fn take_body(self, other: Function<'ir>) = ncpuMoveBody(self, other) if self.is_declaration() && other.parameter_count() <= self.parameter_count();
        pub fn attach(self, kind: &str, node: Value<'ir>) = LLVMGlobalSetMetadata(self, self.ty().metadata_kind(kind), node.as_metadata());
        pub fn copy_attachments_from(self, other: Function<'ir>) = ncpuCopyAttachments(self, other);
        /// Says that an `i64` result lies in `first..end`.
        pub fn set_result_range(self, first: u64, end: u64) = ncpuSetRange(self, 0u32, first, end);
        pub fn set_parameter_range(self, index: usize, first: u64, end: u64) = ncpuSetRange(self, index + 1, first, end) if index < self.parameter_count();
        pub fn remove_unreachable_blocks(self) = ncpuRemoveUnreachableBlocks(self) if !self.is_declaration();
        fn intrinsic_id(self) -> u32 = LLVMGetIntrinsicID(self);
        /// Whether this intrinsic has an overload that treats each lane of a vector alone.
        pub fn is_elementwise(self) -> bool = ncpuIsElementwise(self);
        /// Whether that overload keeps this argument scalar.
        pub fn keeps_scalar(self, argument: usize) -> bool = ncpuStaysScalar(self, argument);
    }

    pub fn parameters(self) -> impl Iterator<Item = Value<'ir>> {
        (0..self.parameter_count()).map(move |index| self.parameter(index))
    }

    pub fn blocks(self) -> std::vec::IntoIter<Block<'ir>> {
        list(self.first_block(), Block::next_block)
    }

    /// A snapshot, so the function may change during the walk.
    pub fn instructions(self) -> std::vec::IntoIter<Value<'ir>> {
        self.blocks().flat_map(Block::instructions).collect::<Vec<_>>().into_iter()
    }

    /// A terminator whose targets are addresses, as of a computed `goto`.
    pub fn indirect_branch(self) -> Option<Value<'ir>> {
        self.blocks()
            .map(Block::terminator)
            .find(|last| last.is_any(&[Opcode::LLVMIndirectBr, Opcode::LLVMCallBr]))
    }

    /// The calls that have this function as their callee.
    pub fn calls(self) -> impl Iterator<Item = Value<'ir>> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.users().filter(move |&user| user.callee() == Some(self) && seen.insert(user))
    }

    fn is_still_needed(self) -> bool {
        self.remove_dead_constant_users();
        self.users().any(|user| !user.is_instruction() || user.function() != self)
    }

    pub fn is_address_taken(self) -> bool {
        self.remove_dead_constant_users();
        let mut users = self.users().filter(|user| user.as_block_address().is_none());
        users.any(|user| user.callee() != Some(self) || user.arguments().contains(&self))
    }

    /// An intrinsic's name without overload suffixes.
    pub fn intrinsic_name(self) -> Option<&'static str> {
        let id = Some(self.intrinsic_id()).filter(|&id| id != 0)?;
        let mut length = 0;
        // SAFETY: the id is valid, and its name is ASCII in a static table.
        Some(unsafe {
            let name = LLVMIntrinsicGetName(id, &mut length);
            std::str::from_utf8_unchecked(std::slice::from_raw_parts(name.cast(), length))
        })
    }

    /// The operands of a metadata attachment, such as `reqd_work_group_size`, that are integers.
    pub fn metadata_integers(self, kind: &str) -> Option<Vec<i64>> {
        Some(self.attachment(kind)?.iter().filter_map(|operand| operand.as_int()).collect())
    }

    /// Drops all other kinds of metadata from the instructions. Debug locations stay.
    pub fn keep_only_metadata(self, kinds: &[&str]) {
        let kinds: Vec<u32> = kinds.iter().map(|kind| self.ty().metadata_kind(kind)).collect();
        for instruction in self.instructions() {
            // SAFETY: the instruction is alive, and the list comes with its length.
            unsafe { ncpuKeepOnlyMetadata(instruction.into_raw(), kinds.as_ptr(), kinds.len()) }
        }
    }

    /// Copies blocks of a function with the same parameters into this one, and returns the copies.
    /// Each value of `replacements` is replaced with its partner.
    pub fn clone_blocks(
        self,
        blocks: &[Block<'ir>],
        replacements: &[(Value<'ir>, Value<'ir>)],
    ) -> Vec<Block<'ir>> {
        assert!(blocks[0].function().parameter_count() == self.parameter_count());
        let mut copies: Vec<LLVMBasicBlockRef> = pointers(blocks);
        let (outside, inside): (Vec<Value>, Vec<Value>) = replacements.iter().copied().unzip();
        // SAFETY: each list comes with its length, and only `copies` is written.
        unsafe {
            ncpuCloneBlocks(
                self.raw(),
                copies.as_mut_ptr(),
                copies.len(),
                pointers(&outside).as_mut_ptr(),
                pointers(&inside).as_mut_ptr(),
                replacements.len(),
            );
        }
        copies.into_iter().map(Block::from_raw).collect()
    }

    pub fn loop_members(self) -> Vec<LoopMember<'ir>> {
        type Raw = LLVMBasicBlockRef;
        unsafe extern "C" fn push(list: *mut c_void, block: Raw, header: Raw, outer: Raw) {
            // SAFETY: `list` is the vector below.
            unsafe { (*list.cast::<Vec<[Raw; 3]>>()).push([block, header, outer]) }
        }
        assert!(!self.is_declaration());
        let mut members: Vec<[Raw; 3]> = Vec::new();
        // SAFETY: the function has a body, and the vector outlives the call.
        unsafe { ncpuFindLoops(self.raw(), (&raw mut members).cast(), push) };
        let wrap = |[block, header, outer]: [Raw; 3]| LoopMember {
            block: Block::from_raw(block),
            header: Block::from_raw(header),
            outer: FromRaw::from_raw(outer),
        };
        members.into_iter().map(wrap).collect()
    }
}

impl<'ir> Block<'ir> {
    bind! {
        pub fn function(self) -> Function<'ir> = LLVMGetBasicBlockParent(self);
        pub fn as_value(self) -> Value<'ir> = LLVMBasicBlockAsValue(self);
        fn next_block(self) -> Option<Block<'ir>> = LLVMGetNextBasicBlock(self);
        pub fn first(self) -> Option<Value<'ir>> = LLVMGetFirstInstruction(self);
        pub fn terminator(self) -> Value<'ir> = LLVMGetBasicBlockTerminator(self);
        /// Puts an empty block on the way from this one to `to`.
        pub fn split_edge(self, to: Block<'ir>) -> Block<'ir> = ncpuSplitEdge(self, to) if self.successors().contains(&to);
        pub fn move_after(self, other: Block<'ir>) = LLVMMoveBasicBlockAfter(self, other);
    }

    /// A snapshot, so the block may change during the walk.
    pub fn instructions(self) -> std::vec::IntoIter<Value<'ir>> {
        list(self.first(), Value::next)
    }

    pub fn phis(self) -> impl Iterator<Item = Value<'ir>> {
        std::iter::successors(self.first(), |value| value.next())
            .take_while(|value| value.is(Opcode::LLVMPHI))
    }

    pub fn first_non_phi(self) -> Value<'ir> {
        let after_phis = self.phis().last().map_or(self.first(), Value::next);
        after_phis.expect("a block ends in a terminator")
    }

    pub fn successors(self) -> Vec<Block<'ir>> {
        let terminator = self.terminator();
        (0..terminator.successor_count()).map(|index| terminator.successor(index)).collect()
    }

    pub fn predecessors(self) -> impl Iterator<Item = Block<'ir>> {
        self.as_value().users().filter_map(Value::as_instruction).map(Value::block)
    }

    /// What the block's branch or switch decides on.
    pub fn condition(self) -> Option<Value<'ir>> {
        let terminator = self.terminator();
        (terminator.successor_count() > 1).then(|| terminator.operand(0))
    }
}
