//! The divergence and stride analysis. It finds each value's *shape*, which says whether the value is
//! uniform, has a constant stride, or is varying across a set of work-items that run in lockstep. The
//! vectorizer asks this about a *tile*, the block of work-items that one call of vector code runs. The
//! regions stage asks it about a whole group.
//!
//! A tile has a width in x and rows in y, and a shape has a [`Step`] for each axis. The shapes and the
//! [`Flow`] depend on each other: a varying condition makes a branch divergent, and divergence makes the phis
//! at a join varying. So both are iterated together to a fixed point.
//!
//! Soundness: a shape describes only the work-items that are active at the value's definition. A value leaves
//! a loop through a phi (LCSSA form), which counts as a join if work-items can leave in different iterations.
//! A load from a uniform address is uniform because a valid kernel has no data races. The exception is a load
//! that work-items execute at different times, if there is synchronization in between or if LLVM has speculated
//! it. The caller lists those in [`Question::unsettled_reads`].
//!
//! Some strides are only *guesses* (see [`strides`]). A guess normally gives a [`Step::Likely`], which is
//! tested where the value is computed. If it can be tested from the parameters alone, it may instead be
//! *assumed*, which gives a [`Step::Fixed`]. The function's caller must then test it first, and run other
//! code if it fails.

mod flow;
mod lattice;
mod roles;
pub mod strides;

use rustc_hash::{FxHashMap, FxHashSet};

use self::roles::Roles;
use self::strides::Derived;
use super::effects::runs_for_each_item;
use super::order::{Node, Order};
use crate::llvm::{Block, Function, Layout, Opcode, Predicate, Value};
use crate::model::primitive::{Collective, Primitive, Primitives, Scope};
pub use flow::Flow;
pub use lattice::{Shape, Step, UNIFORM};

/// The longest chain of values with likely strides. Such a value's vector is rebuilt from its operands at
/// each use, so the chain must be short.
const MAX_LIKELY_DEPTH: u32 = 24;

/// The input of the analysis.
pub struct Question<'a, 'ir> {
    pub function: Function<'ir>,
    /// The shape of each of the function's parameters.
    pub parameters: Vec<Shape>,
    pub primitives: &'a Primitives<'ir>,
    /// The scope whose collectives involve exactly the work-items being analyzed. A reduction of this scope,
    /// for example, is uniform.
    pub scope: Scope,
    pub width: u32,
    pub rows: u32,
    /// The axes along which guessed strides may be assumed.
    pub may_assume: Axes,
    pub assumed_guards: Guards,
    /// Otherwise the only guess is that an index does not wrap around.
    pub guesses_freely: bool,
    /// The reads whose results may differ between work-items even if their addresses are uniform.
    pub unsettled_reads: FxHashSet<Value<'ir>>,
}

/// The comparisons that may be assumed to be uniform along x.
#[derive(Clone, Copy)]
pub enum Guards {
    None,
    /// Bounds checks, but no tests for equality.
    Bounds,
    All,
}

impl Guards {
    fn allow(self, instruction: Value) -> bool {
        !instruction.is(Opcode::LLVMICmp)
            || match self {
                Guards::None => false,
                Guards::Bounds => {
                    !matches!(instruction.predicate(), Predicate::LLVMIntEQ | Predicate::LLVMIntNE)
                }
                Guards::All => true,
            }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Axes {
    pub x: bool,
    pub y: bool,
}

pub struct Shapes<'ir> {
    pub flow: Flow<'ir>,
    values: FxHashMap<Value<'ir>, Shape>,
    guesses: FxHashMap<Value<'ir>, Axes>,
    /// For each value with a likely stride, the length of the longest chain of such values that ends in it.
    likely_depths: FxHashMap<Value<'ir>, u32>,
}

impl<'ir> Shapes<'ir> {
    pub fn find(question: &Question<'_, 'ir>) -> Shapes<'ir> {
        let order = Order::of(question.function);
        assert!(order.is_reducible(), "a cycle has several entries");
        let roles = Roles::of(&order);
        let values = question.function.parameters().zip(question.parameters.iter().copied()).collect();
        let mut shapes = Shapes {
            flow: Flow::new(order),
            values,
            guesses: FxHashMap::default(),
            likely_depths: FxHashMap::default(),
        };
        let layout = question.function.module().layout();
        loop {
            for position in 0..shapes.flow.order.nodes.len() {
                let mut is_divergent = false;
                if let Node::Block(block) = shapes.flow.order.nodes[position] {
                    for instruction in block.instructions() {
                        let mut shape = if instruction.is(Opcode::LLVMPHI) {
                            shapes.of_phi(instruction, position)
                        } else {
                            shapes.derive(instruction, question, &roles, layout)
                        };
                        if question.rows == 1 {
                            shape.y = UNIFORM;
                        }
                        let old = shapes.values.get(&instruction).copied();
                        let new = old.map_or(shape, |old| old.join(shape));
                        shapes.flow.changed |= old != Some(new);
                        shapes.values.insert(instruction, new);
                    }
                    is_divergent = shapes.is_divergent(block);
                }
                shapes.flow.leave(position, is_divergent);
            }
            if !std::mem::take(&mut shapes.flow.changed) {
                return shapes;
            }
        }
    }

    pub fn of(&self, value: Value<'ir>) -> Shape {
        self.values.get(&value).copied().unwrap_or(Shape::UNIFORM)
    }

    /// The axes on which an instruction's stride is a guess.
    pub fn guessed(&self, instruction: Value<'ir>) -> Axes {
        self.guesses.get(&instruction).copied().unwrap_or_default()
    }

    /// The instructions whose guessed strides are assumed, and so must be tested before the function runs.
    pub fn assumptions(&self) -> impl Iterator<Item = Value<'ir>> {
        self.flow.order.blocks().flat_map(|(_, block)| block.instructions()).filter(|&instruction| {
            let guessed = self.guessed(instruction);
            self.of(instruction).x.is_fixed() && (guessed.x || guessed.y)
        })
    }

    /// Whether a value's likely stride may well fail, and not only where an integer wraps around.
    pub fn rests_on_bold_guess(&self, value: Value<'ir>) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
        while let Some(value) = pending.pop() {
            if matches!(self.of(value).x, Step::Likely(_)) && seen.insert(value) {
                if self.guessed(value).x && !value.is_any(&[Opcode::LLVMSExt, Opcode::LLVMZExt]) {
                    return true;
                }
                pending.extend(value.operands());
            }
        }
        false
    }

    pub fn is_divergent(&self, block: Block<'ir>) -> bool {
        block.condition().is_some_and(|condition| self.of(condition) != Shape::UNIFORM)
    }

    fn of_phi(&self, phi: Value<'ir>, position: usize) -> Shape {
        // In the first pass, a value that comes along a back edge has no shape yet, and is optimistically
        // ignored.
        let known = phi.operands().filter(|value| !value.is_instruction() || self.values.contains_key(value));
        let shape = known.map(|value| self.of(value)).reduce(Shape::join).unwrap_or(Shape::UNIFORM);
        if self.flow.mixes_edges(position) {
            Shape { x: Step::Varying, y: Step::uniform_if(shape.y == UNIFORM) }
        } else {
            shape
        }
    }

    fn derive(
        &mut self,
        instruction: Value<'ir>,
        question: &Question<'_, 'ir>,
        roles: &Roles<'ir>,
        layout: Layout<'ir>,
    ) -> Shape {
        let (xs, ys): (Vec<Step>, Vec<Step>) =
            instruction.operands().map(|operand| self.of(operand)).map(|shape| (shape.x, shape.y)).unzip();
        let is_uniform = |steps: &[Step]| Step::uniform_if(steps.iter().all(|&step| step == UNIFORM));
        if let Some(Primitive::Collective(scope, collective)) = question.primitives.called_by(instruction) {
            let is_shared = match collective {
                Collective::InclusiveScan(_) | Collective::ExclusiveScan(_) => false,
                Collective::Shuffle => xs[1] == UNIFORM,
                _ => true,
            };
            return if is_shared && scope == question.scope { Shape::UNIFORM } else { Shape::VARYING };
        }
        if runs_for_each_item(instruction) || question.unsettled_reads.contains(&instruction) {
            return Shape::VARYING;
        }
        if instruction.may_read() || instruction.ty().is_void() {
            return Shape { x: is_uniform(&xs), y: is_uniform(&ys) };
        }

        let along = |steps: &[Step], count: u32| {
            let strides: Vec<i64> = steps.iter().map(|step| step.stride()).collect::<Option<_>>()?;
            if strides.iter().all(|&stride| stride == 0) {
                Some(Derived::Exact(0))
            } else {
                let may_guess =
                    question.guesses_freely || instruction.is_any(&[Opcode::LLVMSExt, Opcode::LLVMZExt]);
                strides::derive(instruction, &strides, count, layout)
                    .filter(|derived| may_guess || matches!(derived, Derived::Exact(_)))
            }
        };
        let is_certain = xs.iter().all(|step| step.is_fixed());
        let is_deciding = roles.deciding.contains(&instruction);
        let assumable = is_certain && is_deciding && roles.computable.contains(&instruction);
        let depth = instruction
            .operands()
            .filter_map(|operand| self.likely_depths.get(&operand))
            .max()
            .map_or(1, |depth| depth + 1);
        let may_be_likely = || {
            is_deciding
                && depth <= MAX_LIKELY_DEPTH
                && (instruction.ty().is_pointer() || instruction.ty().is_int())
                && has_plain_vector_form(instruction)
        };
        let may_assume_x = question.may_assume.x && question.assumed_guards.allow(instruction);
        let (along_x, along_y) = (along(&xs, question.width), along(&ys, question.rows));
        let x = match along_x {
            Some(Derived::Exact(stride)) if is_certain => Step::Fixed(stride),
            Some(Derived::Exact(stride)) if may_be_likely() && instruction.is_speculatable() => {
                Step::Likely(stride)
            }
            Some(Derived::Guess(stride)) if assumable && may_assume_x => Step::Fixed(stride),
            Some(Derived::Guess(stride)) if may_be_likely() => Step::Likely(stride),
            _ => Step::Varying,
        };
        let y = match along_y {
            Some(Derived::Exact(stride)) => Step::Fixed(stride),
            Some(Derived::Guess(stride)) if assumable && question.may_assume.y && x.is_fixed() => {
                Step::Fixed(stride)
            }
            _ => Step::Varying,
        };
        if matches!(x, Step::Likely(_)) {
            self.likely_depths.insert(instruction, depth);
        }
        let is_guess = |derived, step| matches!(derived, Some(Derived::Guess(_))) && step != Step::Varying;
        self.guesses.insert(instruction, Axes { x: is_guess(along_x, x), y: is_guess(along_y, y) });
        Shape { x, y }
    }
}

/// Whether an instruction can be widened without control flow. A value with a likely stride needs that, since
/// its vector is rebuilt at each use.
fn has_plain_vector_form(instruction: Value) -> bool {
    let is_elementwise = |callee: Function| {
        let fits = |(index, argument): (usize, Value)| !callee.keeps_scalar(index) || argument.is_constant();
        callee.is_elementwise() && instruction.arguments().into_iter().enumerate().all(fits)
    };
    instruction.operands().all(|operand| operand.ty().is_scalar())
        && (!instruction.is(Opcode::LLVMCall) || instruction.callee().is_some_and(is_elementwise))
}
