//! Works out a value for each lane of a sub-group at compile time, if it depends on the lane's number alone.

use crate::llvm::{Opcode, Value};
use crate::model::inputs::Input;
use crate::model::primitive::Id;

/// The longest chain of operations that is followed.
const MAX_DEPTH: u32 = 6;

/// A constant vector with the value of each of `lanes` lanes.
pub fn of<'ir>(value: Value<'ir>, lanes: u32) -> Option<Value<'ir>> {
    Some(Value::const_vector(&each_lane(value, lanes, MAX_DEPTH)?))
}

fn each_lane<'ir>(value: Value<'ir>, lanes: u32, depth: u32) -> Option<Vec<Value<'ir>>> {
    if value.is_constant() {
        return Some(vec![value; lanes as usize]);
    }
    if value.as_parameter().is_some() {
        let is_lane = value == Input::Id(Id::SubGroupLocalId).of(value.parameter_owner());
        return is_lane.then(|| (0..lanes).map(|lane| value.ty().int(lane.into())).collect());
    }
    if depth == 0 || value.is(Opcode::LLVMPHI) || value.may_read() || value.has_side_effects() {
        return None;
    }
    let operands: Vec<Vec<Value>> =
        value.operands().map(|operand| each_lane(operand, lanes, depth - 1)).collect::<Option<_>>()?;
    (0..lanes as usize)
        .map(|lane| value.evaluate(&operands.iter().map(|operand| operand[lane]).collect::<Vec<_>>()))
        .collect()
}
