//! The platform.

use super::*;
use crate::objects::capabilities::{OPENCL_VERSION, Version, extensions};

pub(super) const VERSION_TEXT: &str = concat!("OpenCL 3.1 ncpu ", env!("CARGO_PKG_VERSION"));

pub fn clGetPlatformIDs(platforms: Room<Handle<Platform>>, count: Out<u32>) -> Result {
    require_room_for_one(platforms.count(), count)?;
    platforms.fill([PLATFORM.handle()]);
    count.set(1);
    Ok(())
}

/// The rules for a call that lists platforms or devices.
pub(super) fn require_room_for_one(room: Option<usize>, count: Out<u32>) -> Result {
    require(room.map_or(!count.is_null(), |room| room > 0), CL_INVALID_VALUE)
}

pub fn clGetPlatformInfo(platform: Handle<Platform>, name: cl_platform_info, reply: Reply) -> Result {
    Platform::check(platform)?;
    match name {
        CL_PLATFORM_PROFILE => reply.text("FULL_PROFILE"),
        CL_PLATFORM_VERSION => reply.text(VERSION_TEXT),
        CL_PLATFORM_NUMERIC_VERSION => reply.uint(packed(OPENCL_VERSION)),
        CL_PLATFORM_NAME | CL_PLATFORM_VENDOR => reply.text("ncpu"),
        CL_PLATFORM_ICD_SUFFIX_KHR => reply.text("NCPU"),
        CL_PLATFORM_EXTENSIONS => reply.text(extension_names()),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => reply.list(&named_versions(extensions())),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => reply.ulong(1),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub(super) fn packed([major, minor, patch]: Version) -> cl_version {
    major << 22 | minor << 12 | patch
}

pub(super) fn extension_names() -> String {
    Vec::from_iter(extensions().map(|(name, _)| name)).join(" ")
}

pub(super) fn named_versions(
    items: impl IntoIterator<Item = (&'static str, Version)>,
) -> Vec<cl_name_version> {
    let item = |(name, version): (&str, Version)| {
        let mut item = cl_name_version { version: packed(version), name: [0; _] };
        item.name[..name.len()].copy_from_slice(name.as_bytes());
        item
    };
    items.into_iter().map(item).collect()
}

/// The compiler runs in other processes, so there is nothing to unload.
pub fn clUnloadCompiler() -> Result {
    Ok(())
}

pub fn clUnloadPlatformCompiler(platform: Handle<Platform>) -> Result {
    platform.get().map(drop)
}
