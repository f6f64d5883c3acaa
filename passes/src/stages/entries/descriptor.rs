//! Writes the constants of `ncpu_abi` into the module.

use std::collections::BTreeMap;
use std::mem::offset_of;

use ncpu_abi::{
    DESCRIPTOR_VERSION, Descriptor, DescriptorV2, DescriptorV3, DescriptorV4, PREFIX_MAGIC, kernel_flag,
};

use super::tuning::Tuning;
use crate::emit::subhandler;
use crate::llvm::{Function, Linkage, Module, Value};
use crate::model::body::{Body, Code};
use crate::model::context::{Context, Version};
use crate::model::kernel::{Export, Kernel, Parameter, Traversal};
use crate::model::region::Split;
use crate::stages::retarget::isolate;
use crate::stages::variables::Tables;

/// The position of [`Descriptor::name`] among the fields.
const NAME_FIELD: u32 = 2;
const STRIP_TILE: u32 = 256;

/// What all of a module's descriptors share, and the list of its kernels.
pub struct Descriptors<'ir> {
    module: Module<'ir>,
    version: Version,
    features: Value<'ir>,
    device_globals: (Value<'ir>, Value<'ir>),
    variables: Option<Tables<'ir>>,
    tuning: Tuning<'ir>,
    /// By the kernels' positions.
    image: BTreeMap<usize, (Value<'ir>, Function<'ir>)>,
}

/// A kernel's range entry, and the scratch memory that it needs.
#[derive(Clone, Copy)]
pub struct Entry<'ir> {
    pub function: Function<'ir>,
    pub scratch_fixed: u64,
    pub scratch_per_item: u64,
}

/// By the launch's axes.
fn tile_of(kernel: &Kernel, split: &Split<Body>) -> [u32; 2] {
    let own = match &split.regions[0].body.code {
        Code::Vector(variants) => [variants[0].form.tile.width(), variants[0].form.tile.rows, 1],
        Code::Scalar(_) => [1; 3],
    };
    // A box that is much narrower than a strip would undo its gain.
    let own = if kernel.traversal == Traversal::Strips { [own[0].max(STRIP_TILE), 1, 1] } else { own };
    [0, 1].map(|axis| own[kernel.axes()[axis]])
}

fn cycles_of(kernel: &Kernel, split: &Split<Body>) -> Option<f64> {
    let is_bounded = !split.repeated_regions().contains(&true) && kernel.checks.is_none();
    split.regions.iter().map(|region| region.body.cycles).sum::<Option<f64>>().filter(|_| is_bounded)
}

/// A constant array and its length.
fn table<'ir>(module: Module<'ir>, name: &str, rows: &[Value<'ir>]) -> (Value<'ir>, Value<'ir>) {
    let array = rows.first().map(|first| module.add_constant(name, first.ty().const_array(rows)));
    (array.unwrap_or(module.pointer().zero()), module.i64(rows.len() as u64))
}

impl<'ir> Descriptors<'ir> {
    pub fn new(context: &Context<'ir>) -> Descriptors<'ir> {
        let module = context.module;
        let describe = |global: Value<'ir>| {
            let name = isolate::device_global_name(global)?;
            // Each image of a program defines the variable, and the host writes to one of them only.
            global.set_name(&format!("ncpu.device_global.{name}"));
            global.set_linkage(Linkage::LLVMWeakAnyLinkage);
            global.set_hidden();
            let name = module.add_string(name.as_bytes());
            global.set_constant_global(false);
            global.set_externally_initialized();
            let size = module.i64(module.layout().size(global.value_type()));
            Some(module.const_struct(&[name, global.const_pointer_cast(module.pointer()), size], false))
        };
        let globals: Vec<Value> = module.globals().filter_map(describe).collect();
        Descriptors {
            module,
            version: context.version,
            features: module.add_string(context.target.required_features.as_bytes()),
            device_globals: table(module, "ncpu.device_globals", &globals),
            variables: Tables::take(module),
            tuning: Tuning::new(context),
            image: BTreeMap::new(),
        }
    }

    /// The table of addresses of the variables' default instance.
    pub fn homes(&self) -> Value<'ir> {
        self.variables.map_or(self.module.pointer().zero(), |tables| tables.homes)
    }

    pub fn add(
        &mut self,
        family: &[(Kernel<'ir>, Split<'ir, Body<'ir>>)],
        export: &Export,
        entry: Entry<'ir>,
    ) -> Value<'ir> {
        let (module, kernel) = (self.module, &family[0].0);
        let tuning = self.tuning.describe(&Vec::from_iter(family.iter().map(|(kernel, _)| kernel)));
        let requirements = kernel.requirements;
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let Version { rank, count } = self.version;
        let has_better = rank + 1 < count;
        let uses_variables = self.variables.is_some_and(|tables| kernel.reads_variables || tables.has_fixed);
        let flags = flag(kernel.observes_group, kernel_flag::OBSERVES_GROUP)
            | flag(requirements.full_size != requirements.local_size, kernel_flag::UNEVEN_GROUPS)
            | flag(tuning.is_tunable, kernel_flag::TUNABLE)
            | flag(kernel.may_wait, kernel_flag::MAY_WAIT)
            | flag(kernel.finds_races(), kernel_flag::ONE_THREAD)
            | flag(uses_variables, kernel_flag::USES_VARIABLES)
            | flag(has_better, kernel_flag::HAS_BETTER)
            | flag(requirements.needs_one_group, kernel_flag::ONE_GROUP)
            | flag(requirements.flushes_denormals, kernel_flag::FLUSHES_DENORMALS);
        let argument = |parameter: &Parameter| {
            module.const_struct(
                &[module.i32(parameter.argument.kind as u32), module.i32(parameter.argument.size)],
                false,
            )
        };
        let arguments =
            table(module, "ncpu.arguments", &kernel.parameters.iter().map(argument).collect::<Vec<_>>());
        let tile = family
            .iter()
            .map(|(kernel, split)| tile_of(kernel, split))
            .fold([1, 1], |most: [u32; 2], own| [0, 1].map(|axis| most[axis].max(own[axis])));
        let cycles = family
            .iter()
            .try_fold(0.0, |most: f64, (kernel, split)| Some(most.max(cycles_of(kernel, split)?)));
        let name = module.add_string(&export.name);

        macro_rules! fields {
            ($($field:ident: $value:expr),* $(,)?) => { [$((offset_of!(Descriptor, $field), $value)),*] };
        }
        let fields = fields! {
            version: module.i32(DESCRIPTOR_VERSION),
            flags: module.i32(flags),
            name: name,
            entry: *entry.function,
            arguments: arguments.0,
            argument_count: arguments.1,
            scratch_fixed: module.i64(entry.scratch_fixed),
            scratch_per_item: module.i64(entry.scratch_per_item),
            local_bytes: module.i64(kernel.local_bytes),
            required_local_size: module.int(64).const_array(&requirements.full_size.unwrap_or_default().map(|size| module.i64(size))),
            tile: module.int(32).const_array(&tile.map(|size| module.i32(size))),
            sub_group_size: module.i32(requirements.sub_group_size),
            required_sub_group_size: module.i32(requirements.required_sub_group_size.unwrap_or(0)),
            cycles_per_64_items: module.i64(cycles.map_or(0, |cycles| (64.0 * cycles).ceil() as u64)),
            cpu_features: self.features,
            device_globals: self.device_globals.0,
            device_global_count: self.device_globals.1,
        };
        let better = has_better.then(|| {
            let declaration = module.add_global("", module.int(8), 0);
            declaration.set_name_bytes(&Version::descriptor_name(rank + 1, &export.name));
            declaration
        });
        let null = module.pointer().zero();
        let (list, count) = self.variables.map_or((null, 0), |tables| (tables.list, tables.count));
        let later = [
            (offset_of!(DescriptorV2, better), better.unwrap_or(null)),
            (offset_of!(DescriptorV3, variables), list),
            (offset_of!(DescriptorV3, variable_count), module.i64(count)),
            (offset_of!(DescriptorV3, addresses), self.homes()),
        ];
        let (offsets, values): (Vec<usize>, Vec<Value>) =
            fields.into_iter().chain(later).chain(tuning.fields).unzip();
        let (contents, layout) = (module.const_struct(&values, false), module.layout());
        let is_placed = |(index, offset)| layout.field_offset(contents.ty(), index) == offset as u64;
        assert!(
            (0..).zip(offsets).all(is_placed)
                && layout.size(contents.ty()) == size_of::<DescriptorV4>() as u64
        );
        let descriptor =
            module.add_constant(&format!("{}.descriptor", String::from_utf8_lossy(&export.name)), contents);
        if rank > 0 {
            descriptor.set_name_bytes(&Version::descriptor_name(rank, &export.name));
            descriptor.set_linkage(Linkage::LLVMExternalLinkage);
        }
        descriptor
    }

    /// Points the bytes before a subhandler at its descriptor, and lists it in the object.
    pub fn list(&mut self, export: &Export, descriptor: Value<'ir>, subhandler: Function<'ir>) {
        subhandler::set_prefix(subhandler, PREFIX_MAGIC, descriptor);
        let name = descriptor.initializer().and_then(|fields| fields.constant_member(NAME_FIELD));
        self.image.insert(export.position, (name.expect("a descriptor has a name"), subhandler));
    }

    pub fn finish(self) {
        subhandler::list(self.module, &Vec::from_iter(self.image.into_values()));
    }
}
