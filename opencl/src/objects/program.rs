//! Programs, and the steps that take one from source, SPIR-V or a binary to an executable.
//!
//! Each device has a build of its own. Devices that one call builds from the same inputs share the work.

use std::ptr;
use std::sync::Arc;

use ncpu_compile::Lowering;
use ncpu_protocol::steps::{CompileOpenClC, Header, Link, ReadSpirv, Source};
use ncpu_runtime::HeldKernel;
use ncpu_runtime::fork::Lock;

use super::toolchain::{self, Built};
use super::{Context, Device, Executable};
use crate::cl::*;
use crate::error::{Result, require};
use crate::ffi::{Kind, Ref};
use crate::formats::binary::{Binary, Form};
use crate::formats::options::{Options, Step};
use crate::formats::spirv::Spirv;

const DEFAULT_LEVEL: u8 = 2;

pub struct Program {
    pub context: Ref<Context>,
    pub devices: Vec<Ref<Device>>,
    pub origin: Origin,
    /// One for each device.
    builds: Lock<Vec<Build>>,
    /// Each kernel holds a clone, and so keeps the program from being built again.
    in_use: Arc<()>,
}

pub enum Origin {
    Source(Vec<u8>),
    /// As it was given, and with the values of its specialization constants.
    Spirv(Vec<u8>, Lock<Spirv>),
    /// One for each device.
    Binaries(Vec<Arc<Binary>>),
    Link,
}

/// The outcome of a device's latest build.
#[derive(Clone)]
pub struct Build {
    pub status: cl_build_status,
    pub options: Vec<u8>,
    pub log: String,
    pub binary: Option<Arc<Binary>>,
    pub executable: Option<Arc<Executable>>,
}

/// What kernels are made from. The program cannot be built again while this or a clone of it lives.
#[derive(Clone)]
pub struct Executables {
    /// There is at least one.
    pub by_device: Arc<[(Ref<Device>, Arc<Executable>)]>,
    _in_use: Arc<()>,
}

/// A device's position in the program, and the binaries from which it is built. A source needs none.
type Request = (usize, Vec<Arc<Binary>>);

/// The codes that one of the three calls that build gives for invalid options, and for any other failure.
#[derive(Clone, Copy)]
struct Codes(cl_int, cl_int);

impl Kind for Program {
    const INVALID: cl_int = CL_INVALID_PROGRAM;
}

impl Program {
    pub fn new(context: Ref<Context>, devices: Vec<Ref<Device>>, origin: Origin) -> Self {
        let unbuilt = |position: usize| Build {
            status: CL_BUILD_NONE,
            options: Vec::new(),
            log: String::new(),
            binary: origin.binary(position),
            executable: None,
        };
        let builds = Lock::new((0..devices.len()).map(unbuilt).collect());
        Self { context, devices, origin, builds, in_use: Arc::default() }
    }

    /// In the order of the devices.
    pub fn builds(&self) -> Vec<Build> {
        self.builds.lock().clone()
    }

    /// The device's own build or, if it has none, the one that serves it. `None` for a device that is not the program's.
    pub fn build_for(&self, device: &Device) -> Option<Build> {
        let own = self.build_of(device)?;
        let mut builds = device.lineage().filter_map(|device| self.build_of(device));
        Some(builds.find(|build| build.status != CL_BUILD_NONE).unwrap_or(own))
    }

    fn build_of(&self, device: &Device) -> Option<Build> {
        self.position(device).map(|position| self.builds.lock()[position].clone())
    }

    fn position(&self, device: &Device) -> Option<usize> {
        self.devices.iter().position(|own| ptr::eq::<Device>(&***own, device))
    }

    /// What is built for a device serves its parts too.
    pub fn executable_for(&self, device: &Device) -> Result<Arc<Executable>> {
        let executable = device.lineage().find_map(|device| self.build_of(device)?.executable);
        executable.ok_or(CL_INVALID_PROGRAM_EXECUTABLE)
    }

    pub fn executables(&self) -> Result<Executables> {
        let builds = self.builds.lock();
        let by_device: Arc<[_]> = (self.devices.iter().zip(&*builds))
            .filter_map(|(device, build)| Some((device.clone(), build.executable.clone()?)))
            .collect();
        require(!by_device.is_empty(), CL_INVALID_PROGRAM_EXECUTABLE)?;
        Ok(Executables { by_device, _in_use: Arc::clone(&self.in_use) })
    }

    /// A kernel's code. If it cannot be compiled, the cause goes to the user and to the build log.
    #[inline]
    pub fn code<'code>(&self, executable: &'code Executable, number: usize) -> Result<&'code HeldKernel> {
        executable.loaded(number).map_or_else(|| self.load(executable, number), Ok)
    }

    #[cold]
    fn load<'code>(&self, executable: &'code Executable, number: usize) -> Result<&'code HeldKernel> {
        let mut log = String::new();
        let code = executable.load(number, &mut log).map_err(|cause| {
            self.context.report(&cause);
            log.push_str(&cause);
            CL_INVALID_PROGRAM_EXECUTABLE
        });
        for build in self.builds.lock().iter_mut() {
            let has_it = build.executable.as_deref().is_some_and(|own| ptr::eq(own, executable));
            if has_it && !build.log.ends_with(&log) {
                build.log.push_str(&log);
            }
        }
        code
    }

    pub fn build(&self, devices: &[Ref<Device>], options: &[u8]) -> Result {
        require(!matches!(self.origin, Origin::Link), CL_INVALID_OPERATION)?;
        let codes = Codes(CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE);
        self.run(self.requests(devices), options, Step::Compile, codes, |options, given, log| {
            self.translate(options, given, &[], Form::Executable, log)
        })
    }

    pub fn compile(&self, devices: &[Ref<Device>], options: &[u8], headers: &[Header]) -> Result {
        require(matches!(self.origin, Origin::Source(_) | Origin::Spirv(..)), CL_INVALID_OPERATION)?;
        let codes = Codes(CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE);
        self.run(self.requests(devices), options, Step::Compile, codes, |options, given, log| {
            self.translate(options, given, headers, Form::Object, log)
        })
    }

    fn requests(&self, devices: &[Ref<Device>]) -> Vec<Request> {
        let chosen = self.devices.iter().enumerate().filter(|(_, own)| own.handle().among(devices).is_ok());
        chosen.map(|(position, _)| (position, Vec::from_iter(self.origin.binary(position)))).collect()
    }

    /// Links for each device for which all the inputs are compiled, and passes over one for which none is.
    pub fn link(&self, options: &[u8], inputs: &[Ref<Program>]) -> Result {
        let mut requests = Vec::new();
        for (position, device) in self.devices.iter().enumerate() {
            let binaries = Vec::from_iter(inputs.iter().filter_map(|input| input.linkable_for(device)));
            if !binaries.is_empty() {
                require(binaries.len() == inputs.len(), CL_INVALID_OPERATION)?;
                requests.push((position, binaries));
            }
        }
        require(!requests.is_empty(), CL_INVALID_OPERATION)?;
        let codes = Codes(CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE);
        self.run(requests, options, Step::Link, codes, link_binaries)
    }

    fn linkable_for(&self, device: &Device) -> Option<Arc<Binary>> {
        let binary = device.lineage().find_map(|device| self.build_of(device)?.binary);
        binary.filter(|binary| binary.form != Form::Executable)
    }

    fn translate(
        &self,
        options: &Options,
        given: &[Arc<Binary>],
        headers: &[Header],
        form: Form,
        log: &mut String,
    ) -> Built<Binary> {
        let mut level = options.common.level.unwrap_or(DEFAULT_LEVEL);
        let bitcode = match &self.origin {
            Origin::Source(text) => {
                let overrides = toolchain::overrides()?;
                let (arguments, level) =
                    (overrides.for_clang(&options.common), overrides.level().unwrap_or(level));
                let (source, headers) = (Source::Text(text.clone()), headers.to_vec());
                toolchain::run(CompileOpenClC { source, headers, level, arguments }, log)?.bitcode
            }
            Origin::Spirv(_, specialized) => {
                let spirv = specialized.lock().write();
                toolchain::run(ReadSpirv(spirv), log)?
            }
            Origin::Binaries(_) => {
                level = options.common.level.unwrap_or(given[0].level);
                given[0].bitcode.clone()
            }
            Origin::Link => unreachable!("both callers refuse it"),
        };
        Ok(Binary {
            form,
            level,
            check: options.common.check,
            flushes_subnormals: options.common.flushes_subnormals,
            lowering: options.common.lowering.clone(),
            bitcode,
        })
    }

    /// Keeps the builds, which are not locked while the tools run. It gives the first failure.
    fn run(
        &self,
        mut requests: Vec<Request>,
        options: &[u8],
        step: Step,
        Codes(invalid_options, failure): Codes,
        make: impl Fn(&Options, &[Arc<Binary>], &mut String) -> Built<Binary>,
    ) -> Result {
        self.begin(&requests, options)?;
        let options =
            Options::read(options, step).map_err(|cause| (invalid_options, format!("ncpu: {cause}\n")));
        let mut result = Ok(());
        while let Some((_, inputs)) = requests.first().cloned() {
            let alike = requests.extract_if(.., |(_, own)| *own == inputs);
            let (positions, mut log) = (Vec::from_iter(alike.map(|(position, _)| position)), String::new());
            let outcome = options.as_ref().map_err(Clone::clone).and_then(|options| {
                let built = make(options, &inputs, &mut log).and_then(|binary| {
                    let executables = executables_of(&binary, positions.len(), &mut log)?;
                    Ok((Arc::new(binary), executables))
                });
                built.map_err(|cause| (failure, cause))
            });
            let mut builds = self.builds.lock();
            for (index, &position) in positions.iter().enumerate() {
                let build = &mut builds[position];
                (build.status, build.log, build.binary, build.executable) = match &outcome {
                    Ok((binary, executables)) => (
                        CL_BUILD_SUCCESS,
                        log.clone(),
                        Some(Arc::clone(binary)),
                        executables.get(index).cloned(),
                    ),
                    Err((_, cause)) => {
                        (CL_BUILD_ERROR, log.clone() + cause, self.origin.binary(position), None)
                    }
                };
            }
            result = result.and(outcome.map(drop).map_err(|(code, _)| code));
        }
        result
    }

    fn begin(&self, requests: &[Request], options: &[u8]) -> Result {
        // Declared first, so that libraries are closed after the lock has been released.
        let mut previous = Vec::new();
        let mut builds = self.builds.lock();
        let is_building =
            requests.iter().any(|&(position, _)| builds[position].status == CL_BUILD_IN_PROGRESS);
        require(!is_building && Arc::strong_count(&self.in_use) == 1, CL_INVALID_OPERATION)?;
        for &(position, _) in requests {
            let build = &mut builds[position];
            (build.status, build.options) = (CL_BUILD_IN_PROGRESS, options.to_vec());
            previous.push(build.executable.take());
        }
        Ok(())
    }
}

impl Origin {
    fn binary(&self, position: usize) -> Option<Arc<Binary>> {
        if let Self::Binaries(binaries) = self { Some(Arc::clone(&binaries[position])) } else { None }
    }
}

/// The result is optimized as little as the least of its inputs, and checked as much as the most.
fn link_binaries(options: &Options, inputs: &[Arc<Binary>], log: &mut String) -> Built<Binary> {
    let bitcode = match inputs {
        [only] => only.bitcode.clone(),
        _ => toolchain::run(Link(inputs.iter().map(|input| input.bitcode.clone()).collect()), log)?,
    };
    let level =
        options.common.level.or(inputs.iter().map(|input| input.level).min()).unwrap_or(DEFAULT_LEVEL);
    Ok(Binary {
        form: if options.creates_library { Form::Library } else { Form::Executable },
        level,
        check: inputs.iter().map(|input| input.check).fold(options.common.check, Ord::max),
        flushes_subnormals: options.common.flushes_subnormals
            || inputs.iter().all(|input| input.flushes_subnormals),
        lowering: inputs
            .iter()
            .map(|input| &input.lowering)
            .chain([&options.common.lowering])
            .fold(Lowering::default(), Lowering::then),
        bitcode,
    })
}

/// One for each of so many devices, or none if the binary has yet to be linked. Each device has variables of its
/// own, so the devices share an executable only if it has none.
fn executables_of(binary: &Binary, devices: usize, log: &mut String) -> Built<Vec<Arc<Executable>>> {
    if binary.form != Form::Executable {
        return Ok(Vec::new());
    }
    let first = Arc::new(Executable::new(binary, log)?);
    let another = |_| match first.interface.storage_bytes {
        0 => Ok(Arc::clone(&first)),
        _ => Executable::new(binary, &mut String::new()).map(Arc::new),
    };
    std::iter::once(Ok(Arc::clone(&first))).chain((1..devices).map(another)).collect()
}
