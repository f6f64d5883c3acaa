//! `cl_intel_global_variable_access`, through which SYCL reaches a `device_global`.

use super::*;

const COMMAND_READ: cl_command_type = 0x418E;
const COMMAND_WRITE: cl_command_type = 0x418F;

/// Compiles the kernels that use the variable, since it lies in their library.
fn find<'code>(program: &Program, executable: &'code Executable, name: Text) -> Result<Memory<'code>> {
    let name = name.bytes().ok_or(CL_INVALID_VALUE)?;
    let code = program.code(executable, executable.owner_of(name).ok_or(CL_INVALID_ARG_VALUE)?)?;
    Memory::of_variable(code.kernel(), name).ok_or(CL_INVALID_ARG_VALUE)
}

/// The reading and the writing of a variable differ only in `IS_READ`.
pub fn move_variable<const IS_READ: bool>(
    queue: Handle<Queue>,
    program: Handle<Program>,
    name: Text,
    blocks: cl_bool,
    HostAt { offset, host }: HostAt,
    after: After,
    event: NewEvent,
) -> Result {
    let (order, program) = (Order::new(queue, after, event)?.blocking(blocks), program.get()?);
    order.queue.context.require_same(&program.context)?;
    let executable = program.executable_for(&order.queue.device)?;
    let inside = find(&program, &executable, name)?.part(offset, host.size()).map_err(code_of)?;
    let outside = present(host)?;
    if IS_READ {
        order.submit(COMMAND_READ, Work::copy(outside, inside))
    } else {
        order.submit(COMMAND_WRITE, Work::copy(inside, outside))
    }
}

pub fn clGetDeviceGlobalVariablePointerINTEL(
    device: Handle<Device>,
    program: Handle<Program>,
    name: Text,
    size: Out<usize>,
    address: Out<Address>,
) -> Result {
    let program = program.get()?;
    let executable = program.executable_for(&*device.among(&program.devices)?)?;
    let variable = find(&program, &executable, name)?;
    size.set(variable.span().size());
    address.set(variable.address());
    Ok(())
}
