//! Does each step. Each has an LLVM context of its own, so its product does not depend on those before it.

use inkwell::context::Context;
use inkwell::module::Module;
use ncpu_llvm_versions::NEEDED_FOR_DPCPP;
use ncpu_passes::whole;
use ncpu_protocol::steps::*;
use ncpu_protocol::{Request, wire};
use sha2::{Digest, Sha256};

use crate::ffi::llvm;
use crate::{machine_code, opencl_c};

/// With its cause, unless that has been printed.
pub struct Refusal(pub Option<String>);

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self(Some(cause))
    }
}

type Result<T> = std::result::Result<T, Refusal>;

/// Gives the bytes of the step's product.
pub fn run(step: AnyStep, request: &Request) -> Result<Vec<u8>> {
    let context = &Context::create();
    Ok(match step {
        AnyStep::CompileOpenClC(step) => {
            let (module, dependencies) =
                opencl_c::compile(context, step, &request.working_folder).ok_or(Refusal(None))?;
            reply::<CompileOpenClC>(Translation { dependencies, bitcode: bitcode(&module) })
        }
        AnyStep::ReadSpirv(ReadSpirv(spirv)) => {
            let module = ncpu_spirv::read(context, &spirv).map_err(|cause| format!("ncpu: {cause}"))?;
            reply::<ReadSpirv>(bitcode(&module))
        }
        AnyStep::Link(Link(parts)) => {
            let parts = parts.iter().map(|part| parse(context, part)).collect::<Result<_>>()?;
            reply::<Link>(bitcode(&whole::link(context, parts)?))
        }
        AnyStep::Split(step) => reply::<Split>(split(&parse(context, &step.bitcode)?, &step)?),
        AnyStep::Open(Open(step)) => {
            let module = parse(context, &step.bitcode)?;
            let interface = whole::open(&module, step.optimizes, machine_code::is_in_host_library)?;
            reply::<Open>((split(&module, &step)?, interface))
        }
        AnyStep::Fingerprint(Fingerprint { bitcode, symbols }) => {
            reply::<Fingerprint>(Sha256::digest(whole::essence(&parse(context, &bitcode)?, &symbols)?).into())
        }
        AnyStep::Lower(Lower { bitcode, plan }) => {
            reply::<Lower>(lower(context, &bitcode, plan, &request.absent_extensions)?)
        }
        AnyStep::Assemble(Assemble(ir)) => reply::<Assemble>(machine_code::object(&parse(context, &ir)?, 0)?),
    })
}

fn reply<S: Step>(product: S::Product) -> Vec<u8> {
    wire::to_bytes(&product)
}

fn split(module: &Module, step: &Split) -> Result<Vec<Piece>> {
    Ok(whole::split(module, step.kernels.as_deref(), step.optimizes)?)
}

fn lower(context: &Context, bitcode: &[u8], plan: Plan, absent_extensions: &[String]) -> Result<Lowered> {
    if !llvm::show_remarks(context, plan.remarks.as_deref(), plan.missed_remarks.as_deref()) {
        return Err("ncpu: the pattern of -Rpass or -Rpass-missed is no regular expression"
            .to_owned()
            .into());
    }
    let (module, level) = (parse(context, bitcode)?, plan.options.level);
    let mut options = plan.options;
    if options.cpu.as_ref().is_none_or(|cpu| cpu == "native") && options.cpus.is_empty() {
        options.extensions =
            Vec::from_iter(absent_extensions.iter().map(|name| format!("-{name}"))).join(",");
    }
    whole::lower(&module, bitcode, options)?;
    let ir = plan.keeps_ir.then(|| module.print_to_string().to_bytes().to_vec());
    let object = machine_code::object(&module, level)?;
    let code = match plan.output {
        Output::Object => object,
        Output::SharedLibrary => machine_code::shared_library(&object)?,
    };
    Ok(Lowered { code, ir })
}

/// Takes text or bitcode.
fn parse<'c>(context: &'c Context, ir: &[u8]) -> Result<Module<'c>> {
    let invalid = |cause: String| format!("ncpu: invalid device code: {cause}");
    let module = whole::parse(context, ir, c"device code").map_err(with_remedy).map_err(invalid)?;
    module.verify().map_err(|cause| invalid(cause.to_string_lossy().into_owned()))?;
    Ok(module)
}

fn with_remedy(cause: String) -> String {
    match NEEDED_FOR_DPCPP.filter(|_| cause.contains("Producer: 'Intel.oneAPI.DPCPP")) {
        Some(needed) => {
            format!("{}. To read DPC++'s bitcode, build ncpu with LLVM {needed} or later", cause.trim_end())
        }
        None => cause,
    }
}

fn bitcode(module: &Module) -> Bitcode {
    module.write_bitcode_to_memory().as_slice().to_vec()
}
