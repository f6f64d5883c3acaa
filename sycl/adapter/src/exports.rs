//! The exported functions: those with which the loader fills its tables, and those that a program from `ncpu-cxx` calls.
//!
//! The loader keeps one adapter's tables end to end, that of `Adapter` first, and dispatches through that
//! layout. Handles point at its copy, so nothing here depends on the tables' sizes, which differ from
//! build to build.

use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::panic::catch_unwind;
use std::sync::LazyLock;

use ncpu_boundary::entry;

use crate::ffi::{Ignored, Result, Ur, default_device, failure, release, set_tables};
use crate::manifests;
use crate::ur::{self, ur_api_version_t, ur_result_t};

/// Defines one table's getter. Each name in the list first means `unsupported`, unless the imports of the
/// inner block give it a definition. The compiler checks each definition against its type in `ur_api.h`.
macro_rules! table {
    ($getter:ident: $($function:ident $type:ident,)*) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $getter(version: ur_api_version_t, table: *mut *const c_void) -> ur_result_t {
            #![allow(unused_imports)]
            $(use self::unsupported as $function;)*
            {
                use crate::{bindless::*, buffer::*, context::*, device::*, event::*, graph::*, image::*, kernel::*};
                use crate::{partition::*, platform::*, program::*, queue::*, usm::*};
                let functions = [$({
                    let slot: ur::$type = entry!(Ur, $function);
                    slot.map_or(std::ptr::null(), |function| function as *const c_void)
                }),*];
                // SAFETY: the loader of this release passes a table with a slot for each of these.
                unsafe { fill(stringify!($getter), version, table, &functions) }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

fn unsupported(_: Ignored) -> Result {
    Err(failure!(ur::UR_RESULT_ERROR_UNSUPPORTED_FEATURE))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_sycl_loaded(manifest: *const c_char) {
    // A panic has printed its own message.
    let _ = catch_unwind(|| {
        default_device::install();
        // SAFETY: the constructor that `ncpu-cxx` writes passes a C string of its own.
        manifests::add(unsafe { CStr::from_ptr(manifest) });
    });
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_sycl_unloading(manifest: *const c_char) {
    manifests::remove(manifest.addr());
}

static OTHER_RELEASE: LazyLock<Option<String>> = LazyLock::new(release::difference);

fn other_version(version: ur_api_version_t) -> Option<String> {
    let [theirs, ours] = [version, ur::UR_API_VERSION_CURRENT]
        .map(|version| format!("{}.{}", version >> 16, version & 0xffff));
    (theirs != ours).then(|| {
        format!("this SYCL library uses Unified Runtime {theirs}, but the adapter was built for {ours}")
    })
}

/// # Safety
/// For the release that we were built for, `table` is null or has room for `functions`.
unsafe fn fill(
    getter: &str,
    version: ur_api_version_t,
    table: *mut *const c_void,
    functions: &[*const c_void],
) -> ur_result_t {
    if let Some(difference) = other_version(version).or_else(|| OTHER_RELEASE.clone()) {
        // The loader drops an adapter at its first refusal, and says nothing.
        let _ = writeln!(std::io::stderr(), "ncpu: {difference}. The adapter works only with DPC++ 2025.3.");
        return ur::UR_RESULT_ERROR_UNSUPPORTED_VERSION;
    }
    if table.is_null() {
        return ur::UR_RESULT_ERROR_INVALID_NULL_POINTER;
    }
    if getter == "urGetAdapterProcAddrTable" {
        // SAFETY: this is the first table.
        unsafe { set_tables(table.cast()) };
    }
    // SAFETY: the caller's promise.
    unsafe { table.copy_from_nonoverlapping(functions.as_ptr(), functions.len()) };
    ur::UR_RESULT_SUCCESS
}
