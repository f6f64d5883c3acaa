//! The one platform, its one device, and the parts of that.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use ncpu_compile::Installation;
use ncpu_journal::variables::{is_any_device, poses_as_gpu};
use ncpu_runtime::fork::Lazy;

use crate::cl::*;
use crate::error::{Result, require};
use crate::ffi::{Handle, Kind, Object, Ref};

pub struct Platform {
    /// `None` if the runtime's settings are invalid.
    pub device: Option<Ref<Device>>,
}

pub static PLATFORM: Lazy<Ref<Platform>> = Lazy::new(|| {
    let threads = ncpu_runtime::Device::whole().inspect_err(|error| {
        let _ = writeln!(std::io::stderr(), "ncpu: {error}");
    });
    ncpu_runtime::tuning::use_workshop(Installation::locate());
    Object::new(Platform {
        device: threads
            .ok()
            .map(|threads| Object::new(Device { threads, parent: None, partition: Vec::new() })),
    })
});

/// Whether a program under `ncpu run` has asked for a GPU, and got the device.
static STANDS_FOR_GPU: AtomicBool = AtomicBool::new(false);

impl Kind for Platform {
    const INVALID: cl_int = CL_INVALID_PLATFORM;
}

impl Platform {
    /// Null means the default platform, which this is.
    pub fn check(platform: Handle<Self>) -> Result {
        if platform.is_null() { Ok(()) } else { platform.get().map(drop) }
    }

    pub fn device_of_type(kind: cl_device_type) -> Result<Ref<Device>> {
        let ours = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU;
        let known = ours | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
        require(kind == CL_DEVICE_TYPE_ALL || (kind != 0 && kind & !known == 0), CL_INVALID_DEVICE_TYPE)?;
        let stands_in = kind & ours == 0 && kind & CL_DEVICE_TYPE_GPU != 0 && is_any_device();
        if stands_in {
            STANDS_FOR_GPU.store(true, Ordering::Relaxed);
        }
        PLATFORM.device.clone().filter(|_| kind & ours != 0 || stands_in).ok_or(CL_DEVICE_NOT_FOUND)
    }

    /// A device must have the type for which it was listed.
    pub fn device_type() -> cl_device_type {
        match STANDS_FOR_GPU.load(Ordering::Relaxed) {
            _ if poses_as_gpu() => CL_DEVICE_TYPE_GPU,
            true => CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU,
            false => CL_DEVICE_TYPE_CPU,
        }
    }
}

pub struct Device {
    pub threads: ncpu_runtime::Device,
    pub parent: Option<Ref<Device>>,
    /// The properties with which a sub-device was made.
    pub partition: Vec<cl_device_partition_property>,
}

impl Kind for Device {
    const INVALID: cl_int = CL_INVALID_DEVICE;
}

impl Device {
    /// This device, and then those of which it is a part.
    #[inline]
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |device| device.parent.as_deref().map(|parent| &**parent))
    }

    /// Its parts in each NUMA node, if there are several.
    pub fn nodes(&self) -> Option<Vec<ncpu_runtime::Device>> {
        self.threads.split_by_node().ok().filter(|nodes| nodes.len() > 1)
    }
}

impl Handle<Device> {
    /// The device, which must be one of these.
    pub fn among(self, devices: &[Ref<Device>]) -> Result<Ref<Device>> {
        devices.iter().find(|device| device.handle() == self).cloned().ok_or(CL_INVALID_DEVICE)
    }
}
