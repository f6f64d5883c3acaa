//! Kernels. Making one compiles nothing.

use std::ptr;
use std::sync::{Arc, Weak};

use ncpu_boundary::Arguments;
use ncpu_protocol::{KernelInterface, Parameter};
use ncpu_runtime::fork::Lock;
use ncpu_runtime::{BoundKernel, Range};

use super::{Buffer, Device, Executable, Executables, Program, Reach, uneven};
use crate::cl::*;
use crate::error::{Result, require};
use crate::ffi::{Kind, Object, Ref};

pub struct Kernel {
    pub program: Ref<Program>,
    executables: Executables,
    /// Its position in the interface of each executable.
    numbers: Vec<usize>,
    /// A launch shares them, so that no lock is held while it runs.
    bindings: Lock<Arc<Bindings>>,
}

/// What has been set on a kernel.
#[derive(Clone)]
pub struct Bindings {
    /// A pointer's label is its buffer, which a kernel does not keep alive.
    pub arguments: Arguments<Option<Weak<Object<Buffer>>>>,
    pub reach: Arc<Reach>,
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
        let arguments = Arguments::new(first.parameters.iter().map(|own| (own.kind, own.size)));
        let bindings = Lock::new(Arc::new(Bindings { arguments, reach: Arc::default() }));
        Ok(Self { program: program.clone(), executables: executables.clone(), numbers, bindings })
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
            bindings: Lock::new(self.bindings()),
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

    #[inline]
    pub fn change<T>(&self, change: impl FnOnce(&mut Bindings) -> T) -> T {
        change(Arc::make_mut(&mut self.bindings.lock()))
    }

    #[inline]
    pub fn bindings(&self) -> Arc<Bindings> {
        Arc::clone(&self.bindings.lock())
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

    /// `None` unless the launch has uneven groups, and the kernel's source allows them.
    #[inline]
    pub fn uneven_code(
        self,
        ordinary: ncpu_runtime::Kernel,
        range: &Range,
    ) -> Result<Option<Arc<BoundKernel>>> {
        let interface = self.interface();
        let Some(sizes) =
            interface.allows_uneven_groups.then(|| uneven::local_size(ordinary, range)).flatten()
        else {
            return Ok(None);
        };
        let code = self.executable.uneven.get(
            self.program.code(self.executable, self.number)?,
            &interface.name,
            sizes,
        );
        code.inspect_err(|cause| self.program.context.report(cause))
            .map(Some)
            .or(Err(CL_INVALID_PROGRAM_EXECUTABLE))
    }
}

fn signature(kernel: &KernelInterface) -> impl Iterator<Item = impl PartialEq> {
    kernel.parameters.iter().map(|own| (own.kind, own.size, own.address_space, &own.type_name))
}
