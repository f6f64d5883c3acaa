//! Making kernels, setting their arguments, and launching them.

use std::sync::Arc;

use ncpu_runtime::abi::MAX_GROUP_SIZE;
use ncpu_runtime::abi::argument_kind::{LOCAL, POINTER};
use ncpu_runtime::{Command, Range};

use super::*;
use crate::objects::capabilities::LOCAL_BYTES;

counted!(Kernel: clRetainKernel, clReleaseKernel);

pub fn clCreateKernel(program: Handle<Program>, name: In<u8>) -> Result<Handle<Kernel>> {
    let program = program.get()?;
    let (executables, name) = (program.executables()?, name.text().ok_or(CL_INVALID_VALUE)?);
    Kernel::new(&program, &executables, name).map(Object::create)
}

pub fn clCreateKernelsInProgram(
    program: Handle<Program>,
    room: u32,
    kernels: Out<Handle<Kernel>>,
    count: Out<u32>,
) -> Result {
    let all = Kernel::all_of(&program.get()?)?;
    require(kernels.is_null() || room as usize >= all.len(), CL_INVALID_VALUE)?;
    count.set(all.len() as u32);
    if !kernels.is_null() {
        kernels.set_all(&Vec::from_iter(all.into_iter().map(Object::create)));
    }
    Ok(())
}

pub fn clCloneKernel(kernel: Handle<Kernel>) -> Result<Handle<Kernel>> {
    Ok(Object::create(kernel.get()?.copy()))
}

pub fn clSetKernelArg(kernel: Handle<Kernel>, index: u32, size: usize, value: In<u8>) -> Result {
    let kernel = kernel.get()?;
    let parameter = kernel.parameter(index)?;
    let binding = match parameter.kind {
        LOCAL => {
            require(value.is_null(), CL_INVALID_ARG_VALUE)?;
            require(size > 0, CL_INVALID_ARG_SIZE)?;
            Binding::Local(size)
        }
        _ if size != parameter.size => return Err(CL_INVALID_ARG_SIZE),
        POINTER => match value.cast::<Handle<Buffer>>().get().filter(|buffer| !buffer.is_null()) {
            None => Binding::Pointer(Address::NULL),
            Some(buffer) => {
                let buffer = buffer.get()?;
                kernel.program.context.require_same(&buffer.context).or(Err(CL_INVALID_MEM_OBJECT))?;
                Binding::Buffer(Address::of(buffer.span), Arc::downgrade(&buffer))
            }
        },
        _ => Binding::Value(value.bytes(size).ok_or(CL_INVALID_ARG_VALUE)?),
    };
    kernel.bind(index, binding);
    Ok(())
}

pub fn clSetKernelArgSVMPointer(kernel: Handle<Kernel>, index: u32, address: Address) -> Result {
    let kernel = kernel.get()?;
    require(kernel.parameter(index)?.kind == POINTER, CL_INVALID_ARG_VALUE)?;
    kernel.bind(index, Binding::Pointer(address));
    Ok(())
}

/// Kernels can reach all memory without being told. What they are told decides what a blocking free waits for.
pub fn clSetKernelExecInfo(
    kernel: Handle<Kernel>,
    name: cl_kernel_exec_info,
    size: usize,
    value: In<u8>,
) -> Result {
    let kernel = kernel.get()?;
    let addresses = || {
        require(
            size.is_multiple_of(size_of::<Address>()) && (size == 0 || !value.is_null()),
            CL_INVALID_VALUE,
        )?;
        Result::Ok(Vec::from_iter(value.cast().values(size / size_of::<Address>())))
    };
    let is_on = || {
        require(size == size_of::<cl_bool>(), CL_INVALID_VALUE)?;
        value.cast::<cl_bool>().get().map(|flag| flag != CL_FALSE).ok_or(CL_INVALID_VALUE)
    };
    let allow = |kind| {
        let is_on = is_on()?;
        kernel.change_reach(|reach| {
            reach.kinds.retain(|&other| other != kind);
            reach.kinds.extend(is_on.then_some(kind));
        });
        Ok(())
    };
    match name {
        CL_KERNEL_EXEC_INFO_SVM_PTRS => addresses().map(|all| kernel.change_reach(|reach| reach.svm = all)),
        CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL => {
            addresses().map(|all| kernel.change_reach(|reach| reach.unified = all))
        }
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM => is_on().map(drop),
        CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL => allow(CL_MEM_TYPE_HOST_INTEL),
        CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL => allow(CL_MEM_TYPE_DEVICE_INTEL),
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL => allow(CL_MEM_TYPE_SHARED_INTEL),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn clEnqueueNDRangeKernel(
    queue: Handle<Queue>,
    kernel: Handle<Kernel>,
    dimensions: u32,
    offset: In<u64>,
    global: In<u64>,
    local: In<u64>,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let (order, kernel) = (Order::new(queue, count, after, event)?, kernel.get()?);
    require((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
    let mut range = Range { dimensions, ..Range::default() };
    for (sizes, given) in
        [(&mut range.global_offset, offset), (&mut range.global_size, global), (&mut range.local_size, local)]
    {
        sizes.iter_mut().zip(given.values(dimensions as usize)).for_each(|(size, given)| *size = given);
    }
    let overflows = |axis: usize| range.global_offset[axis].checked_add(range.global_size[axis]).is_none();
    require(!(0..3).any(overflows), CL_INVALID_GLOBAL_OFFSET)?;
    require(range.local_size.iter().all(|&size| size <= MAX_GROUP_SIZE), CL_INVALID_WORK_ITEM_SIZE)?;
    // The runtime would take a local size of 0 for none.
    let is_empty = range.global_size[..dimensions as usize].contains(&0);
    require(local.is_null() || range.local_size[0] > 0 || is_empty, CL_INVALID_WORK_GROUP_SIZE)?;
    launch(&order, CL_COMMAND_NDRANGE_KERNEL, &kernel, &range)
}

pub fn clEnqueueTask(
    queue: Handle<Queue>,
    kernel: Handle<Kernel>,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let (order, kernel) = (Order::new(queue, count, after, event)?, kernel.get()?);
    launch(&order, CL_COMMAND_TASK, &kernel, &Range::new(&[1]).with_local_size(&[1]))
}

fn launch(order: &Order, kind: cl_command_type, kernel: &Kernel, range: &Range) -> Result {
    order.queue.context.require_same(&kernel.program.context)?;
    let instance = kernel.on(&order.queue.device).ok_or(CL_INVALID_PROGRAM_EXECUTABLE)?;
    let bound = kernel.arguments();
    let arguments = bound.complete().ok_or(CL_INVALID_KERNEL_ARGS)?;
    let code = instance.code()?;
    require(
        bound.local_bytes().saturating_add(code.descriptor().local_bytes) <= LOCAL_BYTES,
        CL_OUT_OF_RESOURCES,
    )?;
    let launch = order.launch(kind, Command::Launch { kernel: code, arguments, range })?;
    if !launch.ran_at_once() {
        order.queue.context.indirect_launches.add(&launch, &bound.reach);
    }
    if instance.may_print() {
        Event::flush_after(&launch);
    }
    Ok(())
}
