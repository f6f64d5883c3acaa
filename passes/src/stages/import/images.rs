//! The types and the built-ins of images, in OpenCL C and in SPIR-V.

use ncpu_abi::image::{OPENCL_FIRST_ORDER, OPENCL_FIRST_TYPE};
use ncpu_protocol::{Access, Handle};

use super::builtin::{Builtin, Decoded, ImageFunction, Refusal, Shape};
use crate::llvm::{Function, Operand};

const OTHER_IMAGES: Refusal = Refusal::Unsupported("this kind of image or of access to one");

fn with_shape(function: ImageFunction, declaration: Function) -> Result<Decoded, Refusal> {
    Ok(Builtin::Image(function, Shape::of_first_parameter(declaration).ok_or(OTHER_IMAGES)?).into())
}

/// For a function that takes an image. `None` if it is the user's own.
pub fn opencl(name: &str, declaration: Function) -> Result<Option<Decoded>, Refusal> {
    use ImageFunction::*;
    let function = match (name, declaration.parameter_count()) {
        ("read_imagef" | "read_imageh" | "read_imagei" | "read_imageui", 2) => Read,
        ("read_imagef" | "read_imageh" | "read_imagei" | "read_imageui", 3) => ReadWithSampler,
        ("write_imagef" | "write_imageh" | "write_imagei" | "write_imageui", 3) => Write,
        ("get_image_width", 1) => Size(0),
        ("get_image_height", 1) => Size(1),
        ("get_image_depth", 1) => Size(2),
        ("get_image_array_size", 1) => Layers,
        ("get_image_dim", 1) => Sizes,
        ("get_image_channel_order", 1) => Order(OPENCL_FIRST_ORDER),
        ("get_image_channel_data_type", 1) => Type(OPENCL_FIRST_TYPE),
        _ if name.starts_with("intel_sub_group_block_read") => BlockRead,
        _ if name.starts_with("intel_sub_group_block_write") => BlockWrite,
        _ if ["read_image", "write_image", "get_image_", "intel_"]
            .iter()
            .any(|own| name.starts_with(own)) =>
        {
            return Err(OTHER_IMAGES);
        }
        _ => return Ok(None),
    };
    with_shape(function, declaration).map(Some)
}

pub fn spirv(name: &str, declaration: Function) -> Result<Decoded, Refusal> {
    use ImageFunction::*;
    // A handle has no shape, and these need none.
    let of_handle = |function| Ok(Builtin::Image(function, Shape { axes: 0, is_array: false }).into());
    let function = match name {
        "ConvertHandleToImageINTEL" => return of_handle(OfHandle),
        "ConvertHandleToSampledImageINTEL" => return of_handle(PairOfHandle),
        "ImageRead" | "ImageFetch" => Read,
        "ImageSampleExplicitLod" => Sample,
        "ImageWrite" => Write,
        "SampledImage" => Pair,
        "Image" => ImageOfPair,
        "ImageQuerySize" | "ImageQuerySizeLod" => Sizes,
        "ImageQueryOrder" => Order(0),
        "ImageQueryFormat" => Type(0),
        "ImageQueryLevels" | "ImageQuerySamples" => One,
        "SubgroupImageBlockReadINTEL" => BlockRead,
        "SubgroupImageBlockWriteINTEL" => BlockWrite,
        _ => return Err(OTHER_IMAGES),
    };
    with_shape(function, declaration)
}

impl Shape {
    fn new(dimensions: u32, is_array: bool) -> Option<Shape> {
        let axes = dimensions + u32::from(is_array);
        (axes <= 3).then_some(Shape { axes, is_array })
    }

    /// The shape of the image that a built-in takes first. `None` for a kind of image that OpenCL's core lacks.
    fn of_first_parameter(builtin: Function) -> Option<Shape> {
        const BUFFER: u32 = 5;
        let ty = *builtin.value_type().parameters().first()?;
        match ty.target_name().as_deref() {
            Some("spirv.Image" | "spirv.SampledImage") => match ty.target_numbers()[..] {
                [dimension @ (0..=2 | BUFFER), _, arrayed, 0, ..] => {
                    Shape::new(dimension % BUFFER + 1, arrayed != 0)
                }
                _ => None,
            },
            // Older producers pass a pointer, and give its type in the name, as in `ocl_image2d_array_ro`.
            _ => {
                let name = builtin.name();
                let rest = name.split_once("_image").into_iter().chain(name.rsplit_once("_image"));
                let (dimensions, rest) =
                    rest.filter_map(|(_, rest)| rest.split_once("d_")).find_map(|(digit, rest)| {
                        Some((digit.parse().ok().filter(|digit| (1..=3).contains(digit))?, rest))
                    })?;
                Shape::new(dimensions, rest.starts_with("array")).filter(|_| !rest.contains("msaa"))
            }
        }
    }
}

/// What a kernel's parameter is, if it is an image or a sampler.
pub fn handle_of_parameter(kernel: Function, index: usize) -> Option<Handle> {
    const ACCESSES: [(&str, Access); 3] =
        [("read_only", Access::Read), ("write_only", Access::Write), ("read_write", Access::ReadWrite)];
    let ty = kernel.parameter(index).ty();
    let text = |kind| Some(kernel.attachment(kind)?.get(index).and_then(Operand::as_text)?.to_owned());
    match ty.target_name().as_deref() {
        Some("spirv.Sampler") => Some(Handle::Sampler),
        Some("spirv.Image") => {
            let access = ty.target_numbers().get(6).and_then(|&number| ACCESSES.get(number as usize));
            Some(Handle::Image(access.map_or(Access::ReadWrite, |&(_, access)| access)))
        }
        _ if !ty.is_pointer() || kernel.parameter_attributes(index).has("byval") => None,
        _ => match text("kernel_arg_base_type")? {
            name if name == "sampler_t" => Some(Handle::Sampler),
            name if name.starts_with("image") && name.ends_with("_t") => {
                let qualifier = text("kernel_arg_access_qual")?;
                ACCESSES.iter().find(|(name, _)| *name == qualifier).map(|&(_, access)| Handle::Image(access))
            }
            _ => None,
        },
    }
}
