//! Kernels. Making one compiles nothing.

use std::ptr;
use std::sync::Arc;

use ncpu_protocol::{KernelInterface, Parameter};
use ncpu_runtime::fork::Lock;

use super::arguments::{Arguments, Binding};
use super::{Device, Executable, Executables, Program, Reach};
use crate::cl::*;
use crate::error::{Result, require};
use crate::ffi::{Kind, Ref};

pub struct Kernel {
    pub program: Ref<Program>,
    executables: Executables,
    /// Its position in the interface of each executable.
    numbers: Vec<usize>,
    /// A launch shares them, so that no lock is held while it runs.
    arguments: Lock<Arc<Arguments>>,
}

/// A kernel as it was built for one device.
#[derive(Clone, Copy)]
pub struct Instance<'kernel> {
    program: &'kernel Program,
    executable: &'kernel Executable,
    number: usize,
}

impl Kind for Kernel {
    const INVALID: cl_int = CL_INVALID_KERNEL;
}

impl Kernel {
    /// The kernel must have the same parameters on all the devices for which the program is built.
    pub fn new(program: &Ref<Program>, executables: &Executables, name: &[u8]) -> Result<Self> {
        let all = || executables.by_device.iter().map(|(_, executable)| executable);
        let numbers = Vec::from_iter(all().filter_map(|executable| executable.number_of(name)));
        require(!numbers.is_empty(), CL_INVALID_KERNEL_NAME)?;
        require(numbers.len() == all().len(), CL_INVALID_KERNEL_DEFINITION)?;
        let mut interfaces =
            all().zip(&numbers).map(|(executable, &number)| &executable.interface.kernels[number]);
        let first = interfaces.next().expect("there is a number");
        require(interfaces.all(|other| signature(other).eq(signature(first))), CL_INVALID_KERNEL_DEFINITION)?;
        let arguments = Lock::new(Arc::new(Arguments::new(first.parameters.len())));
        Ok(Self { program: program.clone(), executables: executables.clone(), numbers, arguments })
    }

    /// All that can be made from the program.
    pub fn all_of(program: &Ref<Program>) -> Result<Vec<Self>> {
        let executables = program.executables()?;
        let candidates = executables.by_device[0].1.interface.kernels.iter();
        Ok(candidates.filter_map(|kernel| Self::new(program, &executables, &kernel.name).ok()).collect())
    }

    /// Another kernel with the same arguments.
    pub fn copy(&self) -> Self {
        Self {
            program: self.program.clone(),
            executables: self.executables.clone(),
            numbers: self.numbers.clone(),
            arguments: Lock::new(self.arguments()),
        }
    }

    /// `None` unless the program is built for the device, or for one of which it is a part.
    #[inline]
    pub fn on(&self, device: &Device) -> Option<Instance<'_>> {
        let built = || self.executables.by_device.iter().map(|(built, _)| &***built);
        let position = device.lineage().find_map(|device| built().position(|own| ptr::eq(own, device)))?;
        Some(self.instance(position))
    }

    /// `None` if the program is built for several devices.
    pub fn only_instance(&self) -> Option<Instance<'_>> {
        (self.numbers.len() == 1).then(|| self.instance(0))
    }

    #[inline]
    fn instance(&self, position: usize) -> Instance<'_> {
        let executable = &self.executables.by_device[position].1;
        Instance { program: &self.program, executable, number: self.numbers[position] }
    }

    /// For the questions that name no device.
    pub fn interface(&self) -> &KernelInterface {
        self.instance(0).interface()
    }

    pub fn parameter(&self, index: u32) -> Result<&Parameter> {
        self.interface().parameters.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)
    }

    pub fn change_reach(&self, change: impl FnOnce(&mut Reach)) {
        change(Arc::make_mut(&mut Arc::make_mut(&mut self.arguments.lock()).reach));
    }

    /// The index must be valid.
    pub fn bind(&self, index: u32, binding: Binding) {
        Arc::make_mut(&mut self.arguments.lock()).set(index as usize, binding);
    }

    #[inline]
    pub fn arguments(&self) -> Arc<Arguments> {
        Arc::clone(&self.arguments.lock())
    }
}

impl<'kernel> Instance<'kernel> {
    pub fn interface(self) -> &'kernel KernelInterface {
        &self.executable.interface.kernels[self.number]
    }

    pub fn may_print(self) -> bool {
        self.executable.interface.prints
    }

    /// Compiles it if need be.
    #[inline]
    pub fn code(self) -> Result<ncpu_runtime::Kernel<'kernel>> {
        Ok(self.program.code(self.executable, self.number)?.kernel())
    }
}

fn signature(kernel: &KernelInterface) -> impl Iterator<Item = impl PartialEq> {
    kernel.parameters.iter().map(|own| (own.kind, own.size, own.address_space, &own.type_name))
}
