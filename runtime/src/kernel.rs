//! From a subhandler to a descriptor that has been checked.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use crate::abi::kernel_flag::{HAS_BETTER, TUNABLE, USES_VARIABLES};
use crate::abi::tuning::{Probe, Recipe, Slot, Source};
use crate::abi::{
    self, DESCRIPTOR_VERSION, Descriptor, DescriptorV2, DescriptorV3, DescriptorV4, PREFIX_MAGIC, Prefix,
    REFUSAL_MAGIC, Subhandler,
};
use crate::error::{Result, error};
use crate::features;

/// A kernel that this processor can run: the address of its descriptor, which lives as long as its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Kernel<'code>(NonNull<Descriptor>, std::marker::PhantomData<&'code Descriptor>);

// SAFETY: a descriptor, and all that it points to, is never written through this handle.
unsafe impl Send for Kernel<'_> {}
// SAFETY: as above.
unsafe impl Sync for Kernel<'_> {}

impl<'code> Kernel<'code> {
    /// The kernel whose descriptor the subhandler's prefix leads to. If it was built for several processors, this is the
    /// best version that this one can run.
    ///
    /// # Safety
    /// The subhandler's object stays loaded for `'code`.
    pub unsafe fn from_subhandler(subhandler: Subhandler) -> Result<Self> {
        let code = subhandler as *const u8;
        // SAFETY: the bytes before a function are mapped: at the least they are the linker's own code.
        let prefix = unsafe { code.cast::<Prefix>().wrapping_sub(1).read_unaligned() };
        let target = code.wrapping_offset(prefix.descriptor_offset as isize);
        if prefix.magic == REFUSAL_MAGIC {
            // SAFETY: the magic number shows that the compiler wrote the offset of a string.
            let cause = unsafe { text(target.cast()) };
            return Err(error!(KernelFormat, "the kernel could not be compiled for a CPU: {cause}"));
        }
        if prefix.magic != PREFIX_MAGIC {
            return Err(error!(
                KernelFormat,
                "the subhandler has no descriptor: lower its kernel with `-passes=ncpu`, since neither \
                 `ncpu-prepare` alone nor another compiler writes one"
            ));
        }
        let descriptor = target.cast::<Descriptor>();
        // Another version may be shorter, or have fields that are invalid in this one.
        // SAFETY: the magic number shows that the compiler wrote this offset, and every version starts so.
        check_version(unsafe { (&raw const (*descriptor).version).read() })?;
        let better = |&version: &*const Descriptor| {
            // SAFETY: the flag says that the descriptor has this field.
            let next = unsafe {
                ((*version).flags & HAS_BETTER != 0).then(|| (*version.cast::<DescriptorV2>()).better)
            };
            next.filter(|next| !next.is_null()).map(<*const _>::cast)
        };
        // SAFETY: descriptors of that version are there, with their strings.
        unsafe {
            let suits =
                |&version: &*const Descriptor| features::missing(&text((*version).cpu_features)).is_empty();
            let best = std::iter::successors(better(&descriptor), better).filter(suits).last();
            Self::from_descriptor(&*best.unwrap_or(descriptor))
        }
    }

    /// # Safety
    /// The descriptor is true to its entry, and its pointers are valid for `'code`.
    pub unsafe fn from_descriptor(descriptor: &'code Descriptor) -> Result<Self> {
        check_version(descriptor.version)?;
        let kernel = Self(descriptor.into(), std::marker::PhantomData);
        // SAFETY: the caller vouches for the descriptor's strings.
        let features = unsafe { text(descriptor.cpu_features) };
        let missing = features::missing(&features);
        if !missing.is_empty() {
            return Err(error!(
                CpuFeatures,
                "kernel {} was built for instructions that this processor lacks ({}), or that this runtime \
                 cannot test for: build it again with a `-march` or `cpu=` that suits this machine",
                kernel.readable_name(),
                missing.join(", ")
            ));
        }
        Ok(kernel)
    }

    /// # Safety
    /// [`from_descriptor`](Self::from_descriptor) would accept the descriptor.
    #[inline]
    pub(crate) unsafe fn from_checked(descriptor: &'code DescriptorV4) -> Self {
        Self(NonNull::from(descriptor).cast(), std::marker::PhantomData)
    }

    #[inline]
    pub fn descriptor(self) -> &'code Descriptor {
        // SAFETY: it came from a reference of this lifetime.
        unsafe { self.0.as_ref() }
    }

    pub fn name(self) -> Cow<'code, str> {
        // SAFETY: the constructor's caller vouched for the descriptor's pointers.
        unsafe { text(self.descriptor().name) }
    }

    pub(crate) fn readable_name(self) -> String {
        ncpu_names::readable(self.name().as_bytes())
    }

    #[inline]
    pub fn parameters(self) -> &'code [abi::Argument] {
        // SAFETY: as in `name`.
        unsafe { array(self.descriptor().arguments, self.descriptor().argument_count) }
    }

    /// The `device_global` variables of the kernel's module, each with its name.
    pub fn device_globals(self) -> impl Iterator<Item = (&'code CStr, &'code abi::DeviceGlobal)> {
        let descriptor = self.descriptor();
        // SAFETY: as in `name`.
        let globals = unsafe { array(descriptor.device_globals, descriptor.device_global_count) };
        // SAFETY: as in `name`.
        globals.iter().map(|global| (unsafe { CStr::from_ptr(global.name) }, global))
    }

    /// The variables of the kernel's module. Descriptors before version 3 list none, and they matter only if the kernel
    /// or the host can reach one.
    pub(crate) fn variables(self) -> &'code [abi::Variable] {
        let descriptor = self.descriptor();
        if descriptor.version < 3 || (descriptor.device_global_count == 0 && !self.has_flag(USES_VARIABLES)) {
            return &[];
        }
        // SAFETY: the version says that the descriptor has these fields.
        unsafe {
            let descriptor = self.0.cast::<DescriptorV3>().as_ref();
            array(descriptor.variables, descriptor.variable_count)
        }
    }

    /// The table through which a launch finds the variables.
    #[inline(always)]
    pub(crate) fn variable_addresses(self) -> *const *mut u8 {
        match self.has_flag(USES_VARIABLES) {
            // SAFETY: the flag says that the descriptor has this field.
            true => unsafe { self.0.cast::<DescriptorV3>().as_ref().addresses },
            false => std::ptr::null(),
        }
    }

    /// The name and the size of each variable. A fixed one, which no other code can share, makes the list empty.
    pub(crate) fn variable_shapes(self) -> Vec<(String, u64)> {
        let shape = |own: &abi::Variable| {
            // SAFETY: as in `name`.
            (own.is_fixed == 0).then(|| (unsafe { text(own.name) }.into_owned(), own.size))
        };
        self.variables().iter().map(shape).collect::<Option<_>>().unwrap_or_default()
    }

    /// The fields that version 4 has added.
    #[inline(always)]
    pub(crate) fn fourth_part(self) -> Option<&'code DescriptorV4> {
        // SAFETY: the version says that the descriptor has them.
        (self.descriptor().version >= 4).then(|| unsafe { self.0.cast::<DescriptorV4>().as_ref() })
    }

    #[inline(always)]
    pub(crate) fn tuning_slot(self) -> Option<&'code Slot> {
        // SAFETY: as in `name`.
        self.has_flag(TUNABLE).then(|| unsafe { self.fourth_part()?.slot.as_ref() })?
    }

    /// `None` if it must not be compiled again.
    pub(crate) fn probes(self) -> Option<&'code [Probe]> {
        // SAFETY: as in `name`.
        self.fourth_part()
            .filter(|own| !own.probes.is_null())
            .map(|own| unsafe { array(own.probes, own.probe_count) })
    }

    pub(crate) fn versions(self) -> Vec<String> {
        self.lines(|own| own.versions)
    }

    pub(crate) fn suggestions(self) -> Vec<String> {
        self.lines(|own| own.suggestions)
    }

    fn lines(self, field: impl Fn(&DescriptorV4) -> *const c_char) -> Vec<String> {
        // SAFETY: as in `name`.
        unsafe { text(self.fourth_part().map_or(std::ptr::null(), field)) }
            .lines()
            .map(str::to_owned)
            .collect()
    }

    fn source(self) -> Option<&'code Source> {
        // SAFETY: as in `name`.
        unsafe { self.fourth_part()?.source.as_ref() }
    }

    pub(crate) fn source_bytes(self) -> usize {
        self.source().map_or(0, |source| source.bitcode_end.addr() - source.bitcode.addr())
    }

    /// What the kernel was compiled from, if its object carries that.
    pub fn recipe(self) -> Option<Recipe> {
        // SAFETY: as in `name`.
        self.source().map(|source| unsafe {
            Recipe {
                kernel: CStr::from_ptr(self.descriptor().name).to_bytes().to_vec(),
                compiler: text(source.compiler).into_owned(),
                parameters: text(source.parameters).into_owned(),
                extensions: text(source.extensions).into_owned(),
                bitcode: array(source.bitcode, self.source_bytes() as u64).to_vec(),
            }
        })
    }

    #[inline]
    pub fn required_local_size(self) -> Option<[u64; 3]> {
        Some(self.descriptor().required_local_size).filter(|size| size[0] != 0)
    }

    #[inline]
    pub(crate) fn has_flag(self, flag: u32) -> bool {
        self.descriptor().flags & flag != 0
    }
}

fn check_version(version: u32) -> Result<()> {
    if !(1..=DESCRIPTOR_VERSION).contains(&version) {
        return Err(error!(
            KernelFormat,
            "the kernel's descriptor has format version {}, but this runtime reads up to \
                 {DESCRIPTOR_VERSION}: use the runtime of the release that lowered it",
            version
        ));
    }
    Ok(())
}

/// # Safety
/// `string` is null, or a C string that is valid for `'code`.
unsafe fn text<'code>(string: *const c_char) -> Cow<'code, str> {
    // SAFETY: the caller's promise.
    if string.is_null() { "".into() } else { unsafe { CStr::from_ptr(string) }.to_string_lossy() }
}

/// A C array, whose pointer may be null when it is empty.
///
/// # Safety
/// `count` elements at `first` are valid for `'array`.
#[inline]
pub(crate) unsafe fn array<'array, T>(first: *const T, count: u64) -> &'array [T] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}
