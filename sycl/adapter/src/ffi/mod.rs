//! The boundary with the loader.
//!
//! The two macros define API functions. Each checks its signature against `ur_api.h` at compile time,
//! converts the parameters, and turns a failure or a panic into a result code.

mod failure;
mod handle;
mod parameter;
mod reply;

pub(crate) use failure::failure;
pub use failure::{Failure, Result, allocation_failure, boundary, last_failure};
pub use handle::{Handle, Object, Singleton, UrType, set_tables};
pub use parameter::{Out, Parameter, Text, array};
pub use reply::Reply;

/// Defines plain API functions.
macro_rules! functions {
    ($($(#[doc = $doc:literal])* fn $name:ident($($parameter:ident: $type:ty),* $(,)?) -> Result $body:block)*) => {$(
        $(#[doc = $doc])*
        #[allow(non_snake_case, clippy::too_many_arguments, reason = "the API's own")]
        pub unsafe extern "C" fn $name(
            $($parameter: <$type as $crate::ffi::Parameter>::Raw),*
        ) -> $crate::ur::ur_result_t {
            $crate::ffi::boundary(|| -> Result {
                // SAFETY: the API's callers must pass valid handles and pointers.
                $(let $parameter: $type = unsafe { $crate::ffi::Parameter::from_raw($parameter) }?;)*
                $body
            })
        }

        const _: unsafe extern "C" fn($(<$type as $crate::ffi::Parameter>::Raw),*) -> $crate::ur::ur_result_t =
            $crate::ur::$name;
    )*};
}

/// Defines `Get…Info` functions. The first parameter stands for the three with which they all end.
macro_rules! queries {
    ($(fn $name:ident($reply:ident: Reply, $($parameter:ident: $type:ty),* $(,)?) -> Result $body:block)*) => {$(
        $crate::ffi::functions! {
            fn $name(
                $($parameter: $type,)*
                capacity: usize,
                value: *mut std::ffi::c_void,
                size: $crate::ffi::Out<usize>,
            ) -> Result {
                // SAFETY: the API's callers must pass null, or room for `capacity` bytes.
                let $reply = unsafe { $crate::ffi::Reply::new(capacity, value, size) };
                $body
            }
        }
    )*};
}

pub(crate) use {functions, queries};
