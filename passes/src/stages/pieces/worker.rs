//! `ncpu-worker`: lets one `opt` process split or compile many modules for the crate `ncpu-compile`.
//!
//! To start `opt` and `llc` costs more than to compile a small kernel. Each request gets an LLVM context of its
//! own, so its result does not depend on those before it. An error ends the process, as under any other pass.
//!
//! A *frame* is a length of eight bytes, lowest first, and that many bytes. A request is two frames, a verb and
//! bitcode. The reply is one frame. The plugin and its client are installed together, so this has no version.
//!
//! | Verb | Reply |
//! |---|---|
//! | `split` | two frames for each piece: its kernels' names, each in a frame, and its bitcode |
//! | `open` | a frame with the records of `interface`, each a frame of frames, and then as for `split` |
//! | `link`, with a frame for each module in place of bitcode | the bitcode of them all |
//! | a triple | the object that `opt -mtriple=TRIPLE -passes=ncpu<...>` and `llc` would make |

use std::io::{self, Read, Write};

use inkwell::OptimizationLevel;
use inkwell::context::Context as LlvmContext;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module as LlvmModule;
use inkwell::support::LLVMString;
use inkwell::targets::{CodeModel, FileType, RelocMode, Target, TargetTriple};
use ncpu_protocol::Options;

use super::internal;
use crate::llvm::{Linkage, Module};
use crate::model::error::{Error, ErrorKind, Result};

/// Answers requests until they end. `lower` is the pass `ncpu`.
pub fn serve(
    options: &Options,
    lower: impl Fn(Module) -> Result,
    mut requests: impl Read,
    mut replies: impl Write,
) -> Result {
    while let Ok(verb) = read_frame(&mut requests) {
        let bitcode = read_frame(&mut requests).map_err(internal)?;
        let context = LlvmContext::create();
        let module = || parse(&context, &bitcode);
        let reply = match verb.as_slice() {
            b"link" => link(&context, &bitcode)?,
            b"split" => split(&context, module()?, options)?,
            b"open" => {
                let module = module()?;
                let records = super::interface::open(&module)?;
                let records = Vec::from_iter(records.iter().flat_map(|fields| frame_all(fields)));
                [frame(&records), split(&context, module, options)?].concat()
            }
            triple => {
                let module = module()?;
                Module::of(&module).discard_local_names();
                module.set_triple(&TargetTriple::create(&String::from_utf8_lossy(triple)));
                lower(Module::of(&module))?;
                generate_code(&module, options)?
            }
        };
        replies.write_all(&frame(&reply)).and_then(|()| replies.flush()).map_err(internal)?;
    }
    Ok(())
}

fn parse<'c>(context: &'c LlvmContext, bitcode: &[u8]) -> Result<LlvmModule<'c>> {
    let invalid = |cause: LLVMString| {
        Error::new(ErrorKind::Invalid, format!("invalid device code: {}", cause.to_string_lossy()))
    };
    let buffer = MemoryBuffer::create_from_memory_range_copy(bitcode, "device code");
    let module = LlvmModule::parse_bitcode_from_buffer(&buffer, context).map_err(invalid)?;
    module.verify().map_err(invalid)?;
    Ok(module)
}

fn link(context: &LlvmContext, mut modules: &[u8]) -> Result<Vec<u8>> {
    let whole = context.create_module("linked");
    while let Ok(bitcode) = read_frame(&mut modules) {
        let part = parse(context, &bitcode)?;
        // Producers differ in how they spell these, which would draw a warning.
        whole.set_triple(&part.get_triple());
        whole.set_data_layout(&part.get_data_layout());
        // LLVM's linker drops such a definition unless an earlier module uses it.
        let definitions =
            Module::of(&part).definitions().map(|function| *function).chain(Module::of(&part).globals());
        let droppable = definitions.filter(|global| global.linkage() == Linkage::LLVMLinkOnceODRLinkage);
        droppable.for_each(|global| global.set_linkage(Linkage::LLVMWeakODRLinkage));
        whole
            .link_in_module(part)
            .map_err(|cause| Error::new(ErrorKind::Invalid, cause.to_string_lossy()))?;
    }
    Ok(whole.write_bitcode_to_memory().as_slice().to_vec())
}

fn split<'c>(context: &'c LlvmContext, module: LlvmModule<'c>, options: &Options) -> Result<Vec<u8>> {
    let mut reply = Vec::new();
    for piece in super::split(context, module, options)? {
        reply.extend(frame_all(&piece.kernels));
        reply.extend(frame(&piece.bitcode));
    }
    Ok(reply)
}

/// Each function names its processor, so the machine need not.
fn generate_code(module: &LlvmModule, options: &Options) -> Result<Vec<u8>> {
    use OptimizationLevel::{Aggressive, Default, Less, None};
    module.verify().map_err(internal)?;
    let (triple, level) = (module.get_triple(), [None, Less, Default, Aggressive][options.level as usize]);
    let target = Target::from_triple(&triple).map_err(internal)?;
    let machine = target.create_target_machine(&triple, "", "", level, RelocMode::PIC, CodeModel::Default);
    let machine = machine.ok_or_else(|| internal("LLVM has no code generator"))?;
    Ok(machine.write_to_memory_buffer(module, FileType::Object).map_err(internal)?.as_slice().to_vec())
}

fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u64).to_le_bytes(), bytes].concat()
}

/// One frame that holds a frame for each part.
fn frame_all(parts: &[Vec<u8>]) -> Vec<u8> {
    frame(&Vec::from_iter(parts.iter().flat_map(|part| frame(part))))
}

fn read_frame(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let (length, mut bytes) = (u64::from_le_bytes(length), Vec::new());
    let is_whole = stream.take(length).read_to_end(&mut bytes)? as u64 == length;
    if is_whole { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
