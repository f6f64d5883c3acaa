//! The values of a function that is being vectorised, each in the cheapest form that its shape allows.

use rustc_hash::FxHashMap;

use super::{Form, guess, wide};
use crate::lanes;
use crate::llvm::{Builder, Opcode, Value};
use crate::primitive::Primitives;
use crate::shapes::{self, Shapes, Step, UNIFORM};
use crate::target::VectorIsa;

/// A value in one row of the tile.
#[derive(Clone, Default)]
pub struct Row {
    /// The first work-item's value, where the stride is fixed or likely.
    pub first: Option<Value>,
    /// Whether a likely stride holds.
    pub holds: Option<Value>,
    /// A vector for each column. Empty where they can be made on demand.
    pub columns: Vec<Value>,
}

impl Row {
    pub fn scalar(first: Value) -> Row {
        Row { first: Some(first), ..Row::default() }
    }

    pub fn vectors(columns: Vec<Value>) -> Row {
        Row { columns, ..Row::default() }
    }
}

/// A row and a column of the tile.
pub type Part = (usize, usize);

pub struct Widener<'a> {
    pub builder: Builder,
    pub shapes: &'a Shapes,
    pub primitives: &'a Primitives,
    pub isa: VectorIsa,
    pub form: Form,
    /// One row where the value is uniform in y.
    pub values: FxHashMap<Value, Vec<Row>>,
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

    fn row(&self, value: Value, row: usize) -> Option<&Row> {
        self.values.get(&value).map(|rows| &rows[row.min(rows.len() - 1)])
    }

    pub fn first(&self, value: Value, row: usize) -> Value {
        self.row(value, row).map_or(value, |row| row.first.expect("the value has a stride"))
    }

    pub fn holds(&self, value: Value, row: usize) -> Value {
        self.row(value, row).and_then(|row| row.holds).unwrap_or(self.builder.module.int(1).all_ones())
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
        if let Some(&vector) =
            self.row(value, part.0).and_then(|row| row.columns.get(part.1)).or(made.get(&value))
        {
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
            _ => self.operate(value, part, &mut |operand| self.vector_reusing(operand, part, made)),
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
        } else if is_shared {
            self.rows_of(instruction).map(|row| self.once_for_row(instruction, row)).collect()
        } else if shapes::runs_for_each_item(instruction) {
            self.each_row(instruction, |part| {
                self.lane_by_lane(instruction, part, &mut |operand| self.vector(operand, part))
            })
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
        self.values.insert(instruction, rows);
    }

    fn each_row(&self, instruction: Value, emit: impl Fn(Part) -> Value) -> Vec<Row> {
        let row = |row| Row::vectors(self.columns().map(|column| emit((row, column))).collect());
        self.rows_of(instruction).map(row).collect()
    }

    fn once_for_row(&self, instruction: Value, row: usize) -> Row {
        let builder = &self.builder;
        let operands: Vec<Value> = instruction.operands().map(|operand| self.first(operand, row)).collect();
        let is_fixed = self.shapes.of(instruction).x.is_fixed();
        let is_uniform = instruction.operands().all(|operand| self.shapes.of(operand).x == UNIFORM);
        if is_uniform || (is_fixed && self.is_unmasked()) {
            return Row::scalar(guess::repeat(builder, instruction, &operands));
        }
        let (first, is_right) = guess::repeat_safely(builder, instruction, &operands);
        if is_fixed {
            return Row::scalar(first);
        }
        let conditions = instruction.operands().map(|operand| self.holds(operand, row)).chain([is_right]);
        let mut holds =
            conditions.reduce(|so_far, next| builder.both(so_far, next)).expect("there is one at least");
        if self.shapes.guessed(instruction).x {
            let own =
                guess::holds(builder, self.shapes, instruction, &operands, first, self.form.tile.width());
            holds = builder.both(holds, own);
        }
        Row { first: Some(first), holds: Some(holds), columns: Vec::new() }
    }

    /// A kernel with sub-groups has tiles of one vector, which is the sub-group.
    fn collective(&self, call: Value) -> Option<Row> {
        use crate::primitive::{Collective, Scope};
        let collective = self.primitives.collective(call, Scope::SubGroup)?;
        if collective == Collective::Barrier {
            return Some(Row::default());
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
        Some(if result.ty().is_vector() { Row::vectors(vec![result]) } else { Row::scalar(result) })
    }
}
