//! What the later stages know of a kernel, once its function has been cut into regions.

use ncpu_abi::fact::Fact;
use ncpu_abi::tuning::Probe;
use ncpu_abi::{Argument, MAX_GROUP_SIZE, SUB_GROUP_SIZES};
use ncpu_protocol::Lanes;

use super::error::{Error, ErrorKind, Result};
use super::kernel_function::ONE_GROUP_ATTRIBUTE;
use super::subnormals;
use super::target::Target;
use super::version::Version;
use crate::llvm::{Function, Linkage, Subprogram, Type};

/// How a kernel's work-items are gone through.
#[derive(Clone, Copy, PartialEq)]
pub enum Traversal {
    /// The kernel cannot tell how they are grouped, so whole rows of the range are run.
    Rows,
    /// As `Rows`, but in pieces of a row that each act as a group, since ncpu has added a barrier.
    Strips,
    /// Row by row within each group.
    Groups,
    /// By linear id within each group.
    Linear,
    /// By linear id within each group, a sub-group at a time.
    SubGroups,
}

/// A name under which a kernel is exported.
#[derive(Clone)]
pub struct Export {
    pub name: Vec<u8>,
    pub linkage: Linkage,
    /// Its place among the module's kernels.
    pub position: usize,
}

/// All that later stages need to know of a kernel, whose function is gone.
#[derive(Clone)]
pub struct Kernel<'ir> {
    pub name: Vec<u8>,
    /// Its own name, and those of its [twins](crate::analysis::twins), which share its code.
    pub exports: Vec<Export>,
    pub subprogram: Option<Subprogram<'ir>>,
    pub parameters: Vec<Parameter>,
    pub requirements: Requirements,
    pub traversal: Traversal,
    /// Whether a work-item may wait for an earlier one, through atomics or volatile memory.
    pub may_wait: bool,
    /// Whether it can tell how its work-items are grouped.
    pub observes_group: bool,
    /// For x, y and z, whether it reads an id that differs along that axis.
    pub reads_axis: [bool; 3],
    /// Whether it asks for a work-item's place in its group along y, but not along x. Its groups are then likely one column wide.
    pub suits_columns: bool,
    /// As far as the facts give it.
    pub global_size: [Option<u64>; 3],
    pub version: Version<'ir>,
    /// `None` if it must not be compiled again at run time.
    pub probes: Option<Vec<Probe>>,
    /// Whether it reads the launch's table of variables.
    pub reads_variables: bool,
    /// Whether nothing in it orders memory for other threads, which streaming stores would upset.
    pub may_stream: bool,
    /// Whether memory may take another type where the lowered code shows no reason: at a barrier, under a
    /// lock, or in private or local memory that is used again.
    pub may_retype_memory: bool,
    /// The type of its atomic additions, if they may wait until the entry returns.
    pub deferred_sums: Option<Type<'ir>>,
    pub local_bytes: u64,
    pub group_bytes_per_item: u64,
    /// `None` unless it needs a [checker](super::hooks).
    pub checks: Option<Checks>,
    /// The processor's name, if the kernel is lowered for several.
    pub processor: Option<String>,
}

pub fn global_size(facts: &[Fact]) -> [Option<u64>; 3] {
    let along = |wanted| {
        facts.iter().find_map(|fact| match *fact {
            Fact::GlobalSize { axis, size } if axis == wanted => Some(size),
            _ => None,
        })
    };
    [0, 1, 2].map(along)
}

impl Kernel<'_> {
    /// The axes of the launch that this version's code takes for its x, y and z. Each is also the other's place.
    pub fn axes(&self) -> [usize; 3] {
        match self.version.choices.lanes {
            Some(Lanes::Y) => [1, 0, 2],
            Some(Lanes::Z) => [2, 1, 0],
            _ => [0, 1, 2],
        }
    }

    /// The sizes of a group, or of the range if it cannot observe groups, by the launch's axes.
    pub fn extents(&self) -> [Option<u64>; 3] {
        match self.observes_group {
            true => [0, 1, 2].map(|axis| self.requirements.local_size.map(|sizes| sizes[axis])),
            false => self.global_size,
        }
    }

    /// The most work-items that a sweep has in a row, and its most rows, as far as they are known.
    pub fn sweep_size(&self) -> [Option<u64>; 2] {
        let ([x, y, _], cut) =
            (self.axes().map(|axis| self.extents()[axis]), self.version.choices.cut.map(u64::from));
        match self.traversal {
            Traversal::Rows => [x.into_iter().chain(cut).min(), y],
            Traversal::Strips => [x.into_iter().chain(cut).min(), Some(1)],
            Traversal::Groups => [x, y],
            Traversal::Linear | Traversal::SubGroups => [self.extents().into_iter().product(), Some(1)],
        }
    }

    pub fn finds_races(&self) -> bool {
        self.checks.as_ref().is_some_and(|checks| checks.finds_races)
    }
}

/// The checker gives each local argument and variable a block of its own. In the place of the group's local memory
/// is then a table: the checker's address, and a *slot* for each of `memories`, as in a subhandler's arguments.
#[derive(Clone)]
pub struct Checks {
    /// The arguments, and then the local variables.
    pub memories: Vec<Memory>,
    pub finds_races: bool,
}

impl Checks {
    pub fn slot_offset(index: usize) -> u64 {
        8 * (index as u64 + 1)
    }
}

#[derive(Clone)]
pub struct Memory {
    /// As reports give it.
    pub name: String,
    /// 0 for an argument.
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub argument: Argument,
    /// The alignment of a struct that is passed as a pointer to it.
    pub by_value: Option<u32>,
}

/// What a kernel's source asks for.
#[derive(Clone, Copy)]
pub struct Requirements {
    /// That of every group.
    pub local_size: Option<[u64; 3]>,
    /// That of a full group. The last along each axis may be smaller, unless `local_size` says otherwise.
    pub full_size: Option<[u64; 3]>,
    pub required_sub_group_size: Option<u32>,
    pub sub_group_size: u32,
    pub flushes_denormals: bool,
    pub needs_one_group: bool,
}

const UNEVEN_ATTRIBUTE: &str = "ncpu-uneven-groups";
const LOCAL_SIZE: &str = "reqd_work_group_size";

fn required_local_size(kernel: Function) -> Option<[u64; 3]> {
    let sizes = kernel.metadata_integers(LOCAL_SIZE)?;
    Some([0, 1, 2].map(|dimension| sizes.get(dimension).map_or(1, |&size| size as u64)))
}

impl Requirements {
    /// Makes a kernel require a size of group, as if its source did.
    pub fn add_local_size(kernel: Function, sizes: [u32; 3]) -> Result {
        if let Some([x, y, z]) = required_local_size(kernel).filter(|&own| own != sizes.map(u64::from)) {
            let cause =
                format!("the kernel requires groups of {x} x {y} x {z}, which local-size= contradicts");
            return Err(Error::new(ErrorKind::Invalid, cause).at(*kernel).into());
        }
        let module = kernel.module();
        kernel.attach(LOCAL_SIZE, module.node(&sizes.map(|size| module.i32(size))));
        Ok(())
    }

    /// Makes a kernel require a size of group, which need not divide the range.
    pub fn allow_uneven_groups(kernel: Function, sizes: [u32; 3]) -> Result {
        kernel.function_attributes().set_string(UNEVEN_ATTRIBUTE, "true");
        Self::add_local_size(kernel, sizes)
    }

    pub fn of(kernel: Function, target: &Target) -> Result<Requirements> {
        let refuse = |kind, cause: String| Err(Error::new(kind, cause).at(*kernel).into());
        let local_size = required_local_size(kernel);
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
            local_size: local_size
                .filter(|_| kernel.function_attributes().string(UNEVEN_ATTRIBUTE).is_none()),
            full_size: local_size,
            required_sub_group_size,
            sub_group_size: required_sub_group_size.unwrap_or(target.default_sub_group_size()),
            flushes_denormals: subnormals::are_flushed_in(kernel),
            needs_one_group: kernel.function_attributes().string(ONE_GROUP_ATTRIBUTE).is_some(),
        })
    }
}
