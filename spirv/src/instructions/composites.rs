//! Structures, arrays and vectors as values.

use crate::binary::Instruction;
use crate::ir::{Type, Value};
use crate::reader::Reader;
use crate::{Result, require};

/// To insert into a constant, LLVM writes out all of its members. Longer constants are kept from that.
const MAX_FOLDED_MEMBERS: u64 = 64;
const UNDEFINED_LANE: u32 = u32::MAX;

impl Reader<'_> {
    /// A composite of exactly these members.
    pub fn assemble(&self, ty: Type, members: &[Value]) -> Result<Value> {
        if members.iter().all(|member| member.is_constant()) {
            return ty.composite(members);
        }
        require(ty.length() == Some(members.len() as u64), "the members do not fit the type")?;
        (0..).zip(members).try_fold(ty.poison()?, |whole, (index, &member)| self.insert(whole, member, index))
    }

    pub fn replicate(&mut self, instruction: &Instruction) -> Result<Value> {
        let ([member], ty) = (self.operands(instruction)?, self.ty(instruction.result_type)?);
        let length = ty.length().ok_or("the type is not a composite")?;
        self.budget.spend(length)?;
        self.assemble(ty, &vec![member; length as usize])
    }

    fn insert(&self, mut composite: Value, member: Value, index: u32) -> Result<Value> {
        let length = composite.ty().length().unwrap_or(0);
        if length > MAX_FOLDED_MEMBERS && composite.is_constant() && member.is_constant() {
            match self.body {
                Some(_) => composite = self.ir.freeze(composite),
                None => self.budget.spend(length)?,
            }
        }
        self.ir.insert(composite, member, index)
    }

    /// Rebuilds a value as a type that differs in which structures are packed.
    fn rebuild(&self, value: Value, ty: Type) -> Result<Value> {
        if value.ty() == ty {
            return Ok(value);
        }
        let length = ty.length().filter(|_| ty.is_aggregate() && ty.length() == value.ty().length());
        let length = length.ok_or("the types do not match")?;
        self.budget.spend(length)?;
        let member =
            |index| self.rebuild(self.ir.extract(value, index as u32)?, ty.member(index).unwrap_or(ty));
        self.assemble(ty, &(0..length).map(member).collect::<Result<Vec<_>>>()?)
    }
}

pub fn copy(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [source] = instruction.first()?;
    reader.inherit_access(instruction, source);
    reader.value(source)
}

pub fn copy_logical(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([value], ty) = (reader.operands(instruction)?, reader.ty(instruction.result_type)?);
    reader.rebuild(value, ty)
}

pub fn construct(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ty = reader.ty(instruction.result_type)?;
    let mut members = Vec::new();
    for part in reader.values(&instruction.operands)? {
        // A vector may be made of shorter ones.
        match ty.lanes().and(part.ty().lanes()) {
            Some(lanes) => {
                reader.budget.spend(lanes.into())?;
                for lane in 0..lanes {
                    members.push(reader.ir.extract(part, lane)?);
                }
            }
            None => members.push(part),
        }
    }
    reader.assemble(ty, &members)
}

pub fn extract(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([composite], path) = instruction.split()?;
    path.iter().try_fold(reader.value(composite)?, |outer, &index| reader.ir.extract(outer, index))
}

pub fn insert(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([member, composite], path) = (reader.operands(instruction)?, instruction.split::<2>()?.1);
    let mut levels = vec![composite];
    for &index in &path[..path.len().saturating_sub(1)] {
        levels.push(reader.ir.extract(levels[levels.len() - 1], index)?);
    }
    levels
        .into_iter()
        .zip(path)
        .rev()
        .try_fold(member, |inner, (outer, &index)| reader.insert(outer, inner, index))
}

pub fn extract_lane(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [vector, lane] = reader.operands(instruction)?;
    reader.ir.extract_lane(vector, lane)
}

pub fn insert_lane(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [vector, element, lane] = reader.operands(instruction)?;
    reader.ir.insert_lane(vector, element, lane)
}

/// LLVM shuffles vectors of one length, so the shorter operand is padded.
pub fn shuffle(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([left, right], ir) = (reader.operands(instruction)?, reader.ir);
    let (Some(left_lanes), Some(right_lanes)) = (left.ty().lanes(), right.ty().lanes()) else {
        return Err("an operand is not a vector".to_owned());
    };
    let length = left_lanes.max(right_lanes);
    let pad = |vector, lanes| match lanes == length {
        true => Ok(vector),
        false => ir.shuffle(
            vector,
            vector,
            &Vec::from_iter((0..length).map(|lane| (lane < lanes).then_some(lane))),
        ),
    };
    let place = |&lane: &u32| match lane {
        UNDEFINED_LANE => Ok(None),
        _ if lane < left_lanes => Ok(Some(lane)),
        _ if lane - left_lanes < right_lanes => Ok(Some(lane - left_lanes + length)),
        _ => Err("a component is out of range".to_owned()),
    };
    let lanes = instruction.split::<2>()?.1.iter().map(place).collect::<Result<Vec<_>>>()?;
    ir.shuffle(pad(left, left_lanes)?, pad(right, right_lanes)?, &lanes)
}
