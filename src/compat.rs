//! The plugin's C entry point, and the step from llvm-plugin's inkwell to ours. See `compat/README.md`.

use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;
use std::panic;

use llvm_plugin::{LlvmModulePass, ModulePassManager, PassBuilder};

/// `llvm::PassPluginLibraryInfo` of plugin API 2.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    before_code_generation: *const c_void,
}

unsafe extern "C" fn register(builder: *mut c_void) {
    // SAFETY: LLVM passes its live `PassBuilder`.
    unsafe { ncpuRegisterPassName(builder) };
    // SAFETY: as above.
    let register = || crate::register(&mut unsafe { PassBuilder::from_raw(builder) });
    // A panic has printed its message; LLVM will then report our passes as unknown.
    let _ = panic::catch_unwind(register);
}

#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    PluginInfo {
        api_version: llvm_plugin::get_llvm_plugin_api_version__(),
        name: c"ncpu".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        before_code_generation: std::ptr::null(),
    }
}

#[link(name = "LLVM")]
unsafe extern "C" {
    fn ncpuRegisterPassName(builder: *mut c_void);
    fn ncpuSetNextPassText(text: *const u8, size: usize);
}

/// Adds a pass that LLVM never skips, and that `-print-pipeline-passes` shows as `text`.
pub fn add_pass(passes: &mut ModulePassManager, text: &str, pass: impl LlvmModulePass) {
    // SAFETY: the bytes are copied during the call.
    unsafe { ncpuSetNextPassText(text.as_ptr(), text.len()) };
    passes.add_pass(pass);
}

pub fn rewrap<'a>(
    module: &llvm_plugin::inkwell::module::Module<'a>,
) -> ManuallyDrop<inkwell::module::Module<'a>> {
    // SAFETY: the pointer is a live module, which LLVM owns and the wrapper never drops.
    ManuallyDrop::new(unsafe { inkwell::module::Module::new(module.as_mut_ptr().cast()) })
}
