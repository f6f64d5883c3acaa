//! Samplers.

use ncpu_runtime::abi::image::sampler;

use super::*;

counted!(Sampler: clRetainSampler, clReleaseSampler);

pub fn clCreateSampler(
    context: Handle<Context>,
    is_normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<Handle<Sampler>> {
    create(context.get()?, [is_normalized, addressing, filter], Vec::new())
}

pub fn clCreateSamplerWithProperties(
    context: Handle<Context>,
    properties: Properties<cl_sampler_properties>,
) -> Result<Handle<Sampler>> {
    const NAMES: [cl_sampler_info; 3] =
        [CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE];
    const DEFAULTS: [u32; 3] = [CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST];
    let (context, mut given) = (context.get()?, [None; 3]);
    for [name, value] in properties.pairs() {
        let index = NAMES.iter().position(|&known| name == known.into()).ok_or(CL_INVALID_VALUE)?;
        require(
            given[index].replace(value.try_into().or(Err(CL_INVALID_VALUE))?).is_none(),
            CL_INVALID_VALUE,
        )?;
    }
    create(context, std::array::from_fn(|index| given[index].unwrap_or(DEFAULTS[index])), properties.to_vec())
}

fn create(
    context: Ref<Context>,
    [is_normalized, addressing, filter]: [u32; 3],
    properties: Vec<cl_sampler_properties>,
) -> Result<Handle<Sampler>> {
    require(is_normalized <= CL_TRUE, CL_INVALID_VALUE)?;
    let [addressing_index, filter_index] =
        [addressing.wrapping_sub(CL_ADDRESS_NONE), filter.wrapping_sub(CL_FILTER_NEAREST)];
    let bits = sampler::new(is_normalized == CL_TRUE, addressing_index as usize, filter_index as usize);
    let bits = bits.ok_or(CL_INVALID_VALUE)?;
    Ok(Object::create(Sampler { context, is_normalized, addressing, filter, bits, properties }))
}

pub fn clGetSamplerInfo(sampler: Handle<Sampler>, name: cl_sampler_info, reply: Reply) -> Result {
    let sampler = sampler.get()?;
    match name {
        CL_SAMPLER_REFERENCE_COUNT => reply.uint(sampler.references()),
        CL_SAMPLER_CONTEXT => reply.value(sampler.context.handle()),
        CL_SAMPLER_NORMALIZED_COORDS => reply.uint(sampler.is_normalized),
        CL_SAMPLER_ADDRESSING_MODE => reply.uint(sampler.addressing),
        CL_SAMPLER_FILTER_MODE => reply.uint(sampler.filter),
        CL_SAMPLER_PROPERTIES => reply.list(&sampler.properties),
        _ => Err(CL_INVALID_VALUE),
    }
}
