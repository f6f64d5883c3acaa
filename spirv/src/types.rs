//! Types. LLVM's pointers do not say what they point to, so that is looked up by the id of SPIR-V's type.

use rspirv::spirv::{AccessQualifier, Decoration, FPEncoding, Op, StorageClass};

use crate::binary::{Id, Instruction};
use crate::budget::Extent;
use crate::ir::{Float, Type};
use crate::reader::Reader;
use crate::{Result, require};

pub const PRIVATE_SPACE: u8 = 0;
const OTHER_LAYOUT: &str = "the layout that it asks for is not OpenCL's";

fn address_space(class: u32) -> Result<u8> {
    use StorageClass::*;
    match StorageClass::from_u32(class) {
        Some(Function | Private | CodeSectionINTEL) => Ok(PRIVATE_SPACE),
        Some(CrossWorkgroup | DeviceOnlyALTERA | HostOnlyALTERA) => Ok(1),
        Some(UniformConstant) => Ok(2),
        Some(Workgroup) => Ok(3),
        Some(Generic | Image) => Ok(4),
        Some(Input) => Ok(7),
        _ => Err(format!("OpenCL has no storage class {class}")),
    }
}

/// An image whose access is not given may be read and written.
fn image_numbers(image: &Instruction) -> Result<[u32; 7]> {
    let ([_, dimension, depth, arrayed, multisampled, sampled, format], rest) = image.split()?;
    let access = rest.first().copied().unwrap_or(AccessQualifier::ReadWrite as u32);
    Ok([dimension, depth, arrayed, multisampled, sampled, format, access])
}

impl Reader<'_> {
    pub fn ty(&mut self, id: Id) -> Result<Type> {
        if let Some(&(ty, _)) = self.types.get(&id) {
            return Ok(ty);
        }
        let definition = self.outline.definition(id)?;
        if !definition.is_type() {
            return Err(format!("%{id} is not a type"));
        }
        let entry = self.nested(definition, |reader| {
            let ty = reader.make_type(definition)?;
            let parts = match definition.op() {
                Some(Op::TypeStruct | Op::TypeFunction | Op::TypeArray) => definition.operands.as_slice(),
                _ => &[],
            };
            Ok((ty, Extent::around(parts.iter().filter_map(|part| Some(reader.types.get(part)?.1)))?))
        })?;
        self.types.insert(id, entry);
        Ok(entry.0)
    }

    fn type_list(&mut self, ids: &[Id]) -> Result<Vec<Type>> {
        ids.iter().map(|&id| self.ty(id)).collect()
    }

    fn make_type(&mut self, definition: &Instruction) -> Result<Type> {
        let ir = self.ir;
        match (definition.op(), definition.operands.as_slice()) {
            (Some(Op::TypeVoid), _) => Ok(ir.void()),
            (Some(Op::TypeBool), _) => ir.int(1),
            (Some(Op::TypeInt), _) => ir.int(definition.first::<1>()?[0]),
            (Some(Op::TypeFloat), [16]) => Ok(ir.float(Float::Half)),
            (Some(Op::TypeFloat), [32]) => Ok(ir.float(Float::Single)),
            (Some(Op::TypeFloat), [64]) => Ok(ir.float(Float::Double)),
            (Some(Op::TypeFloat), &[16, encoding]) if encoding == FPEncoding::BFloat16KHR as u32 => {
                Ok(ir.float(Float::Brain))
            }
            (Some(Op::TypeFloat), _) => Err("ncpu has no such floating-point type".to_owned()),
            (Some(Op::TypeVector), _) => {
                let [element, lanes] = definition.first()?;
                self.ty(element)?.vector(lanes)
            }
            (Some(Op::TypeArray), _) => {
                let [element, length] = definition.first()?;
                ir.array(self.ty(element)?, self.integer(length)?)
            }
            (Some(Op::TypeRuntimeArray), _) => ir.array(self.ty(definition.first::<1>()?[0])?, 0),
            (Some(Op::TypeStruct), members) => {
                ir.structure(&self.type_list(members)?, self.outline.has(definition.id, Decoration::CPacked))
            }
            (Some(Op::TypeOpaque), _) => Ok(ir.opaque()),
            (Some(Op::TypePointer | Op::TypeUntypedPointerKHR), _) => {
                Ok(ir.pointer(address_space(definition.first::<1>()?[0])?))
            }
            (Some(Op::TypeFunction), _) => {
                let ([result], parameters) = definition.split()?;
                self.ty(result)?.function(&self.type_list(parameters)?)
            }
            (Some(Op::TypeImage), _) => Ok(ir.image("Image", image_numbers(definition)?)),
            (Some(Op::TypeSampledImage), _) => {
                let image = self.outline.definition(definition.first::<1>()?[0])?;
                require(image.is(Op::TypeImage), "the operand is not an image type")?;
                Ok(ir.image("SampledImage", image_numbers(image)?))
            }
            // Copies finish at once, so nothing looks at an event.
            (Some(Op::TypeEvent), _) => Ok(ir.pointer(PRIVATE_SPACE)),
            _ => Ok(ir.handle(definition.name().trim_start_matches("Type"))),
        }
    }

    /// The id of what a pointer type, or a vector of pointers, points to. `None` if it is untyped.
    pub fn pointee_id(&self, pointer_type: Id) -> Result<Option<Id>> {
        let mut definition = self.outline.definition(pointer_type)?;
        if definition.is(Op::TypeVector) {
            definition = self.outline.definition(definition.first::<1>()?[0])?;
        }
        match definition.op() {
            Some(Op::TypePointer) => Ok(Some(definition.first::<2>()?[1])),
            Some(Op::TypeUntypedPointerKHR) => Ok(None),
            _ => Err(format!("%{pointer_type} is not a pointer type")),
        }
    }

    pub fn pointee(&mut self, pointer_type: Id) -> Result<Type> {
        self.ty(self.pointee_id(pointer_type)?.ok_or("the pointer is untyped")?)
    }

    pub fn type_id_of(&self, value: Id) -> Result<Id> {
        Ok(self.outline.definition(value)?.result_type)
    }

    /// The type that the value `pointer` points to.
    pub fn pointee_of(&mut self, pointer: Id) -> Result<Type> {
        self.pointee(self.type_id_of(pointer)?)
    }

    pub fn check_stride(&mut self, ty: &Instruction) -> Result {
        let Some(stride) = self.outline.decoration(ty.id, Decoration::ArrayStride) else { return Ok(()) };
        let element =
            if ty.is(Op::TypePointer) { self.pointee(ty.id)? } else { self.ty(ty.first::<1>()?[0])? };
        require(self.ir.size(element)? == stride.into(), OTHER_LAYOUT)
    }

    pub fn check_offsets(&mut self) -> Result {
        self.outline.member_offsets.iter().try_for_each(|&[structure, member, offset]| {
            require(self.ir.offset(self.ty(structure)?, member) == Some(offset.into()), OTHER_LAYOUT)
        })
    }
}
