//! The platform.

use super::*;
use crate::objects::capabilities::{OPENCL_VERSION, Version, extensions};

pub(super) const VERSION_TEXT: &str = concat!("OpenCL 3.0 ncpu ", env!("CARGO_PKG_VERSION"));

pub fn clGetPlatformIDs(room: u32, platforms: Out<Handle<Platform>>, count: Out<u32>) -> Result {
    require_room_for_one(room, platforms.is_null(), count)?;
    platforms.set(PLATFORM.handle());
    count.set(1);
    Ok(())
}

/// The rules for a call that lists platforms or devices.
pub(super) fn require_room_for_one(room: u32, list_is_null: bool, count: Out<u32>) -> Result {
    require(if list_is_null { !count.is_null() } else { room > 0 }, CL_INVALID_VALUE)
}

pub fn clGetPlatformInfo(
    platform: Handle<Platform>,
    name: cl_platform_info,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    Platform::check(platform)?;
    let answer = match name {
        CL_PLATFORM_PROFILE => Answer::text("FULL_PROFILE"),
        CL_PLATFORM_VERSION => Answer::text(VERSION_TEXT),
        CL_PLATFORM_NUMERIC_VERSION => Answer::uint(packed(OPENCL_VERSION)),
        CL_PLATFORM_NAME | CL_PLATFORM_VENDOR => Answer::text("ncpu"),
        CL_PLATFORM_ICD_SUFFIX_KHR => Answer::text("NCPU"),
        CL_PLATFORM_EXTENSIONS => extension_names(),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => named_versions(extensions()),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => Answer::ulong(1),
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}

pub(super) fn packed([major, minor, patch]: Version) -> cl_version {
    major << 22 | minor << 12 | patch
}

pub(super) fn extension_names() -> Answer {
    Answer::text(Vec::from_iter(extensions().map(|(name, _)| name)).join(" "))
}

/// An array of `cl_name_version`.
pub(super) fn named_versions(items: impl IntoIterator<Item = (&'static str, Version)>) -> Answer {
    let item = |(name, version): (&str, Version)| {
        let mut item = cl_name_version { version: packed(version), name: [0; _] };
        item.name[..name.len()].copy_from_slice(name.as_bytes());
        item
    };
    Answer::list(&Vec::from_iter(items.into_iter().map(item)))
}

/// The compiler runs in other processes, so there is nothing to unload.
pub fn clUnloadCompiler() -> Result {
    Ok(())
}

pub fn clUnloadPlatformCompiler(platform: Handle<Platform>) -> Result {
    platform.get().map(drop)
}

pub fn clGetExtensionFunctionAddressForPlatform(platform: Handle<Platform>, name: In<u8>) -> Address {
    platform.get().map_or(Address::NULL, |_| extension_function(name))
}
