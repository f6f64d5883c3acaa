//! As much of SPIR-V as is needed to refuse a module that is cut short, to set specialization constants, and to
//! answer what the translation does not keep.
//!
//! A constant is set by changing its default, so the module's bytes are all that a translation depends on.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

const MEMORY_MODEL: u32 = 14;
const ENTRY_POINT: u32 = 15;
const EXECUTION_MODE: u32 = 16;
const EXECUTION_MODE_ID: u32 = 331;
const CONSTANT: u32 = 43;
const SPEC_CONSTANT_TRUE: u32 = 48;
const SPEC_CONSTANT_FALSE: u32 = 49;
const SPEC_CONSTANT: u32 = 50;
const TYPE_INT: u32 = 21;
const TYPE_FLOAT: u32 = 22;
const FUNCTION: u32 = 54;
const FUNCTION_END: u32 = 56;
const FUNCTION_CALL: u32 = 57;
const DECORATE: u32 = 71;
const SPEC_ID: u32 = 1;
const SUB_GROUPS_PER_GROUP: u32 = 36;
const SUB_GROUPS_PER_GROUP_ID: u32 = 37;

#[derive(Clone, Debug)]
pub struct Spirv {
    words: Vec<u32>,
    constants: Vec<Constant>,
}

#[derive(Clone, Debug)]
struct Constant {
    spec_id: u32,
    /// Its instruction's words.
    position: Range<usize>,
    /// `None` for a Boolean.
    number: Option<Number>,
}

#[derive(Clone, Copy, Debug)]
struct Number {
    bytes: usize,
    is_signed: bool,
}

#[derive(Debug, PartialEq)]
pub enum Mismatch {
    Id,
    Size,
}

impl Spirv {
    /// Takes either order of bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, &'static str> {
        const CUT_SHORT: &str = "the SPIR-V module is damaged or cut short";
        let (chunks, tail) = bytes.as_chunks();
        let word = [u32::from_le_bytes, u32::from_be_bytes]
            .into_iter()
            .find(|word| chunks.first().is_some_and(|&first| word(first) == MAGIC))
            .ok_or("the intermediate language is not SPIR-V")?;
        let words = Vec::from_iter(chunks.iter().map(|&chunk| word(chunk)));

        let (mut spec_ids, mut numbers, mut constants) = (HashMap::new(), HashMap::new(), Vec::new());
        let (mut needed, mut defined) = (HashSet::new(), HashSet::new());
        let (mut has_memory_model, mut is_in_function) = (false, false);
        let mut start = HEADER_WORDS;
        while start < words.len() {
            let position = start..start + (words[start] >> 16) as usize;
            let operands = words.get(start + 1..position.end).ok_or(CUT_SHORT)?;
            let mut add_constant = |id, number| {
                let spec_id = spec_ids.get(id).copied();
                constants.extend(spec_id.map(|spec_id| Constant {
                    spec_id,
                    position: position.clone(),
                    number,
                }));
            };
            match (words[start] & 0xffff, operands) {
                (SPEC_CONSTANT_TRUE | SPEC_CONSTANT_FALSE, [_, id]) => add_constant(id, None),
                (SPEC_CONSTANT, [ty, id, value @ ..]) => {
                    let fits =
                        |number: &&Number| number.bytes <= 8 && number.bytes.div_ceil(4) == value.len();
                    add_constant(id, Some(*numbers.get(ty).filter(fits).ok_or(CUT_SHORT)?));
                }
                (DECORATE, &[id, SPEC_ID, spec_id]) => _ = spec_ids.insert(id, spec_id),
                (opcode @ (TYPE_INT | TYPE_FLOAT), &[id, bits, ref rest @ ..]) => {
                    let is_signed = opcode == TYPE_INT && rest == [1];
                    numbers.insert(id, Number { bytes: bits.div_ceil(8) as usize, is_signed });
                }
                (MEMORY_MODEL, _) => has_memory_model = true,
                (ENTRY_POINT, [_, id, ..]) | (FUNCTION_CALL, [_, _, id, ..]) => _ = needed.insert(*id),
                (FUNCTION, [_, id, ..]) => {
                    defined.insert(*id);
                    is_in_function = true;
                }
                (FUNCTION_END, _) => is_in_function = false,
                _ => {}
            }
            start = position.end;
        }
        let is_whole = tail.is_empty() && has_memory_model && !is_in_function && needed.is_subset(&defined);
        if is_whole { Ok(Self { words, constants }) } else { Err(CUT_SHORT) }
    }

    /// A Boolean takes one byte.
    pub fn specialize(&mut self, spec_id: u32, value: &[u8]) -> Result<(), Mismatch> {
        let constants = self.constants.iter().filter(|constant| constant.spec_id == spec_id);
        constants.clone().next().ok_or(Mismatch::Id)?;
        if constants.clone().any(|constant| constant.number.map_or(1, |number| number.bytes) != value.len()) {
            return Err(Mismatch::Size);
        }
        for constant in constants {
            let words = &mut self.words[constant.position.clone()];
            let Some(Number { is_signed, .. }) = constant.number else {
                words[0] =
                    words[0] & !0xffff | if value == [0] { SPEC_CONSTANT_FALSE } else { SPEC_CONSTANT_TRUE };
                continue;
            };
            let is_negative = is_signed && value.last().is_some_and(|&highest| highest >= 0x80);
            let mut bytes = [if is_negative { 0xff } else { 0 }; 8];
            bytes[..value.len()].copy_from_slice(value);
            for (word, &chunk) in words[3..].iter_mut().zip(bytes.as_chunks().0) {
                *word = u32::from_le_bytes(chunk);
            }
        }
        Ok(())
    }

    /// The number of sub-groups in a group, if the kernel requires one.
    pub fn required_sub_groups(&self, kernel: &[u8]) -> Option<u32> {
        let is_named = |name: &[u32]| {
            name.iter()
                .flat_map(|word| word.to_le_bytes())
                .take_while(|&byte| byte != 0)
                .eq(kernel.iter().copied())
        };
        let function = self.instructions().find_map(|instruction| match instruction {
            (ENTRY_POINT, &[_, id, ref name @ ..]) if is_named(name) => Some(id),
            _ => None,
        })?;
        let value_of = |constant| {
            self.instructions().find_map(|instruction| match instruction {
                (CONSTANT | SPEC_CONSTANT, &[_, id, value, ..]) if id == constant => Some(value),
                _ => None,
            })
        };
        self.instructions().find_map(|instruction| match instruction {
            (EXECUTION_MODE, &[id, SUB_GROUPS_PER_GROUP, count]) if id == function => Some(count),
            (EXECUTION_MODE_ID, &[id, SUB_GROUPS_PER_GROUP_ID, count]) if id == function => value_of(count),
            _ => None,
        })
    }

    /// Each one's opcode and operands. `read` has checked their lengths.
    fn instructions(&self) -> impl Iterator<Item = (u32, &[u32])> {
        let mut rest = &self.words[HEADER_WORDS..];
        std::iter::from_fn(move || {
            let instruction = rest.split_off(..(rest.first()? >> 16) as usize)?;
            Some((instruction[0] & 0xffff, &instruction[1..]))
        })
    }

    pub fn write(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A kernel, and constants with the ids 10 to 12: a Boolean, a signed byte and a double.
    fn module(boolean: u32, byte: u32, double: [u32; 2]) -> Vec<u8> {
        let instructions: [&[u32]; 12] = [
            &[MEMORY_MODEL, 2, 2],
            &[ENTRY_POINT, 6, 9, 0],
            &[DECORATE, 4, SPEC_ID, 10],
            &[DECORATE, 5, SPEC_ID, 11],
            &[DECORATE, 6, SPEC_ID, 12],
            &[TYPE_INT, 2, 8, 1],
            &[TYPE_FLOAT, 3, 64],
            &[boolean, 1, 4],
            &[SPEC_CONSTANT, 2, 5, byte],
            &[SPEC_CONSTANT, 3, 6, double[0], double[1]],
            &[FUNCTION, 7, 9, 0, 8],
            &[FUNCTION_END],
        ];
        let body = instructions.map(|words| [&[words[0] | (words.len() as u32) << 16], &words[1..]].concat());
        [vec![MAGIC, 0x10000, 0, 10, 0], body.concat()]
            .concat()
            .into_iter()
            .flat_map(u32::to_le_bytes)
            .collect()
    }

    #[test]
    fn constants_get_new_defaults() {
        let mut spirv = Spirv::read(&module(SPEC_CONSTANT_TRUE, 0, [0, 0])).unwrap();
        spirv.specialize(10, &[0]).unwrap();
        spirv.specialize(11, &[0xfe]).unwrap();
        spirv.specialize(12, &[1, 0, 0, 0, 2, 0, 0, 0]).unwrap();
        assert_eq!(spirv.specialize(12, &[0; 4]), Err(Mismatch::Size));
        assert_eq!(spirv.specialize(13, &[0; 4]), Err(Mismatch::Id));
        assert_eq!(spirv.write(), module(SPEC_CONSTANT_FALSE, -2i32 as u32, [1, 2]));
    }

    #[test]
    fn either_byte_order_is_read_and_any_cut_is_refused() {
        let bytes = module(SPEC_CONSTANT_TRUE, 1, [2, 3]);
        let swapped = Vec::from_iter(bytes.chunks(4).flat_map(|word| word.iter().rev().copied()));
        assert_eq!(Spirv::read(&swapped).unwrap().write(), bytes);
        // A module may end after its memory model.
        let whole = Vec::from_iter((0..bytes.len()).filter(|&length| Spirv::read(&bytes[..length]).is_ok()));
        assert_eq!(whole, [4 * (HEADER_WORDS + 3)]);
    }
}
