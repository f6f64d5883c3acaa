//! How a function's result reaches its C caller.
//!
//! If the result holds nothing, the C function returns the code. If it holds a handle or an address, the C function
//! returns that, and has one more parameter, for the code.

use std::ffi::c_void;
use std::ptr;

use ncpu_boundary::{Fault, Out, Parameter, Refusal, Returned};

use super::handle::Handle;
use crate::cl::{CL_INVALID_VALUE, CL_OUT_OF_HOST_MEMORY, CL_SUCCESS, cl_int};
use crate::error::Result;

/// Stands for the API.
pub struct OpenCl;

impl Refusal for OpenCl {
    type Error = cl_int;
    const TOO_SMALL: cl_int = CL_INVALID_VALUE;
}

pub type Reply<'call> = ncpu_boundary::Reply<'call, OpenCl>;

/// A handle that is returned together with a code, which may be a failure.
pub struct Outcome<T>(pub Handle<T>, pub cl_int);

pub trait Created {
    fn with_code(self) -> (*mut c_void, cl_int);
}

impl<T> Created for Handle<T> {
    fn with_code(self) -> (*mut c_void, cl_int) {
        (self.raw(), CL_SUCCESS)
    }
}

impl<T> Created for Outcome<T> {
    fn with_code(self) -> (*mut c_void, cl_int) {
        (self.0.raw(), self.1)
    }
}

impl Created for *mut c_void {
    fn with_code(self) -> (*mut c_void, cl_int) {
        (self, CL_SUCCESS)
    }
}

type Given<T> = std::result::Result<T, Fault>;
/// The place for the code, as the last C parameter.
type Code = (*mut cl_int, ());

#[inline(always)]
fn flatten<T>(result: Given<Result<T>>) -> Result<T> {
    result.unwrap_or_else(|fault| match fault {
        Fault::Panic => Err(CL_OUT_OF_HOST_MEMORY),
        Fault::NullHandle | Fault::NullPointer => Err(CL_INVALID_VALUE),
    })
}

impl Returned<OpenCl, (), cl_int> for Result {
    #[inline(always)]
    unsafe fn give(result: Given<Self>, (): ()) -> cl_int {
        flatten(result).err().unwrap_or(CL_SUCCESS)
    }
}

impl<T: Created> Returned<OpenCl, Code, *mut c_void> for Result<T> {
    unsafe fn give(result: Given<Self>, (code, ()): Code) -> *mut c_void {
        let (created, status) = flatten(result).map_or_else(|status| (ptr::null_mut(), status), T::with_code);
        // SAFETY: the caller's promise.
        unsafe { Out::new(code) }.set(status);
        created
    }
}

/// For the few functions that have no code at all, such as `clSVMAlloc`.
impl Returned<OpenCl, (), *mut c_void> for *mut c_void {
    unsafe fn give(result: Given<Self>, (): ()) -> Self {
        result.unwrap_or(ptr::null_mut())
    }
}

impl Returned<OpenCl, (), ()> for () {
    unsafe fn give(_: Given<()>, (): ()) {}
}

/// All the remaining C parameters but the place for the code. The function has no use for them.
pub struct UpToCode;

impl<Raw: EndsInCode> Parameter<'_, Raw> for UpToCode {
    type Rest = Code;

    unsafe fn take(raw: Raw) -> (Given<Self>, Code) {
        (Ok(Self), raw.last())
    }
}

pub trait EndsInCode {
    fn last(self) -> Code;
}

impl EndsInCode for Code {
    fn last(self) -> Code {
        self
    }
}

impl<First, Others: EndsInCode> EndsInCode for (First, Others) {
    fn last(self) -> Code {
        self.1.last()
    }
}
