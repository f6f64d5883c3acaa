//! The state of one translation, and the values of ids.

use rspirv::spirv::{AddressingModel, MemoryModel, Op};
use rustc_hash::FxHashMap;

use crate::binary::{Id, Instruction};
use crate::budget::{Budget, Extent, MAX_DEPTH};
use crate::ir::{Function, Ir, Metadata, Type, Value};
use crate::lines::Lines;
use crate::outline::Outline;
use crate::state::{Body, Symbols};
use crate::{Result, require};

pub struct Reader<'a> {
    pub outline: &'a Outline<'a>,
    pub ir: &'a Ir<'a>,
    pub budget: &'a Budget,
    pub types: FxHashMap<Id, (Type, Extent)>,
    /// Functions, variables and constants.
    globals: FxHashMap<Id, Value>,
    constant_extents: FxHashMap<Value, Extent>,
    /// How many types and constants are waiting for one of their operands.
    depth: u32,
    pub symbols: Symbols,
    pub builtins: FxHashMap<(String, Type), Function>,
    pub alias_nodes: FxHashMap<Id, Metadata>,
    pub lines: Lines<'a>,
    pub body: Option<Body<'a>>,
}

impl<'a> Reader<'a> {
    pub fn new(outline: &'a Outline<'a>, ir: &'a Ir<'a>, budget: &'a Budget) -> Self {
        Self {
            outline,
            ir,
            budget,
            types: FxHashMap::default(),
            globals: FxHashMap::default(),
            constant_extents: FxHashMap::default(),
            depth: 0,
            symbols: Symbols::default(),
            builtins: FxHashMap::default(),
            alias_nodes: FxHashMap::default(),
            lines: Lines::new(outline, ir, budget),
            body: None,
        }
    }

    pub fn run(mut self) -> Result {
        let (outline, ir) = (self.outline, self.ir);
        let model = [AddressingModel::Physical64 as u32, MemoryModel::OpenCL as u32];
        ir.add_named_node(c"spirv.MemoryModel", &model.map(|number| ir.number(number)));

        // LLVM's builder needs a block, even where all that it is given folds to constants.
        let scratch = ir.add_function(ir.void().function(&[])?)?;
        ir.move_to_end(ir.add_block(scratch));
        self.read_globals()?;
        scratch.erase_function();

        for function in outline.functions.iter().filter(|function| !function.blocks.is_empty()) {
            self.read_body(function).map_err(|cause| function.head.blame(cause))?;
        }
        self.describe_kernels()?;
        self.symbols.name_private_ones();
        Ok(())
    }

    fn read_globals(&mut self) -> Result {
        let outline = self.outline;
        self.symbols.reserve_kernel_names(outline)?;
        for function in &outline.functions {
            self.value(function.head.id)?;
        }
        for &global in &outline.globals {
            if global.is_type() {
                self.ty(global.id)?;
            } else if global.result_type != 0 && !outline.is_remark(global) && !self.is_lacking(global)? {
                self.value(global.id)?;
            }
        }
        for &global in &outline.globals {
            match global.op() {
                Some(Op::Variable | Op::UntypedVariableKHR) => self.initialize(global),
                Some(Op::TypePointer | Op::TypeArray) => self.check_stride(global),
                _ => Ok(()),
            }
            .map_err(|cause| global.blame(cause))?;
        }
        self.check_offsets()
    }

    /// Makes a type or a constant on which another waits.
    pub fn nested<T>(
        &mut self,
        definition: &Instruction,
        make: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        require(self.depth < 2 * MAX_DEPTH, "definitions refer to themselves, or are nested too deeply")?;
        self.depth += 1;
        let made = make(self);
        self.depth -= 1;
        made.map_err(|cause| definition.blame(cause))
    }

    pub fn value(&mut self, id: Id) -> Result<Value> {
        let local = self.body.as_ref().and_then(|body| body.values.get(&id));
        if let Some(&value) = local.or_else(|| self.globals.get(&id)) {
            return Ok(value);
        }
        let definition = self.outline.definition(id)?;
        if definition.result_type == 0 {
            return Err(format!("%{id} is not a value"));
        }
        if self.body.is_some() {
            return match self.is_lacking(definition)? {
                true => self.lacking_constant(definition),
                false => Err(format!("%{id} has no value at this place")),
            };
        }
        let value = self.nested(definition, |reader| match definition.op() {
            Some(Op::Function) => reader.declare_function(id),
            Some(Op::Variable | Op::UntypedVariableKHR) => reader.declare_variable(definition),
            _ => reader.constant(definition).and_then(|value| reader.checked(definition, value)),
        })?;
        self.globals.insert(id, value);
        Ok(value)
    }

    pub fn values(&mut self, ids: &[Id]) -> Result<Vec<Value>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// The values of an instruction's first `N` operands.
    pub fn operands<const N: usize>(&mut self, instruction: &Instruction) -> Result<[Value; N]> {
        let values = self.values(&instruction.first::<N>()?)?;
        Ok(std::array::from_fn(|index| values[index]))
    }

    pub fn integer(&mut self, id: Id) -> Result<u64> {
        self.value(id)?.as_int().ok_or_else(|| format!("%{id} is not an integer constant"))
    }

    /// Checks that `value` can be the result of `instruction`.
    pub fn checked(&mut self, instruction: &Instruction, value: Value) -> Result<Value> {
        require(value.ty() == self.ty(instruction.result_type)?, "the result has the wrong type")?;
        self.measure(value)?;
        Ok(value)
    }

    /// The recursion is shallow, since the parts that an earlier instruction made have been measured.
    fn measure(&mut self, value: Value) -> Result<Extent> {
        if let Some(&extent) = self.constant_extents.get(&value) {
            return Ok(extent);
        }
        let parts = value.constant_parts();
        if parts.is_empty() {
            return Ok(Extent::default());
        }
        let extent =
            Extent::around(parts.into_iter().map(|part| self.measure(part)).collect::<Result<Vec<_>>>()?)?;
        self.constant_extents.insert(value, extent);
        Ok(extent)
    }
}
