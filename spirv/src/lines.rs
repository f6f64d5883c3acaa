//! Source lines, from `OpLine` and from the extended instructions for debuggers.
//!
//! The result is a line table, as from Clang's `-gline-tables-only`: a lexical block counts as its function, and
//! inlined calls are kept. Debug information that makes no sense is passed over, since the program is whole
//! without it.

use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::binary::{self, Id, Instruction};
use crate::budget::{Budget, MAX_DEPTH};
use crate::ir::{self, DebugBuilder, File, Ir, Location, Subprogram};
use crate::outline::{Function, Outline, Set};

/// An extended instruction of debug information. The sets agree on the numbers and operands that are read here.
#[derive(Clone, Copy)]
struct Record<'a> {
    kind: Debug,
    set: Set,
    operands: &'a [u32],
}

#[derive(Clone, Copy)]
struct Line {
    /// An `OpString` or a `DebugSource`.
    file: Id,
    position: [u32; 2],
}

/// The function in whose text the instructions are, and the call by which it was inlined.
type Frame = (Subprogram, Option<Location>);

pub struct Lines<'a> {
    outline: &'a Outline<'a>,
    ir: &'a Ir<'a>,
    budget: &'a Budget,
    builder: Option<DebugBuilder<'a>>,
    files: FxHashMap<Id, File>,
    /// The `DebugFunction` of each function.
    descriptions: FxHashMap<Id, Id>,
    /// The subprogram of each `DebugFunction` that was inlined.
    inlined: FxHashMap<Id, Subprogram>,
    /// The rest is about the function that is being read.
    own: Option<Subprogram>,
    calls: FxHashMap<Id, Location>,
    frame: Option<Frame>,
    line: Option<Line>,
}

impl<'a> Lines<'a> {
    pub fn new(outline: &'a Outline<'a>, ir: &'a Ir<'a>, budget: &'a Budget) -> Self {
        let (files, descriptions, inlined, calls) = Default::default();
        let mut lines = Self {
            outline,
            ir,
            budget,
            builder: None,
            files,
            descriptions,
            inlined,
            own: None,
            calls,
            frame: None,
            line: None,
        };
        let inside =
            outline.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| block.body);
        for instruction in outline.globals.iter().copied().chain(inside) {
            match lines.record(instruction) {
                Some(Record {
                    kind: Debug::DebugFunctionDefinition,
                    operands: &[description, function, ..],
                    ..
                }) => {
                    lines.descriptions.insert(function, description);
                }
                Some(Record { kind: Debug::DebugFunction, set: Set::Debug, operands }) => {
                    lines.descriptions.extend(operands.get(9).map(|&function| (function, instruction.id)));
                }
                _ => {}
            }
        }
        lines
    }

    fn record(&self, instruction: &'a Instruction) -> Option<Record<'a>> {
        let set =
            self.outline.set_of(instruction).filter(|set| matches!(set, Set::Debug | Set::ShaderDebug))?;
        let ([_, number], operands) = instruction.split().ok()?;
        Some(Record { kind: Debug::from_u32(number)?, set, operands })
    }

    fn record_of(&self, id: Id) -> Option<Record<'a>> {
        self.record(self.outline.definition(id).ok()?)
    }

    fn number(&self, record: Record, index: usize) -> u32 {
        let word = record.operands.get(index).copied();
        let constant = |id| self.outline.definition(id).ok().filter(|found| found.is(Op::Constant));
        let number = match record.set {
            Set::Debug => word,
            _ => word.and_then(constant).and_then(|constant| constant.operands.first().copied()),
        };
        number.unwrap_or(0)
    }

    fn text(&self, id: Id) -> Result<String> {
        let Some(string) = self.outline.definition(id).ok().filter(|found| found.is(Op::String)) else {
            return Ok(String::new());
        };
        self.budget.spend(string.operands.len() as u64 / 8)?;
        Ok(binary::string(&string.operands)?.0)
    }

    fn file(&mut self, id: Id) -> Result<(&DebugBuilder<'a>, File)> {
        let known = self.files.get(&id).copied();
        let path = match known {
            Some(_) => String::new(),
            None => self
                .text(self.record_of(id).and_then(|source| source.operands.first().copied()).unwrap_or(id))?,
        };
        let builder = self.builder.get_or_insert_with(|| DebugBuilder::new(self.ir, &path));
        Ok((builder, *self.files.entry(id).or_insert_with(|| builder.file(&path))))
    }

    /// The `DebugFunction` around a scope.
    fn enclosing(&self, mut scope: Id) -> Option<(Id, Record<'a>)> {
        for _ in 0..MAX_DEPTH {
            let record = self.record_of(scope)?;
            scope = *record.operands.get(match record.kind {
                Debug::DebugFunction => return Some((scope, record)),
                Debug::DebugLexicalBlock => 3,
                Debug::DebugLexicalBlockDiscriminator => 2,
                Debug::DebugTypeTemplate => 0,
                _ => return None,
            })?;
        }
        None
    }

    fn subprogram(&mut self, description: Record) -> Result<Option<Subprogram>> {
        let &[name, _, source, ..] = description.operands else { return Ok(None) };
        let (name, line) = (self.text(name)?, self.number(description, 3));
        let (builder, file) = self.file(source)?;
        Ok(Some(builder.subprogram(&name, file, line)))
    }

    fn line_of(&self, instruction: &'a Instruction) -> Option<Line> {
        if let (Some(Op::Line), &[file, line, column]) = (instruction.op(), instruction.operands.as_slice()) {
            return Some(Line { file, position: [line, column] });
        }
        let record = self.record(instruction).filter(|record| record.kind == Debug::DebugLine)?;
        Some(Line {
            file: *record.operands.first()?,
            position: [1, 3].map(|index| self.number(record, index)),
        })
    }

    pub fn enter_function(&mut self, source: &'a Function<'a>, function: ir::Function) -> Result {
        let description = self.descriptions.get(&source.head.id).and_then(|&id| self.enclosing(id));
        let mut instructions = source.blocks.iter().flat_map(|block| block.body);
        self.own = match (description, instructions.find_map(|instruction| self.line_of(instruction))) {
            (Some((_, description)), _) => self.subprogram(description)?,
            (None, Some(first)) => {
                let name = self.outline.name(source.head.id);
                let (builder, file) = self.file(first.file)?;
                Some(builder.subprogram(name, file, first.position[0]))
            }
            (None, None) => None,
        };
        self.own.into_iter().for_each(|own| function.set_subprogram(own));
        self.calls = FxHashMap::default();
        self.enter_block();
        Ok(())
    }

    /// Lines and scopes end with their block. LLVM needs a location on each call, so line 0 stands for none.
    pub fn enter_block(&mut self) {
        (self.frame, self.line) = (None, None);
        let unknown = self
            .builder
            .as_ref()
            .zip(self.own)
            .map(|(builder, own)| builder.location(own, None, [0, 0], None));
        self.ir.set_location(unknown);
    }

    /// Takes note of an instruction that may change the place of those after it.
    pub fn follow(&mut self, instruction: &'a Instruction) -> Result {
        let Some(own) = self.own else { return Ok(()) };
        match (self.line_of(instruction), self.record(instruction)) {
            (Some(line), _) => self.line = Some(line),
            (_, Some(Record { kind: Debug::DebugScope, operands: &[scope, ref call @ ..], .. })) => {
                self.frame = Some(self.frame_of(own, scope, call.first().copied(), MAX_DEPTH)?);
            }
            (_, Some(Record { kind: Debug::DebugNoScope, .. })) => self.frame = None,
            (_, Some(Record { kind: Debug::DebugNoLine, .. })) => self.line = None,
            _ if instruction.is(Op::NoLine) => self.line = None,
            _ => return Ok(()),
        }
        let (subprogram, call) = self.frame.unwrap_or((own, None));
        let file = self.line.map(|line| self.file(line.file).map(|(_, file)| file)).transpose()?;
        let position = self.line.map_or([0, 0], |line| line.position);
        self.ir.set_location(
            self.builder.as_ref().map(|builder| builder.location(subprogram, file, position, call)),
        );
        Ok(())
    }

    /// The outermost frame is the function's own whatever the input says, as LLVM demands.
    fn frame_of(&mut self, own: Subprogram, scope: Id, call: Option<Id>, depth: u32) -> Result<Frame> {
        let (Some(call), Some((id, description)), 1..) = (call, self.enclosing(scope), depth) else {
            return Ok((own, None));
        };
        let subprogram = match self.inlined.get(&id) {
            Some(&known) => Some(known),
            None => self.subprogram(description)?,
        };
        let Some(subprogram) = subprogram else { return Ok((own, None)) };
        self.inlined.insert(id, subprogram);
        Ok(self.call(own, call, depth)?.map_or((own, None), |call| (subprogram, Some(call))))
    }

    /// The location that a `DebugInlinedAt` gives.
    fn call(&mut self, own: Subprogram, id: Id, depth: u32) -> Result<Option<Location>> {
        if let Some(&known) = self.calls.get(&id) {
            return Ok(Some(known));
        }
        self.budget.spend(1)?;
        let Some(record) = self.record_of(id).filter(|record| record.kind == Debug::DebugInlinedAt) else {
            return Ok(None);
        };
        // Version 200 of the set has a column after the line.
        let has_column = record.set == Set::ShaderDebug
            && record.operands.get(1).is_some_and(|&id| self.record_of(id).is_none());
        let position = [self.number(record, 0), if has_column { self.number(record, 1) } else { 0 }];
        let Some(&[scope, ref outer @ ..]) = record.operands.get(1 + usize::from(has_column)..) else {
            return Ok(None);
        };
        let (subprogram, outer) = self.frame_of(own, scope, outer.first().copied(), depth - 1)?;
        let location =
            self.builder.as_ref().map(|builder| builder.location(subprogram, None, position, outer));
        self.calls.extend(location.map(|location| (id, location)));
        Ok(location)
    }
}
