//! The exported functions, with which the loader fills its tables.
//!
//! The loader keeps one adapter's tables end to end, that of `Adapter` first, and dispatches through that
//! layout. Handles point at its copy, so nothing here depends on the tables' sizes, which differ from
//! build to build.

use std::ffi::c_void;
use std::io::Write;
use std::sync::LazyLock;

use crate::ffi::set_tables;
use crate::release;
use crate::ur::{self, ur_api_version_t, ur_result_t};

/// Defines one table's getter. Each name in the list first means `unsupported`, unless the imports of the
/// inner block give it a definition.
macro_rules! table {
    ($getter:ident: $($function:ident)*) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $getter(version: ur_api_version_t, table: *mut *const c_void) -> ur_result_t {
            #![allow(unused_imports)]
            $(use self::unsupported as $function;)*
            {
                use crate::{buffer::*, context::*, device::*, event::*, kernel::*};
                use crate::{partition::*, platform::*, program::*, queue::*, usm::*};
                // SAFETY: the loader of this release passes a table with a slot for each of these.
                unsafe { fill(stringify!($getter), version, table, &[$($function as *const c_void),*]) }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// Stands in for a function of any signature: in the C convention the caller cleans up its arguments.
extern "C" fn unsupported() -> ur_result_t {
    ur::UR_RESULT_ERROR_UNSUPPORTED_FEATURE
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
        set_tables(table.cast());
    }
    // SAFETY: the caller's promise.
    unsafe { table.copy_from_nonoverlapping(functions.as_ptr(), functions.len()) };
    ur::UR_RESULT_SUCCESS
}
