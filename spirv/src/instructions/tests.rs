use ncpu_protocol::capabilities::spirv::CAPABILITIES;
use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::Capability::{self, *};
use rspirv::spirv::Op;

use super::lowering;

/// The extensions that the reader takes beyond those that the device lists.
#[rustfmt::skip]
const UNLISTED: &[Capability] = &[
    FMAKHR, ArithmeticFenceEXT, ReplicatedCompositesEXT, FunctionPointersINTEL, SplitBarrierINTEL,
    MaskedGatherScatterINTEL, VariableLengthArrayINTEL, MemoryAccessAliasingINTEL,
];

/// These need no further capability, but their operands need device-side enqueue, or an image that only shaders have.
const UNREACHABLE: [Op; 3] =
    [Op::GetKernelLocalSizeForSubgroupCount, Op::GetKernelMaxNumSubgroups, Op::ImageTexelPointer];

fn is_offered(capability: &Capability) -> bool {
    UNLISTED.contains(capability) || CAPABILITIES.iter().any(|&(_, number)| number == *capability as u32)
}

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
        let is_core = entry.capabilities.is_empty() && entry.extensions.is_empty();
        // AMD's extension shares the capability `Groups`.
        (entry.capabilities.iter().any(is_offered) || is_core)
            && !UNREACHABLE.contains(&entry.opcode)
            && !entry.opname.ends_with("AMD")
            && !is_structure(entry.opname)
    }));
    assert!(allowed.len() > 200);
    let gaps = Vec::from_iter(
        allowed.iter().filter(|entry| lowering(entry.opcode).is_none()).map(|entry| entry.opname),
    );
    assert_eq!(gaps, [""; 0]);
    assert!(lowering(Op::ReadPipe).is_none());
}

#[test]
fn listed_capabilities_have_their_numbers() {
    for &(name, number) in CAPABILITIES {
        assert_eq!(name.parse::<Capability>().map(|capability| capability as u32), Ok(number), "{name}");
    }
}
