//! Memory that commands may touch: the caller's, a buffer's, or a variable's.

use std::ffi::{CStr, c_void};
use std::marker::PhantomData;
use std::ptr;
use std::sync::Arc;

use ncpu_runtime::{Block, BoundKernel, Kernel, Placement, Rectangle, Result, Span};

use crate::entry::{Fault, Parameter};
use crate::parameters;
use crate::parameters::{Alike, Bytes, List};

/// A new buffer's contents are copied by a thread for each so many bytes.
const BYTES_PER_THREAD: usize = 128 << 10;

/// Null, or an address that a kernel may follow. It comes from the caller, or from [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Address(usize);

// SAFETY: both are any word.
unsafe impl Alike<*mut c_void> for Address {}
// SAFETY: as above.
unsafe impl Alike<*const c_void> for Address {}

impl Address {
    pub const NULL: Self = Self(0);

    /// The pointer that the caller's bytes hold, if they have the size of one.
    #[inline]
    pub fn held_in(bytes: Bytes) -> Option<Self> {
        Some(Self(usize::from_ne_bytes(bytes.get()?.try_into().ok()?)))
    }

    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    #[inline]
    pub fn pointer(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }
}

/// Bytes that stay valid for any command that is submitted within `'owner`.
#[derive(Clone, Copy)]
pub struct Memory<'owner>(Span, PhantomData<&'owner ()>);

impl<'owner> Memory<'owner> {
    /// A `device_global` of the kernel's module. The kernel's program keeps it for the commands that name it.
    pub fn of_variable(kernel: Kernel<'owner>, name: &[u8]) -> Option<Self> {
        let (_, global) = kernel.device_globals().find(|(known, _)| known.to_bytes() == name)?;
        Span::new(global.address, global.size as usize).ok().map(|span| Self(span, PhantomData))
    }

    /// As [`of_variable`](Self::of_variable), in the instance to which the kernel is bound.
    pub fn of_bound_variable(kernel: &'owner BoundKernel, name: &CStr) -> Option<Self> {
        kernel.variable(name).map(|span| Self(span, PhantomData))
    }

    #[inline]
    pub fn span(self) -> Span {
        self.0
    }

    #[inline]
    pub fn address(self) -> Address {
        Address(self.0.address().expose_provenance())
    }

    #[inline]
    pub fn part(self, offset: usize, size: usize) -> Result<Self> {
        Ok(Self(self.0.part(offset, size)?, PhantomData))
    }

    pub fn rows(self, placement: Placement) -> Result<Rows<'owner>> {
        Ok(Rows(placement.within(self.0)?, PhantomData))
    }
}

/// A box within [`Memory`].
#[derive(Clone, Copy)]
pub struct Rows<'owner>(Rectangle, PhantomData<&'owner ()>);

impl Rows<'_> {
    /// # Safety
    /// The box stays valid for any command that is submitted while the result lives.
    pub unsafe fn at(address: *const c_void, placement: Placement) -> Result<Self> {
        Ok(Self(placement.at(address)?, PhantomData))
    }

    /// That of its first byte.
    pub fn address(self) -> Address {
        Address(self.0.extent().address().expose_provenance())
    }

    pub fn rectangle(self) -> Rectangle {
        self.0
    }
}

/// A size, and the address of that much of the caller's memory, which it leaves to a command until that has finished.
#[derive(Clone, Copy)]
pub struct Host<'call> {
    address: Address,
    size: usize,
    call: PhantomData<&'call ()>,
}

impl<'call> Host<'call> {
    /// # Safety
    /// The address is null, or the memory stays valid for any command that is submitted within `'call`.
    #[inline]
    pub unsafe fn new(address: *const c_void, size: usize) -> Self {
        Self { address: Address(address.expose_provenance()), size, call: PhantomData }
    }

    pub fn address(self) -> Address {
        self.address
    }

    pub fn size(self) -> usize {
        self.size
    }

    /// The address may be null only if the size is 0.
    #[inline]
    pub fn memory(self) -> Result<Memory<'call>> {
        Ok(Memory(Span::new(self.address.pointer(), self.size)?, PhantomData))
    }
}

/// A size, an offset in a variable, and the caller's memory.
pub struct HostAt<'call> {
    pub offset: usize,
    pub host: Host<'call>,
}

/// A target, a source, and the size of both.
pub struct HostCopy<'call> {
    pub target: Host<'call>,
    pub source: Host<'call>,
}

/// A target, a pattern with its size, and the target's size.
pub struct HostFill<'call> {
    pub target: Host<'call>,
    pub pattern: Bytes<'call>,
}

/// Memory for a command that is recorded. The caller leaves it to every submission of that command.
pub struct Lasting<T>(pub T);

/// # Safety
/// The type borrows nothing of its C parameters but the memory that their command touches.
pub unsafe trait OfCommand {}

// SAFETY: it is that memory.
unsafe impl OfCommand for Host<'static> {}
// SAFETY: as above.
unsafe impl OfCommand for HostCopy<'static> {}

impl<Raw, T: OfCommand + Parameter<'static, Raw>> Parameter<'_, Raw> for Lasting<T> {
    type Rest = T::Rest;

    unsafe fn take(raw: Raw) -> (std::result::Result<Self, Fault>, T::Rest) {
        // SAFETY: whoever records a command answers for its memory whenever it runs.
        let (value, rest) = unsafe { T::take(raw) };
        (value.map(Self), rest)
    }
}

/// As [`HostFill`], for a command that is recorded.
pub struct LastingFill<'call> {
    pub target: Host<'static>,
    pub pattern: Bytes<'call>,
}

/// The caller's pointer for a command that writes there or reads there.
pub trait HostPointer {
    fn get(self) -> *const c_void;
}

impl HostPointer for *const c_void {
    fn get(self) -> Self {
        self
    }
}

impl HostPointer for *mut c_void {
    fn get(self) -> *const c_void {
        self
    }
}

parameters! {
    [] Address = |address: *const c_void| Address(address.expose_provenance());
    [] Address = |address: *mut c_void| Address(address.expose_provenance());
    [] Address = |address: u64| Address(address as usize);
    // SAFETY: the caller of the API answers for the memory that its command touches.
    [] Host<'call> = |size: usize, address: *const c_void| unsafe { Host::new(address, size) };
    // SAFETY: as above.
    [] Host<'call> = |size: usize, address: *mut c_void| unsafe { Host::new(address, size) };
    [] HostAt<'call> = |size: usize, offset: usize, address: *const c_void| {
        // SAFETY: as above.
        HostAt { offset, host: unsafe { Host::new(address, size) } }
    };
    [] HostAt<'call> = |size: usize, offset: usize, address: *mut c_void| {
        // SAFETY: as above.
        HostAt { offset, host: unsafe { Host::new(address, size) } }
    };
    [] HostCopy<'call> = |target: *mut c_void, source: *const c_void, size: usize| {
        // SAFETY: as above.
        unsafe { HostCopy { target: Host::new(target, size), source: Host::new(source, size) } }
    };
    [] HostFill<'call> = |target: *mut c_void, pattern: *const c_void, pattern_size: usize, size: usize| {
        // SAFETY: as above.
        unsafe { HostFill { target: Host::new(target, size), pattern: List::new(pattern_size, pattern.cast::<u8>()) } }
    };
    [] LastingFill<'call> = |target: *mut c_void, pattern: *const c_void, pattern_size: usize, size: usize| {
        // SAFETY: as above, whenever the command runs.
        unsafe { LastingFill { target: Host::new(target, size), pattern: List::new(pattern_size, pattern.cast::<u8>()) } }
    };
    [] HostFill<'call> = |target: *mut c_void, pattern_size: usize, pattern: *const c_void, size: usize| {
        // SAFETY: as above.
        unsafe { HostFill { target: Host::new(target, size), pattern: List::new(pattern_size, pattern.cast::<u8>()) } }
    };
}

/// The memory of a buffer. Our own stays until the commands that name it have finished.
pub struct Storage {
    span: Span,
    /// Shared with sub-buffers. `None` for the caller's memory.
    block: Option<Arc<Block>>,
}

impl Storage {
    pub fn new(size: usize) -> Result<Self> {
        Self::allocate(size)
            .inspect(|storage| ncpu_runtime::watch::track_writes(storage.span.address().addr()))
    }

    fn allocate(size: usize) -> Result<Self> {
        let block = Block::new(size, 0)?;
        Ok(Self { span: block.span(), block: Some(Arc::new(block)) })
    }

    pub fn copy_of(source: Memory) -> Result<Self> {
        Self::padded_copy_of(source, 0)
    }

    /// It has at least `size` bytes.
    pub fn padded_copy_of(Memory(source, _): Memory, size: usize) -> Result<Self> {
        let storage = Self::allocate(size.max(source.size()))?;
        let (target, threads) = (storage.span, source.size() / BYTES_PER_THREAD);
        ncpu_runtime::share_out(source.size() as u64, threads, |bytes| {
            let (start, size) = (bytes.start as usize, (bytes.end - bytes.start) as usize);
            // SAFETY: both have these bytes, and the target is new.
            unsafe { target.address().byte_add(start).copy_from(source.address().byte_add(start), size) };
        });
        Ok(storage)
    }

    /// # Safety
    /// The memory outlives the result, its parts, and the commands that use them.
    pub unsafe fn over(Memory(span, _): Memory) -> Self {
        Self { span, block: None }
    }

    pub fn part(&self, offset: usize, size: usize) -> Result<Self> {
        Ok(Self { span: self.span.part(offset, size)?, block: self.block.clone() })
    }

    #[inline]
    pub fn memory(&self) -> Memory<'_> {
        Memory(self.span, PhantomData)
    }
}
