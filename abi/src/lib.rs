//! The data that the compiler and the runtime agree on.
//!
//! Lowered objects outlive the release that made them, so these layouts only grow: a new field goes
//! at the end, in a struct that starts with the old one, and raises [`DESCRIPTOR_VERSION`]. In every array of three, index 0 is x.

pub mod fact;
pub mod image;
pub mod manifest;
pub mod processor;
pub mod tuning;

use core::ffi::{c_char, c_void};

/// Appended to a kernel's name to give its subhandler's symbol.
pub const SUBHANDLER_SUFFIX: &str = ".SYCLNCPU";
/// The section in which each lowered object lists its kernels as [`ImageEntry`] values, with no
/// terminator. A kernel that is defined in several objects is listed once for each.
pub const KERNEL_SECTION: &str = "ncpu_kernels";
/// Marks a subhandler that has a descriptor.
pub const PREFIX_MAGIC: u64 = u64::from_le_bytes(*b"\x7fncpu\0kd");
/// Marks the stub of a kernel that could not be lowered. Its [`Prefix`] leads to the cause, a C string.
pub const REFUSAL_MAGIC: u64 = u64::from_le_bytes(*b"\x7fncpu\0no");
/// The layout of a descriptor, and of all that its entry takes, that this release writes.
pub const DESCRIPTOR_VERSION: u32 = 4;
/// The alignment of scratch memory and of local arguments: that of `double16`.
pub const SCRATCH_ALIGN: u64 = 128;
/// Scratch memory is sized for a multiple of this many work-items, which aligns each array in it.
pub const SCRATCH_ITEM_MULTIPLE: u64 = 128;
/// The most work-items in a group.
pub const MAX_GROUP_SIZE: u64 = 8192;
/// The most local memory of one group, globals and arguments together.
pub const MAX_LOCAL_BYTES: u64 = 64 << 20;
/// The most private memory of one work-item.
pub const MAX_PRIVATE_BYTES: u64 = 16 << 20;
/// The sizes that a kernel may require of its sub-groups.
pub const SUB_GROUP_SIZES: [u32; 5] = [4, 8, 16, 32, 64];

/// The state of the SYCL Native CPU ABI.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    pub global_id: [u64; 3],
    pub global_size: [u64; 3],
    pub local_size: [u64; 3],
    pub group_id: [u64; 3],
    pub local_id: [u64; 3],
    pub group_count: [u64; 3],
    pub global_offset: [u64; 3],
    pub sub_group_count: u32,
    pub sub_group_id: u32,
    pub sub_group_local_id: u32,
    pub sub_group_size: u32,
}

const _: () = assert!(size_of::<State>() == 184);

/// `K.SYCLNCPU`: runs one work-group.
pub type Subhandler = unsafe extern "C" fn(args: *const *mut c_void, state: *mut State);

/// One kernel of a program image. An image ends at a null subhandler.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ImageEntry {
    pub name: *const c_char,
    pub subhandler: Option<Subhandler>,
}

/// The bytes just before a subhandler that the `ncpu` pipeline emitted.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Prefix {
    pub magic: u64,
    /// The descriptor's address less the subhandler's.
    pub descriptor_offset: i64,
}

/// What is the same for all groups of a launch. Unused dimensions have size 1 and offset 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub global_size: [u64; 3],
    pub local_size: [u64; 3],
    pub group_count: [u64; 3],
    pub global_offset: [u64; 3],
    /// The bytes behind each local argument, indexed as the arguments are. Null if unknown.
    pub local_argument_bytes: *const u64,
    /// A launch that writes more bytes than this may write past the caches.
    pub streaming_threshold: u64,
    pub work_dim: u64,
    /// The address of each of [`DescriptorV3::variables`]. Only a kernel with [`kernel_flag::USES_VARIABLES`] needs it.
    pub variables: *const *mut u8,
    /// 0 lets the entry choose. Any other number asks for one of [`DescriptorV4::versions`], counted from 1.
    pub version: u64,
}

/// The groups `first[d]..end[d]` in each dimension. Never empty.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GroupRange {
    pub first: [u64; 3],
    pub end: [u64; 3],
}

/// Runs a box of groups on the calling thread.
///
/// `args` is as a subhandler's. `scratch` is this thread's own, of [`Descriptor::scratch_bytes`] and
/// aligned to [`SCRATCH_ALIGN`]; its contents do not matter. A kernel that observes its group runs
/// the groups in order, x fastest. Any other runs the box's work-items as one loop nest, whatever
/// the local size, so a local size of 1 lets the caller cut the range anywhere.
pub type RangeEntry = unsafe extern "C" fn(
    args: *const *mut c_void,
    launch: *const Launch,
    groups: *const GroupRange,
    scratch: *mut u8,
);

/// What a parameter is, and so what its slot holds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "borsh",
    derive(borsh::BorshSerialize, borsh::BorshDeserialize),
    borsh(use_discriminant = true)
)]
pub enum ArgumentKind {
    /// The slot points to a scalar, vector or `byval` struct, which need not be aligned.
    Value = 0,
    /// The slot is a pointer to global or constant memory.
    Pointer = 1,
    /// The slot is a pointer to the running group's local memory.
    Local = 2,
}

impl ArgumentKind {
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::Value, Self::Pointer, Self::Local].into_iter().find(|&kind| kind as u32 == number)
    }
}

/// One parameter of a kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub kind: ArgumentKind,
    /// The bytes of a value, padding included; a pointer's size for the other kinds.
    pub size: u32,
}

/// A SYCL `device_global` of the kernel's module.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DeviceGlobal {
    /// The `sycl-unique-id` by which the SYCL runtime asks for it.
    pub name: *const c_char,
    pub address: *mut c_void,
    pub size: u64,
}

/// A variable of the kernel's module: a `device_global`, or one at OpenCL C's program scope.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Unique in the module. That of a `device_global` is its `sycl-unique-id`.
    pub name: *const c_char,
    /// The variable in the default instance.
    pub home: *mut u8,
    pub size: u64,
    pub alignment: u64,
    /// The bytes with which the home starts, or null if all are zero.
    pub first_value: *const u8,
    pub pointers: *const VariablePointer,
    pub pointer_count: u64,
    /// 1 if some code uses the home whatever the launch says, so that there can be no other instance.
    pub is_fixed: u64,
}

/// A place in a variable's first value that holds an address in a variable's home.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VariablePointer {
    pub offset: u64,
    /// An index into [`DescriptorV3::variables`].
    pub target: u64,
}

/// The bits of [`Descriptor::flags`].
pub mod kernel_flag {
    /// The kernel can tell how its work-items are grouped.
    pub const OBSERVES_GROUP: u32 = 1;
    /// The kernel runs with subnormals flushed to zero. Without this bit it needs them kept.
    pub const FLUSHES_DENORMALS: u32 = 2;
    /// A work-item may wait for an earlier one. A caller that chooses the local size should keep the order
    /// of the range's rows. [`OBSERVES_GROUP`] is set too, so a runtime may ignore this bit.
    pub const MAY_WAIT: u32 = 4;
    /// The kernel has a barrier over all groups, so a launch must have only one. With more, the kernel ends
    /// the process with a message.
    pub const ONE_GROUP: u32 = 8;
    /// The descriptor is the start of a [`DescriptorV2`](super::DescriptorV2), whose `better` may not be null.
    pub const HAS_BETTER: u32 = 16;
    /// The kernel looks for data races, and sees those between groups only within one call of its entry. So one call
    /// should run the whole launch.
    pub const ONE_THREAD: u32 = 32;
    /// The descriptor is the start of a [`DescriptorV3`](super::DescriptorV3), and the kernel may use its variables.
    pub const USES_VARIABLES: u32 = 64;
    /// The descriptor is the start of a [`DescriptorV4`](super::DescriptorV4), which has versions or may get some.
    pub const TUNABLE: u32 = 128;
    /// The required local size need not divide the range. A box then holds groups of one size, which
    /// [`Launch::local_size`](super::Launch::local_size) gives.
    pub const UNEVEN_GROUPS: u32 = 256;
}

/// All that a runtime needs to know of a kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    pub version: u32,
    pub flags: u32,
    pub name: *const c_char,
    pub entry: RangeEntry,
    pub arguments: *const Argument,
    pub argument_count: u64,
    pub scratch_fixed: u64,
    pub scratch_per_item: u64,
    /// The part of `scratch_fixed` that holds the kernel's local globals.
    pub local_bytes: u64,
    /// All 0 where the kernel requires none.
    pub required_local_size: [u64; 3],
    /// The work-items in x and y of one step of the fastest loop. Cut ranges at multiples of these.
    pub tile: [u32; 2],
    pub sub_group_size: u32,
    /// The sub-group size that the source asked for, or 0.
    pub required_sub_group_size: u32,
    /// A rough upper bound on the cycles that 64 work-items take, cache misses aside. 0 where a loop
    /// or a call leaves it unknown.
    pub cycles_per_64_items: u64,
    /// The instruction set extensions that the code may use: LLVM's names, separated by commas.
    pub cpu_features: *const c_char,
    pub device_globals: *const DeviceGlobal,
    pub device_global_count: u64,
}

/// Version 2 of the descriptor.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DescriptorV2 {
    pub common: Descriptor,
    /// The same kernel for a processor with more extensions, or null.
    pub better: *const DescriptorV2,
}

/// Version 3 of the descriptor.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DescriptorV3 {
    pub earlier: DescriptorV2,
    pub variables: *const Variable,
    pub variable_count: u64,
    /// The [`Launch::variables`] of the default instance.
    pub addresses: *const *mut u8,
}

/// Version 4 of the descriptor.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DescriptorV4 {
    pub earlier: DescriptorV3,
    /// The choices of each version that a launch can ask for, as parameters of the pass. Each line has one.
    pub versions: *const c_char,
    /// Other choices that may be faster, in the same form, with the likeliest first.
    pub suggestions: *const c_char,
    /// Null if the kernel must not be compiled again.
    pub probes: *const tuning::Probe,
    pub probe_count: u64,
    /// Null if the object does not carry it.
    pub source: *const tuning::Source,
    /// Null without [`kernel_flag::TUNABLE`].
    pub slot: *const tuning::Slot,
}

impl Descriptor {
    /// The scratch memory that one thread needs for groups of `items`, or `None` on overflow.
    #[inline]
    pub fn scratch_bytes(&self, items: u64) -> Option<u64> {
        items
            .checked_next_multiple_of(SCRATCH_ITEM_MULTIPLE)?
            .checked_mul(self.scratch_per_item)?
            .checked_add(self.scratch_fixed)
    }
}
