//! The memory in which a thread runs kernels, which it keeps from launch to launch.
//!
//! *Scratch memory* holds the local and private memory of the groups that it runs. A thread of the program's
//! also gets a stack for kernels, because its own may be far too small for their calls.

use std::alloc::{self, Layout};
use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use crate::abi::SCRATCH_ALIGN;
use crate::error::{Result, error};
use crate::overflow::{GUARD_BYTES, Watch};

/// A kernel's helpers may recurse, and those in objects from earlier releases keep large arrays on the
/// stack. Only the pages that are touched use memory.
pub const STACK_BYTES: usize = 64 << 20;
const ALIGN: usize = SCRATCH_ALIGN as usize;

struct Workspace {
    scratch: Scratch,
    stack: Stack,
    watch: Option<Watch>,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = const { RefCell::new(Workspace::new()) };
}

/// Declares that the calling thread's own stack was made for kernels, and that the thread never ends.
pub fn use_own_stack() {
    WORKSPACE.with_borrow_mut(|workspace| {
        (workspace.stack, workspace.watch) = (Stack::Own, guard_own_stack().map(Watch::new));
    });
}

/// The C library's guard is one page, which a kernel's frame could step over. This takes a larger one from the stack.
fn guard_own_stack() -> Option<*const u8> {
    let (mut attributes, mut lowest, mut bytes) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: the attributes are read only once they are filled in. The thread has just begun, so the lower half
    // of its stack is unused.
    unsafe {
        (libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0).then_some(())?;
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut bytes);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        let is_guarded = bytes >= STACK_BYTES && libc::mprotect(lowest, GUARD_BYTES, libc::PROT_NONE) == 0;
        is_guarded.then_some(lowest.cast_const().cast())
    }
}

/// Calls `body` on a large stack, with this much scratch memory. `body` must not unwind.
pub fn enter<T>(scratch_bytes: usize, mut body: impl FnMut(*mut u8) -> T) -> Result<T> {
    let kept = WORKSPACE.try_with(|kept| Some(kept.try_borrow_mut().ok()?.enter(scratch_bytes, &mut body)));
    kept.ok().flatten().unwrap_or_else(|| enter_temporary(scratch_bytes, &mut body))
}

/// The thread's own workspace is already destroyed in an exit handler, and is in use if a launch comes from
/// inside a kernel.
#[cold]
fn enter_temporary<T>(scratch_bytes: usize, body: &mut dyn FnMut(*mut u8) -> T) -> Result<T> {
    Workspace::new().enter(scratch_bytes, body)
}

impl Workspace {
    const fn new() -> Self {
        Self { scratch: Scratch::new(), stack: Stack::Unmapped, watch: None }
    }

    fn enter<T>(&mut self, scratch_bytes: usize, body: impl FnOnce(*mut u8) -> T) -> Result<T> {
        if scratch_bytes > self.scratch.bytes {
            self.scratch.grow(scratch_bytes)?;
        }
        if let Stack::Unmapped = self.stack {
            // Where address space is short, the thread's own stack has to do.
            self.stack = Stack::map().unwrap_or(Stack::Own);
            if let Stack::Mapped(guard) = self.stack {
                self.watch = Some(Watch::new(guard));
            }
        }
        let scratch = self.scratch.address.as_ptr();
        Ok(match self.stack {
            // SAFETY: the mapping is aligned to a page and unused, and `body` does not unwind.
            Stack::Mapped(guard) => unsafe {
                psm::on_stack(guard.add(GUARD_BYTES), STACK_BYTES, || body(scratch))
            },
            _ => body(scratch),
        })
    }
}

/// An aligned block that only grows. Its contents mean nothing between launches.
struct Scratch {
    address: NonNull<u8>,
    bytes: usize,
}

impl Scratch {
    const fn new() -> Self {
        Self { address: NonNull::new(ptr::without_provenance_mut(ALIGN)).unwrap(), bytes: 0 }
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        *self = Self::new();
        // SAFETY: the size is not 0, as it exceeds the old one.
        let allocate = |layout| NonNull::new(unsafe { alloc::alloc(layout) });
        let Some(address) = Layout::from_size_align(bytes, ALIGN).ok().and_then(allocate) else {
            return Err(error!(OutOfMemory, "cannot allocate {bytes} bytes of local and private memory"));
        };
        *self = Self { address, bytes };
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.bytes > 0 {
            // SAFETY: `grow` allocated the block with this layout.
            unsafe {
                alloc::dealloc(self.address.as_ptr(), Layout::from_size_align_unchecked(self.bytes, ALIGN));
            }
        }
    }
}

enum Stack {
    Own,
    Unmapped,
    /// The address of its guard.
    Mapped(*mut u8),
}

impl Stack {
    #[cold]
    fn map() -> Option<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
        // SAFETY: a new mapping changes no memory that is in use.
        let guard =
            unsafe { libc::mmap(ptr::null_mut(), GUARD_BYTES + STACK_BYTES, libc::PROT_NONE, flags, -1, 0) };
        if guard == libc::MAP_FAILED {
            return None;
        }
        let stack = Self::Mapped(guard.cast());
        // SAFETY: these pages lie in that mapping.
        let status = unsafe {
            libc::mprotect(guard.add(GUARD_BYTES), STACK_BYTES, libc::PROT_READ | libc::PROT_WRITE)
        };
        (status == 0).then_some(stack)
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // `exit` destroys its thread's variables, and a signal's handler may call it on this very stack.
        let local = 0u8;
        let here = (&raw const local).addr();
        if let Self::Mapped(guard) = *self
            && here.wrapping_sub(guard.addr()) >= GUARD_BYTES + STACK_BYTES
        {
            // SAFETY: `map` made this mapping, and no kernel runs on it any more.
            unsafe { libc::munmap(guard.cast(), GUARD_BYTES + STACK_BYTES) };
        }
    }
}
