//! The built-ins of images, in OpenCL C and in SPIR-V.

use ncpu_abi::image::{OPENCL_FIRST_ORDER, OPENCL_FIRST_TYPE};

use crate::llvm::Function;
use crate::stages::builtins::Refusal;
use crate::stages::builtins::builtin::{Builtin, Decoded, ImageFunction};
use crate::stages::builtins::handles::Shape;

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
