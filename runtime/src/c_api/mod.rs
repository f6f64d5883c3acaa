//! The functions of `include/ncpu.h`, which documents them and what their callers must uphold.

mod images;
mod queues;

use std::cell::RefCell;
use std::ffi::{CStr, CString, OsStr, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use crate::abi::{ImageEntry, Subhandler};
use crate::error::{Error, Result, error};
use crate::kernel::array;
use crate::{Argument, Kernel, Program, Range, settings};

type Status = u32;
type Out<'call, T> = Option<&'call mut MaybeUninit<T>>;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

#[inline(always)]
fn status(call: impl FnOnce() -> Result<()>) -> Status {
    call().map_or_else(remember, |()| 0)
}

#[cold]
fn remember(error: Error) -> Status {
    remember_text(error.kind() as Status, &error)
}

#[cold]
fn remember_text(status: Status, cause: &dyn Display) -> Status {
    // In an exit handler the thread-local message is already destroyed, so the caller gets only the status.
    let _ = MESSAGE.try_with(|message| message.replace(CString::new(cause.to_string()).unwrap_or_default()));
    status
}

#[inline]
fn non_null<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| error!(InvalidValue, "`{name}` is null"))
}

/// # Safety
/// `string` is null or a C string.
unsafe fn c_string<'call>(string: *const c_char, name: &str) -> Result<&'call CStr> {
    // SAFETY: the caller's promise.
    non_null((!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }), name)
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_program_from_image(
    first: *const ImageEntry,
    end: *const ImageEntry,
    program: Out<Box<Program>>,
) -> Status {
    status(|| {
        // Both ends are null in a program that has no kernels.
        non_null((!first.is_null() || end.is_null()).then_some(()), "first")?;
        // SAFETY: the header's conditions.
        non_null(program, "program")?.write(Box::new(unsafe { Program::from_image(first, end) }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_program_load(path: *const c_char, program: Out<Box<Program>>) -> Status {
    status(|| {
        // SAFETY: the header's conditions.
        let path = OsStr::from_bytes(unsafe { c_string(path, "path") }?.to_bytes());
        // SAFETY: the caller chose the library.
        non_null(program, "program")?.write(Box::new(unsafe { Program::load(path.as_ref()) }?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_program_release(program: Option<Box<Program>>) {
    drop(program);
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_program_kernel_name(program: Option<&Program>, index: usize) -> *const c_char {
    program.and_then(|program| program.name(index)).map_or(ptr::null(), CStr::as_ptr)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_program_find<'code>(
    program: Option<&'code Program>,
    name: *const c_char,
    kernel: Out<Kernel<'code>>,
) -> Status {
    status(|| {
        // SAFETY: the header's conditions.
        let name = unsafe { c_string(name, "name") }?;
        non_null(kernel, "kernel")?.write(non_null(program, "program")?.find(name)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_kernel_from_subhandler(
    subhandler: Option<Subhandler>,
    kernel: Out<Kernel>,
) -> Status {
    status(|| {
        let subhandler = non_null(subhandler, "subhandler")?;
        // SAFETY: the header says that a kernel is valid only while its code is loaded.
        non_null(kernel, "kernel")?.write(unsafe { Kernel::from_subhandler(subhandler) }?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_kernel_parameter_count(kernel: Option<Kernel>) -> usize {
    kernel.map_or(0, |kernel| kernel.parameters().len())
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_kernel_parameter(
    kernel: Option<Kernel>,
    index: usize,
    kind: Out<u32>,
    size: Out<usize>,
) -> Status {
    status(|| {
        let kernel = non_null(kernel, "kernel")?;
        let parameter = kernel.parameters().get(index).ok_or_else(|| {
            let (name, count) = (kernel.readable_name(), kernel.parameters().len());
            error!(InvalidValue, "kernel {name} has {count} parameters, so none has index {index}")
        })?;
        non_null(kind, "kind")?.write(parameter.kind as u32);
        non_null(size, "size")?.write(parameter.size as usize);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_kernel_sub_group_size(kernel: Option<Kernel>) -> u32 {
    kernel.map_or(0, |kernel| kernel.descriptor().sub_group_size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_launch(
    kernel: Option<Kernel>,
    arguments: *const Argument,
    argument_count: usize,
    range: Option<&Range>,
) -> Status {
    status(|| {
        non_null((!arguments.is_null() || argument_count == 0).then_some(()), "arguments")?;
        let (kernel, range) = (non_null(kernel, "kernel")?, non_null(range, "range")?);
        // SAFETY: the header's conditions.
        unsafe { kernel.launch(array(arguments, argument_count as u64), range) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_thread_count() -> usize {
    settings().map(|settings| settings.threads).map_err(remember).unwrap_or(0)
}
