//! The arguments that have been set on a kernel, kept in the form that a launch takes.

use ncpu_runtime::Argument;
use ncpu_runtime::abi::ArgumentKind;

use crate::memory::{Address, Memory};

/// A front end may note with a `Label` where a pointer came from, and decide at the launch whether it is still usable.
pub struct Arguments<Label> {
    /// Those that are values point into `slots`.
    list: Box<[Argument]>,
    slots: Box<[Slot<Label>]>,
}

#[derive(Clone)]
struct Slot<Label> {
    kind: ArgumentKind,
    /// Empty for the other kinds.
    value: Box<[u8]>,
    local_bytes: usize,
    /// `None` until it has been set.
    label: Option<Label>,
}

/// Why an argument was refused. It has then not been set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mismatch {
    Index,
    Kind,
    Size,
}

impl<Label: Default> Arguments<Label> {
    /// Takes each parameter's kind and size.
    pub fn new(parameters: impl IntoIterator<Item = (ArgumentKind, usize)>) -> Self {
        let slot = |(kind, size)| {
            let value = vec![0; if kind == ArgumentKind::Value { size } else { 0 }].into();
            Slot { kind, value, local_bytes: 0, label: None }
        };
        Self::of(parameters.into_iter().map(slot).collect(), |_| Argument::local(0))
    }

    #[inline]
    pub fn kind(&self, index: u32) -> Result<ArgumentKind, Mismatch> {
        Ok(self.slots.get(index as usize).ok_or(Mismatch::Index)?.kind)
    }

    #[inline]
    pub fn set_value(&mut self, index: u32, bytes: &[u8]) -> Result<(), Mismatch> {
        self.set_labelled_value(index, bytes, Label::default())
    }

    /// For a value that holds a pointer, as an image does.
    #[inline]
    pub fn set_labelled_value(&mut self, index: u32, bytes: &[u8], label: Label) -> Result<(), Mismatch> {
        let slot = self.slot(index, ArgumentKind::Value)?;
        if bytes.len() != slot.value.len() {
            return Err(Mismatch::Size);
        }
        slot.value.copy_from_slice(bytes);
        slot.label = Some(label);
        self.list[index as usize] = Argument::value(&*slot.value);
        Ok(())
    }

    #[inline]
    pub fn set_pointer(&mut self, index: u32, address: Address, label: Label) -> Result<(), Mismatch> {
        self.slot(index, ArgumentKind::Pointer)?.label = Some(label);
        self.list[index as usize] = Argument::pointer(address.pointer());
        Ok(())
    }

    /// As [`set_pointer`](Self::set_pointer), for the start of a buffer.
    #[inline]
    pub fn set_buffer(
        &mut self,
        index: u32,
        memory: Memory,
        is_read_only: bool,
        label: Label,
    ) -> Result<(), Mismatch> {
        self.slot(index, ArgumentKind::Pointer)?.label = Some(label);
        self.list[index as usize] = Argument::buffer(memory.span(), is_read_only);
        Ok(())
    }

    #[inline]
    pub fn set_local(&mut self, index: u32, bytes: usize) -> Result<(), Mismatch> {
        let slot = self.slot(index, ArgumentKind::Local)?;
        (slot.local_bytes, slot.label) = (bytes, Some(Label::default()));
        self.list[index as usize] = Argument::local(bytes);
        Ok(())
    }

    #[inline]
    fn slot(&mut self, index: u32, kind: ArgumentKind) -> Result<&mut Slot<Label>, Mismatch> {
        let slot = self.slots.get_mut(index as usize).ok_or(Mismatch::Index)?;
        if slot.kind == kind { Ok(slot) } else { Err(Mismatch::Kind) }
    }
}

impl<Label> Arguments<Label> {
    fn of(slots: Box<[Slot<Label>]>, other: impl Fn(usize) -> Argument) -> Self {
        let argument = |(index, slot): (usize, &Slot<Label>)| match slot.kind {
            ArgumentKind::Value => Argument::value(&*slot.value),
            ArgumentKind::Pointer | ArgumentKind::Local => other(index),
        };
        Self { list: slots.iter().enumerate().map(argument).collect(), slots }
    }

    /// A failure gives the index of the first that is unset or unusable, and its label if it is set.
    #[inline(always)]
    pub(crate) fn complete(
        &self,
        is_usable: impl Fn(&Label) -> bool,
    ) -> Result<&[Argument], (usize, Option<&Label>)> {
        match self.slots.iter().position(|slot| !slot.label.as_ref().is_some_and(&is_usable)) {
            None => Ok(&self.list),
            Some(index) => Err((index, self.slots[index].label.as_ref())),
        }
    }

    /// Those of the arguments that are set.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.slots.iter().filter_map(|slot| slot.label.as_ref())
    }

    #[inline]
    pub fn local_bytes(&self) -> u64 {
        self.slots.iter().map(|slot| slot.local_bytes as u64).fold(0, u64::saturating_add)
    }
}

impl<Label: Clone> Clone for Arguments<Label> {
    fn clone(&self) -> Self {
        Self::of(self.slots.clone(), |index| self.list[index])
    }
}
