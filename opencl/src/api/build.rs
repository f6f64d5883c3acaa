//! Compiling and linking. Each call does its work before it returns, and then calls the user back.

use ncpu_protocol::steps::Header;

use super::*;

/// The user is called back if a build has begun, whatever its outcome.
fn conclude(outcome: Result, program: Handle<Program>, callback: Callback<Program>) -> Result {
    if outcome != Err(CL_INVALID_OPERATION) {
        callback.call(program);
    }
    outcome
}

pub fn clBuildProgram(
    program: Handle<Program>,
    devices: List<Handle<Device>>,
    options: Text,
    callback: Callback<Program>,
) -> Result {
    let program = program.get()?;
    let devices = chosen_devices(devices, &program.devices)?;
    require(callback.is_consistent(), CL_INVALID_VALUE)?;
    conclude(program.build(&devices, options.bytes().unwrap_or_default()), program.handle(), callback)
}

pub fn clCompileProgram(
    program: Handle<Program>,
    devices: List<Handle<Device>>,
    options: Text,
    given: Headers<Program>,
    callback: Callback<Program>,
) -> Result {
    let program = program.get()?;
    let devices = chosen_devices(devices, &program.devices)?;
    require(callback.is_consistent(), CL_INVALID_VALUE)?;
    let (programs, names) = given.programs.consistent().zip(given.names()).ok_or(CL_INVALID_VALUE)?;
    let programs = programs.map(Handle::get).collect::<Result<Vec<_>>>()?;
    let mut headers = Vec::new();
    for (header, name) in programs.iter().zip(names) {
        let Origin::Source(text) = &header.origin else { return Err(CL_INVALID_OPERATION) };
        headers.push(Header { name: name.to_vec(), text: text.clone() });
    }
    conclude(
        program.compile(&devices, options.bytes().unwrap_or_default(), &headers),
        program.handle(),
        callback,
    )
}

/// A link that fails still gives a program, which holds the log.
pub fn clLinkProgram(
    context: Handle<Context>,
    devices: List<Handle<Device>>,
    options: Text,
    inputs: List<Handle<Program>>,
    callback: Callback<Program>,
) -> Result<Outcome<Program>> {
    let context = context.get()?;
    let devices = chosen_devices(devices, &context.devices)?;
    require(callback.is_consistent(), CL_INVALID_VALUE)?;
    let inputs = inputs.non_empty().ok_or(CL_INVALID_VALUE)?.map(Handle::get).collect::<Result<Vec<_>>>()?;
    inputs.iter().try_for_each(|input| context.require_same(&input.context))?;
    let program = Object::new(Program::new(context, devices, Origin::Link));
    let outcome = program.link(options.bytes().unwrap_or_default(), &inputs);
    if let Err(refusal @ (CL_INVALID_LINKER_OPTIONS | CL_INVALID_OPERATION)) = outcome {
        return Err(refusal);
    }
    program.handle().retain()?;
    Ok(Outcome(program.handle(), conclude(outcome, program.handle(), callback).err().unwrap_or(CL_SUCCESS)))
}

pub fn clGetProgramBuildInfo(
    program: Handle<Program>,
    device: Handle<Device>,
    name: cl_program_build_info,
    reply: Reply,
) -> Result {
    let build = program.get()?.build_for(&*device.get()?).ok_or(CL_INVALID_DEVICE)?;
    match name {
        CL_PROGRAM_BUILD_STATUS => reply.value(build.status),
        CL_PROGRAM_BUILD_OPTIONS => reply.text(&build.options),
        CL_PROGRAM_BUILD_LOG => reply.text(&build.log),
        CL_PROGRAM_BINARY_TYPE => reply.uint(build.binary.as_ref().map_or(0, |binary| binary.form as u32)),
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => {
            reply.ulong(build.executable.as_ref().map_or(0, |executable| executable.interface.storage_bytes))
        }
        _ => Err(CL_INVALID_VALUE),
    }
}
