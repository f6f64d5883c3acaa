//! Queues, markers and barriers.

use ncpu_runtime::QueueOptions;

use super::*;
use crate::objects::capabilities::QUEUE_PROPERTIES;

counted!(Queue: clRetainCommandQueue, clReleaseCommandQueue);

pub fn clCreateCommandQueue(
    context: Handle<Context>,
    device: Handle<Device>,
    flags: cl_command_queue_properties,
) -> Result<Handle<Queue>> {
    create(context.get()?, device, flags, Vec::new())
}

pub fn clCreateCommandQueueWithProperties(
    context: Handle<Context>,
    device: Handle<Device>,
    properties: Properties<cl_queue_properties>,
) -> Result<Handle<Queue>> {
    let (context, mut flags, mut has_size) = (context.get()?, None, false);
    for [name, value] in properties.pairs() {
        match name.try_into() {
            Ok(CL_QUEUE_PROPERTIES) if flags.is_none() => flags = Some(value),
            Ok(CL_QUEUE_SIZE) if !has_size => has_size = true,
            _ => return Err(CL_INVALID_VALUE),
        }
    }
    let flags = flags.unwrap_or(0);
    require(!has_size || flags & CL_QUEUE_ON_DEVICE != 0, CL_INVALID_VALUE)?;
    create(context, device, flags, properties.to_vec())
}

fn create(
    context: Ref<Context>,
    device: Handle<Device>,
    flags: cl_command_queue_properties,
    properties: Vec<cl_queue_properties>,
) -> Result<Handle<Queue>> {
    let device = device.among(&context.devices)?;
    require(
        flags & !(QUEUE_PROPERTIES | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT) == 0,
        CL_INVALID_VALUE,
    )?;
    let implies = |flag, needed| flags & flag == 0 || flags & needed != 0;
    require(implies(CL_QUEUE_ON_DEVICE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), CL_INVALID_VALUE)?;
    require(implies(CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_ON_DEVICE), CL_INVALID_VALUE)?;
    require(flags & !QUEUE_PROPERTIES == 0, CL_INVALID_QUEUE_PROPERTIES)?;
    let mut options = QueueOptions::default();
    options.out_of_order = flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0;
    options.profiling = flags & CL_QUEUE_PROFILING_ENABLE != 0;
    let commands = ncpu_runtime::Queue::new(&device.threads, options);
    Ok(Object::create(Queue { commands, context, device, flags, properties }))
}

pub fn clGetCommandQueueInfo(queue: Handle<Queue>, name: cl_command_queue_info, reply: Reply) -> Result {
    let queue = queue.get()?;
    match name {
        CL_QUEUE_CONTEXT => reply.value(queue.context.handle()),
        CL_QUEUE_DEVICE => reply.value(queue.device.handle()),
        CL_QUEUE_REFERENCE_COUNT => reply.uint(queue.references()),
        CL_QUEUE_PROPERTIES => reply.ulong(queue.flags),
        CL_QUEUE_PROPERTIES_ARRAY => reply.list(&queue.properties),
        CL_QUEUE_DEVICE_DEFAULT => reply.value(Handle::<Queue>::NULL),
        // Only a queue on the device has one.
        CL_QUEUE_SIZE => Err(CL_INVALID_COMMAND_QUEUE),
        _ => Err(CL_INVALID_VALUE),
    }
}

/// Commands start without being flushed.
pub fn clFlush(queue: Handle<Queue>) -> Result {
    queue.get().map(drop)
}

/// A command that the user has cancelled has finished too.
pub fn clFinish(queue: Handle<Queue>) -> Result {
    if queue.passes(|queue| queue.commands.is_at_rest()) {
        flush_prints();
        return Ok(());
    }
    let queue = queue.get()?;
    match wait(&queue.context, queue.commands.finish()) {
        Err(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) => Ok(()),
        outcome => outcome,
    }
}

pub fn clEnqueueMarkerWithWaitList(queue: Handle<Queue>, after: After, event: NewEvent) -> Result {
    Order::new(queue, after, event)?.submit(CL_COMMAND_MARKER, Work::MARKER)
}

pub fn clEnqueueBarrierWithWaitList(queue: Handle<Queue>, after: After, event: NewEvent) -> Result {
    Order::new(queue, after, event)?.submit(CL_COMMAND_BARRIER, Work::BARRIER)
}

pub fn clEnqueueMarker(queue: Handle<Queue>, event: NewEvent) -> Result {
    queue.get()?;
    require(!event.is_null(), CL_INVALID_VALUE)?;
    clEnqueueMarkerWithWaitList(queue, List::EMPTY, event)
}

pub fn clEnqueueBarrier(queue: Handle<Queue>) -> Result {
    clEnqueueBarrierWithWaitList(queue, List::EMPTY, Out::NULL)
}

pub fn clEnqueueWaitForEvents(queue: Handle<Queue>, after: After) -> Result {
    queue.get()?;
    events_of(after)?;
    clEnqueueBarrierWithWaitList(queue, after, Out::NULL)
}
