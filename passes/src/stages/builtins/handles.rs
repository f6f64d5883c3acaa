//! Recognizes images and samplers, and gives kernels the parameters through which the host passes them.
//!
//! Inside a kernel, an image is the address of its [`Image`], which the kernel takes by value. A sampler is its bits
//! in the guise of a pointer, and the kernel takes those as an `i32`.

use ncpu_abi::image::Image;
use ncpu_protocol::{Access, Handle};

use crate::emit::wrapper;
use crate::llvm::{Function, Opcode, Operand, Type};

/// What the built-ins need to know of an image's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The number of coordinates, with that of an array's layer.
    pub axes: u32,
    pub is_array: bool,
}

impl Shape {
    fn new(dimensions: u32, is_array: bool) -> Option<Shape> {
        let axes = dimensions + u32::from(is_array);
        (axes <= 3).then_some(Shape { axes, is_array })
    }

    /// The shape of the image that a built-in takes first. `None` for a kind of image that OpenCL's core lacks.
    pub fn of_first_parameter(builtin: Function) -> Option<Shape> {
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
pub fn of_parameter(kernel: Function, index: usize) -> Option<Handle> {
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

pub fn of_parameters(kernel: Function) -> Vec<Option<Handle>> {
    (0..kernel.parameter_count()).map(|index| of_parameter(kernel, index)).collect()
}

/// Wraps a kernel whose handles have become pointers.
pub fn take_by_value<'ir>(kernel: Function<'ir>, handles: &[Option<Handle>]) {
    if handles.iter().all(Option::is_none) {
        return;
    }
    let module = kernel.module();
    let outer_type = |(ty, handle): (Type<'ir>, &Option<Handle>)| match handle {
        Some(Handle::Sampler) => module.int(32),
        Some(Handle::Image(_)) => module.pointer(),
        None => ty,
    };
    let types = Vec::from_iter(kernel.value_type().parameters().into_iter().zip(handles).map(outer_type));
    let outer =
        wrapper::replace_kernel(kernel, &types, |builder, argument, ty| match argument.ty().is_int() {
            true => builder.cast(Opcode::LLVMIntToPtr, argument, ty),
            false => builder.pointer_cast(argument, ty),
        });
    for (index, handle) in handles.iter().enumerate().filter(|(_, handle)| handle.is_some()) {
        let attributes = outer.parameter_attributes(index);
        attributes.keep_only(&[]);
        if let Some(Handle::Image(_)) = handle {
            attributes.add_type("byval", module.int(8).array(size_of::<Image>() as u64));
            attributes.add_number("align", align_of::<Image>() as u64);
        }
    }
}
