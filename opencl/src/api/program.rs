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
    count: u32,
    list: In<Handle<Device>>,
    allowed: &[Ref<Device>],
) -> Result<Vec<Ref<Device>>> {
    let listed = list.list(count).ok_or(CL_INVALID_VALUE)?;
    if count == 0 { Ok(allowed.to_vec()) } else { listed.map(|device| device.among(allowed)).collect() }
}

pub fn clCreateProgramWithSource(
    context: Handle<Context>,
    count: u32,
    strings: In<In<u8>>,
    lengths: In<usize>,
) -> Result<Handle<Program>> {
    let context = context.get()?;
    require(count > 0 && !strings.is_null(), CL_INVALID_VALUE)?;
    let (mut source, mut lengths) = (Vec::new(), lengths.values(count as usize));
    for string in strings.values(count as usize) {
        let text = match lengths.next() {
            None | Some(0) => string.text(),
            Some(length) => string.bytes(length),
        };
        // Many programs count the terminator in the length.
        source.extend(text.ok_or(CL_INVALID_VALUE)?.iter().take_while(|&&byte| byte != 0));
    }
    Ok(create(context, Origin::Source(source)))
}

pub fn clCreateProgramWithIL(
    context: Handle<Context>,
    module: In<u8>,
    length: usize,
) -> Result<Handle<Program>> {
    let (context, bytes) = (context.get()?, module.bytes(length).ok_or(CL_INVALID_VALUE)?);
    let spirv = Spirv::read(bytes).or(Err(CL_INVALID_VALUE))?;
    Ok(create(context, Origin::Spirv(bytes.to_vec(), Lock::new(spirv))))
}

pub fn clCreateProgramWithBinary(
    context: Handle<Context>,
    count: u32,
    devices: In<Handle<Device>>,
    lengths: In<usize>,
    binaries: In<In<u8>>,
    statuses: Out<cl_int>,
) -> Result<Handle<Program>> {
    let context = context.get()?;
    require(count > 0, CL_INVALID_VALUE)?;
    let devices = chosen_devices(count, devices, &context.devices)?;
    require(!lengths.is_null() && !binaries.is_null(), CL_INVALID_VALUE)?;
    let read = |(binary, length): (In<u8>, usize)| {
        Binary::read(binary.bytes(length).filter(|_| length > 0).ok_or(CL_INVALID_VALUE)?)
            .or(Err(CL_INVALID_BINARY))
    };
    let binaries =
        Vec::from_iter(binaries.values(devices.len()).zip(lengths.values(devices.len())).map(read));
    statuses.set_all(&Vec::from_iter(
        binaries.iter().map(|binary| *binary.as_ref().err().unwrap_or(&CL_SUCCESS)),
    ));
    let binaries = binaries.into_iter().map(|binary| binary.map(Arc::new)).collect::<Result<_>>()?;
    Ok(Object::create(Program::new(context, devices, Origin::Binaries(binaries))))
}

/// There are none, so any name is invalid.
pub fn clCreateProgramWithBuiltInKernels(
    context: Handle<Context>,
    count: u32,
    devices: In<Handle<Device>>,
    _: In<u8>,
) -> Result<Handle<Program>> {
    chosen_devices(count, devices, &context.get()?.devices)?;
    Err(CL_INVALID_VALUE)
}

pub fn clSetProgramSpecializationConstant(
    program: Handle<Program>,
    id: u32,
    size: usize,
    value: In<u8>,
) -> Result {
    let program = program.get()?;
    let Origin::Spirv(_, spirv) = &program.origin else { return Err(CL_INVALID_PROGRAM) };
    spirv.lock().specialize(id, value.bytes(size).ok_or(CL_INVALID_VALUE)?).map_err(|mismatch| match mismatch
    {
        Mismatch::Id => CL_INVALID_SPEC_ID,
        Mismatch::Size => CL_INVALID_VALUE,
    })
}

pub fn clGetProgramInfo(
    program: Handle<Program>,
    name: cl_program_info,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let program = program.get()?;
    let binaries =
        || program.builds().into_iter().map(|build| build.binary.map(|own| own.write()).unwrap_or_default());
    let device_count = program.devices.len();
    let answer = match (name, &program.origin) {
        (CL_PROGRAM_REFERENCE_COUNT, _) => Answer::uint(program.references()),
        (CL_PROGRAM_CONTEXT, _) => Answer::of(program.context.handle()),
        (CL_PROGRAM_NUM_DEVICES, _) => Answer::uint(device_count as u32),
        (CL_PROGRAM_DEVICES, _) => Answer::handles(&program.devices),
        (CL_PROGRAM_SOURCE, Origin::Source(source)) => Answer::text(source),
        (CL_PROGRAM_SOURCE, _) => Answer::text(""),
        (CL_PROGRAM_IL, Origin::Spirv(module, _)) => Answer::list(module),
        (CL_PROGRAM_IL, _) => Answer::empty(),
        (CL_PROGRAM_BINARY_SIZES, _) => Answer::list(&Vec::from_iter(binaries().map(|binary| binary.len()))),
        (CL_PROGRAM_BINARIES, _) => {
            // The value is the user's array of places, which is filled in and not overwritten.
            let needed = device_count * size_of::<Address>();
            require(value.is_null() || room >= needed, CL_INVALID_VALUE)?;
            let places = value.as_input::<Out<u8>>().values(device_count);
            places.zip(binaries()).for_each(|(place, binary)| place.set_all(&binary));
            size.set(needed);
            return Ok(());
        }
        (CL_PROGRAM_NUM_KERNELS, _) => Answer::size(Kernel::all_of(&program)?.len()),
        (CL_PROGRAM_KERNEL_NAMES, _) => {
            let kernels = Kernel::all_of(&program)?;
            Answer::text(
                Vec::from_iter(kernels.iter().map(|kernel| &kernel.interface().name[..])).join(&b';'),
            )
        }
        (CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, _) => {
            program.executables().map(|_| Answer::boolean(false))?
        }
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}
