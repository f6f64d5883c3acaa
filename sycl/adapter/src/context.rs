//! Contexts, which own USM allocations.

use std::ffi::c_void;
use std::sync::{Arc, Mutex, PoisonError};

use ncpu_runtime::fork::Lock;
use ncpu_runtime::{Allocations, Variables};

use crate::ffi::{Handle, Object, Out, Result, UrType, failure, functions, queries};
use crate::partition::Device;
use crate::ur::*;

pub struct Context {
    pub devices: Vec<Device>,
    pub allocations: Allocations<(ur_usm_type_t, Device)>,
    /// A `device_global` has an instance for each device of each context. A sub-device may be used without being listed.
    variables: Lock<Vec<(Device, Arc<Variables>)>>,
    deleters: Mutex<Vec<Deleter>>,
}

impl Context {
    pub fn variables(&self, device: &Device) -> Arc<Variables> {
        let mut instances = self.variables.lock();
        let known = instances.iter().position(|(other, _)| other.raw() == device.raw());
        let position = known.unwrap_or_else(|| {
            instances.push((device.clone(), Arc::default()));
            instances.len() - 1
        });
        Arc::clone(&instances[position].1)
    }
}

impl UrType for Context {
    type Opaque = ur_context_handle_t_;
}

/// A call that the user wants when the context goes.
struct Deleter(unsafe extern "C" fn(*mut c_void), *mut c_void);

// SAFETY: the API lets any thread make the call.
unsafe impl Send for Deleter {}

impl Drop for Context {
    fn drop(&mut self) {
        for Deleter(function, data) in self.deleters.get_mut().unwrap_or_else(PoisonError::into_inner) {
            // SAFETY: the user gave the two together.
            unsafe { function(*data) };
        }
    }
}

functions!(
    fn urContextCreate(
        device_count: u32,
        devices: *const ur_device_handle_t,
        _properties: *const ur_context_properties_t,
        context: Out<ur_context_handle_t>,
    ) -> Result {
        // SAFETY: the API's caller passes this many.
        let devices = unsafe { Device::list(devices, device_count) }?;
        context.set(|| {
            Object::create(Context {
                devices,
                allocations: Allocations::new(),
                variables: Lock::default(),
                deleters: Mutex::default(),
            })
        })
    }

    fn urContextRetain(context: Handle<Context>) -> Result {
        context.retain()
    }

    fn urContextRelease(context: Handle<Context>) -> Result {
        context.release()
    }

    fn urContextSetExtendedDeleter(
        context: Handle<Context>,
        function: ur_context_extended_deleter_t,
        data: *mut c_void,
    ) -> Result {
        let function = function.ok_or(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER))?;
        context.deleters.lock().unwrap_or_else(PoisonError::into_inner).push(Deleter(function, data));
        Ok(())
    }
);

queries!(
    fn urContextGetInfo(reply: Reply, context: Handle<Context>, name: ur_context_info_t) -> Result {
        match name {
            UR_CONTEXT_INFO_NUM_DEVICES => reply.value(context.devices.len() as u32),
            UR_CONTEXT_INFO_DEVICES => reply.list(&Vec::from_iter(context.devices.iter().map(Device::raw))),
            UR_CONTEXT_INFO_REFERENCE_COUNT => reply.value(context.reference_count()),
            UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT => reply.value(true),
            // The SYCL library would give the width in elements, where the API has bytes. It uses a kernel instead.
            UR_CONTEXT_INFO_USM_FILL2D_SUPPORT => reply.value(false),
            _ => reply.unsupported(),
        }
    }
);
