use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::Capability::{self, *};
use rspirv::spirv::Op;

use super::lowering;

/// What OpenCL's environment allows on a device without images, pipes and device-side enqueue, and the extensions
/// that the reader takes.
#[rustfmt::skip]
const OFFERED: &[Capability] = &[
    Addresses, Float16Buffer, Float16, Float64, Int8, Int16, Int64, Int64Atomics, Kernel, Linkage, Vector16,
    GenericPointer, Groups, GroupNonUniform, GroupNonUniformVote, GroupNonUniformBallot, GroupNonUniformArithmetic,
    GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformClustered, GroupNonUniformRotateKHR,
    GroupUniformArithmeticKHR, BitInstructions, DotProduct, ExpectAssumeKHR, ShaderClockKHR, FMAKHR,
    AtomicFloat32AddEXT, AtomicFloat32MinMaxEXT, ArithmeticFenceEXT, ReplicatedCompositesEXT, SubgroupShuffleINTEL,
    SubgroupBufferBlockIOINTEL, SubgroupBufferPrefetchINTEL, FunctionPointersINTEL, BFloat16ConversionINTEL,
    SplitBarrierINTEL, MaskedGatherScatterINTEL, VariableLengthArrayINTEL, MemoryAccessAliasingINTEL,
];

/// `outline`, `types`, `constants` and `body` read these.
fn is_structure(name: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "Nop", "Name", "MemberName", "String", "Line", "NoLine", "Extension", "ExtInstImport", "MemoryModel",
        "EntryPoint", "Capability", "ModuleProcessed", "Function", "FunctionParameter", "FunctionEnd", "Phi",
        "LoopMerge", "Label", "Branch", "BranchConditional", "Switch", "Return", "ReturnValue", "Unreachable",
        "ExtInstWithForwardRefsKHR",
    ];
    let starts = ["Type", "Constant", "SpecConstant", "Source", "ExecutionMode"];
    NAMES.contains(&name) || name.contains("Decorat") || starts.iter().any(|start| name.starts_with(start))
}

#[test]
fn every_instruction_that_is_allowed_has_a_lowering() {
    let allowed = Vec::from_iter(INSTRUCTION_TABLE.iter().filter(|entry| {
        let is_offered = entry.capabilities.iter().any(|capability| OFFERED.contains(capability));
        // These have no capability of their own, and their operands' types need one.
        let takes_image = entry.opname.contains("Image");
        let is_core = entry.capabilities.is_empty() && entry.extensions.is_empty();
        // AMD's extension shares the capability `Groups`.
        (is_offered || is_core)
            && !takes_image
            && !entry.opname.ends_with("AMD")
            && !is_structure(entry.opname)
    }));
    assert!(allowed.len() > 200);
    let gaps = Vec::from_iter(
        allowed.iter().filter(|entry| lowering(entry.opcode).is_none()).map(|entry| entry.opname),
    );
    assert_eq!(gaps, [""; 0]);
    assert!(lowering(Op::ImageRead).is_none());
}
