//! Contexts.

use ncpu_runtime::Allocations;

use super::*;

counted!(Context: clRetainContext, clReleaseContext);

pub fn clCreateContext(
    properties: Properties<cl_context_properties>,
    devices: List<Handle<Device>>,
    on_error: ErrorCallback,
) -> Result<Handle<Context>> {
    let mut distinct: Vec<Ref<Device>> = Vec::new();
    for device in devices.non_empty().ok_or(CL_INVALID_VALUE)? {
        if device.among(&distinct).is_err() {
            distinct.push(device.get()?);
        }
    }
    create(properties, distinct, on_error)
}

pub fn clCreateContextFromType(
    properties: Properties<cl_context_properties>,
    kind: cl_device_type,
    on_error: ErrorCallback,
) -> Result<Handle<Context>> {
    create(properties, vec![Platform::device_of_type(kind)?], on_error)
}

fn create(
    properties: Properties<cl_context_properties>,
    devices: Vec<Ref<Device>>,
    on_error: ErrorCallback,
) -> Result<Handle<Context>> {
    require(on_error.is_consistent(), CL_INVALID_VALUE)?;
    let mut seen = Vec::new();
    for [name, value] in properties.pairs() {
        require(!seen.contains(&name), CL_INVALID_PROPERTY)?;
        seen.push(name);
        match name {
            CL_CONTEXT_PLATFORM => _ = Handle::<Platform>::from_address(value as usize).get()?,
            CL_CONTEXT_INTEROP_USER_SYNC => require(matches!(value, 0 | 1), CL_INVALID_PROPERTY)?,
            _ => return Err(CL_INVALID_PROPERTY),
        }
    }
    Ok(Object::create(Context {
        devices,
        properties: properties.to_vec(),
        on_error,
        allocations: Allocations::new(),
        indirect_launches: IndirectLaunches::default(),
        destructors: Destructors::default(),
    }))
}

pub fn clGetContextInfo(context: Handle<Context>, name: cl_context_info, reply: Reply) -> Result {
    let context = context.get()?;
    match name {
        CL_CONTEXT_REFERENCE_COUNT => reply.uint(context.references()),
        CL_CONTEXT_NUM_DEVICES => reply.uint(context.devices.len() as u32),
        CL_CONTEXT_DEVICES => reply.list(&Handle::of_each(&context.devices)),
        CL_CONTEXT_PROPERTIES => reply.list(&context.properties),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn clSetContextDestructorCallback(context: Handle<Context>, callback: Callback<Context>) -> Result {
    context.get()?.destructors.add(callback)
}
