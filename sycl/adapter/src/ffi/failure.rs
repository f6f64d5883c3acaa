//! How a call fails.
//!
//! The SYCL library asks for our message only after `UR_RESULT_ERROR_ADAPTER_SPECIFIC`. So a failure that
//! it must recognise is a bare code, and one that a person must understand is a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use ncpu_boundary::{Fault, Refusal, Returned};

use crate::ur::*;

#[derive(Debug)]
pub enum Failure {
    Code(ur_result_t),
    /// The code that comes closest, and what to tell the user.
    Explained(ur_result_t, String),
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Builds a [`Failure`] from a code and, if it is to be explained, a format string.
macro_rules! failure {
    ($code:expr) => { $crate::ffi::Failure::Code($code) };
    ($code:expr, $($message:tt)+) => { $crate::ffi::Failure::Explained($code, format!($($message)+)) };
}
pub(crate) use failure;

pub const UNKNOWN_QUERY: Result = Err(failure!(UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION));

/// Stands for the API.
pub struct Ur;

impl Refusal for Ur {
    type Error = Failure;
    const TOO_SMALL: Failure = failure!(UR_RESULT_ERROR_INVALID_SIZE);
}

pub type Reply<'call> = ncpu_boundary::Reply<'call, Ur>;

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        failure!(match fault {
            Fault::NullHandle => UR_RESULT_ERROR_INVALID_NULL_HANDLE,
            Fault::NullPointer => UR_RESULT_ERROR_INVALID_NULL_POINTER,
            Fault::Panic => UR_RESULT_ERROR_UNKNOWN,
        })
    }
}

impl From<ncpu_runtime::Error> for Failure {
    fn from(error: ncpu_runtime::Error) -> Self {
        use ncpu_runtime::ErrorKind::*;
        let code = match error.kind() {
            KernelNotFound => UR_RESULT_ERROR_INVALID_KERNEL_NAME,
            Library | KernelFormat | CpuFeatures => UR_RESULT_ERROR_INVALID_BINARY,
            ArgumentCount | Argument => UR_RESULT_ERROR_INVALID_ARGUMENT,
            Dimensions => UR_RESULT_ERROR_INVALID_WORK_DIMENSION,
            GlobalSize => UR_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION,
            LocalSize => UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE,
            LocalMemory => UR_RESULT_ERROR_OUT_OF_RESOURCES,
            OutOfMemory => UR_RESULT_ERROR_OUT_OF_HOST_MEMORY,
            InvalidValue | Setting => UR_RESULT_ERROR_INVALID_VALUE,
        };
        failure!(code, "{error}")
    }
}

impl From<ncpu_runtime::Failure> for Failure {
    fn from(failure: ncpu_runtime::Failure) -> Self {
        match failure {
            ncpu_runtime::Failure::Error(error) => error.into(),
            other => failure!(UR_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS, "{other}"),
        }
    }
}

/// The SYCL library turns these bare codes into a null pointer or `errc::memory_allocation`.
pub fn allocation_failure(error: ncpu_runtime::Error) -> Failure {
    match error.kind() {
        ncpu_runtime::ErrorKind::OutOfMemory => failure!(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY),
        _ => failure!(UR_RESULT_ERROR_UNSUPPORTED_ALIGNMENT),
    }
}

thread_local! {
    static LAST: RefCell<(ur_result_t, CString)> = RefCell::default();
}

impl Returned<Ur, (), ur_result_t> for Result {
    #[inline(always)]
    unsafe fn give(result: std::result::Result<Self, Fault>, (): ()) -> ur_result_t {
        result.unwrap_or_else(|fault| Err(fault.into())).map_or_else(report, |()| UR_RESULT_SUCCESS)
    }
}

#[cold]
fn report(failure: Failure) -> ur_result_t {
    match failure {
        Failure::Code(code) => code,
        Failure::Explained(code, message) => {
            // The SYCL library goes on with its own text on the same line.
            let message = CString::new(format!("ncpu: {message}\n")).unwrap_or_default();
            let kept = LAST.try_with(|last| last.replace((code, message)));
            kept.map_or(code, |_| UR_RESULT_ERROR_ADAPTER_SPECIFIC)
        }
    }
}

/// This thread's latest explained failure. The message lasts until the next.
pub fn last_failure() -> (ur_result_t, *const c_char) {
    LAST.with_borrow(|(code, message)| (*code, message.as_ptr()))
}
