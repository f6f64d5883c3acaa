//! The values of a function that is being vectorized, each in the cheapest form that its shape allows.

use rustc_hash::FxHashMap;

use super::values::{self, Field, Row, Values};
use super::{guess, wide};
use crate::analysis::effects;
use crate::analysis::shapes::{Shape, Shapes, Step, UNIFORM, strides};
use crate::emit::lanes;
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::model::body::Form;
use crate::model::primitive::{Collective, Primitives, Scope};
use crate::model::target::VectorIsa;

/// A row and a column of the tile.
pub type Part = (usize, usize);

pub struct Widener<'a> {
    pub builder: Builder,
    pub shapes: &'a Shapes,
    pub primitives: &'a Primitives,
    pub isa: VectorIsa,
    pub form: Form,
    pub values: Values,
    /// The active lanes of each column. Never all empty, and the same in every row.
    pub masks: Vec<Value>,
    /// The stores that may go past the caches.
    pub streamed: &'a [Value],
}

impl Widener<'_> {
    pub fn lanes(&self) -> u32 {
        self.form.tile.lanes
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.form.tile.columns as usize
    }

    pub fn rows_of(&self, value: Value) -> std::ops::Range<usize> {
        0..if self.shapes.of(value).y == UNIFORM { 1 } else { self.form.tile.rows as usize }
    }

    pub fn is_unmasked(&self) -> bool {
        self.masks.iter().all(|&mask| lanes::is_full(mask))
    }

    pub fn field_type(&self, value: Value, field: Field) -> Type {
        match field {
            Field::First => value.ty(),
            Field::Holds => self.builder.module.int(1),
            Field::Column(_) => wide::type_of(self.builder.module, value.ty(), self.lanes()),
        }
    }

    fn field(&self, value: Value, row: usize, field: Field) -> Value {
        let row = row.min(self.rows_of(value).end - 1);
        self.values.get(&self.builder, (value, row, field), || self.field_type(value, field))
    }

    pub fn first(&self, value: Value, row: usize) -> Value {
        let is_own = value.is_instruction() || value.as_parameter().is_some();
        if is_own { self.field(value, row, Field::First) } else { value }
    }

    pub fn holds(&self, value: Value, row: usize) -> Value {
        match self.shapes.of(value).x {
            Step::Fixed(_) => self.builder.module.int(1).all_ones(),
            _ => self.field(value, row, Field::Holds),
        }
    }

    /// The value of a column's first work-item, supposing that the stride holds.
    pub fn first_of_column(&self, value: Value, (row, column): Part) -> Value {
        let stride = self.shapes.of(value).x.stride().expect("the value has a stride");
        guess::advance(
            &self.builder,
            self.first(value, row),
            stride.wrapping_mul(i64::from(self.lanes()) * column as i64),
        )
    }

    pub fn vector(&self, value: Value, part: Part) -> Value {
        self.vector_reusing(value, part, &mut FxHashMap::default())
    }

    /// A value with a likely stride is made a vector only where that is needed, which is mostly on
    /// the rare path where the stride fails.
    fn vector_reusing(&self, value: Value, part: Part, made: &mut FxHashMap<Value, Value>) -> Value {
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
                self.operate(value, part, &mut |operand| self.vector_reusing(operand, part, made))
            }
            _ => self.field(value, part.0, Field::Column(part.1)),
        };
        made.insert(value, vector);
        vector
    }

    pub fn vectors(&self, value: Value, row: usize) -> Vec<Value> {
        self.columns().map(|column| self.vector(value, (row, column))).collect()
    }

    /// Emits an instruction that is neither a phi nor a terminator.
    pub fn instruction(&mut self, instruction: Value) {
        self.builder.set_location(instruction.location());
        let is_shared = self.shapes.of(instruction).x != Step::Varying;
        let rows = if let Some(row) = self.collective(instruction) {
            vec![row]
        } else if let Some(rows) =
            self.addresses_by_pitch(instruction).or_else(|| self.combined_atomic(instruction))
        {
            rows
        } else if is_shared {
            self.rows_of(instruction).map(|row| self.once_for_row(instruction, row)).collect()
        } else if effects::runs_for_each_item(instruction) {
            self.each_row(instruction, |part| self.lane_by_lane(instruction, part))
        } else if instruction.is(Opcode::LLVMLoad) {
            self.load(instruction)
        } else if instruction.is(Opcode::LLVMStore) {
            self.store(instruction);
            Vec::new()
        } else {
            self.each_row(instruction, |part| {
                self.operate(instruction, part, &mut |operand| self.vector(operand, part))
            })
        };
        self.values.define(instruction, rows);
    }

    pub fn each_row(&self, instruction: Value, emit: impl Fn(Part) -> Value) -> Vec<Row> {
        let row = |row| values::vectors(self.columns().map(|column| emit((row, column))));
        self.rows_of(instruction).map(row).collect()
    }

    fn addresses_by_pitch(&self, pointer: Value) -> Option<Vec<Row>> {
        let shape = self.shapes.of(pointer);
        let is_wanted =
            pointer.is(Opcode::LLVMGetElementPtr) && shape.x.is_fixed() && shape.y == Step::Varying;
        let pitch = (is_wanted && self.form.tile.rows > 2).then(|| self.pitch(pointer))??;
        let operands: Vec<Value> = pointer.operands().map(|operand| self.first(operand, 0)).collect();
        let (first, _) = guess::repeat_safely(&self.builder, pointer, &operands);
        let rows = std::iter::successors(Some(first), |&above| Some(self.builder.offset(above, pitch)));
        Some(rows.take(self.form.tile.rows as usize).map(values::scalar).collect())
    }

    fn once_for_row(&self, instruction: Value, row: usize) -> Row {
        let builder = &self.builder;
        let operands: Vec<Value> = instruction.operands().map(|operand| self.first(operand, row)).collect();
        let is_fixed = self.shapes.of(instruction).x.is_fixed();
        // Others' values are derived from an index, so it must not be poison where only this work-item's is.
        let is_index =
            (instruction.ty().is_int() || instruction.ty().is_pointer()) && !instruction.may_read();
        let guessed = self.shapes.guessed(instruction);
        let is_plain_division = strides::is_division(instruction) && !guessed.x && !guessed.y;
        let is_uniform = instruction.operands().all(|operand| self.shapes.of(operand) == Shape::UNIFORM);
        if is_fixed && (!is_index || is_plain_division || is_uniform) {
            return values::scalar(guess::repeat(builder, instruction, &operands));
        }
        let (first, is_right) = guess::repeat_safely(builder, instruction, &operands);
        if is_fixed {
            return values::scalar(first);
        }
        let conditions = instruction.operands().map(|operand| self.holds(operand, row)).chain([is_right]);
        let mut holds =
            conditions.reduce(|so_far, next| builder.both(so_far, next)).expect("there is one at least");
        if guessed.x {
            let own =
                guess::holds(builder, self.shapes, instruction, &operands, first, self.form.tile.width());
            holds = builder.both(holds, own);
        }
        vec![(Field::First, first), (Field::Holds, holds)]
    }

    /// A kernel with sub-groups has tiles of one vector, which is the sub-group.
    fn collective(&self, call: Value) -> Option<Row> {
        let collective = self.primitives.collective(call, Scope::SubGroup)?;
        if collective == Collective::Barrier {
            return Some(Row::new());
        }
        let builder = &self.builder;
        let source = |&source: &Value| match self.shapes.of(source).x {
            UNIFORM => self.first(source, 0),
            _ if collective == Collective::Broadcast => {
                builder.extract(self.vector(source, (0, 0)), lanes::first_active(builder, self.masks[0]))
            }
            _ => self.vector(source, (0, 0)),
        };
        let sources = call.arguments().get(1).map(source);
        let result = lanes::exchange(
            builder,
            collective,
            self.vector(call.operand(0), (0, 0)),
            sources,
            self.masks[0],
        );
        Some(if result.ty().is_vector() { values::vectors(vec![result]) } else { values::scalar(result) })
    }
}
