//! The handles of devices, and the division of one into sub-devices.

use std::sync::Arc;

use crate::ffi::*;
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

pub type DeviceHandle<'call> = Nullable<'call, SubDevice>;

impl Device {
    pub fn of(handle: DeviceHandle) -> Result<Self> {
        Ok(Self(if handle.is_singleton() { None } else { Some(handle.handle()?.share()) }))
    }

    pub fn list(handles: List<DeviceHandle>) -> Result<Vec<Self>> {
        handles.values().map(Self::of).collect()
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
            _ => UNKNOWN_QUERY,
        }
    }
}

/// Changes a request for the next domain into one for the domain that was used.
fn split(
    whole: &ncpu_runtime::Device,
    Partition(request): &mut Partition,
) -> Result<Vec<ncpu_runtime::Device>> {
    let numbers = Vec::from_iter(request.iter().map(|&(_, number)| number as usize));
    let counts = match (request.first().map(|&(scheme, _)| scheme), &numbers[..]) {
        (Some(UR_DEVICE_PARTITION_EQUALLY), &[each]) => {
            vec![each; whole.threads().checked_div(each).unwrap_or(0)]
        }
        (Some(UR_DEVICE_PARTITION_BY_COUNTS), _) => numbers,
        (Some(UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN), &[domain])
            if domain as u32 & AFFINITY_DOMAINS != 0 =>
        {
            request[0].1 = UR_DEVICE_AFFINITY_DOMAIN_FLAG_NUMA;
            return Ok(whole.split_by_node()?);
        }
        _ => return Err(failure!(UR_RESULT_ERROR_INVALID_VALUE)),
    };
    whole.split(&counts).map_err(|_| failure!(UR_RESULT_ERROR_INVALID_DEVICE_PARTITION_COUNT))
}

pub fn urDevicePartition(
    parent: DeviceHandle,
    mut request: Partition,
    devices: Room<ur_device_handle_t>,
    count: Out<u32>,
) -> Result {
    let parent = Device::of(parent)?;
    let parts = split(&parent.threads()?, &mut request)?;
    let property = |&(type_, count)| ur_device_partition_property_t {
        type_,
        value: ur_device_partition_value_t { count },
    };
    let made_by = Vec::from_iter(request.0.iter().map(property));
    count.set(parts.len() as u32);
    let create =
        |threads| Object::create(SubDevice { threads, parent: parent.clone(), made_by: made_by.clone() });
    devices.fill(parts.into_iter().map(create));
    Ok(())
}

pub fn urDeviceRetain(device: DeviceHandle) -> Result {
    Device::of(device).map(std::mem::forget)
}

pub fn urDeviceRelease(_device: Released<SubDevice>) -> Result {
    Ok(())
}
