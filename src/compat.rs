//! The plugin's C entry point, and the step from llvm-plugin's inkwell to ours. See `compat/README.md`.

use std::ffi::{c_char, c_void};
use std::io::Write;
use std::mem::ManuallyDrop;
use std::panic;

use llvm_plugin::{LlvmModulePass, ModulePassManager, PassBuilder};
use ncpu_llvm_versions::{MAJOR, PLUGIN_HAS_CODE_GENERATION_HOOK};

/// `llvm::PassPluginLibraryInfo`.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    before_code_generation: [*const c_void; PLUGIN_HAS_CODE_GENERATION_HOOK as usize],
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
    // Several releases share a version of the plugin API, but not the layout of LLVM's classes. No tool accepts 0.
    let mismatch = mismatch().inspect(|cause| _ = writeln!(std::io::stderr(), "ncpu: error: {cause}"));
    PluginInfo {
        api_version: if mismatch.is_some() { 0 } else { llvm_plugin::get_llvm_plugin_api_version__() },
        name: c"ncpu".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        before_code_generation: [std::ptr::null(); _],
    }
}

/// Why the plugin cannot work in this process, if it cannot.
fn mismatch() -> Option<String> {
    // SAFETY: it only returns a constant.
    let of_crate = unsafe { ncpuCrateLlvmMajor() };
    if of_crate != MAJOR {
        return Some(format!(
            "this plugin has parts for LLVM {MAJOR} and parts for LLVM {of_crate}. Build it again with scripts/install"
        ));
    }
    let host = host_major().filter(|&host| host != MAJOR)?;
    Some(format!("this plugin is for LLVM {MAJOR}, but the tool that loads it has LLVM {host}"))
}

/// A direct call would reach the LLVM that the plugin is linked with, and not that of the tool.
fn host_major() -> Option<u32> {
    type GetVersion = unsafe extern "C" fn(major: *mut u32, minor: *mut u32, patch: *mut u32);
    let [mut major, mut minor, mut patch] = [0; 3];
    // SAFETY: the name is a C string, and the function has had this type in every release.
    unsafe {
        let address = libc::dlsym(libc::RTLD_DEFAULT, c"LLVMGetVersion".as_ptr());
        std::mem::transmute::<*mut c_void, Option<GetVersion>>(address)?(&mut major, &mut minor, &mut patch);
    }
    Some(major)
}

#[link(name = "LLVM")]
unsafe extern "C" {
    fn ncpuCrateLlvmMajor() -> u32;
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
