//! Sorts a module's instructions by what they describe, so that the rest of the reader can look them up.

use rspirv::spirv::{
    AddressingModel, Decoration, ExecutionModel, LinkageType, MemoryModel, Op, SourceLanguage,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::binary::{self, Id, Instruction};
use crate::budget::Budget;
use crate::{Result, require};

/// An extended instruction set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Set {
    OpenCl,
    /// Debug information whose numbers are literals.
    Debug,
    /// Debug information whose numbers are constants.
    ShaderDebug,
    NonSemantic,
    Unknown,
}

pub struct EntryPoint {
    pub name: String,
    pub function: Id,
}

pub struct Function<'a> {
    pub head: &'a Instruction,
    pub parameters: Vec<&'a Instruction>,
    /// Empty for a declaration.
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub label: Id,
    /// Ends with the terminator.
    pub body: &'a [Instruction],
}

#[derive(Default)]
pub struct Outline<'a> {
    definitions: FxHashMap<Id, &'a Instruction>,
    sets: FxHashMap<Id, Set>,
    /// Each is the decoration's number and its operands.
    decorations: FxHashMap<Id, Vec<&'a [u32]>>,
    /// The structure, the member and the offset.
    pub member_offsets: Vec<[u32; 3]>,
    pub names: FxHashMap<Id, String>,
    pub entry_points: Vec<EntryPoint>,
    pub modes: FxHashMap<Id, Vec<&'a Instruction>>,
    /// All that has an id and is outside functions.
    pub globals: Vec<&'a Instruction>,
    pub functions: Vec<Function<'a>>,
    function_positions: FxHashMap<Id, usize>,
    /// Whether its source is in a language whose work-groups divide the range: SYCL, or OpenCL C before 2.0.
    pub has_even_groups: bool,
    has_memory_model: bool,
}

impl<'a> Outline<'a> {
    pub fn new(instructions: &'a [Instruction], budget: &Budget) -> Result<Self> {
        let mut outline = Self::default();
        for instruction in instructions.iter().filter(|instruction| instruction.id != 0) {
            if outline.definitions.insert(instruction.id, instruction).is_some() {
                return Err(format!("%{} is defined twice", instruction.id));
            }
        }
        let mut rest = instructions;
        while let Some(first) = rest.split_off_first() {
            let added = if first.is(Op::Function) {
                let end = rest.iter().position(|instruction| instruction.is(Op::FunctionEnd));
                let (inside, after) = rest.split_at(end.ok_or("it is cut short inside a function")?);
                rest = &after[1..];
                outline.add_function(first, inside)
            } else {
                outline.add_global(first, budget)
            };
            added.map_err(|cause| first.blame(cause))?;
        }
        require(outline.has_memory_model, "it has no OpMemoryModel")?;
        let is_even = |source: &Instruction| match source.operands[..] {
            [language, version, ..] if language == SourceLanguage::OpenCL_C as u32 => version < 200_000,
            _ => source.operands.first() == Some(&(SourceLanguage::OpenCL_CPP as u32)),
        };
        outline.has_even_groups = instructions.iter().filter(|source| source.is(Op::Source)).any(is_even);
        outline.unwrap_kernels(budget)?;
        Ok(outline)
    }

    pub fn definition(&self, id: Id) -> Result<&'a Instruction> {
        self.definitions.get(&id).copied().ok_or_else(|| format!("%{id} is not defined"))
    }

    pub fn function(&self, id: Id) -> Result<&Function<'a>> {
        let position = self.function_positions.get(&id).ok_or_else(|| format!("%{id} is not a function"))?;
        Ok(&self.functions[*position])
    }

    pub fn name(&self, id: Id) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    /// The operands of each decoration with this number.
    pub fn decorations(&self, id: Id, number: u32) -> impl Iterator<Item = &'a [u32]> {
        self.decorations.get(&id).into_iter().flatten().filter_map(move |words| words.strip_prefix(&[number]))
    }

    pub fn decoration_count(&self, id: Id) -> usize {
        self.decorations.get(&id).map_or(0, Vec::len)
    }

    pub fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.decorations(id, decoration as u32).next().is_some()
    }

    /// The first operand of a decoration.
    pub fn decoration(&self, id: Id, decoration: Decoration) -> Option<u32> {
        self.decorations(id, decoration as u32).next()?.first().copied()
    }

    pub fn linkage(&self, id: Id) -> Result<Option<(String, LinkageType)>> {
        let Some(words) = self.decorations(id, Decoration::LinkageAttributes as u32).next() else {
            return Ok(None);
        };
        let (name, rest) = binary::string(words)?;
        let kind = rest.first().copied().and_then(LinkageType::from_u32).ok_or("the linkage is unknown")?;
        Ok(Some((name, kind)))
    }

    /// The set of an extended instruction, and `None` for any other instruction.
    pub fn set_of(&self, instruction: &Instruction) -> Option<Set> {
        let is_extended = instruction.is(Op::ExtInst) || instruction.is(Op::ExtInstWithForwardRefsKHR);
        self.sets.get(instruction.operands.first().filter(|_| is_extended)?).copied()
    }

    /// Whether the program would mean the same without this instruction.
    pub fn is_remark(&self, instruction: &Instruction) -> bool {
        matches!(instruction.op(), Some(Op::Nop | Op::Line | Op::NoLine))
            || matches!(self.set_of(instruction), Some(Set::Debug | Set::ShaderDebug | Set::NonSemantic))
    }

    fn add_global(&mut self, instruction: &'a Instruction, budget: &Budget) -> Result {
        match instruction.op() {
            Some(Op::MemoryModel) => {
                let [addressing, memory] = instruction.first()?;
                require(addressing != AddressingModel::Physical32 as u32, "it is 32-bit device code")?;
                let is_opencl =
                    addressing == AddressingModel::Physical64 as u32 && memory == MemoryModel::OpenCL as u32;
                require(is_opencl, "the model is not Physical64 OpenCL")?;
                self.has_memory_model = true;
            }
            Some(Op::EntryPoint) => {
                let ([model, function], rest) = instruction.split()?;
                require(model == ExecutionModel::Kernel as u32, "the entry point is a shader, not a kernel")?;
                self.entry_points.push(EntryPoint { name: binary::string(rest)?.0, function });
            }
            Some(Op::ExecutionMode | Op::ExecutionModeId) => {
                let [function, _] = instruction.first()?;
                self.modes.entry(function).or_default().push(instruction);
            }
            Some(Op::ExtInstImport) => {
                let set = match binary::string(&instruction.operands)?.0.as_str() {
                    "OpenCL.std" => Set::OpenCl,
                    "OpenCL.DebugInfo.100" | "SPIRV.debug" => Set::Debug,
                    name if name.starts_with("NonSemantic.Shader.DebugInfo.") => Set::ShaderDebug,
                    name if name.starts_with("NonSemantic.") || name == "DebugInfo" => Set::NonSemantic,
                    _ => Set::Unknown,
                };
                self.sets.insert(instruction.id, set);
            }
            Some(Op::Name) => {
                let ([target], rest) = instruction.split()?;
                self.names.insert(target, binary::string(rest)?.0);
            }
            Some(Op::Decorate | Op::DecorateId | Op::DecorateString) => {
                let ([target], decoration) = instruction.split()?;
                self.decorations.entry(target).or_default().push(decoration);
            }
            Some(Op::GroupDecorate) => {
                let ([group], targets) = instruction.split()?;
                targets.iter().try_for_each(|&target| self.copy_decorations(group, target, budget))?;
            }
            Some(Op::MemberDecorate) => {
                if let [structure, member, number, offset] = *instruction.operands
                    && number == Decoration::Offset as u32
                {
                    self.member_offsets.push([structure, member, offset]);
                }
            }
            Some(Op::GroupMemberDecorate) => {
                let ([group], members) = instruction.split()?;
                budget.spend(self.decoration_count(group) as u64)?;
                if let Some(offset) = self.decoration(group, Decoration::Offset) {
                    let members = members.as_chunks().0.iter();
                    self.member_offsets
                        .extend(members.map(|&[structure, member]| [structure, member, offset]));
                }
            }
            Some(Op::TypeForwardPointer) => _ = self.definition(instruction.first::<1>()?[0])?,
            Some(op) if only_informs(op) => {}
            _ if instruction.id != 0 => self.globals.push(instruction),
            _ => return Err("the instruction is unknown, or belongs in a function".to_owned()),
        }
        Ok(())
    }

    fn copy_decorations(&mut self, from: Id, to: Id, budget: &Budget) -> Result {
        let copies = self.decorations.get(&from).cloned().unwrap_or_default();
        budget.spend(copies.iter().map(|words| words.len() as u64 + 1).sum())?;
        self.decorations.entry(to).or_default().extend(copies);
        Ok(())
    }

    fn add_function(&mut self, head: &'a Instruction, inside: &'a [Instruction]) -> Result {
        let mut function = Function { head, parameters: Vec::new(), blocks: Vec::new() };
        let mut rest = inside;
        while let Some(first) = rest.split_off_first() {
            if first.is(Op::Label) {
                let end = rest.iter().position(|instruction| instruction.op().is_some_and(ends_block));
                let (body, after) = rest.split_at(end.ok_or("a block has no end")? + 1);
                require(!body.iter().any(|instruction| instruction.is(Op::Label)), "a block has no end")?;
                function.blocks.push(Block { label: first.id, body });
                rest = after;
            } else if first.is(Op::FunctionParameter) && function.blocks.is_empty() {
                function.parameters.push(first);
            } else if !self.is_remark(first) {
                return Err(first.blame("the instruction is outside any block".to_owned()));
            }
        }
        self.function_positions.insert(head.id, self.functions.len());
        self.functions.push(function);
        Ok(())
    }

    /// SPIR-V cannot call an entry point, so producers write each kernel as a function and an entry point of the
    /// same name that calls it. This makes the function the kernel, which saves a copy of its arguments.
    fn unwrap_kernels(&mut self, budget: &Budget) -> Result {
        let mut entered = FxHashSet::from_iter(self.entry_points.iter().map(|entry| entry.function));
        if entered.len() < self.entry_points.len() {
            return Ok(());
        }
        let mut wrappers = FxHashSet::default();
        for index in 0..self.entry_points.len() {
            let EntryPoint { name, function: outer } = &self.entry_points[index];
            let wrapper = self.function(*outer)?;
            let Some(inner) = self.wrapped_by(wrapper) else { continue };
            let (outer, id) = (*outer, inner.head.id);
            budget.spend(
                self.decorations.get(&id).into_iter().flatten().map(|words| words.len() as u64).sum(),
            )?;
            let is_namesake = self.linkage(id)?.map_or(self.name(id) == name, |(linked, _)| linked == *name);
            if !is_namesake || !entered.insert(id) {
                continue;
            }
            let pairs = wrapper.parameters.iter().zip(&inner.parameters).map(|(from, to)| (from.id, to.id));
            for (from, to) in Vec::from_iter(pairs) {
                self.copy_decorations(from, to, budget)?;
            }
            let modes = self.modes.remove(&outer).unwrap_or_default();
            self.modes.insert(id, modes);
            self.entry_points[index].function = id;
            wrappers.insert(outer);
        }
        self.functions.retain(|function| !wrappers.contains(&function.head.id));
        self.function_positions = self.functions.iter().map(|function| function.head.id).zip(0..).collect();
        Ok(())
    }

    /// The function to which `wrapper` hands its parameters, if it does nothing else.
    fn wrapped_by(&self, wrapper: &Function) -> Option<&Function<'a>> {
        let [block] = wrapper.blocks.as_slice() else { return None };
        let work = Vec::from_iter(block.body.iter().filter(|instruction| !self.is_remark(instruction)));
        let [call, end] = work[..] else { return None };
        let ([callee], arguments) = call.split().ok()?;
        let inner = self.function(callee).ok()?;
        let forwards = call.is(Op::FunctionCall)
            && end.is(Op::Return)
            && arguments.iter().copied().eq(wrapper.parameters.iter().map(|parameter| parameter.id))
            && inner.head.operands.get(1) == wrapper.head.operands.get(1);
        (forwards && !inner.blocks.is_empty()).then_some(inner)
    }
}

fn ends_block(op: Op) -> bool {
    use Op::*;
    matches!(op, Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable)
}

/// Whether an instruction outside functions can be passed over.
fn only_informs(op: Op) -> bool {
    use Op::*;
    matches!(op, Nop | Capability | Extension | Source | SourceContinued | SourceExtension | ModuleProcessed)
        || matches!(op, Line | NoLine | MemberName | MemberDecorateString | DecorationGroup)
}
