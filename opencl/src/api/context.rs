//! Contexts.

use ncpu_runtime::Allocations;

use super::*;

counted!(Context: clRetainContext, clReleaseContext);

pub fn clCreateContext(
    properties: In<cl_context_properties>,
    count: u32,
    devices: In<Handle<Device>>,
    on_error: ErrorCallback,
    data: Data,
) -> Result<Handle<Context>> {
    require(count > 0 && !devices.is_null(), CL_INVALID_VALUE)?;
    let mut distinct: Vec<Ref<Device>> = Vec::new();
    for device in devices.values(count as usize) {
        if device.among(&distinct).is_err() {
            distinct.push(device.get()?);
        }
    }
    create(properties, distinct, on_error, data)
}

pub fn clCreateContextFromType(
    properties: In<cl_context_properties>,
    kind: cl_device_type,
    on_error: ErrorCallback,
    data: Data,
) -> Result<Handle<Context>> {
    create(properties, vec![Platform::device_of_type(kind)?], on_error, data)
}

fn create(
    properties: In<cl_context_properties>,
    devices: Vec<Ref<Device>>,
    on_error: ErrorCallback,
    data: Data,
) -> Result<Handle<Context>> {
    require(on_error.is_some() || data.is_null(), CL_INVALID_VALUE)?;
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
        properties: properties.property_list(),
        on_error: (on_error, data),
        allocations: Allocations::new(),
        indirect_launches: IndirectLaunches::default(),
        destructors: Destructors::default(),
    }))
}

pub fn clGetContextInfo(
    context: Handle<Context>,
    name: cl_context_info,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let context = context.get()?;
    let answer = match name {
        CL_CONTEXT_REFERENCE_COUNT => Answer::uint(context.references()),
        CL_CONTEXT_NUM_DEVICES => Answer::uint(context.devices.len() as u32),
        CL_CONTEXT_DEVICES => Answer::handles(&context.devices),
        CL_CONTEXT_PROPERTIES => Answer::list(&context.properties),
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}

pub fn clSetContextDestructorCallback(
    context: Handle<Context>,
    callback: Callback<Context>,
    data: Data,
) -> Result {
    context.get()?.destructors.add(callback, data)
}
