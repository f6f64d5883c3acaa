//! Variables, addresses, and the accesses that are not atomic.

use ncpu_llvm_versions::{LIFETIME_TAKES_SIZE, MASKED_ACCESS_TAKES_ALIGNMENT};
use rspirv::spirv::{Decoration, MemoryAccess, Op, StorageClass};

use crate::binary::{Id, Instruction};
use crate::ir::Opcode::*;
use crate::ir::{Metadata, Place, Type, Value};
use crate::reader::Reader;
use crate::state::Lifetimes;
use crate::types::PRIVATE_SPACE;
use crate::{Result, require};

impl Lifetimes {
    /// LLVM can mark only a whole variable. If one start were left out, the variable would seem dead after it, so
    /// a function keeps all of its markers or none.
    pub fn finish(self) {
        if self.has_gap {
            self.markers.into_iter().for_each(Value::erase);
        }
    }
}

/// What the memory operands of an instruction say about one pointer.
#[derive(Clone, Default)]
struct Access {
    is_volatile: bool,
    alignment: Option<u32>,
    metadata: Vec<(&'static str, Metadata)>,
}

impl Reader<'_> {
    /// A pointer that is derived from `source` leads to the same kind of memory.
    pub fn inherit_access(&mut self, derived: &Instruction, source: Id) {
        let is_volatile = self.is_volatile(source);
        if let Some(body) = &mut self.body {
            body.volatile.extend(is_volatile.then_some(derived.id));
            body.packed.extend(body.packed.contains(&source).then_some(derived.id));
        }
    }

    fn is_volatile(&self, pointer: Id) -> bool {
        self.symbols.volatile.contains(&pointer)
            || self.body.as_ref().is_some_and(|body| body.volatile.contains(&pointer))
    }

    /// Takes one set of memory operands off `words`.
    fn access(&mut self, words: &mut &[u32]) -> Result<Access> {
        let mask = MemoryAccess::from_bits(words.split_off_first().copied().unwrap_or(0));
        let mask = mask.ok_or("a memory operand is unknown")?;
        let mut operand = |flag| match mask.contains(flag) {
            true => words.split_off_first().copied().map(Some).ok_or("an operand is missing"),
            false => Ok(None),
        };
        let alignment = operand(MemoryAccess::ALIGNED)?.filter(|&bytes| bytes != 0);
        let needs_vulkan = MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
        require(!mask.intersects(needs_vulkan), "a memory operand needs Vulkan's memory model")?;
        let mut metadata = Vec::new();
        for (flag, kind) in [
            (MemoryAccess::ALIAS_SCOPE_INTEL_MASK, "alias.scope"),
            (MemoryAccess::NO_ALIAS_INTEL_MASK, "noalias"),
        ] {
            if let Some(list) = operand(flag)? {
                metadata.push((kind, self.alias_node(list, Op::AliasScopeListDeclINTEL)?));
            }
        }
        if mask.contains(MemoryAccess::NONTEMPORAL) {
            metadata.push(("nontemporal", self.ir.node(&[self.ir.number(1)])));
        }
        Ok(Access { is_volatile: mask.contains(MemoryAccess::VOLATILE), alignment, metadata })
    }

    /// The node for a list of scopes, a scope or a domain.
    fn alias_node(&mut self, id: Id, kind: Op) -> Result<Metadata> {
        let (definition, ir) = (self.outline.definition(id)?, self.ir);
        require(definition.is(kind), "an alias scope is malformed")?;
        if let Some(&node) = self.alias_nodes.get(&id) {
            return Ok(node);
        }
        let node = match kind {
            Op::AliasScopeListDeclINTEL => {
                let scopes =
                    definition.operands.iter().map(|&scope| self.alias_node(scope, Op::AliasScopeDeclINTEL));
                ir.node(&scopes.collect::<Result<Vec<_>>>()?)
            }
            Op::AliasScopeDeclINTEL => {
                ir.distinct_node(&[self.alias_node(definition.first::<1>()?[0], Op::AliasDomainDeclINTEL)?])
            }
            _ => ir.distinct_node(&[]),
        };
        self.alias_nodes.insert(id, node);
        Ok(node)
    }

    fn alignment(&mut self, access: &Access, pointer: Id, ty: Type) -> Result<u32> {
        match access.alignment {
            Some(bytes) => Ok(bytes),
            None if self.body()?.packed.contains(&pointer) => Ok(1),
            None => self.ir.alignment(ty),
        }
    }

    fn annotate(&mut self, made: Value, access: &Access, pointer: Id, ty: Type) -> Result {
        access.metadata.iter().for_each(|&(kind, node)| self.ir.attach_node(made, kind, node));
        made.set_alignment(self.alignment(access, pointer, ty)?)
    }

    fn finish_variable(&mut self, instruction: &Instruction, room: Value, ty: Type) -> Result<Value> {
        // An access without an alignment of its own assumes that of the type.
        room.set_alignment(
            self.declared_alignment(instruction.id)?.unwrap_or(1).max(self.ir.alignment(ty)?),
        )?;
        room.set_name(self.outline.name(instruction.id));
        if self.outline.has(instruction.id, Decoration::Volatile) {
            self.body()?.volatile.insert(instruction.id);
        }
        self.ir.cast(LLVMAddrSpaceCast, room, self.ty(instruction.result_type)?)
    }
}

pub fn variable(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    require(
        instruction.first()? == [StorageClass::Function as u32],
        "the variable belongs outside functions",
    )?;
    let ((ty, initializer), ir) = (reader.contents(instruction)?, reader.ir);
    let room = ir.in_block(reader.body()?.prologue, || ir.alloca(ty, None))?;
    if let Some(initializer) = initializer {
        let value = reader.value(initializer)?;
        require(value.ty() == ty, "the initializer has the wrong type")?;
        ir.store(value, room, false)?;
    }
    reader.finish_variable(instruction, room, ty)
}

pub fn variable_length_array(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let (element, length) = match instruction.is(Op::VariableLengthArrayINTEL) {
        true => (reader.pointee(instruction.result_type)?, instruction.first::<1>()?[0]),
        false => instruction.first().and_then(|[element, length]| Ok((reader.ty(element)?, length)))?,
    };
    let room = reader.ir.alloca(element, Some(reader.value(length)?))?;
    reader.finish_variable(instruction, room, element)
}

pub fn save_stack(reader: &mut Reader, _: &Instruction) -> Result<Value> {
    reader.ir.intrinsic("llvm.stacksave", &[reader.ir.pointer(PRIVATE_SPACE)], &[])
}

pub fn restore_stack(reader: &mut Reader, instruction: &Instruction) -> Result {
    let saved = reader.operands::<1>(instruction)?;
    reader.ir.intrinsic("llvm.stackrestore", &[reader.ir.pointer(PRIVATE_SPACE)], &saved).map(drop)
}

pub fn lifetime(reader: &mut Reader, instruction: &Instruction) -> Result {
    let ([pointer, bytes], ir) = (instruction.first()?, reader.ir);
    let variable = reader.value(pointer)?.without_casts();
    let bytes = match (bytes, reader.pointee_of(pointer)) {
        // The marker is for what the pointer points to. Producers also write it so for a variable seen as bytes.
        (0, Ok(ty)) if ty != ir.int(8)? => ir.size(ty).unwrap_or(0),
        (0, _) => u64::MAX,
        _ => bytes.into(),
    };
    if variable.allocated_type().is_none_or(|ty| ir.size(ty).is_ok_and(|whole| bytes < whole)) {
        reader.body()?.lifetimes.has_gap = true;
        return Ok(());
    }
    let name = if instruction.is(Op::LifetimeStart) { "llvm.lifetime.start" } else { "llvm.lifetime.end" };
    let whole = ir.int(64)?.constant(u64::MAX)?;
    let arguments: &[Value] = if LIFETIME_TAKES_SIZE { &[whole, variable] } else { &[variable] };
    let marker = ir.intrinsic(name, &[variable.ty()], arguments)?;
    reader.body()?.lifetimes.markers.push(marker);
    Ok(())
}

pub fn load(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([pointer], mut rest) = instruction.split()?;
    let (access, ty) = (reader.access(&mut rest)?, reader.ty(instruction.result_type)?);
    let load =
        reader.ir.load(ty, reader.value(pointer)?, access.is_volatile || reader.is_volatile(pointer))?;
    reader.annotate(load, &access, pointer, ty)?;
    Ok(load)
}

pub fn store(reader: &mut Reader, instruction: &Instruction) -> Result {
    let ([pointer, value], mut rest) = instruction.split()?;
    let (access, value) = (reader.access(&mut rest)?, reader.value(value)?);
    let store =
        reader.ir.store(value, reader.value(pointer)?, access.is_volatile || reader.is_volatile(pointer))?;
    reader.annotate(store, &access, pointer, value.ty())
}

pub fn copy(reader: &mut Reader, instruction: &Instruction) -> Result {
    let ([to, from], ir) = (reader.operands(instruction)?, reader.ir);
    let ([to_id, from_id], mut rest) = instruction.split()?;
    let (unit, bytes) = if instruction.is(Op::CopyMemory) {
        let ty = reader.pointee_of(to_id).or_else(|_| reader.pointee_of(from_id))?;
        (ty, ir.i64(ir.size(ty)?))
    } else {
        let bytes = reader.value(*rest.split_off_first().ok_or("an operand is missing")?)?;
        (ir.int(8)?, ir.resize(bytes, ir.int(64)?, false)?)
    };
    require(to.ty().space().is_some() && from.ty().space().is_some(), "an operand is not a pointer")?;
    let writing = reader.access(&mut rest)?;
    let reading = if rest.is_empty() { writing.clone() } else { reader.access(&mut rest)? };
    let is_volatile = writing.is_volatile
        || reading.is_volatile
        || reader.is_volatile(to_id)
        || reader.is_volatile(from_id);

    // SPIR-V cannot fill memory, so producers copy from a constant of zeros.
    let fills =
        !is_volatile && from.without_casts().as_variable().is_some_and(|source| source.is_constant_zero());
    let call = if fills {
        ir.intrinsic(
            "llvm.memset",
            &[to.ty(), bytes.ty()],
            &[to, ir.int(8)?.null()?, bytes, ir.truth(false)],
        )?
    } else {
        let call = ir.intrinsic(
            "llvm.memcpy",
            &[to.ty(), from.ty(), bytes.ty()],
            &[to, from, bytes, ir.truth(is_volatile)],
        )?;
        call.add_attribute(Place::Parameter(1), ir.aligned(reader.alignment(&reading, from_id, unit)?)?);
        call
    };
    call.add_attribute(Place::Parameter(0), ir.aligned(reader.alignment(&writing, to_id, unit)?)?);
    Ok(())
}

pub fn gather(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let [pointers, alignment, mask, fill] = instruction.first()?;
    let (ir, ty, pointers) = (reader.ir, reader.ty(instruction.result_type)?, reader.value(pointers)?);
    require(ty.lanes().is_some() && ty.lanes() == pointers.ty().lanes(), "the vectors do not match")?;
    let arguments = vec![pointers, reader.value(mask)?, ir.splat(reader.value(fill)?, ty)?];
    masked_access(reader, "llvm.masked.gather", ty, arguments, 0, alignment)
}

pub fn scatter(reader: &mut Reader, instruction: &Instruction) -> Result {
    let ([data, pointers], [_, _, alignment, mask]) = (reader.operands(instruction)?, instruction.first()?);
    let ty = data.ty();
    require(ty.lanes().is_some() && ty.lanes() == pointers.ty().lanes(), "the vectors do not match")?;
    let arguments = vec![data, pointers, reader.value(mask)?];
    masked_access(reader, "llvm.masked.scatter", ty, arguments, 1, alignment).map(drop)
}

/// `pointers` is their position among the arguments.
fn masked_access(
    reader: &Reader,
    name: &'static str,
    ty: Type,
    mut arguments: Vec<Value>,
    pointers: u32,
    alignment: u32,
) -> Result<Value> {
    let (ir, position, alignment) = (reader.ir, pointers as usize, alignment.max(1));
    let (overloads, aligned) = ([ty, arguments[position].ty()], ir.aligned(alignment)?);
    if MASKED_ACCESS_TAKES_ALIGNMENT {
        arguments.insert(position + 1, ir.int(32)?.constant(alignment.into())?);
        return ir.intrinsic(name, &overloads, &arguments);
    }
    let call = ir.intrinsic(name, &overloads, &arguments)?;
    call.add_attribute(Place::Parameter(pointers), aligned);
    Ok(call)
}

pub fn access_chain(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    use Op::*;
    let (ir, is_any) = (reader.ir, |ops: [Op; 4]| ops.into_iter().any(|op| instruction.is(op)));
    let is_typed = is_any([AccessChain, InBoundsAccessChain, PtrAccessChain, InBoundsPtrAccessChain]);
    let has_element = is_any([
        PtrAccessChain,
        InBoundsPtrAccessChain,
        UntypedPtrAccessChainKHR,
        UntypedInBoundsPtrAccessChainKHR,
    ]);
    let in_bounds = is_any([
        InBoundsAccessChain,
        InBoundsPtrAccessChain,
        UntypedInBoundsAccessChainKHR,
        UntypedInBoundsPtrAccessChainKHR,
    ]);
    let (mut ty, base, path) = if is_typed {
        let ([base], path) = instruction.split()?;
        (reader.pointee_of(base)?, base, path)
    } else {
        let ([ty, base], path) = instruction.split()?;
        (reader.ty(ty)?, base, path)
    };
    let mut indices = reader.values(path)?;
    // For a constant, LLVM's producers give an offset in bytes, and show that only in the result's type. In a valid
    // module, these indices cannot lead to a byte.
    let byte = ir.int(8)?;
    if is_typed && has_element && reader.pointee(instruction.result_type).is_ok_and(|result| result == byte) {
        match indices.len() {
            1 => ty = byte,
            2 if !ty.is_struct() && ty.member(0).is_some_and(|element| element != byte) => {
                ty = ir.array(byte, ir.size(ty)?)?
            }
            _ => {}
        }
    }
    if !has_element {
        indices.insert(0, ir.i32(0));
    }
    let (address, is_packed) = ir.address(ty, reader.value(base)?, &indices, in_bounds)?;
    reader.inherit_access(instruction, base);
    if let Some(body) = reader.body.as_mut().filter(|_| is_packed) {
        body.packed.insert(instruction.id);
    }
    Ok(address)
}

pub fn difference(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let ([left, right], ir) = (reader.operands(instruction)?, reader.ir);
    let element = match reader.pointee_id(reader.type_id_of(instruction.first::<1>()?[0])?)? {
        Some(id) => ir.size(reader.ty(id)?)?,
        None => 1,
    };
    let address = |pointer| ir.cast(LLVMPtrToInt, pointer, ir.int(64)?);
    let bytes = ir.binary(LLVMSub, address(left)?, address(right)?)?;
    ir.resize(ir.binary(LLVMSDiv, bytes, ir.i64(element))?, reader.ty(instruction.result_type)?, true)
}

pub fn size_of(reader: &mut Reader, instruction: &Instruction) -> Result<Value> {
    let bytes = reader.ir.size(reader.pointee_of(instruction.first::<1>()?[0])?)?;
    reader.ty(instruction.result_type)?.constant(bytes)
}
