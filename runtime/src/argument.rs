//! A launch's arguments, and their check against the kernel's parameters.

use std::ffi::c_void;
use std::ptr;

use crate::Kernel;
use crate::abi::ArgumentKind;
use crate::abi::{self, MAX_LOCAL_BYTES, SCRATCH_ALIGN};
use crate::error::{Error, Result, error};
use crate::transfer::Span;

/// The bit of a pointer's `size` that marks a buffer which the kernel may only read. The other bits are its size.
const READ_ONLY: usize = 1 << (usize::BITS - 1);

/// What one parameter gets. It has the layout of `ncpu_argument`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Argument {
    /// An [`ArgumentKind`], or any number if it comes from C.
    kind: u32,
    pub(crate) address: *const c_void,
    pub(crate) size: usize,
}

// SAFETY: only a launch follows the address, and its caller answers for what lies there.
unsafe impl Send for Argument {}
// SAFETY: as above.
unsafe impl Sync for Argument {}

impl Argument {
    /// A scalar, vector or struct. It must stay in place until it has been launched or submitted.
    #[inline]
    pub fn value<T: ?Sized>(value: &T) -> Self {
        Self {
            kind: ArgumentKind::Value as u32,
            address: ptr::from_ref(value).cast(),
            size: size_of_val(value),
        }
    }

    /// A pointer to global or constant memory.
    #[inline]
    pub fn pointer<T>(pointer: *const T) -> Self {
        Self { kind: ArgumentKind::Pointer as u32, address: pointer.cast(), size: 0 }
    }

    /// A pointer to the start of a buffer. `ncpu check` reports an access that the buffer does not allow.
    #[inline]
    pub fn buffer(span: Span, is_read_only: bool) -> Self {
        Self { size: span.size() | if is_read_only { READ_ONLY } else { 0 }, ..Self::pointer(span.address()) }
    }

    pub(crate) fn buffer_span(&self) -> Option<Span> {
        let is_buffer = self.is(ArgumentKind::Pointer) && self.size > 0;
        Span::new(self.address, self.size & !READ_ONLY).ok().filter(|_| is_buffer)
    }

    pub(crate) fn is_read_only(&self) -> bool {
        self.size & READ_ONLY != 0
    }

    /// Local memory of this many bytes for each running group.
    #[inline]
    pub fn local(size: usize) -> Self {
        Self { kind: ArgumentKind::Local as u32, address: ptr::null(), size }
    }

    #[inline(always)]
    pub(crate) fn is(&self, kind: ArgumentKind) -> bool {
        self.kind == kind as u32
    }

    /// The scratch memory that a checked local argument takes. An empty one still has its own address.
    #[inline]
    pub(crate) fn local_span(&self) -> usize {
        self.size.max(1).next_multiple_of(SCRATCH_ALIGN as usize)
    }
}

/// Checks the arguments, and gives the scratch memory that the local ones take together.
#[inline(always)]
pub fn check(kernel: Kernel, arguments: &[Argument]) -> Result<usize> {
    let parameters = kernel.parameters();
    if arguments.len() != parameters.len() {
        let (wanted, given) = (parameters.len(), arguments.len());
        return Err(error!(ArgumentCount, "it takes {wanted} arguments, but got {given}"));
    }
    let mut local_bytes = kernel.descriptor().local_bytes;
    let mut local_span = 0;
    for (index, (argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
        match parameter.kind {
            kind if !argument.is(kind) => return Err(mismatch(index, argument, parameter)),
            ArgumentKind::Pointer => {}
            ArgumentKind::Value
                if argument.size == parameter.size as usize && !argument.address.is_null() => {}
            ArgumentKind::Value => return Err(mismatch(index, argument, parameter)),
            ArgumentKind::Local => {
                local_bytes = local_bytes.saturating_add(argument.size as u64);
                if local_bytes <= MAX_LOCAL_BYTES {
                    local_span += argument.local_span();
                }
            }
        }
    }
    if local_bytes > MAX_LOCAL_BYTES {
        return Err(error!(
            LocalMemory,
            "a group needs {local_bytes} bytes of local memory, but may have at most {MAX_LOCAL_BYTES}"
        ));
    }
    Ok(local_span)
}

#[cold]
fn mismatch(index: usize, argument: &Argument, parameter: &abi::Argument) -> Error {
    let describe = |kind, size| match kind {
        ArgumentKind::Value => format!("a value of {size} bytes"),
        ArgumentKind::Pointer => "a pointer".to_owned(),
        ArgumentKind::Local => "local memory".to_owned(),
    };
    let given = match ArgumentKind::from_number(argument.kind) {
        Some(ArgumentKind::Value) if argument.address.is_null() => "missing".to_owned(),
        Some(kind) => describe(kind, argument.size),
        None => format!("of unknown kind {}", argument.kind),
    };
    let wanted = describe(parameter.kind, parameter.size as usize);
    error!(Argument, "argument {index} is {given}, but must be {wanted}")
}
