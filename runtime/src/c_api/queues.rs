//! The functions of `include/ncpu.h` for devices, memory, queues and events.

use std::ffi::{c_int, c_void};
use std::ptr;

use super::{Out, Status, non_null, remember, remember_text, status};
use crate::error::{Result, error};
use crate::fork::Lazy;
use crate::kernel::array;
use crate::{
    Allocations, Argument, Command, Device, Event, Failure, Kernel, Placement, Queue, QueueOptions, Range,
    Span, Stage, Times, UserEvent,
};

const QUEUE_OUT_OF_ORDER: u32 = 1;
const QUEUE_PROFILING: u32 = 2;
const ERROR_CANCELLED: Status = 14;
const ERROR_FORKED: Status = 15;

static ALLOCATIONS: Lazy<Allocations<()>> = Lazy::new(Allocations::new);

/// `ncpu_order`.
#[repr(C)]
struct Order {
    after: *const Option<&'static Event>,
    after_count: usize,
    event: *mut *mut Event,
}

/// `ncpu_rectangle`.
#[repr(C)]
struct Rows {
    address: *const c_void,
    row_pitch: usize,
    slice_pitch: usize,
}

/// A C array that may be null only if it is empty.
///
/// # Safety
/// `first` is null, or `count` elements there are valid for `'call`.
unsafe fn list<'call, T>(first: *const T, count: usize, name: &str) -> Result<&'call [T]> {
    // SAFETY: the caller's promise.
    non_null((!first.is_null() || count == 0).then(|| unsafe { array(first, count as u64) }), name)
}

fn or_whole(device: Option<&Device>) -> Result<Device> {
    device.cloned().map_or_else(Device::whole, Ok)
}

fn outcome(result: std::result::Result<(), Failure>) -> Status {
    match result {
        Ok(()) => 0,
        Err(Failure::Error(error)) => remember(error),
        Err(failure @ Failure::Forked) => remember_text(ERROR_FORKED, &failure),
        Err(failure) => remember_text(ERROR_CANCELLED, &failure),
    }
}

/// # Safety
/// `parts` has room for all the devices.
unsafe fn give_devices(devices: impl Iterator<Item = Device>, parts: *mut Box<Device>) {
    // SAFETY: the caller's promise.
    devices.enumerate().for_each(|(index, device)| unsafe { parts.add(index).write(Box::new(device)) });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_device_split(
    device: Option<&Device>,
    threads: *const usize,
    count: usize,
    parts: *mut Box<Device>,
) -> Status {
    status(|| {
        non_null((!parts.is_null()).then_some(()), "parts")?;
        // SAFETY: the header's conditions.
        unsafe {
            give_devices(or_whole(device)?.split(list(threads, count, "threads")?)?.into_iter(), parts)
        };
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_device_split_by_node(
    device: Option<&Device>,
    capacity: usize,
    parts: *mut Box<Device>,
    count: Out<usize>,
) -> Status {
    status(|| {
        non_null((!parts.is_null() || capacity == 0).then_some(()), "parts")?;
        let devices = or_whole(device)?.split_by_node()?;
        non_null(count, "count")?.write(devices.len());
        // SAFETY: the header's conditions.
        unsafe { give_devices(devices.into_iter().take(capacity), parts) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_device_thread_count(device: Option<&Device>) -> usize {
    or_whole(device).map_err(remember).map_or(0, |device| device.threads())
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_device_release(device: Option<Box<Device>>) {
    drop(device);
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_allocate(size: usize, alignment: usize, address: Out<*mut c_void>) -> Status {
    status(|| {
        non_null(address, "address")?.write(ALLOCATIONS.allocate(size, alignment, ())?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_free(address: *mut c_void) -> Status {
    status(|| if address.is_null() { Ok(()) } else { ALLOCATIONS.free(address) })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_queue_create(device: Option<&Device>, flags: u32, queue: Out<Box<Queue>>) -> Status {
    status(|| {
        if flags & !(QUEUE_OUT_OF_ORDER | QUEUE_PROFILING) != 0 {
            return Err(error!(InvalidValue, "the queue's flags {flags:#x} have an unknown bit"));
        }
        let [out_of_order, profiling] = [QUEUE_OUT_OF_ORDER, QUEUE_PROFILING].map(|flag| flags & flag != 0);
        let made = Queue::new(&or_whole(device)?, QueueOptions { out_of_order, profiling });
        non_null(queue, "queue")?.write(Box::new(made));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_queue_release(queue: Option<Box<Queue>>) {
    drop(queue);
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_queue_finish(queue: Option<&Queue>) -> Status {
    non_null(queue, "queue").map_or_else(remember, |queue| outcome(queue.finish()))
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_queue_is_empty(queue: Option<&Queue>) -> c_int {
    queue.is_none_or(Queue::is_empty).into()
}

/// # Safety
/// The order's pointers and the command's memory are as the header says.
#[inline(always)]
unsafe fn submit(queue: Option<&Queue>, command: Result<Command>, order: Option<&Order>) -> Status {
    status(|| {
        let order = order.unwrap_or(&Order { after: ptr::null(), after_count: 0, event: ptr::null_mut() });
        // SAFETY: the caller's promise.
        unsafe {
            let after = list(order.after, order.after_count, "after")?;
            after.iter().try_for_each(|&event| non_null(event, "after[i]").map(drop))?;
            let event = non_null(queue, "queue")?.submit(command?, after.iter().flatten().copied())?;
            if !order.event.is_null() {
                order.event.write(Box::into_raw(Box::new(event)));
            }
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_submit_launch(
    queue: Option<&Queue>,
    kernel: Option<Kernel>,
    arguments: *const Argument,
    argument_count: usize,
    range: Option<&Range>,
    order: Option<&Order>,
) -> Status {
    // SAFETY: the header's conditions.
    unsafe {
        let launch = list(arguments, argument_count, "arguments").and_then(|arguments| {
            Ok(Command::Launch {
                kernel: non_null(kernel, "kernel")?,
                arguments,
                range: non_null(range, "range")?,
            })
        });
        submit(queue, launch, order)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_submit_copy(
    queue: Option<&Queue>,
    target: *mut c_void,
    source: *const c_void,
    size: usize,
    order: Option<&Order>,
) -> Status {
    let copy = || Ok(Command::Copy { target: Span::new(target, size)?, source: Span::new(source, size)? });
    // SAFETY: the header's conditions.
    unsafe { submit(queue, copy(), order) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_submit_copy_rectangle(
    queue: Option<&Queue>,
    target: Rows,
    source: Rows,
    size: Option<&[usize; 3]>,
    order: Option<&Order>,
) -> Status {
    let place = |rows: &Rows| {
        Placement::new([0; 3], *non_null(size, "size")?, rows.row_pitch, rows.slice_pitch)?.at(rows.address)
    };
    let copy = || Ok(Command::CopyRectangle { target: place(&target)?, source: place(&source)? });
    // SAFETY: the header's conditions.
    unsafe { submit(queue, copy(), order) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_submit_fill(
    queue: Option<&Queue>,
    target: *mut c_void,
    size: usize,
    pattern: *const u8,
    pattern_size: usize,
    order: Option<&Order>,
) -> Status {
    // SAFETY: the header's conditions.
    unsafe {
        let fill = list(pattern, pattern_size, "pattern")
            .and_then(|pattern| Ok(Command::Fill { target: Span::new(target, size)?, pattern }));
        submit(queue, fill, order)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_submit_call(
    queue: Option<&Queue>,
    function: Option<extern "C" fn(*mut c_void) -> c_int>,
    data: *mut c_void,
    order: Option<&Order>,
) -> Status {
    let data = data.expose_provenance();
    let call = non_null(function, "function").map(|function| {
        Command::Call(Box::new(move || match function(ptr::with_exposed_provenance_mut(data)) {
            0 => Ok(()),
            code => Err(code),
        }))
    });
    // SAFETY: the header's conditions.
    unsafe { submit(queue, call, order) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_submit_marker(queue: Option<&Queue>, order: Option<&Order>) -> Status {
    // SAFETY: the header's conditions.
    unsafe { submit(queue, Ok(Command::Marker), order) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ncpu_submit_barrier(queue: Option<&Queue>, order: Option<&Order>) -> Status {
    // SAFETY: the header's conditions.
    unsafe { submit(queue, Ok(Command::Barrier), order) }
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_event_stage(event: Option<&Event>) -> u32 {
    event.map_or(Stage::Finished, Event::stage) as u32
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_event_wait(event: Option<&Event>) -> Status {
    non_null(event, "event").map_or_else(remember, |event| outcome(event.wait()))
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_event_times(event: Option<&Event>, times: Out<Times>) -> Status {
    status(|| {
        let unknown = || error!(InvalidValue, "the command has not finished, or its queue does not profile");
        non_null(times, "times")?.write(non_null(event, "event")?.times().ok_or_else(unknown)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_event_on(
    event: Option<&Event>,
    stage: u32,
    callback: Option<extern "C" fn(&Event, *mut c_void)>,
    data: *mut c_void,
) -> Status {
    status(|| {
        let known =
            Stage::ALL.get(stage as usize).ok_or_else(|| error!(InvalidValue, "no stage is {stage}"))?;
        let (callback, data) = (non_null(callback, "callback")?, data.expose_provenance());
        non_null(event, "event")?
            .on(*known, move |event| callback(event, ptr::with_exposed_provenance_mut(data)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_event_release(event: Option<Box<Event>>) {
    drop(event);
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_user_event_create(user: Out<Box<UserEvent>>, event: Out<Box<Event>>) -> Status {
    status(|| {
        let (user, event) = (non_null(user, "user")?, non_null(event, "event")?);
        event.write(Box::new(user.write(Box::new(UserEvent::new()?)).event()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_user_event_finish(user: Option<Box<UserEvent>>, code: c_int) {
    match user {
        Some(user) if code == 0 => user.complete(),
        Some(user) => user.cancel(code),
        None => {}
    }
}

#[unsafe(no_mangle)]
extern "C" fn ncpu_now() -> u64 {
    crate::now()
}
