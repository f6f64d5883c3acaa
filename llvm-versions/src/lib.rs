//! The differences between the releases of LLVM. No other code compares a version's number.
//!
//! This file has those of the IR, `faults` says which workarounds a release needs, and `../include/versions/` has
//! the differences of the C++ API and of Clang's built-ins. They are constants and not `cfg`s, so that every build
//! checks the code for every release.
//!
//! inkwell's bindings are always those of the newest release, since the C API only grows. To call a function that
//! an older release lacks is an error when `ncpu-compiler` is linked for it.

pub mod faults;

/// The release that this build is for.
pub const MAJOR: u32 = match u32::from_str_radix(env!("NCPU_LLVM_MAJOR"), 10) {
    Ok(major) => major,
    Err(_) => panic!("LLVM's version is no number"),
};

/// Whether a masked load, store, gather or scatter has its alignment as an `i32` after the pointer. Otherwise
/// that is an attribute of the pointer.
pub const MASKED_ACCESS_TAKES_ALIGNMENT: bool = MAJOR < 22;

/// Whether a lifetime marker has a size, as an `i64` before the pointer.
pub const LIFETIME_TAKES_SIZE: bool = MAJOR < 22;

/// The attribute that, without a value, says that a function keeps no copy of a pointer.
pub const NO_CAPTURE: &str = if MAJOR < 21 { "nocapture" } else { "captures" };

/// Whether a plugin's description ends with a callback for the code generator, as in version 2 of the plugin API.
pub const PLUGIN_HAS_CODE_GENERATION_HOOK: bool = MAJOR >= 22;
