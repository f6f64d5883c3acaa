//! Kernels. Making one compiles nothing.

use std::sync::{Arc, Mutex};

use ncpu_compile::{KernelInterface, Parameter};

use super::arguments::{Arguments, Binding};
use super::{Executable, Program};
use crate::cl::*;
use crate::error::Result;
use crate::ffi::{Kind, Ref};
use crate::lock;

pub struct Kernel {
    pub program: Ref<Program>,
    executable: Arc<Executable>,
    number: usize,
    /// A launch shares them, so that no lock is held while it runs.
    arguments: Mutex<Arc<Arguments>>,
}

impl Kind for Kernel {
    const INVALID: cl_int = CL_INVALID_KERNEL;
}

impl Kernel {
    pub fn new(program: &Ref<Program>, executable: &Arc<Executable>, number: usize) -> Self {
        let arguments = Arguments::new(executable.interface.kernels[number].parameters.len());
        let arguments = Mutex::new(Arc::new(arguments));
        Self { program: program.clone(), executable: Arc::clone(executable), number, arguments }
    }

    /// Another kernel with the same arguments.
    pub fn copy(&self) -> Self {
        Self {
            arguments: Mutex::new(self.arguments()),
            ..Self::new(&self.program, &self.executable, self.number)
        }
    }

    pub fn interface(&self) -> &KernelInterface {
        &self.executable.interface.kernels[self.number]
    }

    pub fn parameter(&self, index: u32) -> Result<&Parameter> {
        self.interface().parameters.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)
    }

    pub fn may_print(&self) -> bool {
        self.executable.interface.prints
    }

    /// Compiles it if need be.
    #[inline]
    pub fn code(&self) -> Result<ncpu_runtime::Kernel<'_>> {
        Ok(self.program.code(&self.executable, self.number)?.kernel())
    }

    /// The index must be valid.
    pub fn bind(&self, index: u32, binding: Binding) {
        Arc::make_mut(&mut lock(&self.arguments)).set(index as usize, binding);
    }

    #[inline]
    pub fn arguments(&self) -> Arc<Arguments> {
        Arc::clone(&lock(&self.arguments))
    }
}
