//! The handles of devices, and the division of one into sub-devices.

use std::sync::Arc;

use crate::ffi::{
    Handle, Object, Out, Parameter, Reply, Result, Singleton, UrType, array, failure, functions,
};
use crate::ur::*;

const AFFINITY_DOMAINS: u32 =
    UR_DEVICE_AFFINITY_DOMAIN_FLAG_NUMA | UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE;
const PARTITIONS: [ur_device_partition_t; 3] =
    [UR_DEVICE_PARTITION_EQUALLY, UR_DEVICE_PARTITION_BY_COUNTS, UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN];

/// The whole device, or a reference to a sub-device.
#[derive(Clone, Default)]
pub struct Device(Option<Arc<Object<SubDevice>>>);

pub struct SubDevice {
    threads: ncpu_runtime::Device,
    parent: Device,
    made_by: Vec<ur_device_partition_property_t>,
}

impl UrType for SubDevice {
    type Opaque = ur_device_handle_t_;
}

impl Parameter for Device {
    type Raw = ur_device_handle_t;

    unsafe fn from_raw(raw: ur_device_handle_t) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(Self(unsafe { sub_device(raw) }?.map(|handle| handle.share())))
    }
}

/// # Safety
/// `raw` is null or a valid device.
unsafe fn sub_device(raw: ur_device_handle_t) -> Result<Option<Handle<SubDevice>>> {
    // SAFETY: the caller's promise.
    (raw != Singleton::raw()).then(|| unsafe { Handle::from_raw(raw) }).transpose()
}

impl Device {
    /// # Safety
    /// `first` is null, or holds `count` valid devices.
    pub unsafe fn list(first: *const ur_device_handle_t, count: u32) -> Result<Vec<Self>> {
        // SAFETY: the caller's promise.
        unsafe { array(first, count as usize)?.iter().map(|&raw| Self::from_raw(raw)).collect() }
    }

    pub fn raw(&self) -> ur_device_handle_t {
        self.0.as_ref().map_or_else(Singleton::raw, Object::raw)
    }

    pub fn threads(&self) -> Result<ncpu_runtime::Device> {
        Ok(self.0.as_ref().map_or_else(ncpu_runtime::Device::whole, |part| Ok(part.threads.clone()))?)
    }

    /// Answers the questions whose answers differ between a device and its parts.
    pub fn describe(&self, reply: Reply, name: ur_device_info_t) -> Result {
        let part = self.0.as_ref();
        match name {
            UR_DEVICE_INFO_MAX_COMPUTE_UNITS
            | UR_DEVICE_INFO_NUM_COMPUTE_UNITS
            | UR_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES => reply.value(self.threads()?.threads() as u32),
            UR_DEVICE_INFO_SUPPORTED_PARTITIONS => reply.value(PARTITIONS),
            UR_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN => reply.value(AFFINITY_DOMAINS),
            UR_DEVICE_INFO_PARENT_DEVICE => {
                reply.value(part.map_or(std::ptr::null_mut(), |part| part.parent.raw()))
            }
            UR_DEVICE_INFO_PARTITION_TYPE => reply.list(part.map_or(&[], |part| &part.made_by)),
            // One of the references is this call's own.
            UR_DEVICE_INFO_REFERENCE_COUNT => {
                reply.value(part.map_or(1, |part| Arc::strong_count(part) as u32 - 1))
            }
            _ => reply.unsupported(),
        }
    }
}

/// Changes a request for the next domain into one for the domain that was used.
fn split(
    whole: &ncpu_runtime::Device,
    request: &mut [ur_device_partition_property_t],
) -> Result<Vec<ncpu_runtime::Device>> {
    // SAFETY: every field of the union is a `u32`.
    let numbers = Vec::from_iter(request.iter().map(|property| unsafe { property.value.count } as usize));
    let counts = match (request.first().map(|property| property.type_), &numbers[..]) {
        (Some(UR_DEVICE_PARTITION_EQUALLY), &[each]) => {
            vec![each; whole.threads().checked_div(each).unwrap_or(0)]
        }
        (Some(UR_DEVICE_PARTITION_BY_COUNTS), _) => numbers,
        (Some(UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN), &[domain])
            if domain as u32 & AFFINITY_DOMAINS != 0 =>
        {
            request[0].value.affinity_domain = UR_DEVICE_AFFINITY_DOMAIN_FLAG_NUMA;
            return Ok(whole.split_by_node()?);
        }
        _ => return Err(failure!(UR_RESULT_ERROR_INVALID_VALUE)),
    };
    whole.split(&counts).map_err(|_| failure!(UR_RESULT_ERROR_INVALID_DEVICE_PARTITION_COUNT))
}

functions!(
    fn urDevicePartition(
        parent: Device,
        properties: Option<&ur_device_partition_properties_t>,
        capacity: u32,
        devices: *mut ur_device_handle_t,
        count: Out<u32>,
    ) -> Result {
        let properties = properties.ok_or(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER))?;
        // SAFETY: the API's caller passes this many.
        let mut made_by = unsafe { array(properties.pProperties, properties.PropCount) }?.to_vec();
        let parts = split(&parent.threads()?, &mut made_by)?;
        count.offer(|| parts.len() as u32);
        let wanted = if devices.is_null() { 0 } else { capacity as usize };
        for (index, threads) in parts.into_iter().take(wanted).enumerate() {
            let part = SubDevice { threads, parent: parent.clone(), made_by: made_by.clone() };
            // SAFETY: the API's caller passes room for `capacity` handles.
            unsafe { devices.add(index).write(Object::create(part)) };
        }
        Ok(())
    }

    fn urDeviceRetain(device: Device) -> Result {
        std::mem::forget(device);
        Ok(())
    }

    fn urDeviceRelease(device: ur_device_handle_t) -> Result {
        // SAFETY: the API's caller passes a valid device.
        unsafe { sub_device(device) }?.map_or(Ok(()), Handle::release)
    }
);
