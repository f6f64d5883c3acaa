//! Kernels: their arguments, their properties and their launch.

use std::ffi::{CStr, CString, c_void};
use std::sync::Arc;

use ncpu_boundary::{Arguments, Fault, Mismatch};
use ncpu_runtime::abi::ArgumentKind;
use ncpu_runtime::abi::kernel_flag::MAY_WAIT;
use ncpu_runtime::{HeldKernel, Range};

use crate::buffer::{Buffer, MISALIGNED};
use crate::ffi::*;
use crate::image::Sampler;
use crate::manifests;
use crate::partition::Device;
use crate::program::Program;
use crate::queue::{Events, Queue};
use crate::ur::*;

pub struct Kernel {
    code: HeldKernel,
    program: Arc<Object<Program>>,
    /// The name, if each launch must bind the kernel to its device's variables.
    name_to_bind: Option<CString>,
    /// The SYCL library holds a lock for the kernel from the first argument until the launch has been submitted,
    /// which copies them all. A second lock here would add 5% to a small launch.
    arguments: Guarded<Arguments<Alignment>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Alignment {
    #[default]
    Good,
    /// The argument was given a misaligned sub-buffer.
    Bad,
}

impl UrType for Kernel {
    type Opaque = ur_kernel_handle_t_;
}

impl Guards for Kernel {
    type State = Arguments<Alignment>;

    fn guarded(&self) -> &Guarded<Self::State> {
        &self.arguments
    }
}

impl Kernel {
    /// The most work-items in a group of this kernel.
    fn max_group_size(&self) -> u64 {
        self.code.kernel().largest_group()
    }

    /// Refuses a range that a launch would refuse.
    pub fn check(&self, range: &Range) -> Result {
        self.code.kernel().local_size_for(range).map(drop).map_err(|error| for_sycl(error.into()))
    }

    #[inline(always)]
    pub fn launch(
        &self,
        arguments: &Arguments<Alignment>,
        device: &Device,
        range: &Range,
        submit: impl FnOnce(Work) -> Result,
    ) -> Result {
        let bound;
        let code = match &self.name_to_bind {
            None => self.code.kernel(),
            Some(name) => {
                bound = self.program.bind_for_launch(name, device)?;
                bound.kernel()
            }
        };
        let launch = Work::launch(code, arguments, |&alignment| alignment == Alignment::Good, range);
        let launch = launch.map_err(|(index, alignment)| match alignment {
            Some(_) => MISALIGNED,
            None => failure!(UR_RESULT_ERROR_INVALID_ARGUMENT, "the kernel's argument {index} is not set"),
        })?;
        submit(launch).map_err(for_sycl)
    }
}

fn for_sycl(failure: Failure) -> Failure {
    match failure {
        // Only this bare code becomes SYCL's `errc::nd_range`, with the SYCL library's own text.
        Failure::Explained(code @ UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE, _) => failure!(code),
        other => other,
    }
}

pub fn urKernelCreate(program: Handle<Program>, name: &CStr, kernel: Out<ur_kernel_handle_t>) -> Result {
    let built = program.find(name)?;
    let found = built.kernel();
    manifests::refuse_stale(found.descriptor().entry as *const c_void)?;
    if found.descriptor().flags & MAY_WAIT != 0 {
        program.keep_loaded(name, found)?;
    }
    let name_to_bind = found.uses_variables().then(|| name.to_owned());
    let code = remade::of(found)?.map_or(Ok(built.clone()), |remade| HeldKernel::find(&remade, name))?;
    let parameters = found.parameters().iter().map(|parameter| (parameter.kind, parameter.size as usize));
    let arguments = Guarded::new(Arguments::new(parameters));
    Ok(kernel.give(|| Object::create(Kernel { code, program: program.share(), name_to_bind, arguments }))?)
}

pub fn urKernelRetain(kernel: Handle<Kernel>) -> Result {
    kernel.retain();
    Ok(())
}

pub fn urKernelRelease(_kernel: Released<Kernel>) -> Result {
    Ok(())
}

#[cold]
fn refusal(mismatch: Mismatch, index: u32) -> Failure {
    match mismatch {
        Mismatch::Index => {
            failure!(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX, "the kernel has no parameter {index}")
        }
        Mismatch::Kind => failure!(
            UR_RESULT_ERROR_INVALID_ARGUMENT,
            "the kernel's parameter {index} takes another kind of argument"
        ),
        Mismatch::Size => failure!(
            UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
            "the kernel's parameter {index} takes a value of another size"
        ),
    }
}

pub fn urKernelSetArgValue(
    mut kernel: Locked<Kernel>,
    index: u32,
    ArgumentValue(value): ArgumentValue,
) -> Result {
    let arguments = kernel.state_mut();
    let result = match (arguments.kind(index), Address::held_in(value)) {
        // The SYCL library passes some pointers by value.
        (Ok(ArgumentKind::Pointer), Some(address)) => arguments.set_pointer(index, address, Alignment::Good),
        _ => arguments.set_value(index, value.get().ok_or(Fault::NullPointer)?),
    };
    result.map_err(|mismatch| refusal(mismatch, index))
}

pub fn urKernelSetArgPointer(
    mut kernel: Locked<Kernel>,
    index: u32,
    _properties: Unused,
    address: Address,
) -> Result {
    kernel
        .state_mut()
        .set_pointer(index, address, Alignment::Good)
        .map_err(|mismatch| refusal(mismatch, index))
}

pub fn urKernelSetArgMemObj(
    mut kernel: Locked<Kernel>,
    index: u32,
    _properties: Unused,
    buffer: Nullable<Buffer>,
) -> Result {
    if let Some((image, layout)) = buffer.object().and_then(|image| Some((image, image.layout?))) {
        let bytes = layout.argument(image.memory()?.span())?.to_bytes();
        return kernel.state_mut().set_value(index, &bytes).map_err(|mismatch| refusal(mismatch, index));
    }
    let arguments = kernel.state_mut();
    let result = match buffer.object().map(|buffer| buffer.memory()) {
        None => arguments.set_pointer(index, Address::NULL, Alignment::Good),
        Some(Ok(memory)) => arguments.set_buffer(index, memory, false, Alignment::Good),
        Some(Err(_)) => arguments.set_pointer(index, Address::NULL, Alignment::Bad),
    };
    result.map_err(|mismatch| refusal(mismatch, index))
}

pub fn urKernelSetArgSampler(
    mut kernel: Locked<Kernel>,
    index: u32,
    _properties: Unused,
    sampler: Handle<Sampler>,
) -> Result {
    kernel
        .state_mut()
        .set_value(index, &sampler.bits.to_ne_bytes())
        .map_err(|mismatch| refusal(mismatch, index))
}

pub fn urKernelSetArgLocal(
    mut kernel: Locked<Kernel>,
    index: u32,
    size: usize,
    _properties: Unused,
) -> Result {
    kernel.state_mut().set_local(index, size).map_err(|mismatch| refusal(mismatch, index))
}

/// Work-groups do not all run at once, so a barrier of the root group works only if there is one.
pub fn urKernelSuggestMaxCooperativeGroupCount(
    _kernel: Handle<Kernel>,
    _device: Unused,
    _dimensions: u32,
    _local_size: Unused,
    _local_bytes: usize,
    count: Out<u32>,
) -> Result {
    Ok(count.give(|| 1)?)
}

/// These settings grant access to memory, which a kernel has anyway, or are hints.
pub fn urKernelSetExecInfo(
    _kernel: Handle<Kernel>,
    _name: ur_kernel_exec_info_t,
    _size: usize,
    _properties: Unused,
    _value: Unused,
) -> Result {
    Ok(())
}

pub fn urEnqueueKernelLaunch(
    queue: Handle<Queue>,
    kernel: Locked<Kernel>,
    sizes: Sizes,
    properties: List<ur_kernel_launch_property_t>,
    events: Events,
) -> Result {
    properties.values().try_for_each(check_launch_property)?;
    if !sizes.has_global_size {
        return Err(Fault::NullPointer.into());
    }
    let submit = |launch: Work| queue.submit(UR_COMMAND_KERNEL_LAUNCH, events, launch);
    kernel.object.launch(kernel.state(), &queue.device, &sizes.range, submit)
}

fn check_launch_property(property: ur_kernel_launch_property_t) -> Result {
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

pub fn urKernelGetInfo(kernel: Handle<Kernel>, name: ur_kernel_info_t, reply: Reply) -> Result {
    match name {
        UR_KERNEL_INFO_FUNCTION_NAME => reply.text(&*kernel.code.kernel().name()),
        UR_KERNEL_INFO_NUM_ARGS => reply.value(kernel.code.kernel().parameters().len() as u32),
        UR_KERNEL_INFO_REFERENCE_COUNT => reply.value(kernel.reference_count()),
        UR_KERNEL_INFO_CONTEXT => reply.value(kernel.program.context.raw()),
        UR_KERNEL_INFO_PROGRAM => reply.value(kernel.program.raw()),
        UR_KERNEL_INFO_ATTRIBUTES => reply.text(""),
        _ => UNKNOWN_QUERY,
    }
}

pub fn urKernelGetGroupInfo(
    kernel: Handle<Kernel>,
    _device: Unused,
    name: ur_kernel_group_info_t,
    reply: Reply,
) -> Result {
    let descriptor = kernel.code.kernel().descriptor();
    match name {
        UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE => reply.value(kernel.max_group_size()),
        UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE => reply.list(&descriptor.required_local_size),
        UR_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE => reply.value(descriptor.local_bytes),
        UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE => reply.value(descriptor.scratch_per_item),
        UR_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => {
            reply.value(descriptor.tile[0].max(descriptor.sub_group_size) as usize)
        }
        _ => UNKNOWN_QUERY,
    }
}

pub fn urKernelGetSubGroupInfo(
    kernel: Handle<Kernel>,
    _device: Unused,
    name: ur_kernel_sub_group_info_t,
    reply: Reply,
) -> Result {
    let descriptor = kernel.code.kernel().descriptor();
    match name {
        UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE => reply.value(descriptor.sub_group_size),
        UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS => {
            reply.value((kernel.max_group_size() as u32).div_ceil(descriptor.sub_group_size))
        }
        UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS => reply.value(0u32),
        UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL => reply.value(descriptor.required_sub_group_size),
        _ => UNKNOWN_QUERY,
    }
}
