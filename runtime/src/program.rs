//! A set of kernels, indexed by name.

use std::collections::{HashMap, HashSet};
use std::ffi::CStr;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::abi::{ImageEntry, Subhandler};
use crate::error::{Error, Result, error};
use crate::fork;
use crate::in_memory::InMemory;
use crate::library::Library;
use crate::queue::pending;
use crate::tuning::Tuner;
use crate::{Kernel, Span};

/// The kernels of an image or a shared library. A look-up takes constant time.
///
/// A library that it loaded stays open until the commands that use its kernels and variables have finished. Dropping the
/// program of an image waits for them, since the image's owner may be about to unload it.
pub struct Program {
    // `'static` stands for the program's own lifetime: no method hands out these references for longer.
    entries: Vec<Entry>,
    positions: HashMap<&'static CStr, usize>,
    /// What keeps the code loaded.
    library: Option<Box<dyn Send + Sync>>,
    /// Whether no other program has the same code.
    is_only_copy: bool,
}

struct Entry {
    name: &'static CStr,
    subhandler: Subhandler,
    /// The kernel is checked at first use, so that one built for another processor does not make the rest
    /// unusable.
    kernel: OnceLock<Result<Kernel<'static>>>,
}

impl Program {
    /// Indexes the entries from `first` up to `end` or a null subhandler, whichever comes first.
    ///
    /// # Safety
    /// Those entries are readable, and their names and code outlive the program.
    pub unsafe fn from_image(first: *const ImageEntry, end: *const ImageEntry) -> Self {
        let mut program =
            Self { entries: Vec::new(), positions: HashMap::new(), library: None, is_only_copy: false };
        let mut next = first;
        while next != end {
            // SAFETY: no terminator has been passed.
            let ImageEntry { name, subhandler: Some(subhandler) } = (unsafe { *next }) else { break };
            // SAFETY: the caller's promise.
            let name = unsafe { CStr::from_ptr(name) };
            // A kernel that several objects define is listed by each.
            program.positions.entry(name).or_insert_with(|| {
                program.entries.push(Entry { name, subhandler, kernel: OnceLock::new() });
                program.entries.len() - 1
            });
            next = next.wrapping_add(1);
        }
        program
    }

    /// Loads a shared library, as `dlopen` finds it, and indexes its kernels.
    ///
    /// # Safety
    /// The library's initializers run.
    pub unsafe fn load(path: &Path) -> Result<Self> {
        // SAFETY: the caller's promise.
        let library = unsafe { Library::open(path) }?;
        let entries = library.kernel_section()?;
        // SAFETY: the section holds entries, and is the library's.
        Ok(unsafe { Self::owning(Box::new(library), entries) })
    }

    /// As [`load`](Self::load), for a library that is no file. Each program has variables of its own.
    ///
    /// # Safety
    /// The bytes are a shared library that a linker wrote. Its initializers run.
    pub unsafe fn from_bytes(bytes: &[u8]) -> Result<Self> {
        // SAFETY: the caller's promise.
        let (library, entries) = unsafe { InMemory::load(bytes) }?;
        // SAFETY: the section holds entries, and is the library's.
        let mut program = unsafe { Self::owning(Box::new(library), entries) };
        program.is_only_copy = true;
        Ok(program)
    }

    /// # Safety
    /// The entries, their names and their code last as long as `library`.
    unsafe fn owning(library: Box<dyn Send + Sync>, entries: Range<*const ImageEntry>) -> Self {
        // SAFETY: the program keeps the library.
        let mut program = unsafe { Self::from_image(entries.start, entries.end) };
        program.library = Some(library);
        program
    }

    /// Whether the code stays loaded for as long as the program does.
    pub(crate) fn keeps_code_loaded(&self) -> bool {
        self.library.is_some()
    }

    /// The kernels' names, in the image's order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &CStr> {
        self.entries.iter().map(|entry| entry.name)
    }

    pub fn name(&self, index: usize) -> Option<&CStr> {
        self.entries.get(index).map(|entry| entry.name)
    }

    pub fn find(&self, name: &CStr) -> Result<Kernel<'_>> {
        self.find_unbound(name)
    }

    /// The result must not outlive the program.
    fn find_unbound(&self, name: &CStr) -> Result<Kernel<'static>> {
        let Some(&position) = self.positions.get(name) else {
            let count = self.entries.len();
            return Err(error!(KernelNotFound, "no kernel is named {name:?} among the program's {count}"));
        };
        let entry = &self.entries[position];
        let check = || {
            // SAFETY: the code outlives the program, whose lifetime the result takes.
            unsafe { Kernel::from_subhandler(entry.subhandler) }.map_err(|cause| {
                let name = ncpu_names::readable(name.to_bytes());
                Error::new(cause.kind(), format_args!("cannot use {name:?}: {cause}"))
            })
        };
        entry.kernel.get().unwrap_or_else(|| fork::uninterrupted(|| entry.kernel.get_or_init(check))).clone()
    }
}

/// A kernel that keeps its program alive.
#[derive(Clone)]
pub struct HeldKernel {
    /// `'static` stands for "as long as the field below".
    kernel: Kernel<'static>,
    _program: Arc<Program>,
}

impl HeldKernel {
    pub fn find(program: &Arc<Program>, name: &CStr) -> Result<Self> {
        Ok(Self { kernel: program.find_unbound(name)?, _program: Arc::clone(program) })
    }

    #[inline(always)]
    pub fn kernel(&self) -> Kernel<'_> {
        self.kernel
    }
}

/// A library that takes its kernels' tuners with it when it goes, which is after their last launch.
struct Tuned {
    kernels: Vec<Kernel<'static>>,
    _library: Option<Box<dyn Send + Sync>>,
}

impl Drop for Tuned {
    fn drop(&mut self) {
        // SAFETY: no launch outlasts the library, and that is still loaded.
        self.kernels.iter().for_each(|&kernel| unsafe { Tuner::discard(kernel) });
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let kernels = self.entries.iter().filter_map(|entry| entry.kernel.get()?.as_ref().ok());
        if self.is_only_copy {
            let library =
                Tuned { kernels: kernels.clone().copied().collect(), _library: self.library.take() };
            self.library = Some(Box::new(library));
        }
        // Without commands no descriptor is read, so an idle program may be dropped after its code has gone.
        if pending::is_empty() {
            return;
        }
        let mut commands = pending::launches_of(&kernels.clone().copied().collect());
        let variables = kernels
            .flat_map(|kernel| kernel.device_globals())
            .map(|(_, global)| (global.address, global.size));
        for (address, size) in HashSet::<_>::from_iter(variables) {
            commands.extend(Span::new(address, size as usize).into_iter().flat_map(Span::users));
        }
        match self.library.take() {
            Some(library) => pending::keep_for(&commands, Arc::new(library)),
            None => pending::wait_for(&commands),
        }
    }
}
