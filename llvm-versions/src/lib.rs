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

/// The macros of features that ncpu lacks, but that `opencl-c-base.h` defines whatever `-cl-ext` says.
pub const FORCED_FEATURE_MACROS: &[&str] = if MAJOR < 22 {
    &[
        "__opencl_c_ext_image_raw10_raw12",
        "__opencl_c_ext_image_unorm_int_2_101010",
        "__opencl_c_ext_image_unsigned_10x6_12x4_14x2",
    ]
} else {
    &[]
};

/// The first release that reads the bitcode of the supported DPC++, if this one does not.
pub const NEEDED_FOR_DPCPP: Option<u32> = if MAJOR < 21 { Some(21) } else { None };
