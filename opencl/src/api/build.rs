//! Compiling and linking. Each call does its work before it returns, and then calls the user back.

use ncpu_protocol::steps::Header;

use super::*;

fn check_callback(callback: Callback<Program>, data: Data) -> Result {
    require(callback.is_some() || data.is_null(), CL_INVALID_VALUE)
}

/// The user is called back if a build has begun, whatever its outcome.
fn conclude(outcome: Result, program: Handle<Program>, callback: Callback<Program>, data: Data) -> Result {
    callback.filter(|_| outcome != Err(CL_INVALID_OPERATION)).inspect(|callback| callback(program, data));
    outcome
}

pub fn clBuildProgram(
    program: Handle<Program>,
    count: u32,
    devices: In<Handle<Device>>,
    options: In<u8>,
    callback: Callback<Program>,
    data: Data,
) -> Result {
    let program = program.get()?;
    let devices = chosen_devices(count, devices, &program.devices)?;
    check_callback(callback, data)?;
    conclude(program.build(&devices, options.text().unwrap_or_default()), program.handle(), callback, data)
}

pub fn clCompileProgram(
    program: Handle<Program>,
    count: u32,
    devices: In<Handle<Device>>,
    options: In<u8>,
    header_count: u32,
    headers: In<Handle<Program>>,
    names: In<In<u8>>,
    callback: Callback<Program>,
    data: Data,
) -> Result {
    let program = program.get()?;
    let devices = chosen_devices(count, devices, &program.devices)?;
    check_callback(callback, data)?;
    let (programs, names) =
        headers.list(header_count).zip(names.list(header_count)).ok_or(CL_INVALID_VALUE)?;
    let programs = programs.map(Handle::get).collect::<Result<Vec<_>>>()?;
    let mut headers = Vec::new();
    for (header, name) in programs.iter().zip(names) {
        let Origin::Source(text) = &header.origin else { return Err(CL_INVALID_OPERATION) };
        headers.push(Header { name: name.text().ok_or(CL_INVALID_VALUE)?.to_vec(), text: text.clone() });
    }
    conclude(
        program.compile(&devices, options.text().unwrap_or_default(), &headers),
        program.handle(),
        callback,
        data,
    )
}

/// A link that fails still gives a program, which holds the log.
pub fn clLinkProgram(
    context: Handle<Context>,
    count: u32,
    devices: In<Handle<Device>>,
    options: In<u8>,
    input_count: u32,
    inputs: In<Handle<Program>>,
    callback: Callback<Program>,
    data: Data,
) -> Result<Outcome<Program>> {
    let context = context.get()?;
    let devices = chosen_devices(count, devices, &context.devices)?;
    check_callback(callback, data)?;
    require(input_count > 0 && !inputs.is_null(), CL_INVALID_VALUE)?;
    let inputs = inputs.values(input_count as usize).map(Handle::get).collect::<Result<Vec<_>>>()?;
    inputs.iter().try_for_each(|input| context.require_same(&input.context))?;
    let program = Object::new(Program::new(context, devices, Origin::Link));
    let outcome = program.link(options.text().unwrap_or_default(), &inputs);
    if let Err(refusal @ (CL_INVALID_LINKER_OPTIONS | CL_INVALID_OPERATION)) = outcome {
        return Err(refusal);
    }
    program.handle().retain()?;
    Ok(Outcome(
        program.handle(),
        conclude(outcome, program.handle(), callback, data).err().unwrap_or(CL_SUCCESS),
    ))
}

pub fn clGetProgramBuildInfo(
    program: Handle<Program>,
    device: Handle<Device>,
    name: cl_program_build_info,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let build = program.get()?.build_of(&*device.get()?).ok_or(CL_INVALID_DEVICE)?;
    let answer = match name {
        CL_PROGRAM_BUILD_STATUS => Answer::of(build.status),
        CL_PROGRAM_BUILD_OPTIONS => Answer::text(&build.options),
        CL_PROGRAM_BUILD_LOG => Answer::text(&build.log),
        CL_PROGRAM_BINARY_TYPE => Answer::uint(build.binary.as_ref().map_or(0, |binary| binary.form as u32)),
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => Answer::ulong(
            build.executable.as_ref().map_or(0, |executable| executable.interface.storage_bytes),
        ),
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}
