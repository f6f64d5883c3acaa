//! The binding of `clang.cpp`.

use std::ffi::{c_int, c_void};
use std::slice;

use inkwell::context::{AsContextRef, Context};
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use inkwell::module::Module;

/// A file or a folder. Two paths lead to the same one if their identities are equal.
pub struct Entry<'a> {
    pub identity: [u64; 2],
    /// `None` for a folder.
    pub contents: Option<&'a [u8]>,
}

/// All that Clang can read.
pub trait FileSystem {
    /// A failure is the system's number for its cause.
    fn find(&self, path: &[u8]) -> Result<Entry<'_>, c_int>;
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Bytes(*const u8, usize);

#[repr(C)]
struct Node {
    error: c_int,
    is_folder: bool,
    identity: [u64; 2],
    contents: Bytes,
}

#[repr(C)]
struct Job {
    arguments: *const Bytes,
    argument_count: usize,
    prelude: Bytes,
    working_folder: Bytes,
    files: *const c_void,
    find: unsafe extern "C" fn(*const c_void, Bytes) -> Node,
    reads_clock: bool,
}

unsafe extern "C" {
    fn ncpuCompileOpenClC(context: LLVMContextRef, job: *mut Job) -> LLVMModuleRef;
}

fn bytes(slice: &[u8]) -> Bytes {
    Bytes(slice.as_ptr(), slice.len())
}

/// A panic here ends the process, which the client reports.
unsafe extern "C" fn find<F: FileSystem>(files: *const c_void, Bytes(start, size): Bytes) -> Node {
    // SAFETY: `compile` passes its own file system, and Clang a string that lasts for this call.
    let (files, path) = unsafe { (&*files.cast::<F>(), slice::from_raw_parts(start, size)) };
    match files.find(path) {
        Ok(Entry { identity, contents }) => Node {
            error: 0,
            is_folder: contents.is_none(),
            identity,
            contents: bytes(contents.unwrap_or_default()),
        },
        Err(error) => Node { error: error.max(1), is_folder: false, identity: [0; 2], contents: bytes(&[]) },
    }
}

/// Gives the module, and whether the source used the date or the time. `None` if Clang has printed an error.
/// `prelude` is read before the macros of the command line.
pub fn compile<'c, F: FileSystem>(
    context: &'c Context,
    arguments: &[Vec<u8>],
    prelude: &str,
    working_folder: &[u8],
    files: &F,
) -> Option<(Module<'c>, bool)> {
    let arguments = Vec::from_iter(arguments.iter().map(|word| bytes(word)));
    let mut job = Job {
        arguments: arguments.as_ptr(),
        argument_count: arguments.len(),
        prelude: bytes(prelude.as_bytes()),
        working_folder: bytes(working_folder),
        files: (&raw const *files).cast(),
        find: find::<F>,
        reads_clock: false,
    };
    // SAFETY: all that the job points to outlives the call, as do the contents that `files` lends.
    let module = unsafe { ncpuCompileOpenClC(context.as_ctx_ref(), &mut job) };
    // SAFETY: the module is new, and of this context.
    (!module.is_null()).then(|| (unsafe { Module::new(module) }, job.reads_clock))
}
