//! Metadata, apart from debug information.

use std::ffi::CStr;
use std::ptr;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use inkwell::llvm_sys::prelude::*;

use super::{Ir, Value};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Metadata(pub(super) LLVMMetadataRef);

impl Value {
    pub fn as_metadata(self) -> Metadata {
        // SAFETY: the value is live.
        Metadata(unsafe { LLVMValueAsMetadata(self.0) })
    }
}

impl Ir<'_> {
    pub fn text(&self, text: &str) -> Metadata {
        // SAFETY: the context is live, and LLVM copies the text.
        Metadata(unsafe { LLVMMDStringInContext2(self.context, text.as_ptr().cast(), text.len()) })
    }

    pub fn number(&self, number: u32) -> Metadata {
        self.i32(number).as_metadata()
    }

    pub fn node(&self, items: &[Metadata]) -> Metadata {
        // SAFETY: the items are live, and LLVM only reads the list.
        Metadata(unsafe { LLVMMDNodeInContext2(self.context, items.as_ptr().cast_mut().cast(), items.len()) })
    }

    /// A node whose first item is itself, which makes it equal to no other.
    pub fn distinct_node(&self, items: &[Metadata]) -> Metadata {
        // SAFETY: the placeholder is replaced, and so freed, just once. A node that refers to itself stays in place.
        unsafe {
            let placeholder = LLVMTemporaryMDNode(self.context, ptr::null_mut(), 0);
            let node = self.node(&[&[Metadata(placeholder)], items].concat());
            LLVMMetadataReplaceAllUsesWith(placeholder, node.0);
            node
        }
    }

    /// Attaches a node of `items` to an instruction, a function or a variable.
    pub fn attach(&self, value: Value, kind: &str, items: &[Metadata]) {
        self.attach_node(value, kind, self.node(items));
    }

    /// `node` must come from `node` or `distinct_node`.
    pub fn attach_node(&self, value: Value, kind: &str, node: Metadata) {
        // SAFETY: all handles are live, and each is of the kind that its function takes.
        unsafe {
            let kind = LLVMGetMDKindIDInContext(self.context, kind.as_ptr().cast(), kind.len() as u32);
            let wrapped = Value(LLVMMetadataAsValue(self.context, node.0));
            assert!(wrapped.is_a(LLVMIsAMDNode), "only a node can be attached");
            if value.is_a(LLVMIsAInstruction) {
                LLVMSetMetadata(value.0, kind, wrapped.0);
            } else if value.is_a(LLVMIsAGlobalObject) {
                LLVMGlobalSetMetadata(value.0, kind, node.0);
            }
        }
    }

    pub fn add_named_node(&self, name: &CStr, items: &[Metadata]) {
        // SAFETY: the module and the node are live.
        unsafe {
            let node = LLVMMetadataAsValue(self.context, self.node(items).0);
            LLVMAddNamedMetadataOperand(self.module, name.as_ptr(), node);
        }
    }
}
