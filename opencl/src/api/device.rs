//! Finding devices, dividing them, and their clocks.

use super::*;

pub fn clGetDeviceIDs(
    platform: Handle<Platform>,
    kind: cl_device_type,
    devices: Room<Handle<Device>>,
    count: Out<u32>,
) -> Result {
    Platform::check(platform)?;
    require_room_for_one(devices.count(), count)?;
    let device = Platform::device_of_type(kind);
    count.set(device.is_ok().into());
    devices.fill([device?.handle()]);
    Ok(())
}

pub fn clCreateSubDevices(
    device: Handle<Device>,
    properties: Partition,
    devices: Room<Handle<Device>>,
    count: Out<u32>,
) -> Result {
    let parent = device.get()?;
    let (parts, partition) = divide(&parent, properties)?;
    require(devices.count().is_none_or(|room| room >= parts.len()), CL_INVALID_VALUE)?;
    count.set(parts.len() as u32);
    let part = |threads| Device { threads, parent: Some(parent.clone()), partition: partition.clone() };
    devices.fill(parts.into_iter().map(part).map(Object::create));
    Ok(())
}

/// The parts, and the properties that they will report.
fn divide(
    device: &Device,
    properties: Partition,
) -> Result<(Vec<ncpu_runtime::Device>, Vec<cl_device_partition_property>)> {
    let (threads, mut words) = (device.threads.threads(), properties.words());
    let scheme = words.next().filter(|_| threads > 1).ok_or(CL_INVALID_VALUE)?;
    match scheme {
        CL_DEVICE_PARTITION_EQUALLY => {
            let each = words.next().filter(|&each| each > 0).ok_or(CL_INVALID_VALUE)?;
            require(each as usize <= threads, CL_INVALID_DEVICE_PARTITION_COUNT)?;
            let parts = device.threads.split(&vec![each as usize; threads / each as usize]);
            Ok((parts.or(Err(CL_DEVICE_PARTITION_FAILED))?, vec![scheme, each, 0]))
        }
        CL_DEVICE_PARTITION_BY_COUNTS => {
            let counts = Vec::from_iter(words.take(threads + 1));
            let parts = device.threads.split(&Vec::from_iter(counts.iter().map(|&count| count as usize)));
            Ok((
                parts.or(Err(CL_INVALID_DEVICE_PARTITION_COUNT))?,
                [&[scheme], &counts[..], &[0, 0]].concat(),
            ))
        }
        CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN => {
            let domain = words.next().unwrap_or(0) as cl_device_affinity_domain;
            let is_offered = matches!(
                domain,
                CL_DEVICE_AFFINITY_DOMAIN_NUMA | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE
            );
            let nodes = device.nodes().filter(|_| is_offered).ok_or(CL_INVALID_VALUE)?;
            Ok((nodes, vec![scheme, CL_DEVICE_AFFINITY_DOMAIN_NUMA as cl_device_partition_property, 0]))
        }
        _ => Err(CL_INVALID_VALUE),
    }
}

/// Only sub-devices are counted.
pub fn clRetainDevice(device: Handle<Device>) -> Result {
    if device.get()?.parent.is_some() { device.retain() } else { Ok(()) }
}

pub fn clReleaseDevice(device: Handle<Device>) -> Result {
    if device.get()?.parent.is_some() { device.release() } else { Ok(()) }
}

pub fn clGetDeviceAndHostTimer(device: Handle<Device>, on_device: Out<u64>, on_host: Out<u64>) -> Result {
    device.get()?;
    require(!on_device.is_null() && !on_host.is_null(), CL_INVALID_VALUE)?;
    let time = ncpu_runtime::now();
    on_device.set(time);
    on_host.set(time);
    Ok(())
}

pub fn clGetHostTimer(device: Handle<Device>, on_host: Out<u64>) -> Result {
    clGetDeviceAndHostTimer(device, on_host, on_host)
}
