//! Making programs, and asking about them.

use std::sync::Arc;

use ncpu_runtime::fork::Lock;

use super::*;
use crate::formats::binary::Binary;
use crate::formats::spirv::{Mismatch, Spirv};

counted!(Program: clRetainProgram, clReleaseProgram);

fn create(context: Ref<Context>, origin: Origin) -> Handle<Program> {
    let devices = context.devices.clone();
    Object::create(Program::new(context, devices, origin))
}

/// The devices in a list, or all that are allowed if there is no list.
pub(super) fn chosen_devices(
    list: List<Handle<Device>>,
    allowed: &[Ref<Device>],
) -> Result<Vec<Ref<Device>>> {
    let listed = list.consistent().ok_or(CL_INVALID_VALUE)?;
    if list.is_null() { Ok(allowed.to_vec()) } else { listed.map(|device| device.among(allowed)).collect() }
}

pub fn clCreateProgramWithSource(context: Handle<Context>, sources: Sources) -> Result<Handle<Program>> {
    let (context, texts) = (context.get()?, sources.texts().ok_or(CL_INVALID_VALUE)?);
    // Many programs count the terminator in the length.
    let source = texts.into_iter().flat_map(|text| text.iter().copied().take_while(|&byte| byte != 0));
    Ok(create(context, Origin::Source(source.collect())))
}

pub fn clCreateProgramWithIL(context: Handle<Context>, module: Bytes) -> Result<Handle<Program>> {
    let (context, bytes) = (context.get()?, module.get().ok_or(CL_INVALID_VALUE)?);
    let spirv = Spirv::read(bytes).or(Err(CL_INVALID_VALUE))?;
    Ok(create(context, Origin::Spirv(bytes.to_vec(), Lock::new(spirv))))
}

pub fn clCreateProgramWithBinary(
    context: Handle<Context>,
    given: Binaries<Device>,
) -> Result<Handle<Program>> {
    let context = context.get()?;
    require(given.devices.count() > 0, CL_INVALID_VALUE)?;
    let devices = chosen_devices(given.devices, &context.devices)?;
    let read = |bytes: Option<&[u8]>| Binary::read(bytes.ok_or(CL_INVALID_VALUE)?).or(Err(CL_INVALID_BINARY));
    let binaries = Vec::from_iter(given.contents().ok_or(CL_INVALID_VALUE)?.map(read));
    given.statuses.fill(binaries.iter().map(|binary| *binary.as_ref().err().unwrap_or(&CL_SUCCESS)));
    let binaries = binaries.into_iter().map(|binary| binary.map(Arc::new)).collect::<Result<_>>()?;
    Ok(Object::create(Program::new(context, devices, Origin::Binaries(binaries))))
}

/// There are none, so any name is invalid.
pub fn clCreateProgramWithBuiltInKernels(
    context: Handle<Context>,
    devices: List<Handle<Device>>,
    _: Text,
) -> Result<Handle<Program>> {
    chosen_devices(devices, &context.get()?.devices)?;
    Err(CL_INVALID_VALUE)
}

pub fn clSetProgramSpecializationConstant(program: Handle<Program>, id: u32, value: Bytes) -> Result {
    let program = program.get()?;
    let Origin::Spirv(_, spirv) = &program.origin else { return Err(CL_INVALID_PROGRAM) };
    spirv.lock().specialize(id, value.get().ok_or(CL_INVALID_VALUE)?).map_err(|mismatch| match mismatch {
        Mismatch::Id => CL_INVALID_SPEC_ID,
        Mismatch::Size => CL_INVALID_VALUE,
    })
}

pub fn clGetProgramInfo(program: Handle<Program>, query: ProgramQuery) -> Result {
    let (program, (name, reply)) = (program.get()?, query.parts());
    match (name, &program.origin) {
        (CL_PROGRAM_REFERENCE_COUNT, _) => reply.uint(program.references()),
        (CL_PROGRAM_CONTEXT, _) => reply.value(program.context.handle()),
        (CL_PROGRAM_NUM_DEVICES, _) => reply.uint(program.devices.len() as u32),
        (CL_PROGRAM_DEVICES, _) => reply.list(&Handle::of_each(&program.devices)),
        (CL_PROGRAM_SOURCE, Origin::Source(source)) => reply.text(source),
        (CL_PROGRAM_SOURCE, _) => reply.text(""),
        (CL_PROGRAM_IL, Origin::Spirv(module, _)) => reply.list(module),
        (CL_PROGRAM_IL, _) => reply.empty(),
        (CL_PROGRAM_BINARY_SIZES | CL_PROGRAM_BINARIES, _) => {
            let binaries =
                program.builds().into_iter().map(|build| build.binary.map(|binary| binary.write()));
            query.binaries(&Vec::from_iter(binaries.map(Option::unwrap_or_default)))
        }
        (CL_PROGRAM_NUM_KERNELS, _) => reply.size(Kernel::all_of(&program)?.len()),
        (CL_PROGRAM_KERNEL_NAMES, _) => {
            let kernels = Kernel::all_of(&program)?;
            reply.text(Vec::from_iter(kernels.iter().map(|kernel| &kernel.interface().name[..])).join(&b';'))
        }
        (CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, _) => {
            program.executables().and_then(|_| reply.uint(CL_FALSE))
        }
        _ => Err(CL_INVALID_VALUE),
    }
}
