//! Contexts, which own USM allocations.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use ncpu_runtime::abi::image::Bindless;
use ncpu_runtime::fork::Lock;
use ncpu_runtime::{Allocations, ImageLayout, Variables};

use crate::ffi::*;
use crate::partition::{Device, DeviceHandle};
use crate::ur::*;

pub struct Context {
    /// First, since they are called while the allocations are still there.
    deleters: Mutex<Vec<Deleter>>,
    pub devices: Vec<Device>,
    pub allocations: Allocations<(ur_usm_type_t, Device)>,
    pub bindless: Lock<BindlessImages>,
    /// A `device_global` has an instance for each device of each context. A sub-device may be used without being listed.
    variables: Lock<Vec<(Device, Arc<Variables>)>>,
}

/// What a context has given out, by handle.
#[derive(Default)]
pub struct BindlessImages {
    /// With the format and the size as they were given.
    pub memories: HashMap<usize, (ImageLayout, ur_image_format_t, [usize; 3])>,
    pub images: HashMap<usize, Box<Bindless>>,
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

pub fn urContextCreate(
    devices: List<DeviceHandle>,
    _properties: Unused,
    context: Out<ur_context_handle_t>,
) -> Result {
    let (devices, allocations) = (Device::list(devices)?, Allocations::new());
    let (variables, deleters, bindless) = Default::default();
    Ok(context.give(|| Object::create(Context { deleters, devices, allocations, bindless, variables }))?)
}

pub fn urContextRetain(context: Handle<Context>) -> Result {
    context.retain();
    Ok(())
}

pub fn urContextRelease(_context: Released<Context>) -> Result {
    Ok(())
}

pub fn urContextSetExtendedDeleter(context: Handle<Context>, deleter: Deleter) -> Result {
    context.deleters.lock().unwrap_or_else(PoisonError::into_inner).push(deleter);
    Ok(())
}

pub fn urContextGetInfo(context: Handle<Context>, name: ur_context_info_t, reply: Reply) -> Result {
    match name {
        UR_CONTEXT_INFO_NUM_DEVICES => reply.value(context.devices.len() as u32),
        UR_CONTEXT_INFO_DEVICES => reply.list(&Vec::from_iter(context.devices.iter().map(Device::raw))),
        UR_CONTEXT_INFO_REFERENCE_COUNT => reply.value(context.reference_count()),
        UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT => reply.value(true),
        // The SYCL library would give the width in elements, where the API has bytes. It uses a kernel instead.
        UR_CONTEXT_INFO_USM_FILL2D_SUPPORT => reply.value(false),
        _ => UNKNOWN_QUERY,
    }
}
