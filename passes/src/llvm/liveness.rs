//! Tells whether a handle's value has been erased, in a build with the feature `check-handles`.
//!
//! The bridge gives each value a serial number when a handle on it is first made, and LLVM tells the bridge when
//! the value goes. A handle keeps the number, so it is caught even if a new value has taken the same address.

use std::ffi::c_void;

use super::bridge::{ncpuSerialOf, ncpuWatch};

const IS_CHECKED: bool = cfg!(feature = "check-handles");

/// What a handle remembers of the object that it was made for.
pub trait Life {
    fn of(object: *mut c_void) -> Self;
    fn check(self, object: *mut c_void);
}

/// For what lasts as long as its owner, such as a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lasting;

impl Life for Lasting {
    fn of(_: *mut c_void) -> Lasting {
        Lasting
    }

    fn check(self, _: *mut c_void) {}
}

/// For a value or a block. It holds the serial number if handles are checked, and nothing otherwise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Erasable([u64; IS_CHECKED as usize]);

impl Life for Erasable {
    fn of(value: *mut c_void) -> Erasable {
        // SAFETY: LLVM has just given us the value.
        Erasable(std::array::from_fn(|_| unsafe { ncpuWatch(value.cast()) }))
    }

    fn check(self, value: *mut c_void) {
        for serial in self.0 {
            // SAFETY: the bridge only looks the address up.
            assert!(unsafe { ncpuSerialOf(value.cast()) } == serial, "a value is used after it was erased");
        }
    }
}
