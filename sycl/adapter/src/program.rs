//! Programs: images that were linked into the process, so building one has nothing left to do.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use ncpu_runtime::fork::Lock;
use ncpu_runtime::{BoundKernel, Command, ErrorKind, Kernel, Span};

use crate::context::Context;
use crate::ffi::{Handle, Object, Out, Parameter, Result, Text, UrType, array, failure, functions, queries};
use crate::libraries;
use crate::partition::Device;
use crate::queue::commands;
use crate::ur::*;

pub struct Program {
    pub context: Arc<Object<Context>>,
    devices: Vec<Device>,
    /// By the device's handle and the kernel's name. They are dropped before the images.
    bound: Lock<HashMap<usize, HashMap<CString, Arc<BoundKernel>>>>,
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
        Object::create(Self { context: context.share(), devices, images, bound: Lock::default() })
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

    pub fn find(&self, name: &CStr) -> Result<Kernel<'_>> {
        Ok(self.image_of(name)?.find(name)?)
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

    fn names(&self) -> impl Iterator<Item = &CStr> {
        self.images.iter().flat_map(|image| image.names())
    }

    fn device_global(&self, name: &CStr, device: &Device) -> Result<Span> {
        // Each kernel of an image that was not refused lists all of the image's `device_global`s.
        for image in &self.images {
            let is_refused = |error: ncpu_runtime::Error| error.kind() == ErrorKind::KernelFormat;
            if let Some(kernel) = image.names().find(|kernel| !image.find(kernel).is_err_and(is_refused))
                && let Some(span) = self.bind(kernel, device)?.variable(name)
            {
                return Ok(span);
            }
        }
        Err(failure!(UR_RESULT_ERROR_INVALID_GLOBAL_NAME, "the program has no device_global {name:?}"))
    }
}

/// All contexts share the index of an image. Dropping an index waits for every launch of its kernels, and a
/// context that goes must not wait for those of another.
///
/// # Safety
/// The image is terminated, and outlives the result.
unsafe fn shared_index(image: *const u8) -> Arc<ncpu_runtime::Program> {
    type Indices = BTreeMap<(u64, usize), Weak<ncpu_runtime::Program>>;
    static INDICES: Mutex<Indices> = Mutex::new(BTreeMap::new());
    let key = (libraries::unload_count(), image.addr());
    let mut indices = INDICES.lock().unwrap_or_else(PoisonError::into_inner);
    if indices.first_key_value().is_some_and(|(oldest, _)| oldest.0 < key.0) {
        indices.clear();
    }
    indices.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
        // SAFETY: the caller's promise.
        let index = Arc::new(unsafe { ncpu_runtime::Program::from_image(image.cast(), ptr::null()) });
        indices.insert(key, Arc::downgrade(&index));
        index
    })
}

functions!(
    fn urProgramCreateWithBinary(
        context: Handle<Context>,
        device_count: u32,
        devices: *mut ur_device_handle_t,
        _lengths: *mut usize,
        binaries: *mut *const u8,
        _properties: *const ur_program_properties_t,
        program: Out<ur_program_handle_t>,
    ) -> Result {
        // SAFETY: the API's caller passes a binary for each device.
        let image =
            unsafe { array(binaries, device_count as usize) }?.first().filter(|image| !image.is_null());
        let image = image.ok_or(failure!(UR_RESULT_ERROR_INVALID_BINARY))?;
        // SAFETY: for the target that `urDeviceSelectBinary` picks, a binary is a terminated image. The SYCL
        // library drops its programs when their library is unloaded.
        let image = unsafe { shared_index(*image) };
        // SAFETY: the API's caller passes this many.
        let devices = unsafe { Device::list(devices, device_count) }?;
        program.set(|| Program::create(&context, devices, vec![image]))
    }

    fn urProgramCreateWithIL(
        _context: Handle<Context>,
        _code: *const c_void,
        _length: usize,
        _properties: *const ur_program_properties_t,
        _program: Out<ur_program_handle_t>,
    ) -> Result {
        Err(failure!(
            UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
            "kernels cannot be compiled at run time: build the program with ncpu-cxx"
        ))
    }

    fn urProgramBuild(
        _context: Handle<Context>,
        _program: Handle<Program>,
        _options: *const c_char,
    ) -> Result {
        Ok(())
    }

    fn urProgramCompile(
        _context: Handle<Context>,
        _program: Handle<Program>,
        _options: *const c_char,
    ) -> Result {
        Ok(())
    }

    fn urProgramLink(
        context: Handle<Context>,
        count: u32,
        parts: *const ur_program_handle_t,
        _options: *const c_char,
        program: Out<ur_program_handle_t>,
    ) -> Result {
        let mut images = Vec::new();
        // SAFETY: the API's caller passes this many.
        for &part in unsafe { array(parts, count as usize) }? {
            // SAFETY: and they are valid handles.
            images.extend_from_slice(&unsafe { Handle::<Program>::from_raw(part) }?.images);
        }
        program.set(|| Program::create(&context, context.devices.clone(), images))
    }

    fn urProgramRetain(program: Handle<Program>) -> Result {
        program.retain()
    }

    fn urProgramRelease(program: Handle<Program>) -> Result {
        program.release()
    }

    fn urProgramGetGlobalVariablePointer(
        device: Device,
        program: Handle<Program>,
        name: Text,
        size: Out<usize>,
        address: Out<*mut c_void>,
    ) -> Result {
        let global = program.device_global(&name, &device)?;
        size.offer(|| global.size());
        address.set(|| global.address())
    }
);

commands!(
    #[command(UR_COMMAND_DEVICE_GLOBAL_VARIABLE_WRITE)]
    fn urEnqueueDeviceGlobalVariableWrite(
        submission: Submission,
        program: Handle<Program>,
        name: Text,
        blocks: bool,
        size: usize,
        offset: usize,
        source: *const c_void,
    ) -> Result {
        let variable = program.device_global(&name, &submission.queue.device)?;
        let (target, source) = (variable.part(offset, size)?, Span::new(source, size)?);
        submission.submit_or_run(blocks, Command::Copy { target, source })
    }

    #[command(UR_COMMAND_DEVICE_GLOBAL_VARIABLE_READ)]
    fn urEnqueueDeviceGlobalVariableRead(
        submission: Submission,
        program: Handle<Program>,
        name: Text,
        blocks: bool,
        size: usize,
        offset: usize,
        target: *mut c_void,
    ) -> Result {
        let variable = program.device_global(&name, &submission.queue.device)?;
        let (target, source) = (Span::new(target, size)?, variable.part(offset, size)?);
        submission.submit_or_run(blocks, Command::Copy { target, source })
    }
);

queries!(
    fn urProgramGetInfo(reply: Reply, program: Handle<Program>, name: ur_program_info_t) -> Result {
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
            _ => reply.unsupported(),
        }
    }

    fn urProgramGetBuildInfo(
        reply: Reply,
        _program: Handle<Program>,
        _device: ur_device_handle_t,
        name: ur_program_build_info_t,
    ) -> Result {
        match name {
            UR_PROGRAM_BUILD_INFO_STATUS => reply.value(UR_PROGRAM_BUILD_STATUS_SUCCESS),
            UR_PROGRAM_BUILD_INFO_OPTIONS | UR_PROGRAM_BUILD_INFO_LOG => reply.text(""),
            UR_PROGRAM_BUILD_INFO_BINARY_TYPE => reply.value(UR_PROGRAM_BINARY_TYPE_EXECUTABLE),
            _ => reply.unsupported(),
        }
    }
);
