//! The groups of C parameters that only this API has.

use std::ffi::{CStr, c_void};

use ncpu_boundary::{Bytes, Fault, Host, HostPointer, List, OfCommand, Rows, Storage, parameters};
use ncpu_runtime::Placement;

use super::failure::{Result, allocation_failure, failure};
use crate::ur::*;

/// A value's size, its properties, and its bytes.
pub struct ArgumentValue<'call>(pub Bytes<'call>);

/// A new buffer's flags, size and properties, which name the user's memory that it uses or copies.
pub struct NewBuffer<'call> {
    pub(super) flags: ur_mem_flags_t,
    pub(super) host: Host<'call>,
}

impl NewBuffer<'_> {
    pub fn storage(self) -> Result<Storage> {
        if self.flags & (UR_MEM_FLAG_USE_HOST_POINTER | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER) == 0 {
            Storage::new(self.host.size()).map_err(allocation_failure)
        } else if self.host.address().is_null() {
            Err(failure!(UR_RESULT_ERROR_INVALID_HOST_PTR))
        } else if self.flags & UR_MEM_FLAG_USE_HOST_POINTER != 0 {
            // SAFETY: with this flag, the user keeps the memory for as long as the buffer and its commands.
            Ok(unsafe { Storage::over(self.host.memory()?) })
        } else {
            Storage::copy_of(self.host.memory()?).map_err(allocation_failure)
        }
    }
}

pub fn place(
    origin: ur_rect_offset_t,
    region: ur_rect_region_t,
    [row, slice]: [usize; 2],
) -> Result<Placement> {
    Ok(Placement::new(corner(origin), extent(region), row, slice)?)
}

pub fn corner(origin: ur_rect_offset_t) -> [usize; 3] {
    [origin.x, origin.y, origin.z].map(|n| n as usize)
}

pub fn extent(region: ur_rect_region_t) -> [usize; 3] {
    [region.width, region.height, region.depth].map(|n| n as usize)
}

/// A box that a command moves between a buffer and the user's memory.
pub struct HostRectangle<'call> {
    pub in_buffer: Result<Placement>,
    pub on_host: Result<Rows<'call>>,
}

// SAFETY: it borrows only the memory that its command touches.
unsafe impl OfCommand for HostRectangle<'static> {}

/// A target and a source, each with its pitch, and the width and height of both.
pub struct HostRows<'call> {
    pub target: Result<Rows<'call>>,
    pub source: Result<Rows<'call>>,
}

/// How to divide a device: each scheme with its number.
pub struct Partition(pub Vec<(ur_device_partition_t, u32)>);

/// Binaries, and their count.
pub struct Targets<'call>(List<'call, ur_device_binary_t>);

impl<'call> Targets<'call> {
    pub fn names(self) -> impl Iterator<Item = &'call CStr> {
        // SAFETY: each binary names its target.
        self.0.values().map(|binary| unsafe { CStr::from_ptr(binary.pDeviceTargetSpec) })
    }
}

parameters! {
    [] ur_rect_offset_t = |origin: ur_rect_offset_t| origin;
    [] ur_rect_region_t = |region: ur_rect_region_t| region;
    [] ArgumentValue<'call> = |size: usize, _properties: *const ur_kernel_arg_value_properties_t, value: *const c_void| {
        // SAFETY: the caller of the API passes this many bytes.
        ArgumentValue(unsafe { List::new(size, value.cast::<u8>()) })
    };
    [] NewBuffer<'call> = |flags: ur_mem_flags_t, size: usize, properties: *const ur_buffer_properties_t| {
        // SAFETY: it passes null or properties, and this much memory with the flags for which `storage` uses it.
        let host = unsafe { Host::new(properties.as_ref().map_or(std::ptr::null(), |given| given.pHost), size) };
        NewBuffer { flags, host }
    };
    [Pointer: HostPointer] HostRectangle<'call> = |
        buffer_origin: ur_rect_offset_t, host_origin: ur_rect_offset_t, region: ur_rect_region_t,
        buffer_row: usize, buffer_slice: usize, host_row: usize, host_slice: usize, host: Pointer,
    | {
        let on_host = place(host_origin, region, [host_row, host_slice]);
        // SAFETY: it answers for the memory that its command touches.
        let on_host = on_host.and_then(|placement| Ok(unsafe { Rows::at(host.get(), placement) }?));
        HostRectangle { in_buffer: place(buffer_origin, region, [buffer_row, buffer_slice]), on_host }
    };
    [] HostRows<'call> = |
        target: *mut c_void, target_pitch: usize, source: *const c_void, source_pitch: usize, width: usize, height: usize,
    | {
        // SAFETY: as above.
        let rows = |first, pitch| Ok(unsafe { Rows::at(first, Placement::new([0; 3], [width, height, 1], pitch, 0)?) }?);
        HostRows { target: rows(target.cast_const(), target_pitch), source: rows(source, source_pitch) }
    };
    [] Partition = |properties: *const ur_device_partition_properties_t| {
        // SAFETY: it passes null, or a list of this length. Every field of the union is a `u32`.
        unsafe {
            let given = properties.as_ref().ok_or(Fault::NullPointer)?;
            let list = List::<ur_device_partition_property_t>::new(given.PropCount, given.pProperties);
            Partition(list.values().map(|property| (property.type_, property.value.count)).collect())
        }
    };
    [] Targets<'call> = |first: *const ur_device_binary_t, count: u32| {
        // SAFETY: it passes this many.
        Targets(unsafe { List::new(count as usize, first) })
    };
}
