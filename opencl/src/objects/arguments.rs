//! The arguments that have been set on a kernel, kept in the form that a launch takes.

use std::sync::{Arc, Weak};

use ncpu_runtime::Argument;

use super::{Buffer, Reach};
use crate::ffi::{Address, Object};

/// What the user gives one parameter.
pub enum Binding<'call> {
    Value(&'call [u8]),
    Pointer(Address),
    /// A kernel does not keep its buffers alive.
    Buffer(Address, Weak<Object<Buffer>>),
    Local(usize),
}

#[derive(Clone)]
enum Slot {
    Unset,
    Value(Vec<u8>),
    Pointer,
    Buffer(Weak<Object<Buffer>>),
    Local(usize),
}

pub struct Arguments {
    /// Those that are values point into `slots`.
    list: Vec<Argument>,
    slots: Vec<Slot>,
    pub reach: Arc<Reach>,
}

impl Arguments {
    pub fn new(count: usize) -> Self {
        Self { list: vec![Argument::local(0); count], slots: vec![Slot::Unset; count], reach: Arc::default() }
    }

    pub fn set(&mut self, index: usize, binding: Binding) {
        let slot = &mut self.slots[index];
        (self.list[index], *slot) = match binding {
            Binding::Value(bytes) => {
                let mut copy = if let Slot::Value(old) = slot { std::mem::take(old) } else { Vec::new() };
                bytes.clone_into(&mut copy);
                (Argument::value(copy.as_slice()), Slot::Value(copy))
            }
            Binding::Pointer(address) => (Argument::pointer(address.pointer()), Slot::Pointer),
            Binding::Buffer(address, buffer) => (Argument::pointer(address.pointer()), Slot::Buffer(buffer)),
            Binding::Local(size) => (Argument::local(size), Slot::Local(size)),
        };
    }

    /// `None` unless all have been set, and no buffer among them has been destroyed.
    #[inline]
    pub fn complete(&self) -> Option<&[Argument]> {
        let is_usable = |slot: &Slot| match slot {
            Slot::Unset => false,
            Slot::Buffer(buffer) => buffer.strong_count() > 0,
            _ => true,
        };
        self.slots.iter().all(is_usable).then_some(&self.list)
    }

    #[inline]
    pub fn local_bytes(&self) -> u64 {
        let sizes = self.slots.iter().map(|slot| if let Slot::Local(size) = slot { *size as u64 } else { 0 });
        sizes.fold(0, u64::saturating_add)
    }
}

impl Clone for Arguments {
    fn clone(&self) -> Self {
        let mut copy =
            Self { list: self.list.clone(), slots: self.slots.clone(), reach: Arc::clone(&self.reach) };
        for (argument, slot) in copy.list.iter_mut().zip(&copy.slots) {
            if let Slot::Value(bytes) = slot {
                *argument = Argument::value(bytes.as_slice());
            }
        }
        copy
    }
}
