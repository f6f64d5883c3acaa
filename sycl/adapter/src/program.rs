//! Programs: images that were linked into the process, so building one has nothing left to do.

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_void};
use std::sync::Arc;

use ncpu_runtime::fork::Lock;
use ncpu_runtime::{BoundKernel, ErrorKind, HeldKernel, Kernel};

use crate::context::Context;
use crate::ffi::*;
use crate::partition::{Device, DeviceHandle, SubDevice};
use crate::queue::{Events, Queue};
use crate::ur::*;

/// By the device's handle and the kernel's name.
type Bindings = Lock<HashMap<usize, HashMap<CString, Arc<BoundKernel>>>>;

pub struct Program {
    pub context: Arc<Object<Context>>,
    devices: Vec<Device>,
    /// These two are dropped before the images.
    launched: Bindings,
    bound: Bindings,
    /// More than one after linking.
    images: Vec<Arc<ncpu_runtime::Program>>,
}

impl UrType for Program {
    type Opaque = ur_program_handle_t_;
}

impl Program {
    fn create(
        context: &Handle<Context>,
        devices: Vec<Device>,
        images: Vec<Arc<ncpu_runtime::Program>>,
    ) -> ur_program_handle_t {
        Object::create(Self {
            context: context.share(),
            devices,
            images,
            launched: Lock::default(),
            bound: Lock::default(),
        })
    }

    /// Releasing a program waits for its launches, since its library may be about to be unloaded. That could
    /// take for ever with a kernel that may wait for the host, so such a kernel's library is never unloaded.
    pub fn keep_loaded(&self, name: &CStr, kernel: Kernel) -> Result {
        libraries::keep_loaded(kernel.descriptor().entry as *const c_void);
        std::mem::forget(Arc::clone(self.image_of(name)?));
        Ok(())
    }

    fn image_of(&self, kernel: &CStr) -> Result<&Arc<ncpu_runtime::Program>> {
        let is_absent = |error: ncpu_runtime::Error| error.kind() == ErrorKind::KernelNotFound;
        let image = self.images.iter().find(|image| !image.find(kernel).is_err_and(is_absent));
        image.ok_or(failure!(UR_RESULT_ERROR_INVALID_KERNEL_NAME))
    }

    pub fn find(&self, name: &CStr) -> Result<HeldKernel> {
        Ok(HeldKernel::find(self.image_of(name)?, name)?)
    }

    /// The kernel as it runs on a device of the program's context. Its variables last as long as the program.
    pub fn bind(&self, name: &CStr, device: &Device) -> Result<Arc<BoundKernel>> {
        let mut bound = self.bound.lock();
        let on_device = bound.entry(device.raw().addr()).or_default();
        if let Some(kernel) = on_device.get(name) {
            return Ok(Arc::clone(kernel));
        }
        let kernel = Arc::new(self.context.variables(device).bind(self.image_of(name)?, name)?);
        on_device.insert(name.to_owned(), Arc::clone(&kernel));
        Ok(kernel)
    }

    /// As [`bind`](Self::bind), with the kernel's [`remade`] code if it has any.
    pub fn bind_for_launch(&self, name: &CStr, device: &Device) -> Result<Arc<BoundKernel>> {
        if let Some(kernel) = self.launched.lock().get(&device.raw().addr()).and_then(|known| known.get(name))
        {
            return Ok(Arc::clone(kernel));
        }
        let built = self.bind(name, device)?;
        let alike = remade::of(built.kernel())?.and_then(|remade| {
            built
                .bind_alike(&remade, name)
                .inspect_err(|cause| remade::warn(built.kernel(), &cause.to_string()))
                .ok()
        });
        let kernel = alike.map_or(built, Arc::new);
        Ok(Arc::clone(
            self.launched
                .lock()
                .entry(device.raw().addr())
                .or_default()
                .entry(name.to_owned())
                .or_insert(kernel),
        ))
    }

    fn names(&self) -> impl Iterator<Item = &CStr> {
        self.images.iter().flat_map(|image| image.names())
    }

    fn with_device_global(
        &self,
        name: &CStr,
        device: &Device,
        then: impl FnOnce(Memory) -> Result,
    ) -> Result {
        // Each kernel of an image that was not refused lists all of the image's `device_global`s.
        for image in &self.images {
            let is_refused = |error: ncpu_runtime::Error| error.kind() == ErrorKind::KernelFormat;
            if let Some(kernel) = image.names().find(|kernel| !image.find(kernel).is_err_and(is_refused))
                && let Some(variable) = Memory::of_bound_variable(&*self.bind(kernel, device)?, name)
            {
                return then(variable);
            }
        }
        Err(failure!(UR_RESULT_ERROR_INVALID_GLOBAL_NAME, "the program has no device_global {name:?}"))
    }
}

pub fn urProgramCreateWithBinary(
    context: Handle<Context>,
    images: Images<SubDevice>,
    _properties: Unused,
    program: Out<ur_program_handle_t>,
) -> Result {
    let image = images.index().ok_or(failure!(UR_RESULT_ERROR_INVALID_BINARY))?;
    let devices = Device::list(images.devices)?;
    Ok(program.give(|| Program::create(&context, devices, vec![image]))?)
}

pub fn urProgramCreateWithIL(_: Ignored) -> Result {
    Err(failure!(
        UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
        "kernels cannot be compiled at run time: build the program with ncpu-cxx"
    ))
}

pub fn urProgramBuild(_context: Handle<Context>, _program: Handle<Program>, _options: Unused) -> Result {
    Ok(())
}

pub fn urProgramCompile(_context: Handle<Context>, _program: Handle<Program>, _options: Unused) -> Result {
    Ok(())
}

pub fn urProgramLink(
    context: Handle<Context>,
    parts: List<Nullable<Program>>,
    _options: Unused,
    program: Out<ur_program_handle_t>,
) -> Result {
    let mut images = Vec::new();
    for part in parts.values() {
        images.extend_from_slice(&part.handle()?.images);
    }
    Ok(program.give(|| Program::create(&context, context.devices.clone(), images))?)
}

pub fn urProgramRetain(program: Handle<Program>) -> Result {
    program.retain();
    Ok(())
}

pub fn urProgramRelease(_program: Released<Program>) -> Result {
    Ok(())
}

pub fn urProgramGetGlobalVariablePointer(
    device: DeviceHandle,
    program: Handle<Program>,
    name: &CStr,
    size: Out<usize>,
    address: Out<Address>,
) -> Result {
    program.with_device_global(name, &Device::of(device)?, |variable| {
        size.set(variable.span().size());
        Ok(address.give(|| variable.address())?)
    })
}

pub fn urEnqueueDeviceGlobalVariableWrite(
    queue: Handle<Queue>,
    program: Handle<Program>,
    name: &CStr,
    blocks: bool,
    HostAt { offset, host }: HostAt,
    events: Events,
) -> Result {
    // The SYCL library remembers by a program's address that it has initialized the variable, even once the program has
    // gone. So no later program may have that address.
    std::mem::forget(Arc::downgrade(&program));
    program.with_device_global(name, &queue.device, |variable| {
        let copy = Work::copy(variable.part(offset, host.size())?, host.memory()?);
        queue.submit_or_run(blocks, UR_COMMAND_DEVICE_GLOBAL_VARIABLE_WRITE, events, copy)
    })
}

pub fn urEnqueueDeviceGlobalVariableRead(
    queue: Handle<Queue>,
    program: Handle<Program>,
    name: &CStr,
    blocks: bool,
    HostAt { offset, host }: HostAt,
    events: Events,
) -> Result {
    program.with_device_global(name, &queue.device, |variable| {
        let copy = Work::copy(host.memory()?, variable.part(offset, host.size())?);
        queue.submit_or_run(blocks, UR_COMMAND_DEVICE_GLOBAL_VARIABLE_READ, events, copy)
    })
}

pub fn urProgramGetInfo(program: Handle<Program>, name: ur_program_info_t, reply: Reply) -> Result {
    match name {
        UR_PROGRAM_INFO_REFERENCE_COUNT => reply.value(program.reference_count()),
        UR_PROGRAM_INFO_CONTEXT => reply.value(program.context.raw()),
        UR_PROGRAM_INFO_NUM_DEVICES => reply.value(program.devices.len() as u32),
        UR_PROGRAM_INFO_DEVICES => reply.list(&Vec::from_iter(program.devices.iter().map(Device::raw))),
        UR_PROGRAM_INFO_NUM_KERNELS => reply.value(program.names().count()),
        UR_PROGRAM_INFO_KERNEL_NAMES => {
            reply.text(Vec::from_iter(program.names().map(CStr::to_bytes)).join(&b';'))
        }
        // An image holds addresses, which mean nothing to another process. So each binary is empty,
        // and there is nothing to write through the caller's pointer to it.
        UR_PROGRAM_INFO_BINARY_SIZES => reply.list(&vec![0usize; program.devices.len()]),
        UR_PROGRAM_INFO_BINARIES => reply.size_only(program.devices.len() * size_of::<*mut u8>()),
        _ => UNKNOWN_QUERY,
    }
}

pub fn urProgramGetBuildInfo(
    _program: Handle<Program>,
    _device: Unused,
    name: ur_program_build_info_t,
    reply: Reply,
) -> Result {
    match name {
        UR_PROGRAM_BUILD_INFO_STATUS => reply.value(UR_PROGRAM_BUILD_STATUS_SUCCESS),
        UR_PROGRAM_BUILD_INFO_OPTIONS | UR_PROGRAM_BUILD_INFO_LOG => reply.text(""),
        UR_PROGRAM_BUILD_INFO_BINARY_TYPE => reply.value(UR_PROGRAM_BINARY_TYPE_EXECUTABLE),
        _ => UNKNOWN_QUERY,
    }
}
