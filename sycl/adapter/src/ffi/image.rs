//! Images: the lists of kernels that were linked into the process.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use ncpu_boundary::{List, parameters};
use ncpu_runtime::Program;

use super::handle::{Nullable, UrType};
use super::libraries;
use crate::ur::*;

/// A count, and as many devices, lengths and binaries.
pub struct Images<'call, Device> {
    pub devices: List<'call, Nullable<'call, Device>>,
    binaries: List<'call, *const u8>,
}

impl<Device> Images<'_, Device> {
    /// The index of the first binary, which serves all devices.
    ///
    /// All contexts share the index of an image. Dropping an index waits for every launch of its kernels, and a
    /// context that goes must not wait for those of another.
    pub fn index(&self) -> Option<Arc<Program>> {
        static INDICES: Mutex<BTreeMap<(u64, usize), Weak<Program>>> = Mutex::new(BTreeMap::new());
        let image = self.binaries.values().next().filter(|image| !image.is_null())?;
        let key = (libraries::unload_count(), image.addr());
        let mut indices = INDICES.lock().unwrap_or_else(PoisonError::into_inner);
        if indices.first_key_value().is_some_and(|(oldest, _)| oldest.0 < key.0) {
            indices.clear();
        }
        Some(indices.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            // SAFETY: for the target that `urDeviceSelectBinary` picks, a binary is a terminated image. The SYCL
            // library drops its programs when their library is unloaded.
            let index = Arc::new(unsafe { Program::from_image(image.cast(), ptr::null()) });
            indices.insert(key, Arc::downgrade(&index));
            index
        }))
    }
}

parameters! {
    [Device: UrType<Opaque = ur_device_handle_t_>] Images<'call, Device> = |
        count: u32, devices: *mut ur_device_handle_t, _lengths: *mut usize, binaries: *mut *const u8,
    | {
        // SAFETY: the caller of the API passes this many of each.
        unsafe { Images { devices: List::new(count as usize, devices), binaries: List::new(count as usize, binaries) } }
    };
}
