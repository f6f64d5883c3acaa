//! Makes a C function of a Rust function that returns a `Result`.
//!
//! If the result holds nothing, the C function returns the code. If it holds a handle or an address, the C
//! function returns that, and has one more parameter, for the code. No panic gets out.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Address, Handle, Out};
use crate::cl::{CL_OUT_OF_HOST_MEMORY, CL_SUCCESS, cl_int};
use crate::error::Result;

/// A handle that is returned together with a code, which may be a failure.
pub struct Outcome<T>(pub Handle<T>, pub cl_int);

/// `Signature` only tells the implementations apart.
pub trait Entry<Signature>: Copy {
    fn address(self) -> *const ();
}

pub trait Created {
    fn with_code(self) -> (usize, cl_int);
}

impl<T> Created for Handle<T> {
    fn with_code(self) -> (usize, cl_int) {
        (self.address(), CL_SUCCESS)
    }
}

impl<T> Created for Outcome<T> {
    fn with_code(self) -> (usize, cl_int) {
        (self.0.address(), self.1)
    }
}

impl Created for Address {
    fn with_code(self) -> (usize, cl_int) {
        (self.0, CL_SUCCESS)
    }
}

/// The one value of a function's own type.
fn function<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0, "an entry must be a function item, not a pointer or a closure") };
    // SAFETY: the type has no bytes, and `Entry::address` was given a value of it, which can be copied.
    unsafe { std::mem::zeroed() }
}

#[inline]
fn guard<T>(body: impl FnOnce() -> T) -> Option<T> {
    // A panic has printed its own message.
    catch_unwind(AssertUnwindSafe(body)).ok()
}

macro_rules! entries {
    () => { entries!(@arity); };
    ($first:ident $($rest:ident)*) => { entries!(@arity $first $($rest)*); entries!($($rest)*); };
    (@arity $($T:ident)*) => {
        impl<F: Fn($($T),*) -> Result + Copy, $($T),*> Entry<(($($T,)*), cl_int)> for F {
            fn address(self) -> *const () {
                extern "C" fn entry<F: Fn($($T),*) -> Result + Copy, $($T),*>($($T: $T),*) -> cl_int {
                    let result = guard(|| function::<F>()($($T),*)).unwrap_or(Err(CL_OUT_OF_HOST_MEMORY));
                    result.err().unwrap_or(CL_SUCCESS)
                }
                entry::<F, $($T),*> as *const ()
            }
        }

        impl<F: Fn($($T),*) -> Result<R> + Copy, R: Created, $($T),*> Entry<(($($T,)*), (R,))> for F {
            fn address(self) -> *const () {
                extern "C" fn entry<F: Fn($($T),*) -> Result<R> + Copy, R: Created, $($T),*>(
                    $($T: $T,)* code: Out<cl_int>
                ) -> usize {
                    let result = guard(|| function::<F>()($($T),*)).unwrap_or(Err(CL_OUT_OF_HOST_MEMORY));
                    let (created, status) = result.map_or_else(|status| (0, status), R::with_code);
                    code.set(status);
                    created
                }
                entry::<F, R, $($T),*> as *const ()
            }
        }

        // The few functions that have no code at all, such as `clSVMAlloc`.
        impl<F: Fn($($T),*) -> Address + Copy, $($T),*> Entry<(($($T,)*), Address)> for F {
            fn address(self) -> *const () {
                extern "C" fn entry<F: Fn($($T),*) -> Address + Copy, $($T),*>($($T: $T),*) -> Address {
                    guard(|| function::<F>()($($T),*)).unwrap_or_default()
                }
                entry::<F, $($T),*> as *const ()
            }
        }
    };
}

#[allow(non_snake_case)]
const _: () = {
    entries!(A B C D E G H I J K L M N O);
};
