//! Kernels written in Rust, behind descriptors like the compiler's.

#![allow(dead_code, reason = "each test uses a part")]

use std::ffi::c_void;
use std::ptr;
use std::sync::Once;

use ncpu_runtime::abi::{self, ArgumentKind, Descriptor, GroupRange, Launch};
use ncpu_runtime::{Argument, Command, Device, Event, Kernel, Queue, Range, Result};

/// More than some machines have cores, so that every machine tests the same.
pub const THREADS: usize = 4;

/// One call of a kernel's entry.
pub struct Call<'call> {
    /// The arguments after the closure.
    pub slots: *const *mut c_void,
    pub launch: &'call Launch,
    pub groups: &'call GroupRange,
    pub scratch: *mut u8,
}

impl Call<'_> {
    /// The linear number of each group in the box, in order.
    pub fn group_numbers(&self) -> impl Iterator<Item = usize> {
        let (GroupRange { first, end }, [width, height, _]) = (*self.groups, self.launch.group_count);
        let rows = (first[2]..end[2]).flat_map(move |z| (first[1]..end[1]).map(move |y| y + z * height));
        rows.flat_map(move |row| (first[0]..end[0]).map(move |x| (x + row * width) as usize))
    }
}

type Body<'body> = &'body (dyn Fn(&Call) + Sync);

/// The first argument of every test kernel is the closure that it runs.
unsafe extern "C" fn entry(
    slots: *const *mut c_void,
    launch: *const Launch,
    groups: *const GroupRange,
    scratch: *mut u8,
) {
    // SAFETY: `TestKernel::launch` put the closure there, and the runtime's pointers are valid.
    unsafe {
        (*(*slots).cast::<Body>())(&Call {
            slots: slots.add(1),
            launch: &*launch,
            groups: &*groups,
            scratch,
        });
    }
}

/// The whole device, with [`THREADS`] threads.
pub fn device() -> Device {
    static SETTINGS: Once = Once::new();
    // SAFETY: only Rust code, which takes the environment's lock, reads it in these tests.
    SETTINGS.call_once(|| unsafe { std::env::set_var("SYCL_NATIVE_CPU_HOST_THREADS", THREADS.to_string()) });
    Device::whole().unwrap()
}

pub struct TestKernel(pub Kernel<'static>);

/// A descriptor of a kernel that takes these parameters after its closure, and whose cost is unknown.
pub fn descriptor(flags: u32, parameters: &[abi::Argument]) -> Descriptor {
    let closure = abi::Argument { kind: ArgumentKind::Pointer, size: 8 };
    let parameters = [&[closure], parameters].concat().leak();
    Descriptor {
        version: 1,
        flags,
        name: c"sample".as_ptr(),
        entry,
        arguments: parameters.as_ptr(),
        argument_count: parameters.len() as u64,
        scratch_fixed: 0,
        scratch_per_item: 0,
        local_bytes: 0,
        required_local_size: [0; 3],
        tile: [16, 4],
        sub_group_size: 16,
        required_sub_group_size: 0,
        cycles_per_64_items: 0,
        cpu_features: c"".as_ptr(),
        device_globals: ptr::null(),
        device_global_count: 0,
    }
}

/// Launches a kernel that has a [`descriptor`].
pub fn launch(kernel: Kernel, rest: &[Argument], range: Range, body: impl Fn(&Call) + Sync) -> Result<()> {
    let body: Body = &body;
    // On the stack, since some tests count allocations.
    let mut arguments = [Argument::pointer(&body); 8];
    arguments[1..=rest.len()].copy_from_slice(rest);
    // SAFETY: the entry only calls the closure.
    unsafe { kernel.launch(&arguments[..=rest.len()], &range) }
}

impl TestKernel {
    pub fn new(descriptor: Descriptor) -> Self {
        device();
        // SAFETY: the descriptor's pointers are leaked or static.
        Self(unsafe { Kernel::from_descriptor(Box::leak(Box::new(descriptor))) }.unwrap())
    }

    pub fn launch(&self, rest: &[Argument], range: Range, body: impl Fn(&Call) + Sync) -> Result<()> {
        launch(self.0, rest, range, body)
    }

    /// Submits a launch of this many groups of one work-item. The closure is leaked.
    pub fn submit(
        &self,
        queue: &Queue,
        groups: u64,
        after: &[Event],
        body: impl Fn(&Call) + Sync + 'static,
    ) -> Event {
        let body: &Body = Box::leak(Box::new(&*Box::leak(Box::new(body)) as Body));
        let range = &Range::new(&[groups]).with_local_size(&[1]);
        let command = Command::Launch { kernel: self.0, arguments: &[Argument::pointer(body)], range };
        // SAFETY: the entry only calls the closure, which is never freed.
        unsafe { queue.submit(command, after) }.unwrap()
    }
}
