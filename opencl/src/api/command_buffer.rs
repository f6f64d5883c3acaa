//! `cl_khr_command_buffer`. Each function that records a command shares its rules with the one that enqueues it.

use std::sync::Arc;

use ncpu_runtime::fork::Lock;

use super::*;

counted!(CommandBuffer: clRetainCommandBufferKHR, clReleaseCommandBufferKHR);

/// The first parameters of a call that records: the buffer, a queue that must be null, and the command's properties.
type Target<'call> = (Handle<CommandBuffer>, (Handle<Queue>, Properties<'call, cl_properties>));
/// Its last: the commands to wait for, the place for its own number, and a place that must be null.
type Points<'call> = (List<'call, u32>, (Out<'call, u32>, Out<'call, Address>));

pub fn clCreateCommandBufferKHR(
    queues: List<Handle<Queue>>,
    properties: Properties<cl_command_buffer_properties_khr>,
) -> Result<Handle<CommandBuffer>> {
    const MUTABLE_OR_SHARED: cl_command_buffer_flags_khr =
        CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR;
    let queue = only_queue(queues)?.ok_or(CL_INVALID_VALUE)?;
    match Vec::from_iter(properties.pairs())[..] {
        [] | [[CL_COMMAND_BUFFER_FLAGS_KHR, 0 | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR]] => {}
        [[CL_COMMAND_BUFFER_FLAGS_KHR, flags]]
            if flags & !(MUTABLE_OR_SHARED | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR) == 0 =>
        {
            return Err(CL_INVALID_PROPERTY);
        }
        _ => return Err(CL_INVALID_VALUE),
    }
    Ok(Object::create(CommandBuffer { queue, properties: properties.to_vec(), state: Lock::default() }))
}

fn only_queue(queues: List<Handle<Queue>>) -> Result<Option<Ref<Queue>>> {
    queues
        .consistent()
        .filter(|all| all.len() <= 1)
        .ok_or(CL_INVALID_VALUE)?
        .next()
        .map(Handle::get)
        .transpose()
}

pub fn clFinalizeCommandBufferKHR(buffer: Handle<CommandBuffer>) -> Result {
    let buffer = buffer.get()?;
    require(!std::mem::replace(&mut buffer.state.lock().is_final, true), CL_INVALID_OPERATION)
}

pub fn clEnqueueCommandBufferKHR(
    queues: List<Handle<Queue>>,
    buffer: Handle<CommandBuffer>,
    after: After,
    event: NewEvent,
) -> Result {
    let buffer = buffer.get()?;
    let Recording { commands, is_final } = buffer.state.lock().clone();
    require(is_final, CL_INVALID_OPERATION)?;
    let queue = only_queue(queues)?.unwrap_or_else(|| buffer.queue.clone());
    queue.context.require_same(&buffer.queue.context)?;
    require(queue.device.handle() == buffer.queue.device.handle(), CL_INVALID_DEVICE)?;
    let order = Order::new(queue.handle(), after, event)?;
    order.in_sequence(CL_COMMAND_COMMAND_BUFFER_KHR, |order| {
        commands.iter().try_for_each(|command| command(order))
    })
}

pub fn clGetCommandBufferInfoKHR(
    buffer: Handle<CommandBuffer>,
    name: cl_command_buffer_info_khr,
    reply: Reply,
) -> Result {
    let buffer = buffer.get()?;
    match name {
        CL_COMMAND_BUFFER_QUEUES_KHR => reply.value(buffer.queue.handle()),
        CL_COMMAND_BUFFER_NUM_QUEUES_KHR => reply.uint(1),
        CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR => reply.uint(buffer.references()),
        CL_COMMAND_BUFFER_STATE_KHR if buffer.state.lock().is_final => {
            reply.uint(CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
        }
        CL_COMMAND_BUFFER_STATE_KHR => reply.uint(CL_COMMAND_BUFFER_STATE_RECORDING_KHR),
        CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR => reply.list(&buffer.properties),
        CL_COMMAND_BUFFER_CONTEXT_KHR => reply.value(buffer.queue.context.handle()),
        _ => Err(CL_INVALID_VALUE),
    }
}

/// `prepare` copies what the call has only borrowed, and gives the command. That uses the memory objects `used`.
fn record<Command: Fn(&Order) -> Result + Send + Sync + 'static>(
    (buffer, (queue, properties)): Target,
    (after, (point, mutable)): Points,
    used: &[Handle<Buffer>],
    prepare: impl FnOnce() -> Result<Command>,
) -> Result {
    let buffer = buffer.get()?;
    require(queue.is_null(), CL_INVALID_COMMAND_QUEUE)?;
    require(properties.pairs().next().is_none() && mutable.is_null(), CL_INVALID_VALUE)?;
    let kept = used.iter().map(|memory| memory.get()).collect::<Result<Vec<_>>>()?;
    let command = prepare()?;
    command(&Order::rehearsal(buffer.queue.clone()))?;
    let mut state = buffer.state.lock();
    require(!state.is_final, CL_INVALID_OPERATION)?;
    let count = u32::try_from(state.commands.len()).or(Err(CL_OUT_OF_RESOURCES))?;
    let are_earlier = after.consistent().is_some_and(|mut points| points.all(|point| point < count));
    require(are_earlier, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR)?;
    Arc::make_mut(&mut state.commands).push(Arc::new(move |order: &Order| {
        let _kept = &kept;
        command(order)
    }));
    point.set(count);
    Ok(())
}

pub fn clCommandBarrierWithWaitListKHR(target: Target, points: Points) -> Result {
    record(target, points, &[], || Ok(|_: &Order| Ok(())))
}

/// Defines the functions whose parameters need no copy, from those between the target and the points, the memory
/// objects among them, and the command.
macro_rules! commands {
    ($($name:ident($($parameter:ident: $type:ty),*) uses $used:ident = $memory:expr, |$order:ident| $command:expr;)*) => {$(
        pub fn $name(into: Target, $($parameter: $type,)* points: Points) -> Result {
            let $used = $memory;
            record(into, points, &$used, || Ok(move |$order: &Order| $command))
        }
    )*};
}

commands! {
    clCommandCopyBufferKHR(source: Handle<Buffer>, target: Handle<Buffer>, from: usize, to: usize, size: usize)
        uses both = [source, target], |order| copy_buffer(order, both, [from, to], size);
    clCommandCopyBufferRectKHR(
        source: Handle<Buffer>, target: Handle<Buffer>, from: Triple, to: Triple, region: Triple,
        source_row: usize, source_slice: usize, target_row: usize, target_slice: usize
    ) uses both = [source, target],
        |order| copy_rectangle(order, both, [from, to], region, [[source_row, source_slice], [target_row, target_slice]]);
    clCommandCopyImageKHR(source: Handle<Buffer>, target: Handle<Buffer>, from: Triple, to: Triple, region: Triple)
        uses both = [source, target], |order| copy_image(order, both, [from, to], region);
    clCommandCopyImageToBufferKHR(image: Handle<Buffer>, buffer: Handle<Buffer>, origin: Triple, region: Triple, offset: usize)
        uses both = [image, buffer], |order| copy_with_buffer::<true>(order, both, [origin, region], offset);
    clCommandCopyBufferToImageKHR(buffer: Handle<Buffer>, image: Handle<Buffer>, offset: usize, origin: Triple, region: Triple)
        uses both = [image, buffer], |order| copy_with_buffer::<false>(order, both, [origin, region], offset);
    clCommandSVMMemcpyKHR(copy: Lasting<HostCopy<'static>>) uses none = [], |order| copy_shared(order, &copy.0);
}

pub fn clCommandFillBufferKHR(
    into: Target,
    buffer: Handle<Buffer>,
    pattern: Bytes,
    offset: usize,
    size: usize,
    points: Points,
) -> Result {
    record(into, points, &[buffer], || {
        let pattern = pattern_of(pattern)?.to_vec();
        Ok(move |order: &Order| fill_buffer(order, buffer, &pattern, offset, size))
    })
}

pub fn clCommandSVMMemFillKHR(
    into: Target,
    LastingFill { target, pattern }: LastingFill,
    points: Points,
) -> Result {
    record(into, points, &[], || {
        let pattern = pattern_of(pattern)?.to_vec();
        Ok(move |order: &Order| fill_shared(order, CL_COMMAND_SVM_MEMFILL, target, &pattern))
    })
}

pub fn clCommandFillImageKHR(
    into: Target,
    image: Handle<Buffer>,
    colour: Colour,
    origin: Triple,
    region: Triple,
    points: Points,
) -> Result {
    record(into, points, &[image], || {
        let pixel = pixel_of(image, colour)?;
        Ok(move |order: &Order| fill_image(order, image, &pixel, [origin, region]))
    })
}

/// The command has the arguments that the kernel has now.
pub fn clCommandNDRangeKernelKHR(
    into: Target,
    kernel: Handle<Kernel>,
    sizes: Sizes,
    points: Points,
) -> Result {
    record(into, points, &[], || {
        let original = kernel.get()?;
        let (kernel, range) = (original.copy(), checked_range(sizes)?);
        let memory =
            Vec::from_iter(kernel.bindings().arguments.labels().flatten().filter_map(|own| own.upgrade()));
        Ok(move |order: &Order| {
            let _kept = (&original, &memory);
            launch(order, CL_COMMAND_NDRANGE_KERNEL, &kernel, &range)
        })
    })
}
