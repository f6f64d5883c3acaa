//! The attributes of parameters and results.

use rspirv::spirv::{Decoration, FunctionParameterAttribute as Kind};

use crate::Result;
use crate::binary::Id;
use crate::ir::{Attribute, Place, Value};
use crate::outline::Function;
use crate::reader::Reader;

/// `ArgumentAttributeINTEL`, which Khronos has not registered. It describes an argument of an indirect call.
const ARGUMENT_ATTRIBUTE: u32 = 6409;

type Attributes = Vec<(Place, Attribute)>;

impl Reader<'_> {
    pub fn has_attribute(&self, id: Id, kind: Kind) -> bool {
        self.outline.decorations(id, Decoration::FuncParamAttr as u32).any(|words| words == [kind as u32])
    }

    /// The attribute for `kind`, if that says how a value of the type is passed.
    fn passing(&mut self, kind: Kind, type_id: Id) -> Result<Option<Attribute>> {
        let (ir, is_integer) = (self.ir, self.ty(type_id)?.int_bits().is_some());
        Ok(match kind {
            Kind::Zext if is_integer => Some(ir.flag("zeroext")),
            Kind::Sext if is_integer => Some(ir.flag("signext")),
            Kind::ByVal => Some(ir.typed_attribute("byval", self.pointee(type_id)?)?),
            Kind::Sret => Some(ir.typed_attribute("sret", self.pointee(type_id)?)?),
            _ => None,
        })
    }

    /// The attributes on which a function and its callers must agree.
    pub fn passing_attributes(&mut self, function: &Function) -> Result<Attributes> {
        let mut attributes = Vec::new();
        let parameters = (0..).map(Place::Parameter).zip(function.parameters.iter().copied());
        for (place, subject) in parameters.chain([(Place::Result, function.head)]) {
            for kind in [Kind::Zext, Kind::Sext, Kind::ByVal, Kind::Sret] {
                if self.has_attribute(subject.id, kind) {
                    attributes.extend(self.passing(kind, subject.result_type)?.map(|found| (place, found)));
                }
            }
            if self.ty(subject.result_type)?.space().is_some()
                && let Some(bytes) = self.declared_alignment(subject.id)?
            {
                attributes.push((place, self.ir.aligned(bytes)?));
            }
        }
        Ok(attributes)
    }

    /// What a function promises about its use of pointers.
    pub fn promised_attributes(&mut self, function: &Function) -> Result<Attributes> {
        let mut attributes = Vec::new();
        for (index, parameter) in (0..).zip(&function.parameters) {
            if self.ty(parameter.result_type)?.space().is_none() {
                continue;
            }
            let has = |kind| self.has_attribute(parameter.id, kind);
            let flags = [
                ("noalias", has(Kind::NoAlias) || self.outline.has(parameter.id, Decoration::Restrict)),
                (ncpu_llvm_versions::NO_CAPTURE, has(Kind::NoCapture)),
                ("readnone", has(Kind::NoReadWrite)),
                ("readonly", has(Kind::NoWrite) && !has(Kind::NoReadWrite)),
            ];
            let given = flags.into_iter().filter(|&(_, is_given)| is_given);
            attributes.extend(given.map(|(name, _)| (Place::Parameter(index), self.ir.flag(name))));
        }
        Ok(attributes)
    }

    pub fn indirect_call_attributes(&mut self, call: Id, arguments: &[Id]) -> Result<Attributes> {
        let mut attributes = Vec::new();
        for words in self.outline.decorations(call, ARGUMENT_ATTRIBUTE) {
            if let &[index, kind] = words
                && let (Some(&argument), Some(kind)) = (arguments.get(index as usize), Kind::from_u32(kind))
            {
                let found = self.passing(kind, self.type_id_of(argument)?)?;
                attributes.extend(found.map(|found| (Place::Parameter(index), found)));
            }
        }
        Ok(attributes)
    }

    pub fn add_attributes(&self, target: Value, attributes: &[(Place, Attribute)]) -> Result {
        // For each new attribute, LLVM keeps a copy of the list of all parameters up to it.
        let length = |place: &Place| if let Place::Parameter(index) = place { u64::from(*index) } else { 0 };
        let longest = attributes.iter().map(|(place, _)| length(place)).max().unwrap_or(0);
        self.budget.spend(attributes.len() as u64 * (longest / 64))?;
        attributes.iter().for_each(|&(place, attribute)| target.add_attribute(place, attribute));
        Ok(())
    }
}
