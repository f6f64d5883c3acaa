//! Making buffers, and asking about them.

use ncpu_runtime::abi::SCRATCH_ALIGN;
use ncpu_runtime::fork::Lock;

use super::*;

pub(super) const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const STORAGE: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
pub(super) const ANY_FLAGS: cl_mem_flags = KERNEL_ACCESS | HOST_ACCESS | STORAGE;

counted!(Buffer: clRetainMemObject, clReleaseMemObject);

/// Whether the flags are among those allowed, and do not contradict each other.
pub(super) fn are_valid(flags: cl_mem_flags, allowed: cl_mem_flags) -> bool {
    flags & !allowed == 0
        && (flags & KERNEL_ACCESS).count_ones() <= 1
        && (flags & HOST_ACCESS).count_ones() <= 1
        && (flags & CL_MEM_USE_HOST_PTR == 0 || flags & STORAGE == CL_MEM_USE_HOST_PTR)
}

pub(super) fn require_host_pointer(flags: cl_mem_flags, is_given: bool) -> Result {
    require(is_given == (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0), CL_INVALID_HOST_PTR)
}

/// An object in its parent's memory may allow less than the parent, and otherwise allows the same.
pub(super) fn inherited_flags(flags: cl_mem_flags, parent: &Buffer) -> Result<cl_mem_flags> {
    require(are_valid(flags, KERNEL_ACCESS | HOST_ACCESS), CL_INVALID_VALUE)?;
    let narrow = |group: cl_mem_flags, all: cl_mem_flags, least: cl_mem_flags| match (
        flags & group,
        parent.flags & group,
    ) {
        (0, inherited) => Ok(inherited),
        (own, inherited) if [0, all, own].contains(&inherited) || own == least => Ok(own),
        _ => Err(CL_INVALID_VALUE),
    };
    let access =
        narrow(KERNEL_ACCESS, CL_MEM_READ_WRITE, 0)? | narrow(HOST_ACCESS, 0, CL_MEM_HOST_NO_ACCESS)?;
    Ok(access | parent.flags & STORAGE)
}

pub fn clCreateBuffer(context: Handle<Context>, new: NewBuffer) -> Result<Handle<Buffer>> {
    clCreateBufferWithProperties(context, Properties::NULL, new)
}

pub fn clCreateBufferWithProperties(
    context: Handle<Context>,
    properties: Properties<cl_mem_properties>,
    new: NewBuffer,
) -> Result<Handle<Buffer>> {
    let (context, (flags, size, host)) = (context.get()?, new.parts());
    let are_known = matches!(Vec::from_iter(properties.pairs())[..], [] | [[DEVICE_PRIVATE_ADDRESS, 0 | 1]]);
    require(are_known, CL_INVALID_PROPERTY)?;
    require(are_valid(flags, ANY_FLAGS), CL_INVALID_VALUE)?;
    require((1..=most_bytes()).contains(&size), CL_INVALID_BUFFER_SIZE)?;
    require_host_pointer(flags, !host.is_null())?;
    let fits = flags & CL_MEM_USE_HOST_PTR == 0 || context.allocation_holds(host, size);
    require(fits, CL_INVALID_BUFFER_SIZE)?;
    Ok(Object::create(Buffer {
        storage: new.storage().or(Err(CL_MEM_OBJECT_ALLOCATION_FAILURE))?,
        pixels: None,
        flags: if flags == 0 { CL_MEM_READ_WRITE } else { flags },
        properties: properties.to_vec(),
        parent: None,
        context,
        maps: Lock::default(),
        destructors: Destructors::default(),
    }))
}

pub fn clCreateSubBuffer(
    buffer: Handle<Buffer>,
    flags: cl_mem_flags,
    Region(region): Region,
) -> Result<Handle<Buffer>> {
    let parent = buffer.get()?;
    require(parent.parent.is_none() && parent.pixels.is_none(), CL_INVALID_MEM_OBJECT)?;
    let flags = inherited_flags(flags, &parent)?;
    let [origin, size] = region.ok_or(CL_INVALID_VALUE)?;
    require(size > 0, CL_INVALID_BUFFER_SIZE)?;
    let storage = parent.storage.part(origin, size).map_err(code_of)?;
    require(origin.is_multiple_of(SCRATCH_ALIGN as usize), CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
    Ok(Object::create(Buffer {
        storage,
        pixels: None,
        flags,
        properties: Vec::new(),
        context: parent.context.clone(),
        parent: Some(parent),
        maps: Lock::default(),
        destructors: Destructors::default(),
    }))
}

pub fn clGetMemObjectInfo(buffer: Handle<Buffer>, name: cl_mem_info, reply: Reply) -> Result {
    let buffer = buffer.get()?;
    let start = buffer.storage.memory().address();
    let host = if buffer.flags & CL_MEM_USE_HOST_PTR != 0 { start } else { Address::NULL };
    match name {
        CL_MEM_TYPE => reply.uint(buffer.pixels.map_or(CL_MEM_OBJECT_BUFFER, |pixels| pixels.kind)),
        CL_MEM_FLAGS => reply.ulong(buffer.flags),
        CL_MEM_SIZE => {
            reply.size(buffer.pixels.map_or(buffer.storage.memory().span().size(), |pixels| pixels.bytes()))
        }
        CL_MEM_HOST_PTR => reply.value(host),
        CL_MEM_MAP_COUNT => reply.uint(buffer.maps.lock().len() as u32),
        CL_MEM_REFERENCE_COUNT => reply.uint(buffer.references()),
        CL_MEM_CONTEXT => reply.value(buffer.context.handle()),
        CL_MEM_ASSOCIATED_MEMOBJECT => reply.value(Handle::of_any(buffer.parent.as_ref())),
        CL_MEM_OFFSET => {
            reply.size(buffer.parent.as_ref().map_or(0, |parent| {
                start.pointer().addr() - parent.storage.memory().address().pointer().addr()
            }))
        }
        CL_MEM_USES_SVM_POINTER => {
            reply.uint(buffer.context.allocations.find(host.pointer()).is_some().into())
        }
        CL_MEM_DEVICE_ADDRESS_EXT if !buffer.has_device_address() => Err(CL_INVALID_OPERATION),
        CL_MEM_DEVICE_ADDRESS_EXT => reply.list(&vec![start; buffer.context.devices.len()]),
        CL_MEM_PROPERTIES => reply.list(&buffer.properties),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn clSetMemObjectDestructorCallback(buffer: Handle<Buffer>, callback: Callback<Buffer>) -> Result {
    buffer.get()?.destructors.add(callback)
}
