//! From lowered IR to an object, and from that to a shared library.

use std::ffi::{CStr, CString};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::sync::LazyLock;

use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetTriple};
use rustix::fs::MemfdFlags;

use crate::ffi::llvm;
use crate::ffi::system::SystemLibrary;

/// The dynamic linker has the function that finds the checked modes' variables of a thread.
const DYNAMIC_LINKER: &CStr =
    if cfg!(target_arch = "x86_64") { c"ld-linux-x86-64.so.2" } else { c"ld-linux-aarch64.so.1" };

/// Kernels are linked with the libraries themselves, so that they bind to the newest version of each function.
static HOST_LIBRARIES: LazyLock<Vec<SystemLibrary>> = LazyLock::new(|| {
    let names = [c"libm.so.6", c"libgcc_s.so.1", c"libc.so.6", DYNAMIC_LINKER];
    names.into_iter().filter_map(SystemLibrary::open).collect()
});

const LINKER_OPTIONS: &[&CStr] = &[
    c"-shared",
    c"-Bsymbolic",
    c"--no-undefined",
    c"--as-needed",
    c"--eh-frame-hdr",
    c"--threads=1",
    // A process may have only so many mappings, and with these a library takes two.
    c"--no-rosegment",
    c"-znorelro",
];

pub fn host_triple() -> TargetTriple {
    TargetTriple::create(&format!("{}-unknown-linux-gnu", std::env::consts::ARCH))
}

pub fn is_in_host_library(symbol: &[u8]) -> bool {
    CString::new(symbol).is_ok_and(|symbol| HOST_LIBRARIES.iter().any(|library| library.defines(&symbol)))
}

/// Each function names its processor, so the machine need not.
pub fn object(module: &Module, level: u8) -> Result<Vec<u8>, String> {
    use OptimizationLevel::{Aggressive, Default, Less, None};
    let internal = |cause: &dyn std::fmt::Display| format!("ncpu: internal error, please report it: {cause}");
    module.verify().map_err(|cause| internal(&cause))?;
    // `initialize_native` would need llvm-sys to find the release that its bindings are for.
    let initialize =
        if cfg!(target_arch = "x86_64") { Target::initialize_x86 } else { Target::initialize_aarch64 };
    initialize(&InitializationConfig::default());
    let (triple, level) = (host_triple(), [None, Less, Default, Aggressive][usize::from(level)]);
    let machine = Target::from_triple(&triple)
        .ok()
        .and_then(|target| {
            target.create_target_machine(&triple, "", "", level, RelocMode::PIC, CodeModel::Default)
        })
        .ok_or_else(|| internal(&"LLVM has no code generator"))?;
    llvm::use_init_array(&machine);
    module.set_triple(&triple);
    let object =
        machine.write_to_memory_buffer(module, FileType::Object).map_err(|cause| internal(&cause))?;
    Ok(object.as_slice().to_vec())
}

pub fn shared_library(object: &[u8]) -> Result<Vec<u8>, String> {
    link(object).map_err(|error| format!("ncpu: cannot link the kernel: {error}"))
}

/// LLD reads only what has a path, and writes without a temporary file only to its standard output.
fn link(object: &[u8]) -> io::Result<Vec<u8>> {
    let in_memory = |name| rustix::fs::memfd_create(name, MemfdFlags::CLOEXEC).map(File::from);
    let (mut input, mut output) = (in_memory("kernels.o")?, in_memory("kernels.so")?);
    input.write_all(object)?;
    let path = CString::new(format!("/proc/self/fd/{}", input.as_raw_fd()))?;
    let libraries = Vec::from_iter(HOST_LIBRARIES.iter().map(|library| library.path.as_c_str()));

    rustix::stdio::dup2_stdout(&output)?;
    let is_linked =
        llvm::run_linker(&[&[c"ld.lld", c"-o", c"-", &path], LINKER_OPTIONS, &libraries].concat());
    rustix::stdio::dup2_stdout(io::stderr())?;
    if !is_linked {
        return Err(io::Error::other("the linker failed"));
    }
    let mut library = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut library)?;
    Ok(library)
}
