//! A program that has been built. Each of its pieces is compiled and loaded when a kernel of it is first needed.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use ncpu_compile::{Module, Piece};
use ncpu_protocol::steps::{Output, Plan};
use ncpu_protocol::{Interface, Options};
use ncpu_runtime::HeldKernel;
use ncpu_runtime::fork::Lock;

use super::toolchain::{self, Built};
use super::uneven::UnevenCode;
use crate::ffi::Library;
use crate::formats::binary::Binary;

pub struct Executable {
    pub interface: Interface,
    pub(super) uneven: UnevenCode,
    module: Module,
    /// One for each piece.
    libraries: Vec<Lock<Option<Library>>>,
    /// One for each kernel of the interface.
    code: Vec<OnceLock<HeldKernel>>,
    /// By a kernel's name, its position in the interface and that of its piece.
    numbers: HashMap<Vec<u8>, usize>,
    pieces: HashMap<Vec<u8>, usize>,
    has_named_kernel: AtomicBool,
    logs_remarks: bool,
}

impl Executable {
    pub fn new(binary: &Binary, log: &mut String) -> Built<Self> {
        let carrier = Some(toolchain::with_compiler(|compiler| Ok(compiler.build()))?);
        let options = Options {
            level: binary.level,
            check: binary.check,
            flush_subnormals: binary.flushes_subnormals,
            carrier,
            ..Options::default()
        };
        let plan = Plan { options, output: Output::SharedLibrary, ..Plan::default() };
        let overrides = toolchain::overrides()?;
        let plan = binary.lowering.apply(plan).and_then(|plan| overrides.apply(plan));
        let plan = plan.map_err(|cause| format!("ncpu: {cause}\n"))?;
        let (module, interface) =
            toolchain::with_compiler(|compiler| compiler.open(binary.bitcode.clone(), plan))?;
        log.push_str(&String::from_utf8_lossy(&module.messages));
        let executable = Self {
            libraries: module.pieces.iter().map(|_| Lock::default()).collect(),
            code: interface.kernels.iter().map(|_| OnceLock::new()).collect(),
            numbers: interface.kernels.iter().map(|kernel| kernel.name.clone()).zip(0..).collect(),
            pieces: (module.pieces.iter().enumerate())
                .flat_map(|(position, piece)| {
                    piece.kernels().iter().map(move |name| (name.clone(), position))
                })
                .collect(),
            interface,
            uneven: UnevenCode::default(),
            module,
            has_named_kernel: AtomicBool::new(false),
            logs_remarks: binary.lowering.wants_remarks(),
        };
        // A program's only kernel is sure to be needed, and now its errors can still fail the build.
        // The log is to have the remarks once the build has ended.
        if executable.code.len() == 1 || executable.logs_remarks {
            (0..executable.code.len()).try_for_each(|number| executable.load(number, log).map(drop))?;
        } else {
            executable.compile_ahead(&executable.module.pieces);
        }
        Ok(executable)
    }

    /// A program that asks for kernels by name seldom wants all, so from then on only those are compiled ahead.
    pub fn expect_kernel(&self, name: &[u8]) {
        let (pieces, position) = (&self.module.pieces, self.pieces[name]);
        if !self.has_named_kernel.swap(true, Ordering::Relaxed) {
            pieces[..position].iter().chain(&pieces[position + 1..]).for_each(|other| other.stop_expecting());
        }
        self.compile_ahead(&pieces[position..=position]);
    }

    fn compile_ahead(&self, pieces: &[Arc<Piece>]) {
        if self.module.is_new && self.code.len() > 1 {
            // The first launch meets any failure again.
            let _ = toolchain::with_compiler(|compiler| {
                compiler.compile_ahead(pieces);
                Ok(())
            });
        }
    }

    /// A kernel's position in the interface.
    pub fn number_of(&self, name: &[u8]) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    #[inline]
    pub fn loaded(&self, number: usize) -> Option<&HeldKernel> {
        self.code[number].get()
    }

    /// After a failure it may be tried again.
    pub fn load(&self, number: usize, log: &mut String) -> Built<&HeldKernel> {
        let name = &self.interface.kernels[number].name;
        let describe =
            |error| format!("ncpu: cannot load kernel '{}': {error}\n", ncpu_names::readable(name));
        let position = self.pieces[name];
        let made = toolchain::with_compiler(|compiler| compiler.compile(&self.module.pieces[position], &()))?;
        let overrides = toolchain::overrides()?;
        let mut library = self.libraries[position].lock();
        let library = match &mut *library {
            Some(library) => library,
            empty => {
                log.push_str(&overrides.show_messages(made, self.logs_remarks));
                let _held = ncpu_compile::hold_standard_descriptors();
                empty.insert(Library::load(&made.product.code).map_err(describe)?)
            }
        };
        let code = library.find(name).map_err(describe)?;
        ncpu_runtime::note_compiled(code.kernel(), self.module.pieces[position].bitcode(), || {
            made.compilation()
        });
        code.kernel().load_winners();
        Ok(self.code[number].get_or_init(|| code))
    }

    /// The kernel whose library holds the copy of a `device_global` that counts.
    pub fn owner_of(&self, variable: &[u8]) -> Option<usize> {
        let variable = self.interface.variables.iter().find(|known| known.name == variable)?;
        self.number_of(&variable.user).or((!self.code.is_empty()).then_some(0))
    }
}
