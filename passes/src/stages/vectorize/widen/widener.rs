//! The state of the emitter for one vector function. It holds each value of the scalar region in the cheapest
//! representation that its shape allows, and builds a vector from that on demand.

use rustc_hash::FxHashMap;

use super::operations::{Lanes, Operands};
use super::values::{self, Field, Row, Values};
use super::{guess, routines, wide};
use crate::analysis::shapes::{Shapes, Step, UNIFORM};
use crate::emit::lanes;
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::stages::vectorize::plan::operation::Operation;
use crate::stages::vectorize::plan::treatment::{Plan, Treatment};

/// One vector of the tile, as its row and column.
pub type Part = (usize, usize);

pub struct Widener<'a, 'ir> {
    pub builder: Builder<'ir>,
    pub plan: &'a Plan<'ir>,
    pub shapes: &'a Shapes<'ir>,
    pub values: Values<'ir>,
    /// The mask of active lanes for each column. All rows share these, and at least one lane is always
    /// active.
    pub masks: Vec<Value<'ir>>,
}

impl<'ir> Widener<'_, 'ir> {
    pub fn lanes(&self) -> u32 {
        self.plan.form.tile.lanes
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.plan.form.tile.columns as usize
    }

    pub fn rows_of(&self, value: Value<'ir>) -> std::ops::Range<usize> {
        0..if self.shapes.of(value).y == UNIFORM { 1 } else { self.plan.form.tile.rows as usize }
    }

    pub fn is_unmasked(&self) -> bool {
        self.masks.iter().all(|&mask| lanes::is_full(mask))
    }

    pub fn field_type(&self, value: Value<'ir>, field: Field) -> Type<'ir> {
        match field {
            Field::First => value.ty(),
            Field::Holds => self.builder.module.int(1),
            Field::Column(_) => wide::type_of(self.builder.module, value.ty(), self.lanes()),
        }
    }

    fn field(&self, value: Value<'ir>, row: usize, field: Field) -> Value<'ir> {
        let row = row.min(self.rows_of(value).end - 1);
        self.values.get(&self.builder, (value, row, field), || self.field_type(value, field))
    }

    /// The scalar value for the first work-item of a row. `value` must have a fixed or likely stride.
    pub fn first(&self, value: Value<'ir>, row: usize) -> Value<'ir> {
        let is_own = value.is_instruction() || value.as_parameter().is_some();
        if is_own { self.field(value, row, Field::First) } else { value }
    }

    /// An `i1` that says whether the stride of `value` holds along a row.
    pub fn holds(&self, value: Value<'ir>, row: usize) -> Value<'ir> {
        match self.shapes.of(value).x {
            Step::Fixed(_) => self.builder.module.int(1).all_ones(),
            _ => self.field(value, row, Field::Holds),
        }
    }

    /// The value for a column's first work-item, assuming that the stride holds.
    pub fn first_of_column(&self, value: Value<'ir>, (row, column): Part) -> Value<'ir> {
        let stride = self.shapes.of(value).x.stride().expect("the value has a stride");
        guess::advance(
            &self.builder,
            self.first(value, row),
            stride.wrapping_mul(i64::from(self.lanes()) * column as i64),
        )
    }

    pub fn vector(&self, value: Value<'ir>, part: Part) -> Value<'ir> {
        self.vector_reusing(value, part, &mut FxHashMap::default())
    }

    /// Builds the vector for `value`, reusing those in `made`. A value with a likely stride is widened at
    /// each use instead of at its definition, because most uses are on the rare path where the stride fails.
    fn vector_reusing(
        &self,
        value: Value<'ir>,
        part: Part,
        made: &mut FxHashMap<Value<'ir>, Value<'ir>>,
    ) -> Value<'ir> {
        let builder = &self.builder;
        if let Some(&vector) = made.get(&value) {
            return vector;
        }
        let vector = match self.shapes.of(value).x {
            UNIFORM => wide::splat(builder, self.first(value, part.0), self.lanes()),
            Step::Fixed(stride) if value.ty().is_pointer() => builder.offset(
                self.first_of_column(value, part),
                lanes::steps(builder.module.int(64), self.lanes(), stride),
            ),
            Step::Fixed(stride) => {
                let first = builder.splat(self.first_of_column(value, part), self.lanes());
                builder.add(first, lanes::steps(value.ty(), self.lanes(), stride))
            }
            Step::Likely(_) if !value.is(Opcode::LLVMPHI) => {
                let Treatment::Guessed(operation) = self.plan.treatment(value) else {
                    unreachable!("its stride is a guess")
                };
                self.operate(value, operation, part, &mut |operand| self.vector_reusing(operand, part, made))
            }
            _ => self.field(value, part.0, Field::Column(part.1)),
        };
        made.insert(value, vector);
        vector
    }

    pub fn vectors(&self, value: Value<'ir>, row: usize) -> Vec<Value<'ir>> {
        self.columns().map(|column| self.vector(value, (row, column))).collect()
    }

    /// One vector of an instruction's results, from its operands' vectors.
    pub fn operate(
        &self,
        instruction: Value<'ir>,
        operation: &Operation,
        (row, column): Part,
        vector: Operands<'_, 'ir>,
    ) -> Value<'ir> {
        let is_uniform = &|operand| self.shapes.of(operand).x == UNIFORM;
        let scalar = &|operand| self.first(operand, row);
        let lanes = Lanes {
            builder: &self.builder,
            isa: self.plan.isa,
            mask: self.masks[column],
            is_uniform,
            scalar,
        };
        routines::operate(&lanes, instruction, operation, vector)
    }

    pub fn each_row(&self, instruction: Value<'ir>, emit: impl Fn(Part) -> Value<'ir>) -> Vec<Row<'ir>> {
        let row = |row| values::vectors(self.columns().map(|column| emit((row, column))));
        self.rows_of(instruction).map(row).collect()
    }
}
