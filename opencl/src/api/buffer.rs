//! Making buffers, and asking about them.

use ncpu_runtime::Block;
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

pub fn clCreateBuffer(
    context: Handle<Context>,
    flags: cl_mem_flags,
    size: usize,
    host: Address,
) -> Result<Handle<Buffer>> {
    clCreateBufferWithProperties(context, In::NULL, flags, size, host)
}

pub fn clCreateBufferWithProperties(
    context: Handle<Context>,
    properties: In<cl_mem_properties>,
    flags: cl_mem_flags,
    size: usize,
    host: Address,
) -> Result<Handle<Buffer>> {
    let context = context.get()?;
    require(properties.pairs().next().is_none(), CL_INVALID_PROPERTY)?;
    require(are_valid(flags, KERNEL_ACCESS | HOST_ACCESS | STORAGE), CL_INVALID_VALUE)?;
    require((1..=most_bytes()).contains(&size), CL_INVALID_BUFFER_SIZE)?;
    require(
        host.is_null() == (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == 0),
        CL_INVALID_HOST_PTR,
    )?;
    let (span, block) = if flags & CL_MEM_USE_HOST_PTR != 0 {
        let enclosing = context.allocations.find(host.pointer());
        let fits = enclosing.is_none_or(|(whole, _)| whole.part(host.0 - Address::of(whole).0, size).is_ok());
        require(fits, CL_INVALID_BUFFER_SIZE)?;
        (host.span(size)?, None)
    } else {
        let block = Block::new(size, 0).or(Err(CL_MEM_OBJECT_ALLOCATION_FAILURE))?;
        if !host.is_null() {
            host.copy_to(block.span());
        }
        (block.span(), Some(block))
    };
    Ok(Object::create(Buffer {
        span,
        flags: if flags == 0 { CL_MEM_READ_WRITE } else { flags },
        properties: properties.property_list(),
        _block: block,
        parent: None,
        context,
        maps: Lock::default(),
        destructors: Destructors::default(),
    }))
}

pub fn clCreateSubBuffer(
    buffer: Handle<Buffer>,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    region: In<[usize; 2]>,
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
    let [origin, size] =
        region.get().filter(|_| kind == CL_BUFFER_CREATE_TYPE_REGION).ok_or(CL_INVALID_VALUE)?;
    require(size > 0, CL_INVALID_BUFFER_SIZE)?;
    let span = parent.part(origin, size)?;
    require(origin.is_multiple_of(SCRATCH_ALIGN as usize), CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
    Ok(Object::create(Buffer {
        span,
        flags: access | parent.flags & STORAGE,
        properties: Vec::new(),
        _block: None,
        context: parent.context.clone(),
        parent: Some(parent),
        maps: Lock::default(),
        destructors: Destructors::default(),
    }))
}

pub fn clGetMemObjectInfo(
    buffer: Handle<Buffer>,
    name: cl_mem_info,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let buffer = buffer.get()?;
    let start = Address::of(buffer.span);
    let host = if buffer.flags & CL_MEM_USE_HOST_PTR != 0 { start } else { Address::NULL };
    let answer = match name {
        CL_MEM_TYPE => Answer::uint(CL_MEM_OBJECT_BUFFER),
        CL_MEM_FLAGS => Answer::ulong(buffer.flags),
        CL_MEM_SIZE => Answer::size(buffer.span.size()),
        CL_MEM_HOST_PTR => Answer::of(host),
        CL_MEM_MAP_COUNT => Answer::uint(buffer.maps.lock().len() as u32),
        CL_MEM_REFERENCE_COUNT => Answer::uint(buffer.references()),
        CL_MEM_CONTEXT => Answer::of(buffer.context.handle()),
        CL_MEM_ASSOCIATED_MEMOBJECT => Answer::handle(buffer.parent.as_ref()),
        CL_MEM_OFFSET => {
            Answer::size(buffer.parent.as_ref().map_or(0, |parent| start.0 - Address::of(parent.span).0))
        }
        CL_MEM_USES_SVM_POINTER => Answer::boolean(buffer.context.allocations.find(host.pointer()).is_some()),
        CL_MEM_PROPERTIES => Answer::list(&buffer.properties),
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}

pub fn clSetMemObjectDestructorCallback(
    buffer: Handle<Buffer>,
    callback: Callback<Buffer>,
    data: Data,
) -> Result {
    buffer.get()?.destructors.add(callback, data)
}
