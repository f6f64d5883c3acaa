//! `cl_intel_global_variable_access`, through which SYCL reaches a `device_global`.

use ncpu_runtime::{Command, Span};

use super::*;

const COMMAND_READ: cl_command_type = 0x418E;
const COMMAND_WRITE: cl_command_type = 0x418F;

/// Compiles the kernels that use the variable, since it lies in their library.
fn find(program: &Program, device: &Device, name: In<u8>) -> Result<Span> {
    let (executable, name) = (program.executable_for(device)?, name.text().ok_or(CL_INVALID_VALUE)?);
    let code = program.code(&executable, executable.owner_of(name).ok_or(CL_INVALID_ARG_VALUE)?)?;
    Executable::variable_in(code, name).ok_or(CL_INVALID_ARG_VALUE)
}

/// The reading and the writing of a variable differ only in `IS_READ`.
pub fn move_variable<const IS_READ: bool>(
    queue: Handle<Queue>,
    program: Handle<Program>,
    name: In<u8>,
    blocks: cl_bool,
    size: usize,
    offset: usize,
    host: Address,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let (order, program) = (Order::new(queue, count, after, event)?.blocking(blocks), program.get()?);
    order.queue.context.require_same(&program.context)?;
    let (inside, outside) =
        (find(&program, &order.queue.device, name)?.part(offset, size).map_err(code_of)?, host.span(size)?);
    if IS_READ {
        order.submit(COMMAND_READ, Command::Copy { target: outside, source: inside })
    } else {
        order.submit(COMMAND_WRITE, Command::Copy { target: inside, source: outside })
    }
}

pub fn clGetDeviceGlobalVariablePointerINTEL(
    device: Handle<Device>,
    program: Handle<Program>,
    name: In<u8>,
    size: Out<usize>,
    address: Out<Address>,
) -> Result {
    let program = program.get()?;
    let span = find(&program, &*device.among(&program.devices)?, name)?;
    size.set(span.size());
    address.set(Address::of(span));
    Ok(())
}
