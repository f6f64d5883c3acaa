//! Which functions are kernels, and what their source asks for.

use ncpu_abi::{MAX_GROUP_SIZE, SUB_GROUP_SIZES};

use crate::error::{Error, ErrorKind, Result};
use crate::llvm::{Function, Module};
use crate::subnormals;
use crate::target::Target;

pub const C_CONVENTION: u32 = 0;
pub const SPIR_FUNCTION_CONVENTION: u32 = 75;
pub const SPIR_KERNEL_CONVENTION: u32 = 76;

/// Appended to a kernel's name to give that of its body.
pub const BODY_SUFFIX: &str = ".NativeCPUKernel";

/// Marks a kernel from the time that it loses its calling convention until it has its entries.
pub const KERNEL_ATTRIBUTE: &str = "ncpu-kernel";

fn is_marked(function: Function) -> bool {
    !function.is_declaration()
        && (function.convention() == SPIR_KERNEL_CONVENTION
            || function.function_attributes().string(KERNEL_ATTRIBUTE).is_some())
}

/// Whether a program image can refer to this function. One that has lost its name to a wrapper is a
/// helper like any other.
pub fn is_kernel(function: Function) -> bool {
    is_marked(function) && !function.name_bytes().is_empty()
}

pub fn kernels(module: Module) -> Vec<Function> {
    module.functions().filter(|&function| is_kernel(function)).collect()
}

/// Whether any function is, or once was, a kernel.
pub fn has_kernel_code(module: Module) -> bool {
    module.functions().any(is_marked)
}

pub fn has_device_code(module: Module) -> bool {
    let triple = module.triple();
    triple.starts_with("spir")
        || triple.starts_with("native_cpu")
        || has_kernel_code(module)
        || module.functions().any(|function| function.convention() == SPIR_FUNCTION_CONVENTION)
}

#[derive(Clone, Copy)]
pub struct Requirements {
    pub local_size: Option<[u64; 3]>,
    pub required_sub_group_size: Option<u32>,
    pub sub_group_size: u32,
    pub flushes_denormals: bool,
}

impl Requirements {
    pub fn of(kernel: Function, target: &Target) -> Result<Requirements> {
        let refuse = |kind, cause: String| Err(Error::new(kind, cause).at(*kernel).into());
        let local_size = kernel
            .metadata_integers("reqd_work_group_size")
            .map(|sizes| [0, 1, 2].map(|dimension| sizes.get(dimension).map_or(1, |&size| size as u64)));
        if let Some([x, y, z]) = local_size
            && !(1..=MAX_GROUP_SIZE).contains(&x.saturating_mul(y).saturating_mul(z))
        {
            let cause = format!(
                "the required group size is {x} x {y} x {z}; a group has 1 to {MAX_GROUP_SIZE} work-items"
            );
            return refuse(ErrorKind::Limit, cause);
        }

        // DPC++ writes its named sizes, which leave the choice to us, as a string or as -1.
        let asked =
            kernel.metadata_integers("intel_reqd_sub_group_size").and_then(|sizes| sizes.first().copied());
        let required_sub_group_size = match asked.filter(|&size| size != -1) {
            None => None,
            Some(size) => match SUB_GROUP_SIZES.into_iter().find(|&known| i64::from(known) == size) {
                None => {
                    let cause = format!("the sub-group size {size}; the sizes are {SUB_GROUP_SIZES:?}");
                    return refuse(ErrorKind::Unsupported, cause);
                }
                known => known,
            },
        };

        Ok(Requirements {
            local_size,
            required_sub_group_size,
            sub_group_size: required_sub_group_size.unwrap_or(target.default_sub_group_size()),
            flushes_denormals: subnormals::are_flushed_in(kernel),
        })
    }
}
