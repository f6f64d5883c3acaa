//! Kernels: their arguments, their properties and their launch.

use std::ffi::{CString, c_void};
use std::sync::Arc;

use ncpu_runtime::abi::MAX_GROUP_SIZE;
use ncpu_runtime::abi::kernel_flag::MAY_WAIT;
use ncpu_runtime::{Argument, Command, Range};

use crate::arguments::Arguments;
use crate::buffer::Buffer;
use crate::ffi::{Failure, Handle, Object, Out, Result, Text, UrType, array, failure, functions, queries};
use crate::manifests;
use crate::program::Program;
use crate::queue::commands;
use crate::ur::*;

pub struct Kernel {
    /// 'static stands for "as long as `program`".
    code: ncpu_runtime::Kernel<'static>,
    program: Arc<Object<Program>>,
    /// The name, if each launch must bind the kernel to its device's variables.
    name_to_bind: Option<CString>,
    arguments: Arguments,
}

impl UrType for Kernel {
    type Opaque = ur_kernel_handle_t_;
}

impl Kernel {
    /// The most work-items in a group of this kernel.
    fn max_group_size(&self) -> u64 {
        self.code.required_local_size().map_or(MAX_GROUP_SIZE, |size| size.iter().product())
    }
}

functions!(
    fn urKernelCreate(program: Handle<Program>, name: Text, kernel: Out<ur_kernel_handle_t>) -> Result {
        // SAFETY: the kernel keeps its program.
        let code = unsafe {
            std::mem::transmute::<ncpu_runtime::Kernel, ncpu_runtime::Kernel>(program.find(&name)?)
        };
        manifests::refuse_stale(code.descriptor().entry as *const c_void)?;
        if code.descriptor().flags & MAY_WAIT != 0 {
            program.keep_loaded(&name, code)?;
        }
        let arguments = Arguments::new(code.parameters());
        let name_to_bind = code.uses_variables().then(|| CString::from(&*name));
        kernel.set(|| Object::create(Kernel { code, program: program.share(), name_to_bind, arguments }))
    }

    fn urKernelRetain(kernel: Handle<Kernel>) -> Result {
        kernel.retain()
    }

    fn urKernelRelease(kernel: Handle<Kernel>) -> Result {
        kernel.release()
    }

    fn urKernelSetArgValue(
        kernel: Handle<Kernel>,
        index: u32,
        size: usize,
        _properties: *const ur_kernel_arg_value_properties_t,
        value: *const c_void,
    ) -> Result {
        // SAFETY: the API's caller passes this many bytes.
        kernel.arguments.set_value(index, unsafe { array(value.cast(), size) }?)
    }

    fn urKernelSetArgPointer(
        kernel: Handle<Kernel>,
        index: u32,
        _properties: *const ur_kernel_arg_pointer_properties_t,
        pointer: *const c_void,
    ) -> Result {
        kernel.arguments.set(index, Argument::pointer(pointer))
    }

    fn urKernelSetArgMemObj(
        kernel: Handle<Kernel>,
        index: u32,
        _properties: *const ur_kernel_arg_mem_obj_properties_t,
        buffer: Option<Handle<Buffer>>,
    ) -> Result {
        match buffer {
            Some(buffer) => kernel.arguments.set_buffer(index, &buffer),
            None => kernel.arguments.set(index, Argument::pointer(std::ptr::null::<u8>())),
        }
    }

    fn urKernelSetArgLocal(
        kernel: Handle<Kernel>,
        index: u32,
        size: usize,
        _properties: *const ur_kernel_arg_local_properties_t,
    ) -> Result {
        kernel.arguments.set(index, Argument::local(size))
    }

    /// Work-groups do not all run at once, so a barrier of the root group works only if there is one.
    fn urKernelSuggestMaxCooperativeGroupCount(
        _kernel: Handle<Kernel>,
        _device: ur_device_handle_t,
        _dimensions: u32,
        _local_size: *const usize,
        _local_bytes: usize,
        count: Out<u32>,
    ) -> Result {
        count.set(|| 1)
    }

    /// These settings grant access to memory, which a kernel has anyway, or are hints.
    fn urKernelSetExecInfo(
        _kernel: Handle<Kernel>,
        _name: ur_kernel_exec_info_t,
        _size: usize,
        _properties: *const ur_kernel_exec_info_properties_t,
        _value: *const c_void,
    ) -> Result {
        Ok(())
    }
);

commands!(
    #[command(UR_COMMAND_KERNEL_LAUNCH)]
    fn urEnqueueKernelLaunch(
        submission: Submission,
        kernel: Handle<Kernel>,
        dimensions: u32,
        global_offset: *const usize,
        global_size: *const usize,
        local_size: *const usize,
        property_count: u32,
        properties: *const ur_kernel_launch_property_t,
    ) -> Result {
        // SAFETY: the API's caller passes this many.
        unsafe { array(properties, property_count as usize) }?.iter().try_for_each(check_launch_property)?;
        if global_size.is_null() {
            return Err(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER));
        }
        // SAFETY: the API's caller passes null, or a size for each dimension.
        let range = unsafe {
            Range {
                dimensions,
                global_size: read_sizes(global_size, dimensions),
                local_size: read_sizes(local_size, dimensions),
                global_offset: read_sizes(global_offset, dimensions),
            }
        };
        let bound;
        let code = match &kernel.name_to_bind {
            None => kernel.code,
            Some(name) => {
                bound = kernel.program.bind(name, &submission.queue.device)?;
                bound.kernel()
            }
        };
        let launch = Command::Launch { kernel: code, arguments: kernel.arguments.all()?, range: &range };
        submission.submit(launch).map_err(|failure| match failure {
            // Only this bare code becomes SYCL's `errc::nd_range`, with the SYCL library's own text.
            Failure::Explained(code @ UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE, _) => failure!(code),
            other => other,
        })
    }
);

/// # Safety
/// `sizes` is null, or has an element for each dimension.
#[inline(always)]
unsafe fn read_sizes(sizes: *const usize, dimensions: u32) -> [u64; 3] {
    let given = if sizes.is_null() { 0 } else { dimensions as usize };
    // SAFETY: the caller's promise.
    let size = |axis| if axis < given { unsafe { *sizes.add(axis) as u64 } } else { 0 };
    [size(0), size(1), size(2)]
}

fn check_launch_property(property: &ur_kernel_launch_property_t) -> Result {
    match property.id {
        // Work-group scratch memory also arrives as a local argument.
        UR_KERNEL_LAUNCH_PROPERTY_ID_WORK_GROUP_MEMORY
        | UR_KERNEL_LAUNCH_PROPERTY_ID_OPPORTUNISTIC_QUEUE_SERIALIZE
        | UR_KERNEL_LAUNCH_PROPERTY_ID_IGNORE => Ok(()),
        // The runtime checks the number of groups, if the kernel has a barrier of the root group.
        UR_KERNEL_LAUNCH_PROPERTY_ID_COOPERATIVE => Ok(()),
        _ => Err(failure!(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "a launch with this property is unsupported")),
    }
}

queries!(
    fn urKernelGetInfo(reply: Reply, kernel: Handle<Kernel>, name: ur_kernel_info_t) -> Result {
        match name {
            UR_KERNEL_INFO_FUNCTION_NAME => reply.text(&*kernel.code.name()),
            UR_KERNEL_INFO_NUM_ARGS => reply.value(kernel.code.parameters().len() as u32),
            UR_KERNEL_INFO_REFERENCE_COUNT => reply.value(kernel.reference_count()),
            UR_KERNEL_INFO_CONTEXT => reply.value(kernel.program.context.raw()),
            UR_KERNEL_INFO_PROGRAM => reply.value(kernel.program.raw()),
            UR_KERNEL_INFO_ATTRIBUTES => reply.text(""),
            _ => reply.unsupported(),
        }
    }

    fn urKernelGetGroupInfo(
        reply: Reply,
        kernel: Handle<Kernel>,
        _device: ur_device_handle_t,
        name: ur_kernel_group_info_t,
    ) -> Result {
        let descriptor = kernel.code.descriptor();
        match name {
            UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE => reply.value(kernel.max_group_size()),
            UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE => reply.list(&descriptor.required_local_size),
            UR_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE => reply.value(descriptor.local_bytes),
            UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE => reply.value(descriptor.scratch_per_item),
            UR_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => {
                reply.value(descriptor.tile[0].max(descriptor.sub_group_size) as usize)
            }
            _ => reply.unsupported(),
        }
    }

    fn urKernelGetSubGroupInfo(
        reply: Reply,
        kernel: Handle<Kernel>,
        _device: ur_device_handle_t,
        name: ur_kernel_sub_group_info_t,
    ) -> Result {
        let descriptor = kernel.code.descriptor();
        match name {
            UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE => reply.value(descriptor.sub_group_size),
            UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS => {
                reply.value((kernel.max_group_size() as u32).div_ceil(descriptor.sub_group_size))
            }
            UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS => reply.value(0u32),
            UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL => reply.value(descriptor.required_sub_group_size),
            _ => reply.unsupported(),
        }
    }
);
