//! The bindings of `llvm.cpp`.

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use inkwell::context::{AsContextRef, Context};
use inkwell::llvm_sys::prelude::LLVMContextRef;
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::targets::TargetMachine;

unsafe extern "C" {
    fn ncpuShowRemarks(context: LLVMContextRef, passed: *const c_char, missed: *const c_char) -> bool;
    fn ncpuUseInitArray(machine: LLVMTargetMachineRef);
    fn ncpuRunLinker(arguments: *const *const c_char, count: usize) -> bool;
}

/// Has LLVM print the remarks of the passes that match. Returns whether the patterns are valid.
pub fn show_remarks(context: &Context, passed: Option<&str>, missed: Option<&str>) -> bool {
    let [Ok(passed), Ok(missed)] = [passed, missed].map(|pattern| pattern.map(CString::new).transpose())
    else {
        return false;
    };
    let pointer = |pattern: &Option<CString>| pattern.as_deref().map_or(ptr::null(), CStr::as_ptr);
    // SAFETY: the context is alive, and each pattern is null or a C string that outlives the call.
    unsafe { ncpuShowRemarks(context.as_ctx_ref(), pointer(&passed), pointer(&missed)) }
}

pub fn use_init_array(machine: &TargetMachine) {
    // SAFETY: the machine is alive.
    unsafe { ncpuUseInitArray(machine.as_mut_ptr()) }
}

/// Returns whether it succeeded. If not, LLD has printed an error.
pub fn run_linker(arguments: &[&CStr]) -> bool {
    let words = Vec::from_iter(arguments.iter().map(|word| word.as_ptr()));
    // SAFETY: the words outlive the call.
    unsafe { ncpuRunLinker(words.as_ptr(), words.len()) }
}
