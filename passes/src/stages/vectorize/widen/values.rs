//! Maps each value of the scalar function to the values that have been emitted for it.
//!
//! A block may be emitted twice, masked and unmasked, and a later block may follow either copy, so neither
//! copy dominates it. A value from another block is therefore read from a stack slot, which every copy of its
//! definition writes. LLVM later promotes the slots to phis.

use std::cell::RefCell;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::llvm::{Block, Builder, Type, Value};

/// One part of a value's representation in a row. The value's shape decides which parts it has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Field {
    /// The first work-item's value, where the stride is fixed or likely.
    First,
    /// Whether a likely stride holds.
    Holds,
    /// A column's vector, for a value whose vector cannot be rebuilt from a stride or from its operands.
    Column(usize),
}

/// A value in one row of the tile.
pub type Row<'ir> = Vec<(Field, Value<'ir>)>;

pub fn scalar(first: Value) -> Row {
    vec![(Field::First, first)]
}

pub fn vectors<'ir>(columns: impl IntoIterator<Item = Value<'ir>>) -> Row<'ir> {
    columns.into_iter().enumerate().map(|(column, vector)| (Field::Column(column), vector)).collect()
}

fn field_of<'ir>(row: &Row<'ir>, field: Field) -> Value<'ir> {
    row.iter().find(|(own, _)| *own == field).expect("the value's shape gives it this field").1
}

#[derive(Default)]
pub struct Values<'ir> {
    /// The parameters, and the instructions of the block that is being emitted.
    at_hand: FxHashMap<Value<'ir>, Vec<Row<'ir>>>,
    in_block: Vec<Value<'ir>>,
    /// Each emitted copy of an instruction, with a block at whose end that copy is available.
    emitted: FxHashMap<Value<'ir>, Vec<(Vec<Row<'ir>>, Block<'ir>)>>,
    slots: RefCell<IndexMap<(Value<'ir>, usize, Field), Value<'ir>>>,
}

impl<'ir> Values<'ir> {
    pub fn define(&mut self, value: Value<'ir>, rows: Vec<Row<'ir>>) {
        self.at_hand.insert(value, rows);
        self.in_block.extend(value.as_instruction());
    }

    /// One field of a value: the emitted value itself within its block, and otherwise a load from its stack
    /// slot. `ty` gives the field's type.
    pub fn get(
        &self,
        builder: &Builder<'ir>,
        (value, row, field): (Value<'ir>, usize, Field),
        ty: impl Fn() -> Type<'ir>,
    ) -> Value<'ir> {
        match self.at_hand.get(&value) {
            Some(rows) => field_of(&rows[row], field),
            None => {
                let mut slots = self.slots.borrow_mut();
                builder
                    .load(ty(), *slots.entry((value, row, field)).or_insert_with(|| builder.stack_slot(ty())))
            }
        }
    }

    /// Finishes a block of the scalar function. `last` is an emitted block at whose end all its values are
    /// available.
    pub fn end_block(&mut self, last: Block<'ir>) {
        for value in self.in_block.drain(..) {
            let rows = self.at_hand.remove(&value).expect("it was defined");
            self.emitted.entry(value).or_default().push((rows, last));
        }
    }

    pub fn write_slots(self) {
        for ((value, row, field), slot) in self.slots.into_inner() {
            for (rows, block) in self.emitted.get(&value).into_iter().flatten() {
                Builder::before(block.terminator()).store(field_of(&rows[row], field), slot);
            }
        }
    }
}
