//! Reads the metadata that is attached to a function or a variable.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;

use super::Value;
use super::raw::FromRaw;

/// Nodes may form cycles, so those that lie deeper than this read as empty.
const DEPTH: u32 = 3;

/// An operand of a metadata node.
pub enum Operand<'ir> {
    Constant(Value<'ir>),
    Text(String),
    Node(Vec<Operand<'ir>>),
}

impl<'ir> Operand<'ir> {
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Constant(value) = self { value.as_int() } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// # Safety
    /// `raw` is null, a constant or metadata, and lives for `'ir`.
    unsafe fn read(raw: LLVMValueRef, depth: u32) -> Self {
        // SAFETY: the caller's promise. Each call follows the test for the kind that it needs.
        unsafe {
            if !LLVMIsAMDString(raw).is_null() {
                let mut length = 0;
                let start = LLVMGetMDString(raw, &mut length);
                let bytes = std::slice::from_raw_parts(start.cast(), length as usize);
                Self::Text(String::from_utf8_lossy(bytes).into_owned())
            } else if !LLVMIsAConstant(raw).is_null() {
                Self::Constant(Value::from_raw(raw))
            } else if depth > 0 && !LLVMIsAMDNode(raw).is_null() {
                let mut operands = vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(raw) as usize];
                LLVMGetMDNodeOperands(raw, operands.as_mut_ptr());
                Self::Node(operands.into_iter().map(|operand| Self::read(operand, depth - 1)).collect())
            } else {
                Self::Node(Vec::new())
            }
        }
    }
}

impl<'ir> Value<'ir> {
    /// The operands of a function's or a variable's attachment, such as `kernel_arg_name`.
    pub fn attachment(self, kind: &str) -> Option<Vec<Operand<'ir>>> {
        assert!(self.as_function().is_some() || self.as_global().is_some());
        let kind = self.ty().metadata_kind(kind);
        let mut count = 0;
        // SAFETY: the entries are read within their count and then freed; attachments are nodes.
        let node = unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.raw(), &mut count);
            let node = (0..count as u32)
                .find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind)
                .map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMDisposeValueMetadataEntries(entries);
            Operand::read(LLVMMetadataAsValue(self.ty().context(), node?), DEPTH)
        };
        if let Operand::Node(operands) = node { Some(operands) } else { None }
    }
}
