//! Making buffers, and asking about them.

use ncpu_runtime::abi::SCRATCH_ALIGN;
use ncpu_runtime::fork::Lock;

use super::*;

pub(super) const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const STORAGE: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

counted!(Buffer: clRetainMemObject, clReleaseMemObject);

/// Whether the flags are among those allowed, and do not contradict each other.
pub(super) fn are_valid(flags: cl_mem_flags, allowed: cl_mem_flags) -> bool {
    flags & !allowed == 0
        && (flags & KERNEL_ACCESS).count_ones() <= 1
        && (flags & HOST_ACCESS).count_ones() <= 1
        && (flags & CL_MEM_USE_HOST_PTR == 0 || flags & STORAGE == CL_MEM_USE_HOST_PTR)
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
    require(properties.pairs().next().is_none(), CL_INVALID_PROPERTY)?;
    require(are_valid(flags, KERNEL_ACCESS | HOST_ACCESS | STORAGE), CL_INVALID_VALUE)?;
    require((1..=most_bytes()).contains(&size), CL_INVALID_BUFFER_SIZE)?;
    require(
        host.is_null() == (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == 0),
        CL_INVALID_HOST_PTR,
    )?;
    let fits = flags & CL_MEM_USE_HOST_PTR == 0 || context.allocation_holds(host, size);
    require(fits, CL_INVALID_BUFFER_SIZE)?;
    Ok(Object::create(Buffer {
        storage: new.storage().or(Err(CL_MEM_OBJECT_ALLOCATION_FAILURE))?,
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
    require(parent.parent.is_none(), CL_INVALID_MEM_OBJECT)?;
    require(are_valid(flags, KERNEL_ACCESS | HOST_ACCESS), CL_INVALID_VALUE)?;
    // A sub-buffer may allow less than its parent, and otherwise allows the same.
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
    let [origin, size] = region.ok_or(CL_INVALID_VALUE)?;
    require(size > 0, CL_INVALID_BUFFER_SIZE)?;
    let storage = parent.storage.part(origin, size).map_err(code_of)?;
    require(origin.is_multiple_of(SCRATCH_ALIGN as usize), CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
    Ok(Object::create(Buffer {
        storage,
        flags: access | parent.flags & STORAGE,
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
        CL_MEM_TYPE => reply.uint(CL_MEM_OBJECT_BUFFER),
        CL_MEM_FLAGS => reply.ulong(buffer.flags),
        CL_MEM_SIZE => reply.size(buffer.storage.memory().span().size()),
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
        CL_MEM_PROPERTIES => reply.list(&buffer.properties),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn clSetMemObjectDestructorCallback(buffer: Handle<Buffer>, callback: Callback<Buffer>) -> Result {
    buffer.get()?.destructors.add(callback)
}
