//! What each instruction of a block becomes. Branches and phis are in `body`.

mod arithmetic;
mod builtins;
mod calls;
mod composites;
mod conversions;
mod memory;
#[cfg(test)]
mod tests;

use rspirv::spirv::{Decoration, FPFastMathMode, FPRoundingMode, Op};

pub use self::builtins::{id_positions, number_name};
use crate::Result;
use crate::binary::Instruction;
use crate::ir::{FloatPredicate, IntPredicate, Opcode, Value};
use crate::reader::Reader;

#[derive(Clone, Copy)]
enum Lowering {
    Nothing,
    Binary(Opcode),
    Compare(IntPredicate),
    CompareFloats(FloatPredicate),
    /// A conversion between numbers, which decorations may round or saturate.
    Convert,
    Cast(Opcode),
    /// A call of `__spirv_NAME`, which the passes lower.
    Builtin,
    Value(fn(&mut Reader, &Instruction) -> Result<Value>),
    Effect(fn(&mut Reader, &Instruction) -> Result),
}

/// `None` for an instruction that ncpu lacks.
#[rustfmt::skip]
fn lowering(op: Op) -> Option<Lowering> {
    use {FloatPredicate::*, IntPredicate::*, Lowering::*, Op::*, Opcode::*};
    Some(match op {
        SelectionMerge | UntypedPrefetchKHR => Nothing,
        AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => Nothing,
        Undef => Value(|reader, undefined| reader.constant(undefined)),

        IAdd => Binary(LLVMAdd),
        ISub => Binary(LLVMSub),
        IMul => Binary(LLVMMul),
        UDiv => Binary(LLVMUDiv),
        SDiv => Binary(LLVMSDiv),
        UMod => Binary(LLVMURem),
        SRem => Binary(LLVMSRem),
        FAdd => Binary(LLVMFAdd),
        FSub => Binary(LLVMFSub),
        FMul => Binary(LLVMFMul),
        FDiv => Binary(LLVMFDiv),
        FRem => Binary(LLVMFRem),
        ShiftLeftLogical => Binary(LLVMShl),
        ShiftRightLogical => Binary(LLVMLShr),
        ShiftRightArithmetic => Binary(LLVMAShr),
        BitwiseAnd | LogicalAnd => Binary(LLVMAnd),
        BitwiseOr | LogicalOr => Binary(LLVMOr),
        BitwiseXor => Binary(LLVMXor),
        SNegate | FNegate | Not | LogicalNot => Value(arithmetic::negate),
        SMod | FMod => Value(arithmetic::modulo),
        VectorTimesScalar => Value(arithmetic::scale),
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => Value(arithmetic::extended),
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract => Value(arithmetic::bit_field),
        BitCount | BitReverse => Value(arithmetic::bits),
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => Value(arithmetic::integer_dot),
        FmaKHR => Value(arithmetic::fused),
        ArithmeticFenceEXT => Value(arithmetic::fence),
        Select => Value(arithmetic::select),
        ExpectKHR => Value(arithmetic::expect),
        AssumeTrueKHR => Effect(arithmetic::assume),

        IEqual | LogicalEqual | PtrEqual => Compare(LLVMIntEQ),
        INotEqual | LogicalNotEqual | PtrNotEqual => Compare(LLVMIntNE),
        UGreaterThan => Compare(LLVMIntUGT),
        SGreaterThan => Compare(LLVMIntSGT),
        UGreaterThanEqual => Compare(LLVMIntUGE),
        SGreaterThanEqual => Compare(LLVMIntSGE),
        ULessThan => Compare(LLVMIntULT),
        SLessThan => Compare(LLVMIntSLT),
        ULessThanEqual => Compare(LLVMIntULE),
        SLessThanEqual => Compare(LLVMIntSLE),
        FOrdEqual => CompareFloats(LLVMRealOEQ),
        FUnordEqual => CompareFloats(LLVMRealUEQ),
        FOrdNotEqual | LessOrGreater => CompareFloats(LLVMRealONE),
        FUnordNotEqual => CompareFloats(LLVMRealUNE),
        FOrdLessThan => CompareFloats(LLVMRealOLT),
        FUnordLessThan => CompareFloats(LLVMRealULT),
        FOrdGreaterThan => CompareFloats(LLVMRealOGT),
        FUnordGreaterThan => CompareFloats(LLVMRealUGT),
        FOrdLessThanEqual => CompareFloats(LLVMRealOLE),
        FUnordLessThanEqual => CompareFloats(LLVMRealULE),
        FOrdGreaterThanEqual => CompareFloats(LLVMRealOGE),
        FUnordGreaterThanEqual => CompareFloats(LLVMRealUGE),
        Ordered => CompareFloats(LLVMRealORD),
        Unordered => CompareFloats(LLVMRealUNO),

        ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert
        | SatConvertSToU | SatConvertUToS => Convert,
        ConvertPtrToU => Cast(LLVMPtrToInt),
        ConvertUToPtr => Cast(LLVMIntToPtr),
        PtrCastToGeneric | GenericCastToPtr | PtrCastToCrossWorkgroupALTERA | CrossWorkgroupCastToPtrALTERA => {
            Cast(LLVMAddrSpaceCast)
        }
        GenericCastToPtrExplicit => Value(conversions::checked_cast),
        Bitcast => Value(conversions::bitcast),

        CopyObject | FPGARegALTERA => Value(composites::copy),
        CopyLogical => Value(composites::copy_logical),
        CompositeConstruct => Value(composites::construct),
        CompositeConstructReplicateEXT => Value(|reader, instruction| reader.replicate(instruction)),
        CompositeExtract => Value(composites::extract),
        CompositeInsert => Value(composites::insert),
        VectorExtractDynamic => Value(composites::extract_lane),
        VectorInsertDynamic => Value(composites::insert_lane),
        VectorShuffle => Value(composites::shuffle),

        Variable | UntypedVariableKHR => Value(memory::variable),
        VariableLengthArrayINTEL | UntypedVariableLengthArrayINTEL => Value(memory::variable_length_array),
        SaveMemoryINTEL => Value(memory::save_stack),
        RestoreMemoryINTEL => Effect(memory::restore_stack),
        LifetimeStart | LifetimeStop => Effect(memory::lifetime),
        Load => Value(memory::load),
        Store => Effect(memory::store),
        CopyMemory | CopyMemorySized => Effect(memory::copy),
        MaskedGatherINTEL => Value(memory::gather),
        MaskedScatterINTEL => Effect(memory::scatter),
        AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | UntypedAccessChainKHR
        | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR => {
            Value(memory::access_chain)
        }
        PtrDiff => Value(memory::difference),
        SizeOf => Value(memory::size_of),

        FunctionCall => Value(calls::direct),
        FunctionPointerCallINTEL => Value(calls::indirect),
        ExtInst => Value(builtins::extended),
        GroupAsyncCopy | UntypedGroupAsyncCopyKHR => Value(builtins::async_copy),
        GenericPtrMemSemantics => Value(builtins::memory_semantics),
        ReadClockKHR => Value(builtins::clock),

        Dot | Any | All | IsNan | IsInf | IsFinite | IsNormal | SignBitSet | ConvertFToBF16INTEL | ConvertBF16ToFINTEL
        | ControlBarrier | MemoryBarrier | ControlBarrierArriveINTEL | ControlBarrierWaitINTEL
        | AtomicLoad | AtomicStore | AtomicExchange | AtomicCompareExchange | AtomicCompareExchangeWeak
        | AtomicIIncrement | AtomicIDecrement | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax
        | AtomicUMax | AtomicAnd | AtomicOr | AtomicXor | AtomicFlagTestAndSet | AtomicFlagClear
        | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT
        | GroupWaitEvents | GroupAll | GroupAny | GroupBroadcast | GroupIAdd | GroupFAdd | GroupFMin | GroupUMin
        | GroupSMin | GroupFMax | GroupUMax | GroupSMax | GroupIMulKHR | GroupFMulKHR | GroupBitwiseAndKHR
        | GroupBitwiseOrKHR | GroupBitwiseXorKHR | GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR
        | GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformAllEqual
        | GroupNonUniformBroadcast | GroupNonUniformBroadcastFirst | GroupNonUniformBallot
        | GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract | GroupNonUniformBallotBitCount
        | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp | GroupNonUniformShuffleDown | GroupNonUniformRotateKHR
        | GroupNonUniformIAdd | GroupNonUniformFAdd | GroupNonUniformIMul | GroupNonUniformFMul
        | GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin | GroupNonUniformSMax
        | GroupNonUniformUMax | GroupNonUniformFMax | GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr
        | GroupNonUniformBitwiseXor | GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor
        | SubgroupShuffleINTEL | SubgroupShuffleDownINTEL | SubgroupShuffleUpINTEL | SubgroupShuffleXorINTEL
        | SubgroupBlockReadINTEL | SubgroupBlockWriteINTEL | SubgroupBlockPrefetchINTEL
        | SampledImage | Image | ImageSampleExplicitLod | ImageFetch | ImageRead | ImageWrite | ImageQueryFormat
        | ImageQueryOrder | ImageQuerySizeLod | ImageQuerySize | ImageQueryLevels | ImageQuerySamples
        | SubgroupImageBlockReadINTEL | SubgroupImageBlockWriteINTEL => Builtin,

        _ => return None,
    })
}

/// Each of SPIR-V's flags for fast math, and LLVM's bits for it.
const FAST_MATH: [(FPFastMathMode, u32); 7] = {
    use inkwell::llvm_sys::*;
    [
        (FPFastMathMode::NOT_NAN, LLVMFastMathNoNaNs),
        (FPFastMathMode::NOT_INF, LLVMFastMathNoInfs),
        (FPFastMathMode::NSZ, LLVMFastMathNoSignedZeros),
        (FPFastMathMode::ALLOW_RECIP, LLVMFastMathAllowReciprocal),
        (FPFastMathMode::ALLOW_CONTRACT, LLVMFastMathAllowContract),
        (FPFastMathMode::ALLOW_REASSOC, LLVMFastMathAllowReassoc),
        (FPFastMathMode::FAST, LLVMFastMathAll),
    ]
};

impl Reader<'_> {
    /// Builds an instruction, and gives its result.
    pub fn lower(&mut self, instruction: &Instruction) -> Result<Option<Value>> {
        self.ir.fast_math.set(self.fast_math(instruction));
        let lowered = self.apply(instruction);
        self.ir.fast_math.set(0);
        // Many instructions also take matrices. Such a use is a feature that ncpu lacks, and no fault of the input.
        lowered.or_else(|cause| match self.handle_in(instruction) {
            Some(ty) if self.body.is_some() => {
                self.stand_in(instruction, &format!("{}On{ty}", instruction.name()))
            }
            _ => Err(cause),
        })
    }

    fn apply(&mut self, instruction: &Instruction) -> Result<Option<Value>> {
        let ir = self.ir;
        let Some(lowering) = instruction.op().and_then(lowering) else { return self.lacking(instruction) };
        if let Some(mode @ ("rtz" | "rtp" | "rtn")) = self.rounding(instruction)?
            && !matches!(lowering, Lowering::Convert)
        {
            return self.stand_in(instruction, &format!("Rounded{}_{mode}", instruction.name()));
        }
        let value = match lowering {
            Lowering::Nothing => return Ok(None),
            Lowering::Effect(build) => return build(self, instruction).map(|()| None),
            Lowering::Value(build) => build(self, instruction),
            Lowering::Binary(opcode) => arithmetic::binary(self, instruction, opcode),
            Lowering::Compare(predicate) => {
                self.operands(instruction).and_then(|[x, y]| ir.compare(predicate, x, y))
            }
            Lowering::CompareFloats(predicate) => {
                self.operands(instruction).and_then(|[x, y]| ir.compare_floats(predicate, x, y))
            }
            Lowering::Convert => conversions::convert(self, instruction),
            Lowering::Cast(opcode) => {
                self.inherit_access(instruction, instruction.first::<1>()?[0]);
                ir.cast(opcode, self.operands::<1>(instruction)?[0], self.ty(instruction.result_type)?)
            }
            Lowering::Builtin => builtins::call(self, instruction),
        };
        value.map(Some)
    }

    fn fast_math(&self, instruction: &Instruction) -> u32 {
        let Some(mode) = self.outline.decoration(instruction.id, Decoration::FPFastMathMode) else {
            return 0;
        };
        let given = FAST_MATH.into_iter().filter(|(flag, _)| mode & flag.bits() != 0);
        let flags = given.fold(0, |flags, (_, bits)| flags | bits);
        match self.outline.has(instruction.id, Decoration::NoContraction) {
            true => {
                flags
                    & !(inkwell::llvm_sys::LLVMFastMathAllowContract
                        | inkwell::llvm_sys::LLVMFastMathAllowReassoc)
            }
            false => flags,
        }
    }

    /// The rounding mode, as OpenCL C spells it.
    fn rounding(&self, instruction: &Instruction) -> Result<Option<&'static str>> {
        let Some(mode) = self.outline.decoration(instruction.id, Decoration::FPRoundingMode) else {
            return Ok(None);
        };
        Ok(Some(match FPRoundingMode::from_u32(mode).ok_or("the rounding mode is unknown")? {
            FPRoundingMode::RTE => "rte",
            FPRoundingMode::RTZ => "rtz",
            FPRoundingMode::RTP => "rtp",
            FPRoundingMode::RTN => "rtn",
        }))
    }
}
