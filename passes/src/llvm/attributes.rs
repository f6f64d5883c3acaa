//! The attributes of functions, calls and their parameters.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMAttributeRef;
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};

use super::raw::{FromRaw, IntoRaw, text};
use super::{Opcode, Type, Value};

/// The attributes at one place of a function or of a call.
#[derive(Clone, Copy)]
pub struct Attributes<'ir> {
    owner: Value<'ir>,
    is_call: bool,
    index: u32,
}

fn attribute_kind(name: &str) -> u32 {
    // SAFETY: the name comes with its length.
    let kind = unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
    assert!(kind != 0, "LLVM has no attribute {name}");
    kind
}

impl<'ir> Value<'ir> {
    fn attributes(self, index: u32) -> Attributes<'ir> {
        assert!(
            self.is(Opcode::LLVMCall) || self.as_function().is_some(),
            "only functions and calls have attributes"
        );
        Attributes { owner: self, is_call: self.is_instruction(), index }
    }

    pub fn function_attributes(self) -> Attributes<'ir> {
        self.attributes(LLVMAttributeFunctionIndex)
    }

    pub fn result_attributes(self) -> Attributes<'ir> {
        self.attributes(LLVMAttributeReturnIndex)
    }

    pub fn parameter_attributes(self, index: usize) -> Attributes<'ir> {
        self.attributes(index as u32 + 1)
    }
}

impl<'ir> Attributes<'ir> {
    fn get(self, name: &str) -> Option<LLVMAttributeRef> {
        let get = if self.is_call { LLVMGetCallSiteEnumAttribute } else { LLVMGetEnumAttributeAtIndex };
        // SAFETY: the owner is alive and of the kind that `get` takes.
        Some(unsafe { get(self.owner.raw(), self.index, attribute_kind(name)) }).filter(|raw| !raw.is_null())
    }

    fn insert(self, attribute: LLVMAttributeRef) {
        let add = if self.is_call { LLVMAddCallSiteAttribute } else { LLVMAddAttributeAtIndex };
        // SAFETY: the owner is alive and of the kind that `add` takes.
        unsafe { add(self.owner.raw(), self.index, attribute) }
    }

    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn number(self, name: &str) -> Option<u64> {
        // SAFETY: the attribute is alive.
        self.get(name).map(|attribute| unsafe { LLVMGetEnumAttributeValue(attribute) })
    }

    /// The type of `byval` and its kin.
    pub fn type_of(self, name: &str) -> Option<Type<'ir>> {
        // SAFETY: the attribute is alive and carries a type.
        self.get(name).map(|attribute| Type::from_raw(unsafe { LLVMGetTypeAttributeValue(attribute) }))
    }

    pub fn add(self, name: &str) {
        self.add_number(name, 0);
    }

    /// Says that a function returns, and touches no memory.
    pub fn add_pure(self) {
        // With no bits set, `memory` is `memory(none)`.
        ["memory", "nounwind", "willreturn"].into_iter().for_each(|name| self.add(name));
    }

    /// Lets a debugger or a profiler walk the stack from any instruction.
    pub fn add_unwind_table(self) {
        const ASYNCHRONOUS: u64 = 2;
        self.add_number("uwtable", ASYNCHRONOUS);
    }

    pub fn add_number(self, name: &str, value: u64) {
        // SAFETY: the context is alive.
        self.insert(unsafe {
            LLVMCreateEnumAttribute(self.owner.ty().context(), attribute_kind(name), value)
        });
    }

    pub fn add_type(self, name: &str, ty: Type<'ir>) {
        // SAFETY: the context and the type are alive.
        self.insert(unsafe { LLVMCreateTypeAttribute(ty.context(), attribute_kind(name), ty.raw()) });
    }

    pub fn remove(self, name: &str) {
        let remove =
            if self.is_call { LLVMRemoveCallSiteEnumAttribute } else { LLVMRemoveEnumAttributeAtIndex };
        // SAFETY: the owner is alive and of the kind that `remove` takes.
        unsafe { remove(self.owner.raw(), self.index, attribute_kind(name)) }
    }

    /// Removes all of LLVM's own attributes but these. String attributes stay.
    pub fn keep_only(self, names: &[&str]) {
        assert!(!self.is_call, "only a function's attributes are listed");
        // SAFETY: the owner is a live function, and the list has room for what LLVM writes.
        unsafe {
            let mut all = vec![
                std::ptr::null_mut();
                LLVMGetAttributeCountAtIndex(self.owner.raw(), self.index) as usize
            ];
            LLVMGetAttributesAtIndex(self.owner.raw(), self.index, all.as_mut_ptr());
            for attribute in all.into_iter().filter(|&attribute| LLVMIsStringAttribute(attribute) == 0) {
                let kind = LLVMGetEnumAttributeKind(attribute);
                if names.iter().all(|name| attribute_kind(name) != kind) {
                    LLVMRemoveEnumAttributeAtIndex(self.owner.raw(), self.index, kind);
                }
            }
        }
    }

    pub fn string(self, key: &str) -> Option<String> {
        let get = if self.is_call { LLVMGetCallSiteStringAttribute } else { LLVMGetStringAttributeAtIndex };
        let mut length = 0;
        // SAFETY: the owner is alive and of the kind that `get` takes; texts come with their lengths.
        unsafe {
            let attribute = get(self.owner.raw(), self.index, key.as_ptr().cast(), key.len() as u32);
            (!attribute.is_null())
                .then(|| text(LLVMGetStringAttributeValue(attribute, &mut length), length as usize))
        }
    }

    pub fn set_string(self, key: &str, value: &str) {
        let (key_length, value_length) = (key.len() as u32, value.len() as u32);
        // SAFETY: the context is alive, and the texts come with their lengths.
        self.insert(unsafe {
            LLVMCreateStringAttribute(
                self.owner.ty().context(),
                key.into_raw(),
                key_length,
                value.into_raw(),
                value_length,
            )
        });
    }

    pub fn remove_string(self, key: &str) {
        let remove =
            if self.is_call { LLVMRemoveCallSiteStringAttribute } else { LLVMRemoveStringAttributeAtIndex };
        // SAFETY: the owner is alive and of the kind that `remove` takes; the key comes with its length.
        unsafe { remove(self.owner.raw(), self.index, key.as_ptr().cast(), key.len() as u32) }
    }
}
