//! Describes entry points with the metadata that Clang gives OpenCL C's kernels.

use rspirv::spirv::{Decoration, Dim, ExecutionMode, FunctionParameterAttribute as Kind, Op};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::binary::{self, Id, Instruction};
use crate::instructions::number_name;
use crate::ir::{Float, Function, Metadata, Place};
use crate::outline::EntryPoint;
use crate::reader::Reader;

/// How many levels of pointers and arrays the name of a type shows.
const MAX_NAME_DEPTH: u32 = 8;

/// Splits a list such as `int,pair<int,int>,`, in which a comma follows each item.
fn items(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends_item = |character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == ',' && depth == 0
    };
    list.split_terminator(ends_item).collect()
}

impl Reader<'_> {
    /// The name of an execution mode of `function` that asks for arithmetic which ncpu lacks.
    pub fn lacking_mode(&self, function: Id) -> Option<String> {
        use ExecutionMode::*;
        let modes = self.outline.modes.get(&function)?.iter();
        modes.filter_map(|mode| ExecutionMode::from_u32(mode.operands[1])).find_map(|mode| {
            let rounds = matches!(mode, RoundingModeRTZ | RoundingModeRTPINTEL | RoundingModeRTNINTEL);
            (rounds || matches!(mode, DenormFlushToZero | FloatingPointModeALTINTEL))
                .then(|| format!("{mode:?}"))
        })
    }

    pub fn describe_kernels(&mut self) -> Result {
        // Producers keep the source's spelling of types in strings such as `kernel_arg_type.NAME.int,float*,`.
        let mut spellings = FxHashMap::default();
        for string in self.outline.globals.iter().filter(|global| global.is(Op::String)) {
            let text = binary::string(&string.operands)?.0;
            if let Some((key, list)) = text.rsplit_once('.').filter(|_| text.starts_with("kernel_arg_type")) {
                spellings.insert(key.to_owned(), list.to_owned());
            }
        }
        for entry in &self.outline.entry_points {
            let kernel = self.kernel(entry)?;
            self.describe_parameters(kernel, entry, &spellings)?;
            if self.outline.has_even_groups {
                kernel.add_attribute(Place::Whole, self.ir.text_attribute("uniform-work-group-size", "true"));
            }
            for mode in self.outline.modes.get(&entry.function).into_iter().flatten() {
                self.budget.spend(1)?;
                self.describe_mode(kernel, mode).map_err(|cause| mode.blame(cause))?;
            }
        }
        Ok(())
    }

    /// A function that is an entry point under several names gets a caller for each further one.
    fn kernel(&mut self, entry: &EntryPoint) -> Result<Function> {
        let ir = self.ir;
        let function = self.value(entry.function)?.as_function().ok_or("an entry point is no function")?;
        if self.symbols.kernel_names[&entry.function] == entry.name {
            return Ok(function);
        }
        let caller = ir.add_function(function.signature())?;
        caller.make_kernel();
        self.symbols.publish(*caller, entry.name.clone(), true)?;
        ir.move_to_end(ir.add_block(caller));
        let call = ir.call(function.signature(), *function, &caller.parameters())?;
        ir.leave(None);
        for target in [*caller, call] {
            self.add_attributes(target, &self.symbols.call_attributes[&entry.function])?;
        }
        Ok(caller)
    }

    /// `ContractionOff` needs nothing, since only an operation whose own flags allow it is ever contracted.
    fn describe_mode(&mut self, kernel: Function, instruction: &Instruction) -> Result {
        use ExecutionMode::*;
        let ir = self.ir;
        let ([_, mode], operands) = instruction.split()?;
        let (kind, count) = match ExecutionMode::from_u32(mode) {
            Some(LocalSize | LocalSizeId) => ("reqd_work_group_size", 3),
            Some(LocalSizeHint | LocalSizeHintId) => ("work_group_size_hint", 3),
            Some(SubgroupSize) => ("intel_reqd_sub_group_size", 1),
            Some(VecTypeHint) => return self.describe_hinted_type(kernel, instruction.first::<3>()?[2]),
            Some(Initializer | Finalizer) => return Err("ncpu runs no initializers or finalizers".to_owned()),
            _ => return Ok(()),
        };
        let mut numbers = Vec::new();
        for &word in operands.get(..count).ok_or("an operand is missing")? {
            let number = if instruction.is(Op::ExecutionModeId) { self.integer(word)? } else { word.into() };
            numbers.push(ir.number(number.try_into().map_err(|_| "the size is too large")?));
        }
        ir.attach(*kernel, kind, &numbers);
        Ok(())
    }

    fn describe_hinted_type(&self, kernel: Function, hint: u32) -> Result {
        let ir = self.ir;
        let scalar = match hint & 0xffff {
            code @ 0..=3 => ir.int(8 << code)?,
            code @ 4..=6 => ir.float([Float::Half, Float::Single, Float::Double][code as usize - 4]),
            _ => return Err("the hinted type is unknown".to_owned()),
        };
        let ty = if hint >> 16 > 1 { scalar.vector(hint >> 16)? } else { scalar };
        // SPIR-V does not say whether an integer is signed.
        ir.attach(*kernel, "vec_type_hint", &[ty.undefined()?.as_metadata(), ir.number(1)]);
        Ok(())
    }

    fn describe_parameters(
        &mut self,
        kernel: Function,
        entry: &EntryPoint,
        spellings: &FxHashMap<String, String>,
    ) -> Result {
        let (outline, ir) = (self.outline, self.ir);
        let parameters = &outline.function(entry.function)?.parameters;
        let spaces = kernel.parameters().into_iter().map(|value| ir.number(value.ty().space().unwrap_or(0)));
        ir.attach(*kernel, "kernel_arg_addr_space", &Vec::from_iter(spaces));

        let mut rows = Vec::new();
        for parameter in parameters {
            let row = [
                self.parameter_type(parameter)?,
                self.qualifiers(parameter),
                outline.name(parameter.id).to_owned(),
            ];
            let steps = row.iter().map(String::len).sum::<usize>() + outline.decoration_count(parameter.id);
            self.budget.spend(steps as u64 / 8 + 1)?;
            rows.push(row);
        }
        for (column, kind) in
            ["kernel_arg_type", "kernel_arg_type_qual", "kernel_arg_name"].into_iter().enumerate()
        {
            let spelled = spellings.get(&format!("{kind}.{}", entry.name)).map(|list| items(list));
            let texts = spelled.filter(|texts| texts.len() == rows.len());
            let texts = texts.unwrap_or_else(|| rows.iter().map(|row| row[column].as_str()).collect());
            ir.attach(*kernel, kind, &texts.into_iter().map(|text| ir.text(text)).collect::<Vec<Metadata>>());
        }
        Ok(())
    }

    fn qualifiers(&self, parameter: &Instruction) -> String {
        let has = |decoration| self.outline.has(parameter.id, decoration);
        let words = [
            ("restrict", self.has_attribute(parameter.id, Kind::NoAlias) || has(Decoration::Restrict)),
            ("volatile", has(Decoration::Volatile)),
        ];
        Vec::from_iter(words.into_iter().filter_map(|(word, is_given)| is_given.then_some(word))).join(" ")
    }

    fn parameter_type(&mut self, parameter: &Instruction) -> Result<String> {
        let ty = match self.has_attribute(parameter.id, Kind::ByVal) {
            true => self.pointee_id(parameter.result_type)?.unwrap_or(parameter.result_type),
            false => parameter.result_type,
        };
        let name = self.type_name(ty, MAX_NAME_DEPTH)?;
        let is_unsigned = self.has_attribute(parameter.id, Kind::Zext)
            && matches!(&*name, "char" | "short" | "int" | "long");
        Ok(if is_unsigned { format!("u{name}") } else { name })
    }

    /// The nearest that OpenCL C has to a type.
    fn type_name(&mut self, id: Id, depth: u32) -> Result<String> {
        let (definition, ty) = (self.outline.definition(id)?, self.ty(id)?);
        Ok(match (definition.op(), definition.operands.as_slice()) {
            _ if depth == 0 => "void".to_owned(),
            (Some(Op::TypePointer), &[_, pointee]) => self.type_name(pointee, depth - 1)? + "*",
            (Some(Op::TypeUntypedPointerKHR), _) => "void*".to_owned(),
            (Some(Op::TypeArray), &[element, _]) => {
                format!("{}[{}]", self.type_name(element, depth - 1)?, ty.length().unwrap_or(0))
            }
            (Some(Op::TypeStruct | Op::TypeOpaque), _) => match self.outline.name(id).split_once('.') {
                Some((keyword @ ("struct" | "union" | "class"), name)) => format!("{keyword} {name}"),
                _ => format!("struct {}", self.outline.name(id)).trim_end().to_owned(),
            },
            (Some(Op::TypeImage), &[_, dimension, depth, arrayed, ..]) => {
                let shape = match Dim::from_u32(dimension) {
                    Some(Dim::DimBuffer) => "1d_buffer".to_owned(),
                    _ => format!("{}d", dimension.saturating_add(1)),
                };
                let part = |flag, text| if flag == 1 { text } else { "" };
                format!("image{shape}{}{}_t", part(arrayed, "_array"), part(depth, "_depth"))
            }
            (Some(Op::TypeSampler), _) => "sampler_t".to_owned(),
            (Some(Op::TypeBool), _) => "bool".to_owned(),
            _ => number_name(ty).unwrap_or_else(|| "void".to_owned()),
        })
    }
}
