//! Declares functions and variables, with the names and linkage by which modules are joined.

use rspirv::spirv::{BuiltIn, Decoration, FunctionControl, LinkageType, Op, StorageClass};

use crate::binary::{self, Id, Instruction};
use crate::ir::{Linkage, Place, Type, Value};
use crate::outline::Outline;
use crate::reader::Reader;
use crate::state::Symbols;
use crate::{Result, require};

/// `HostAccessINTEL`, by its provisional number and its final one.
const HOST_ACCESS: [u32; 2] = [6147, Decoration::HostAccessINTEL as u32];

impl Symbols {
    pub fn reserve_kernel_names(&mut self, outline: &Outline) -> Result {
        for entry in &outline.entry_points {
            require(!outline.function(entry.function)?.blocks.is_empty(), "an entry point has no body")?;
            if !self.all_kernel_names.insert(entry.name.clone()) {
                return Err(format!("two entry points are called '{}'", entry.name));
            }
            self.kernel_names.entry(entry.function).or_insert_with(|| entry.name.clone());
        }
        Ok(())
    }

    pub fn publish(&mut self, value: Value, name: String, is_defined: bool) -> Result {
        // LLVM gives such names meanings of its own. DPC++ imports the intrinsics that SPIR-V lacks.
        let is_reserved = name.starts_with("llvm.") && (is_defined || value.as_function().is_none());
        if name.is_empty() || is_reserved {
            return Err(format!("nothing can be linked by the name '{name}'"));
        }
        value.set_name(&name);
        match self.public.insert(name.clone(), (value, is_defined)) {
            Some(_) => Err(format!("two things are linked by the name '{name}'")),
            None => Ok(()),
        }
    }

    fn keep_private(&mut self, value: Value, name: &str) {
        value.set_linkage(Linkage::LLVMInternalLinkage);
        self.private.push((value, name.replace("llvm.", "llvm_")));
    }

    /// These come last, so that they take no name that something else must have.
    pub fn name_private_ones(&self) {
        self.private.iter().for_each(|(value, name)| value.set_name(name));
    }

    /// An earlier declaration of the same import.
    fn imported(&self, name: &str, ty: Type) -> Option<Value> {
        self.public
            .get(name)
            .filter(|(value, is_defined)| !is_defined && value.ty() == ty)
            .map(|entry| entry.0)
    }

    fn link(&mut self, value: Value, linkage: Option<(String, LinkageType)>, private_name: &str) -> Result {
        match linkage {
            None => self.keep_private(value, private_name),
            Some((name, LinkageType::Import)) => self.publish(value, name, false)?,
            // Other modules get the kernel of this name. LLVM's lists of what to keep are of no use to them.
            Some((name, _))
                if self.all_kernel_names.contains(&name)
                    || ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"]
                        .contains(&name.as_str()) =>
            {
                self.keep_private(value, &name)
            }
            Some((name, kind)) => {
                share_if_repeated(value, Some(kind));
                self.publish(value, name, true)?;
            }
        }
        Ok(())
    }
}

/// With `linkonce_odr`, LLVM's linker would drop a definition that only a later module uses.
fn share_if_repeated(value: Value, kind: Option<LinkageType>) {
    if kind == Some(LinkageType::LinkOnceODR) {
        value.set_linkage(Linkage::LLVMWeakODRLinkage);
    }
}

impl Reader<'_> {
    pub fn declare_function(&mut self, id: Id) -> Result<Value> {
        let (outline, ir) = (self.outline, self.ir);
        let source = outline.function(id)?;
        let [control, signature] = source.head.first()?;
        let signature = self.ty(signature)?;
        let types = source.parameters.iter().map(|parameter| self.ty(parameter.result_type));
        let types = types.collect::<Result<Vec<_>>>()?;
        require(
            self.ty(source.head.result_type)?.function(&types)? == signature,
            "it does not fit its type",
        )?;

        let linkage = outline.linkage(id)?;
        let import = linkage.as_ref().filter(|(_, kind)| *kind == LinkageType::Import);
        require(import.is_some() == source.blocks.is_empty(), "it must have a body or be imported")?;
        let attributes = self.passing_attributes(source)?;
        self.symbols.call_attributes.insert(id, attributes.clone());
        if let Some(earlier) = import.and_then(|(name, _)| self.symbols.imported(name, ir.pointer(0))) {
            return Ok(earlier);
        }

        let function = ir.add_named_function(import.map_or("", |(name, _)| name), signature)?;
        let promises = self.promised_attributes(source)?;
        self.add_attributes(*function, &[attributes, promises].concat())?;
        // `Pure` and `Const` are left to LLVM to find, since some producers have had them the wrong way round.
        let control = FunctionControl::from_bits_retain(control);
        let flags: &[&str] = match control {
            _ if control.contains(FunctionControl::OPT_NONE_EXT) => &["noinline", "optnone"],
            _ if control.contains(FunctionControl::DONT_INLINE) => &["noinline"],
            _ if control.contains(FunctionControl::INLINE) => &["alwaysinline"],
            _ => &[],
        };
        flags.iter().for_each(|flag| function.add_attribute(Place::Whole, ir.flag(flag)));
        match self.symbols.kernel_names.get(&id) {
            Some(name) => {
                function.make_kernel();
                share_if_repeated(*function, linkage.map(|(_, kind)| kind));
                self.symbols.publish(*function, name.clone(), true)?;
            }
            None => self.symbols.link(*function, linkage, outline.name(id))?,
        }
        Ok(*function)
    }

    /// The type that a variable holds, and the id of its initializer.
    pub fn contents(&mut self, variable: &Instruction) -> Result<(Type, Option<Id>)> {
        if variable.is(Op::UntypedVariableKHR) {
            let ([_, ty], rest) = variable.split()?;
            return Ok((self.ty(ty)?, rest.first().copied()));
        }
        Ok((self.pointee(variable.result_type)?, variable.split::<1>()?.1.first().copied()))
    }

    /// Leaves the initializer for later, since it may hold the variable's own address.
    pub fn declare_variable(&mut self, definition: &Instruction) -> Result<Value> {
        let (outline, ir, id) = (self.outline, self.ir, definition.id);
        let (pointer, (ty, _)) = (self.ty(definition.result_type)?, self.contents(definition)?);
        let class = StorageClass::from_u32(definition.first::<1>()?[0]);
        let linkage = match outline.decoration(id, Decoration::BuiltIn) {
            Some(number) => {
                let name = BuiltIn::from_u32(number).map_or(number.to_string(), |known| format!("{known:?}"));
                Some((format!("__spirv_BuiltIn{name}"), LinkageType::Import))
            }
            None => outline.linkage(id)?,
        };
        let import = linkage.as_ref().filter(|(_, kind)| *kind == LinkageType::Import);
        if let Some(earlier) = import.and_then(|(name, _)| self.symbols.imported(name, pointer)) {
            return Ok(earlier);
        }
        require(import.is_some() || class != Some(StorageClass::Input), "the input is no built-in")?;

        let variable = ir.add_variable(ty, pointer)?;
        self.symbols.volatile.extend(outline.has(id, Decoration::Volatile).then_some(id));
        if let Some(alignment) = self.declared_alignment(id)? {
            variable.set_alignment(alignment)?;
        }
        let host_access = HOST_ACCESS.into_iter().find_map(|number| outline.decorations(id, number).next());
        if let Some(words) = host_access {
            let (&access, name) = words.split_first().ok_or("HostAccessINTEL has no operands")?;
            let items = [ir.number(HOST_ACCESS[1]), ir.number(access), ir.text(&binary::string(name)?.0)];
            ir.attach(*variable, "spirv.Decorations", &[ir.node(&items)]);
        } else if matches!(class, Some(StorageClass::UniformConstant | StorageClass::Input))
            || outline.has(id, Decoration::Constant) && class != Some(StorageClass::Workgroup)
        {
            let is_text = ty.is_aggregate() && !ty.is_struct() && ty.member(0) == Some(ir.int(8)?);
            variable.make_constant(is_text && linkage.is_none());
        } else {
            let is_private = matches!(class, Some(StorageClass::Function | StorageClass::Private));
            require(!is_private, "OpenCL has no private variables outside functions")?;
        }
        self.symbols.link(*variable, linkage, outline.name(id))?;
        Ok(*variable)
    }

    pub fn initialize(&mut self, definition: &Instruction) -> Result {
        let (ty, initializer) = self.contents(definition)?;
        let is_imported = self.outline.has(definition.id, Decoration::BuiltIn)
            || matches!(self.outline.linkage(definition.id)?, Some((_, LinkageType::Import)));
        let value = match initializer {
            _ if is_imported => return Ok(()),
            Some(id) if ty.is_handle() && self.is_lacking(self.outline.definition(id)?)? => ty.undefined()?,
            Some(id) => self.value(id)?,
            None if definition.first()? == [StorageClass::Workgroup as u32] => ty.undefined()?,
            None => ty.null()?,
        };
        self.value(definition.id)?.as_variable().ok_or("it is not a variable")?.initialize(value)
    }

    pub fn declared_alignment(&mut self, id: Id) -> Result<Option<u32>> {
        let bytes = match self.outline.decoration(id, Decoration::AlignmentId) {
            Some(constant) => {
                Some(u32::try_from(self.integer(constant)?).map_err(|_| "the alignment is too large")?)
            }
            None => self.outline.decoration(id, Decoration::Alignment),
        };
        Ok(bytes.filter(|&bytes| bytes != 0))
    }
}
