//! Cuts a module into instructions.
//!
//! `rspirv` supplies only the grammar. Its parser rejects a whole module for one number that it does not know,
//! and DPC++ writes numbers that Khronos has not registered.

use std::sync::LazyLock;

use rspirv::grammar::{self, INSTRUCTION_TABLE, LogicalOperand, OperandKind};
use rspirv::spirv::{MAGIC_NUMBER, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Result, require};

/// No id is 0, so that stands for none.
pub type Id = u32;

const HEADER_WORDS: usize = 5;
const CUT_SHORT: &str = "it is damaged or cut short";

/// The unregistered opcodes of Intel's matrices.
const MATRIX_TYPES: [u32; 2] = [6119, 6184];
const MATRIX_OPERATIONS: [u32; 16] =
    [6120, 6121, 6122, 6128, 6129, 6130, 6192, 6193, 6194, 6195, 6239, 6240, 6410, 6440, 6448, 6449];

static GRAMMAR: LazyLock<FxHashMap<u32, &grammar::Instruction>> =
    LazyLock::new(|| INSTRUCTION_TABLE.iter().map(|entry| (entry.opcode as u32, entry)).collect());

pub struct Instruction {
    opcode: u32,
    grammar: Option<&'static grammar::Instruction<'static>>,
    pub result_type: Id,
    pub id: Id,
    /// The words after the result's type and id.
    pub operands: Vec<u32>,
}

impl Instruction {
    pub fn new(opcode: u32, result_type: Id, id: Id, operands: &[u32]) -> Self {
        Self { opcode, grammar: GRAMMAR.get(&opcode).copied(), result_type, id, operands: operands.to_vec() }
    }

    /// `None` if the grammar lacks it.
    pub fn op(&self) -> Option<Op> {
        self.grammar.map(|entry| entry.opcode)
    }

    pub fn is(&self, op: Op) -> bool {
        self.opcode == op as u32
    }

    pub fn is_type(&self) -> bool {
        self.grammar.map_or(MATRIX_TYPES.contains(&self.opcode), |entry| {
            entry.opname.starts_with("Type") && entry.opcode != Op::TypeForwardPointer
        })
    }

    /// The name without `Op`.
    pub fn name(&self) -> String {
        match self.grammar {
            Some(entry) => entry.opname.to_owned(),
            None if self.is_type() => "TypeJointMatrixINTEL".to_owned(),
            None if MATRIX_OPERATIONS.contains(&self.opcode) => "JointMatrixINTEL".to_owned(),
            None => format!("Code{}", self.opcode),
        }
    }

    /// What the grammar says of `operands`.
    pub fn operand_kinds(&self) -> &'static [LogicalOperand] {
        let all = self.grammar.map_or(&[][..], |entry| entry.operands);
        let is_result = |operand: &&LogicalOperand| {
            matches!(operand.kind, OperandKind::IdResultType | OperandKind::IdResult)
        };
        &all[all.iter().take_while(is_result).count()..]
    }

    /// The first `N` operands.
    pub fn first<const N: usize>(&self) -> Result<[u32; N]> {
        Ok(self.split()?.0)
    }

    /// The first `N` operands, and the others.
    pub fn split<const N: usize>(&self) -> Result<([u32; N], &[u32])> {
        let (first, rest) = self.operands.split_first_chunk().ok_or("an operand is missing")?;
        Ok((*first, rest))
    }

    /// Names this instruction as the place of a fault, unless the fault has a place already.
    pub fn blame(&self, cause: String) -> String {
        match self.id {
            _ if cause.starts_with("in ") => cause,
            0 => format!("in Op{}, {cause}", self.name()),
            id => format!("in %{id} = Op{}, {cause}", self.name()),
        }
    }

    /// The instructions that this one can continue, as `SPV_INTEL_long_composites` defines.
    fn continues(&self) -> Option<&'static [Op]> {
        match self.op()? {
            Op::TypeStructContinuedINTEL => Some(&[Op::TypeStruct]),
            Op::ConstantCompositeContinuedINTEL | Op::SpecConstantCompositeContinuedINTEL => {
                Some(&[Op::ConstantComposite, Op::SpecConstantComposite])
            }
            Op::CompositeConstructContinuedINTEL => Some(&[Op::CompositeConstruct]),
            _ => None,
        }
    }
}

/// The string at the start of `words`, and the words after it.
pub fn string(words: &[u32]) -> Result<(String, &[u32])> {
    let bytes =
        Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0));
    let rest = words.get(bytes.len() / 4 + 1..).ok_or("a string has no end")?;
    Ok((String::from_utf8_lossy(&bytes).into_owned(), rest))
}

/// Takes either order of bytes.
fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    let (chunks, tail) = bytes.as_chunks();
    let word = [u32::from_le_bytes, u32::from_be_bytes]
        .into_iter()
        .find(|word| chunks.first().is_some_and(|&first| word(first) == MAGIC_NUMBER))
        .ok_or("it does not start with SPIR-V's magic number")?;
    require(tail.is_empty() && chunks.len() >= HEADER_WORDS, CUT_SHORT)?;
    match word(chunks[1]).to_be_bytes() {
        [_, 1, 0..=6, _] => Ok(chunks[HEADER_WORDS..].iter().map(|&chunk| word(chunk)).collect()),
        [_, major, minor, _] => Err(format!("its version is {major}.{minor}, and ncpu reads 1.0 to 1.6")),
    }
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Instruction>> {
    let words = words(bytes)?;
    let (mut instructions, mut types) = (Vec::<Instruction>::new(), FxHashSet::default());
    let mut rest = words.as_slice();
    while let Some(&head) = rest.first() {
        let mut operands = rest.get(1..(head >> 16) as usize).ok_or(CUT_SHORT)?;
        rest = &rest[operands.len() + 1..];
        let mut instruction = Instruction::new(head & 0xffff, 0, 0, &[]);
        if let Some(starts) = instruction.continues() {
            let start = instructions.last_mut().filter(|last| starts.iter().any(|&op| last.is(op)));
            let start = start.ok_or_else(|| instruction.blame("there is nothing to continue".to_owned()))?;
            // Only some producers repeat the result's type and id.
            let repeated = if operands.first() == Some(&start.result_type) { 2 } else { 0 };
            start.operands.extend(operands.iter().skip(repeated));
            continue;
        }
        let (has_type, has_id) = match instruction.grammar {
            Some(entry) => {
                let has = |kind| entry.operands.iter().take(2).any(|operand| operand.kind == kind);
                (has(OperandKind::IdResultType), has(OperandKind::IdResult))
            }
            None if instruction.is_type() => (false, true),
            None => [operands.first().is_some_and(|first| types.contains(first)); 2].into(),
        };
        let mut take = |is_present: bool| match is_present {
            true => operands.split_off_first().copied().filter(|&id| id != 0).ok_or(CUT_SHORT),
            false => Ok(0),
        };
        (instruction.result_type, instruction.id) = (take(has_type)?, take(has_id)?);
        instruction.operands = operands.to_vec();
        if instruction.is_type() {
            types.insert(instruction.id);
        }
        instructions.push(instruction);
    }
    Ok(instructions)
}
