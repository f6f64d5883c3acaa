//! What an image has beyond a buffer, and samplers.

use ncpu_runtime::ImageLayout;

use super::Context;
use crate::cl::*;
use crate::error::{Result, code_of, require};
use crate::ffi::{Kind, Memory, Ref, Rows, Triple};

#[derive(Clone, Copy, PartialEq)]
pub struct Pixels {
    /// Such as `CL_MEM_OBJECT_IMAGE2D`.
    pub kind: cl_mem_object_type,
    /// The layers of a 1-D array are its rows, in origins and regions too.
    pub layout: ImageLayout,
}

impl Pixels {
    /// Takes pitches as OpenCL gives them, where the layers of any array are slices.
    pub fn lay_out(
        kind: cl_mem_object_type,
        format: ncpu_runtime::abi::image::Format,
        size: [usize; 3],
        [row, slice]: [usize; 2],
    ) -> Option<Self> {
        let pitches = match kind {
            CL_MEM_OBJECT_IMAGE3D | CL_MEM_OBJECT_IMAGE2D_ARRAY => [row, slice],
            CL_MEM_OBJECT_IMAGE1D_ARRAY if slice != 0 => {
                let one_layer = ImageLayout::new(format, [size[0], 1, 1], [row, slice]).ok()?;
                [one_layer.pitches()[1], 0]
            }
            _ => [row, 0],
        };
        Some(Self { kind, layout: ImageLayout::new(format, size, pitches).ok()? })
    }

    /// As OpenCL reports them. That of the slices is 0 if there are none.
    pub fn pitches(&self) -> [usize; 2] {
        let [row, slice] = self.layout.pitches();
        match self.kind {
            CL_MEM_OBJECT_IMAGE3D | CL_MEM_OBJECT_IMAGE2D_ARRAY => [row, slice],
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [row, row],
            _ => [row, 0],
        }
    }

    /// With the gaps after the last row and the last slice.
    pub fn bytes(&self) -> usize {
        self.layout.pitches()[1] * self.layout.size()[2]
    }

    /// A box of the image, which lies in `memory`.
    pub fn within<'owner>(
        &self,
        memory: Memory<'owner>,
        origin: Triple,
        region: Triple,
    ) -> Result<Rows<'owner>> {
        let (origin, region) = origin.0.zip(region.0).ok_or(CL_INVALID_VALUE)?;
        self.layout.place(origin, region).and_then(|placement| memory.rows(placement)).map_err(code_of)
    }

    /// The layout of a region of this image in other memory, which has these pitches.
    pub fn of_region(&self, region: Triple, pitches: [usize; 2]) -> Result<ImageLayout> {
        require(self.pitches()[1] != 0 || pitches[1] == 0, CL_INVALID_VALUE)?;
        let other = region.0.and_then(|size| Self::lay_out(self.kind, self.layout.format(), size, pitches));
        other.map(|other| other.layout).ok_or(CL_INVALID_VALUE)
    }
}

pub struct Sampler {
    pub context: Ref<Context>,
    pub is_normalized: cl_bool,
    pub addressing: cl_addressing_mode,
    pub filter: cl_filter_mode,
    /// What a kernel takes.
    pub bits: u32,
    pub properties: Vec<cl_sampler_properties>,
}

impl Kind for Sampler {
    const INVALID: cl_int = CL_INVALID_SAMPLER;
}
