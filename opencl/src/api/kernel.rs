//! Making kernels, setting their arguments, and launching them.

use std::sync::{Arc, Weak};

use ncpu_boundary::Mismatch;
use ncpu_protocol::{Access, Handle as HandleKind};
use ncpu_runtime::Range;
use ncpu_runtime::abi::ArgumentKind;
use ncpu_runtime::abi::MAX_GROUP_SIZE;

use super::*;
use crate::objects::capabilities::LOCAL_BYTES;

/// Of `cl_ext_buffer_device_address`.
const EXEC_INFO_DEVICE_POINTERS: cl_kernel_exec_info = 0x5002;

counted!(Kernel: clRetainKernel, clReleaseKernel);

pub fn clCreateKernel(program: Handle<Program>, name: Text) -> Result<Handle<Kernel>> {
    let program = program.get()?;
    let (executables, name) = (program.executables()?, name.bytes().ok_or(CL_INVALID_VALUE)?);
    let kernel = Kernel::new(&program, &executables, name)?;
    executables.by_device.iter().for_each(|(_, executable)| executable.expect_kernel(name));
    Ok(Object::create(kernel))
}

pub fn clCreateKernelsInProgram(
    program: Handle<Program>,
    kernels: Room<Handle<Kernel>>,
    count: Out<u32>,
) -> Result {
    let all = Kernel::all_of(&program.get()?)?;
    require(kernels.count().is_none_or(|room| room >= all.len()), CL_INVALID_VALUE)?;
    count.set(all.len() as u32);
    kernels.fill(all.into_iter().map(Object::create));
    Ok(())
}

pub fn clCloneKernel(kernel: Handle<Kernel>) -> Result<Handle<Kernel>> {
    Ok(Object::create(kernel.get()?.copy()))
}

pub fn clSetKernelArg(kernel: Handle<Kernel>, index: u32, value: Bytes) -> Result {
    let kernel = kernel.get()?;
    let (parameter, size) = (kernel.parameter(index)?, value.count());
    if let Some(kind) = parameter.handle {
        return set_handle(&kernel, index, kind, value);
    }
    match parameter.kind {
        ArgumentKind::Local => {
            require(value.is_null(), CL_INVALID_ARG_VALUE)?;
            kernel.change(|bound| bound.arguments.set_local(index, size))
        }
        _ if size != parameter.size => Err(Mismatch::Size),
        ArgumentKind::Pointer => match Address::held_in(value).filter(|handle| !handle.is_null()) {
            None => kernel.change(|bound| bound.arguments.set_pointer(index, Address::NULL, None)),
            Some(handle) => {
                let buffer = Handle::<Buffer>::from_address(handle.pointer().addr()).get()?;
                kernel.program.context.require_same(&buffer.context).or(Err(CL_INVALID_MEM_OBJECT))?;
                require(buffer.pixels.is_none(), CL_INVALID_MEM_OBJECT)?;
                let (memory, is_read_only) = (buffer.storage.memory(), buffer.flags & CL_MEM_READ_ONLY != 0);
                let label = Some(Arc::downgrade(&buffer));
                kernel.change(|bound| bound.arguments.set_buffer(index, memory, is_read_only, label))
            }
        },
        ArgumentKind::Value => {
            let bytes = value.get().ok_or(CL_INVALID_ARG_VALUE)?;
            kernel.change(|bound| bound.arguments.set_value(index, bytes))
        }
    }
    .map_err(code_of_mismatch)
}

/// The kernel takes an image or a sampler by value, so a sampler need not outlive the call.
fn set_handle(kernel: &Kernel, index: u32, kind: HandleKind, value: Bytes) -> Result {
    require(value.count() == size_of::<Address>(), CL_INVALID_ARG_SIZE)?;
    let address = Address::held_in(value).map_or(0, |handle| handle.pointer().addr());
    let context = &kernel.program.context;
    let (bytes, label) = match kind {
        HandleKind::Sampler => {
            let sampler = Handle::<Sampler>::from_address(address).get()?;
            context.require_same(&sampler.context).or(Err(CL_INVALID_SAMPLER))?;
            (&sampler.bits.to_ne_bytes()[..], None)
        }
        HandleKind::Image(access) => {
            let image = Handle::<Buffer>::from_address(address).get()?;
            context.require_same(&image.context).or(Err(CL_INVALID_MEM_OBJECT))?;
            let argument = image.pixels()?.layout.argument(image.storage.memory().span()).map_err(code_of)?;
            let contrary = match access {
                Access::Read => CL_MEM_WRITE_ONLY,
                Access::Write => CL_MEM_READ_ONLY,
                Access::ReadWrite => 0,
            };
            require(image.flags & contrary == 0, CL_INVALID_ARG_VALUE)?;
            (&argument.to_bytes()[..], Some(Arc::downgrade(&image)))
        }
    };
    kernel.change(|bound| bound.arguments.set_labelled_value(index, bytes, label)).map_err(code_of_mismatch)
}

pub fn clSetKernelArgSVMPointer(kernel: Handle<Kernel>, index: u32, address: Address) -> Result {
    kernel.get()?.change(|bound| bound.arguments.set_pointer(index, address, None)).map_err(code_of_mismatch)
}

/// For a parameter of another kind, this extension has a code of its own.
pub fn clSetKernelArgDevicePointerEXT(kernel: Handle<Kernel>, index: u32, address: Address) -> Result {
    require(kernel.get()?.parameter(index)?.kind == ArgumentKind::Pointer, CL_INVALID_ARG_INDEX)?;
    clSetKernelArgSVMPointer(kernel, index, address)
}

fn code_of_mismatch(mismatch: Mismatch) -> cl_int {
    match mismatch {
        Mismatch::Index => CL_INVALID_ARG_INDEX,
        Mismatch::Kind => CL_INVALID_ARG_VALUE,
        Mismatch::Size => CL_INVALID_ARG_SIZE,
    }
}

/// Kernels can reach all memory without being told. What they are told decides what a blocking free waits for.
pub fn clSetKernelExecInfo(kernel: Handle<Kernel>, name: cl_kernel_exec_info, value: Bytes) -> Result {
    let kernel = kernel.get()?;
    let bytes = || value.get().or((value.count() == 0).then_some(&[])).ok_or(CL_INVALID_VALUE);
    let addresses = || match bytes()?.as_chunks() {
        (words, []) => Ok(Vec::from_iter(words.iter().map(|&word| usize::from_ne_bytes(word)))),
        _ => Err(CL_INVALID_VALUE),
    };
    let is_on =
        || Result::Ok(cl_bool::from_ne_bytes(bytes()?.try_into().or(Err(CL_INVALID_VALUE))?) != CL_FALSE);
    let allow = |kind| {
        let is_on = is_on()?;
        change_reach(&kernel, |reach| {
            reach.kinds.retain(|&other| other != kind);
            reach.kinds.extend(is_on.then_some(kind));
        });
        Ok(())
    };
    match name {
        CL_KERNEL_EXEC_INFO_SVM_PTRS => addresses().map(|all| change_reach(&kernel, |reach| reach.svm = all)),
        CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL => {
            addresses().map(|all| change_reach(&kernel, |reach| reach.unified = all))
        }
        EXEC_INFO_DEVICE_POINTERS => {
            addresses().map(|all| change_reach(&kernel, |reach| reach.buffers = all))
        }
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM => is_on().map(drop),
        CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL => allow(CL_MEM_TYPE_HOST_INTEL),
        CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL => allow(CL_MEM_TYPE_DEVICE_INTEL),
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL => allow(CL_MEM_TYPE_SHARED_INTEL),
        _ => Err(CL_INVALID_VALUE),
    }
}

fn change_reach(kernel: &Kernel, change: impl FnOnce(&mut Reach)) {
    kernel.change(|bound| change(Arc::make_mut(&mut bound.reach)));
}

pub fn clEnqueueNDRangeKernel(
    queue: Handle<Queue>,
    kernel: Handle<Kernel>,
    sizes: Sizes,
    after: After,
    event: NewEvent,
) -> Result {
    let (order, kernel) = (Order::new(queue, after, event)?, kernel.get()?);
    launch(&order, CL_COMMAND_NDRANGE_KERNEL, &kernel, &checked_range(sizes)?)
}

#[inline(always)]
pub(super) fn checked_range(Sizes { range, has_local_size, .. }: Sizes) -> Result<Range> {
    require((1..=3).contains(&range.dimensions), CL_INVALID_WORK_DIMENSION)?;
    let overflows = |axis: usize| range.global_offset[axis].checked_add(range.global_size[axis]).is_none();
    require(!(0..3).any(overflows), CL_INVALID_GLOBAL_OFFSET)?;
    require(range.local_size.iter().all(|&size| size <= MAX_GROUP_SIZE), CL_INVALID_WORK_ITEM_SIZE)?;
    // The runtime would take a local size of 0 for none.
    let is_empty = range.global_size[..range.dimensions as usize].contains(&0);
    require(!has_local_size || range.local_size[0] > 0 || is_empty, CL_INVALID_WORK_GROUP_SIZE)?;
    Ok(range)
}

pub fn clGetKernelSuggestedLocalWorkSize(
    queue: Handle<Queue>,
    kernel: Handle<Kernel>,
    SizesToSuggest { sizes, local_size }: SizesToSuggest,
) -> Result {
    let (order, kernel) = (Order::rehearsal(queue.get()?), kernel.get()?);
    let range = checked_range(sizes)?;
    require(!range.global_size[..range.dimensions as usize].contains(&0), CL_INVALID_GLOBAL_WORK_SIZE)?;
    require(local_size.count().is_some(), CL_INVALID_VALUE)?;
    launch(&order, CL_COMMAND_NDRANGE_KERNEL, &kernel, &range)?;
    let code = kernel.on(&order.queue.device).ok_or(CL_INVALID_PROGRAM_EXECUTABLE)?.code()?;
    local_size.fill(code.local_size_for(&range).map_err(code_of)?.map(|size| size as usize));
    Ok(())
}

pub fn clEnqueueTask(queue: Handle<Queue>, kernel: Handle<Kernel>, after: After, event: NewEvent) -> Result {
    let (order, kernel) = (Order::new(queue, after, event)?, kernel.get()?);
    launch(&order, CL_COMMAND_TASK, &kernel, &Range::new(&[1]).with_local_size(&[1]))
}

pub(super) fn launch(order: &Order, kind: cl_command_type, kernel: &Kernel, range: &Range) -> Result {
    order.queue.context.require_same(&kernel.program.context)?;
    let instance = kernel.on(&order.queue.device).ok_or(CL_INVALID_PROGRAM_EXECUTABLE)?;
    let (bound, code) = (kernel.bindings(), instance.code()?);
    let uneven = instance.uneven_code(code, range)?;
    let code = uneven.as_ref().map_or(code, |uneven| uneven.kernel());
    let is_alive = |buffer: &Option<Weak<_>>| buffer.as_ref().is_none_or(|buffer| buffer.strong_count() > 0);
    let work = Work::launch(code, &bound.arguments, is_alive, range).or(Err(CL_INVALID_KERNEL_ARGS))?;
    let local_bytes = bound.arguments.local_bytes().saturating_add(code.descriptor().local_bytes);
    require(local_bytes <= LOCAL_BYTES, CL_OUT_OF_RESOURCES)?;
    if order.is_rehearsal() {
        return code.local_size_for(range).map(drop).map_err(code_of);
    }
    let launch = order.launch(kind, work)?;
    if !launch.ran_at_once() {
        order.queue.context.indirect_launches.add(&launch, &bound.reach);
    }
    if instance.may_print() {
        Event::flush_after(&launch);
    }
    Ok(())
}
