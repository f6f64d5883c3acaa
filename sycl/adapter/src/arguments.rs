//! The arguments that have been set on a kernel, kept in the form that a launch takes.

use std::cell::Cell;

use ncpu_runtime::Argument;
use ncpu_runtime::abi::{self, argument_kind};

use crate::buffer::{Buffer, MISALIGNED};
use crate::ffi::{Result, failure};
use crate::ur::*;

pub struct Arguments {
    list: Box<[Cell<Argument>]>,
    slots: Box<[Slot]>,
}

// SAFETY: each parameter has its own cells, and launches only read them. To set one parameter from two
// threads, or during a submission, is the caller's race: the SYCL library holds a lock for the kernel from the
// first argument until the launch has been submitted, which copies them all.
// A second lock here would add 5% to a small launch.
unsafe impl Sync for Arguments {}

struct Slot {
    kind: u32,
    /// A value parameter's bytes, to which its entry in the list points.
    value: Box<[Cell<u8>]>,
    state: Cell<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unset,
    Set,
    /// It was given a misaligned sub-buffer.
    Misaligned,
}

impl Arguments {
    pub fn new(parameters: &[abi::Argument]) -> Self {
        let slot = |parameter: &abi::Argument| {
            let size = if parameter.kind == argument_kind::VALUE { parameter.size as usize } else { 0 };
            Slot {
                kind: parameter.kind,
                value: vec![Cell::new(0); size].into(),
                state: Cell::new(State::Unset),
            }
        };
        Self {
            list: vec![Cell::new(Argument::local(0)); parameters.len()].into(),
            slots: parameters.iter().map(slot).collect(),
        }
    }

    /// The launch checks that the argument suits its parameter.
    #[inline]
    pub fn set(&self, index: u32, argument: Argument) -> Result {
        self.slot(index)?.state.set(State::Set);
        self.list[index as usize].set(argument);
        Ok(())
    }

    pub fn set_buffer(&self, index: u32, buffer: &Buffer) -> Result {
        match buffer.span() {
            Ok(span) => self.set(index, Argument::pointer(span.address())),
            Err(_) => self.slot(index).map(|slot| slot.state.set(State::Misaligned)),
        }
    }

    pub fn set_value(&self, index: u32, bytes: &[u8]) -> Result {
        let slot = self.slot(index)?;
        let argument = match (slot.kind, bytes.try_into()) {
            (argument_kind::VALUE, _) if bytes.len() == slot.value.len() => {
                slot.value.iter().zip(bytes).for_each(|(kept, &byte)| kept.set(byte));
                Argument::value(&*slot.value)
            }
            // The SYCL library passes some pointers by value.
            (argument_kind::POINTER, Ok(address)) => {
                Argument::pointer(std::ptr::with_exposed_provenance::<u8>(usize::from_ne_bytes(address)))
            }
            _ => {
                let size = bytes.len();
                return Err(failure!(
                    UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
                    "the kernel's parameter {index} does not take a value of {size} bytes"
                ));
            }
        };
        self.set(index, argument)
    }

    #[inline(always)]
    pub fn all(&self) -> Result<&[Argument]> {
        match self.slots.iter().position(|slot| slot.state.get() != State::Set) {
            // SAFETY: a cell has the layout of its value, and nobody sets an argument during a launch.
            None => Ok(unsafe { &*(std::ptr::from_ref(&*self.list) as *const [Argument]) }),
            Some(index) if self.slots[index].state.get() == State::Misaligned => Err(MISALIGNED),
            Some(index) => {
                Err(failure!(UR_RESULT_ERROR_INVALID_ARGUMENT, "the kernel's argument {index} is not set"))
            }
        }
    }

    fn slot(&self, index: u32) -> Result<&Slot> {
        let count = self.slots.len();
        self.slots.get(index as usize).ok_or_else(|| {
            failure!(
                UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
                "the kernel has {count} parameters, so none has index {index}"
            )
        })
    }
}
