//! Command buffers, on which SYCL's graphs rest. Each time that one is enqueued, its commands are submitted in the
//! order in which they were recorded, which satisfies all that they wait for.

use std::sync::Arc;

use ncpu_boundary::Fault;
use ncpu_runtime::Stage;
use ncpu_runtime::fork::Lock;

use crate::buffer::Buffer;
use crate::event::WaitList;
use crate::ffi::*;
use crate::kernel::Kernel;
use crate::partition::{Device, DeviceHandle};
use crate::queue::{Events, Queue};
use crate::ur::*;

/// Takes a command's work.
type Submit<'call> = &'call mut dyn FnMut(Work) -> Result;
/// It keeps the objects that it uses alive.
type Recorded = Arc<dyn Fn(Submit) -> Result + Send + Sync>;

pub struct CommandBuffer {
    device: Device,
    is_in_order: ur_bool_t,
    profiles: ur_bool_t,
    commands: Lock<Arc<Vec<Recorded>>>,
    /// The end of the latest submission, for which the next one waits.
    latest: Lock<Option<ncpu_runtime::Event>>,
}

impl UrType for CommandBuffer {
    type Opaque = ur_exp_command_buffer_handle_t_;
}

/// The last parameters of a call that records: the commands and the events to wait for, the place for the command's
/// number, and those for an event and a handle, which the device does not offer.
type Points<'call> = (
    (List<'call, u32>, WaitList<'call>),
    (Out<'call, u32>, (Out<'call, ur_event_handle_t>, Out<'call, ur_exp_command_buffer_command_handle_t>)),
);

pub fn urCommandBufferCreateExp(
    _context: Unused,
    device: DeviceHandle,
    options: Option<&ur_exp_command_buffer_desc_t>,
    buffer: Out<ur_exp_command_buffer_handle_t>,
) -> Result {
    let options = options.ok_or(Fault::NullPointer)?;
    if options.isUpdatable != 0 {
        return Err(failure!(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "a graph cannot be updatable"));
    }
    let device = Device::of(device)?;
    Ok(buffer.give(|| {
        Object::create(CommandBuffer {
            device,
            is_in_order: options.isInOrder,
            profiles: options.enableProfiling,
            commands: Lock::default(),
            latest: Lock::default(),
        })
    })?)
}

pub fn urCommandBufferRetainExp(buffer: Handle<CommandBuffer>) -> Result {
    buffer.retain();
    Ok(())
}

pub fn urCommandBufferReleaseExp(_buffer: Released<CommandBuffer>) -> Result {
    Ok(())
}

pub fn urCommandBufferGetInfoExp(
    buffer: Handle<CommandBuffer>,
    name: ur_exp_command_buffer_info_t,
    reply: Reply,
) -> Result {
    match name {
        UR_EXP_COMMAND_BUFFER_INFO_REFERENCE_COUNT => reply.value(buffer.reference_count()),
        UR_EXP_COMMAND_BUFFER_INFO_DESCRIPTOR => reply.value(ur_exp_command_buffer_desc_t {
            stype: UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC,
            pNext: std::ptr::null(),
            isUpdatable: 0,
            isInOrder: buffer.is_in_order,
            enableProfiling: buffer.profiles,
        }),
        _ => UNKNOWN_QUERY,
    }
}

/// A command is ready as soon as it has been recorded.
pub fn urCommandBufferFinalizeExp(_buffer: Handle<CommandBuffer>) -> Result {
    Ok(())
}

pub fn urEnqueueCommandBufferExp(
    queue: Handle<Queue>,
    buffer: Handle<CommandBuffer>,
    events: Events,
) -> Result {
    let commands = Arc::clone(&buffer.commands.lock());
    let mut latest = buffer.latest.lock();
    // One that has failed must not fail all that follow.
    let earlier = latest.take().filter(|earlier| earlier.stage() != Stage::Finished);
    let submit_all = |submit: Submit| commands.iter().try_for_each(|command| command(submit));
    *latest =
        Some(queue.submit_sequence(UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP, events, earlier, submit_all)?);
    Ok(())
}

fn record(
    buffer: &CommandBuffer,
    ((_, after), (point, (event, handle))): Points,
    command: impl Fn(Submit) -> Result + Send + Sync + 'static,
) -> Result {
    if after.count() > 0 || !event.is_null() || !handle.is_null() {
        return Err(failure!(UR_RESULT_ERROR_UNSUPPORTED_FEATURE));
    }
    command(&mut |_| Ok(()))?;
    let mut commands = buffer.commands.lock();
    point.set(commands.len() as u32);
    Arc::make_mut(&mut commands).push(Arc::new(command));
    Ok(())
}

/// The command has the arguments that the kernel has now.
pub fn urCommandBufferAppendKernelLaunchExp(
    buffer: Handle<CommandBuffer>,
    kernel: Locked<Kernel>,
    sizes: Sizes,
    _alternatives: (Unused, Unused),
    points: Points,
) -> Result {
    let (arguments, kernel, device) = (kernel.state().clone(), kernel.share(), buffer.device.clone());
    kernel.check(&sizes.range)?;
    record(&buffer, points, move |submit| kernel.launch(&arguments, &device, &sizes.range, submit))
}

pub fn urCommandBufferAppendUSMMemcpyExp(
    buffer: Handle<CommandBuffer>,
    Lasting(copy): Lasting<HostCopy<'static>>,
    points: Points,
) -> Result {
    record(&buffer, points, move |submit| submit(Work::copy(copy.target.memory()?, copy.source.memory()?)))
}

pub fn urCommandBufferAppendUSMFillExp(
    buffer: Handle<CommandBuffer>,
    fill: LastingFill,
    points: Points,
) -> Result {
    let (target, pattern) = (fill.target.memory()?, fill.pattern.get().ok_or(Fault::NullPointer)?.to_vec());
    record(&buffer, points, move |submit| submit(Work::fill(target, &pattern)))
}

/// The memory is where it should be already.
pub fn urCommandBufferAppendUSMPrefetchExp(
    buffer: Handle<CommandBuffer>,
    _memory: (Unused, Unused),
    _hint: Unused,
    points: Points,
) -> Result {
    record(&buffer, points, |_| Ok(()))
}

pub use urCommandBufferAppendUSMPrefetchExp as urCommandBufferAppendUSMAdviseExp;

/// Defines the functions for commands on buffers, from the buffers, the other parameters and the work.
macro_rules! commands {
    ($($name:ident($($memory:ident),+; $($parameter:tt: $type:ty),*) $(let $own:pat = $value:expr;)? => $work:expr;)*) => {$(
        pub fn $name(buffer: Handle<CommandBuffer>, $($memory: Handle<Buffer>,)+ $($parameter: $type,)* points: Points) -> Result {
            $(let $memory = $memory.share();)+
            $(let $own = $value;)?
            record(&buffer, points, move |submit| {
                $(let $memory = $memory.memory()?;)+
                submit($work)
            })
        }
    )*};
}

commands! {
    urCommandBufferAppendMemBufferCopyExp(source, target; from: usize, to: usize, size: usize)
        => Work::copy(target.part(to, size)?, source.part(from, size)?);
    urCommandBufferAppendMemBufferReadExp(source; offset: usize, host: Lasting<Host<'static>>)
        => Work::copy(host.0.memory()?, source.part(offset, host.0.size())?);
    urCommandBufferAppendMemBufferWriteExp(target; offset: usize, host: Lasting<Host<'static>>)
        => Work::copy(target.part(offset, host.0.size())?, host.0.memory()?);
    urCommandBufferAppendMemBufferFillExp(target; pattern: Bytes, offset: usize, size: usize)
        let pattern = pattern.get().ok_or(Fault::NullPointer)?.to_vec();
        => Work::fill(target.part(offset, size)?, &pattern);
    urCommandBufferAppendMemBufferReadRectExp(source; given: Lasting<HostRectangle<'static>>)
        let (inside, outside) = (given.0.in_buffer?, given.0.on_host?);
        => Work::copy_rows(outside, source.rows(inside)?);
    urCommandBufferAppendMemBufferWriteRectExp(target; given: Lasting<HostRectangle<'static>>)
        let (inside, outside) = (given.0.in_buffer?, given.0.on_host?);
        => Work::copy_rows(target.rows(inside)?, outside);
    urCommandBufferAppendMemBufferCopyRectExp(
        source, target; from: ur_rect_offset_t, to: ur_rect_offset_t, region: ur_rect_region_t,
        source_row: usize, source_slice: usize, target_row: usize, target_slice: usize
    )
        let (from, to) = (place(from, region, [source_row, source_slice])?, place(to, region, [target_row, target_slice])?);
        => Work::copy_rows(target.rows(to)?, source.rows(from)?);
}
