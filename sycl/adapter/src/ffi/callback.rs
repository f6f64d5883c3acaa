//! The user's functions, each with the data that the user gave for it. The API lets any thread call them.

use std::ffi::c_void;
use std::sync::Arc;

use ncpu_boundary::{Fault, parameters};

use super::handle::{Object, UrType};
use crate::ur::*;

/// It is called when it is dropped.
pub struct Deleter(unsafe extern "C" fn(*mut c_void), usize);

impl Drop for Deleter {
    fn drop(&mut self) {
        // SAFETY: the user gave the two together.
        unsafe { self.0(std::ptr::with_exposed_provenance_mut(self.1)) };
    }
}

pub struct EventCallback(unsafe extern "C" fn(ur_event_handle_t, ur_execution_info_t, *mut c_void), usize);

impl EventCallback {
    pub fn call<Event: UrType<Opaque = ur_event_handle_t_>>(
        self,
        event: &Arc<Object<Event>>,
        status: ur_execution_info_t,
    ) {
        // SAFETY: the user gave the two together, and the event is alive.
        unsafe { self.0(event.raw(), status, std::ptr::with_exposed_provenance_mut(self.1)) };
    }
}

parameters! {
    [] Deleter = |function: ur_context_extended_deleter_t, data: *mut c_void| {
        Deleter(function.ok_or(Fault::NullPointer)?, data.expose_provenance())
    };
    [] EventCallback = |function: ur_event_callback_t, data: *mut c_void| {
        EventCallback(function.ok_or(Fault::NullPointer)?, data.expose_provenance())
    };
}
