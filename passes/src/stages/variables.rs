//! Parts a program's *variables* from its code, so that one body of code serves any number of instances of them.
//!
//! A variable is a SYCL `device_global`, any other global that can change and is not in local memory, or a
//! constant that holds the address of one of these. The global itself stays, as the variable's *home*: the homes
//! make up the default instance. Code finds a variable through a table of addresses, which comes with the
//! launch and travels to helpers as an id does.
//!
//! A function whose address is taken may be called by the host, or by a kernel of another module, and neither has
//! this module's table. So such a function uses the homes, and the variables that it reaches are *fixed*: they
//! have only the default instance.
//!
//! This runs after inlining, so that a kernel loads each address once.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::retarget::isolate;
use crate::analysis::call_graph;
use crate::llvm::{Builder, Function, Linkage, Module, Opcode, Value};
use crate::model::address_space;
use crate::model::context::Context;
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::primitive::Id;

/// These two are external until `entries` takes them, so that no pass drops them meanwhile.
const LIST: &str = "ncpu.variable_list";
const HOMES: &str = "ncpu.variable_homes";
const HAS_FIXED: &std::ffi::CStr = c"ncpu-has-fixed";

/// What the descriptors say of the module's variables.
#[derive(Clone, Copy)]
pub struct Tables<'ir> {
    /// An array of [`ncpu_abi::Variable`].
    pub list: Value<'ir>,
    pub count: u64,
    /// The table of addresses of the default instance.
    pub homes: Value<'ir>,
    /// If so, a kernel may use a variable without reading the table.
    pub has_fixed: bool,
}

impl<'ir> Tables<'ir> {
    /// `None` if the module has no variables.
    pub fn take(module: Module<'ir>) -> Option<Tables<'ir>> {
        let (list, homes) = (module.global(LIST)?, module.global(HOMES)?);
        [list, homes].into_iter().for_each(|table| table.set_linkage(Linkage::LLVMPrivateLinkage));
        let has_fixed = !list.global_attribute(HAS_FIXED).is_empty();
        Some(Tables { list, count: list.value_type().array_length(), homes, has_fixed })
    }
}

pub fn run(context: &Context) -> Result {
    let module = context.module;
    let variables = Variables::of(module);
    if variables.homes.is_empty() {
        return Ok(());
    }
    variables.homes.iter().copied().for_each(Value::expand_constant_users);
    let is_open = |function: &Function| function.is_address_taken() || function.value_type().is_variadic();
    let open = Vec::from_iter(module.definitions().filter(is_open));
    let without_table = FxHashSet::from_iter(call_graph::bottom_up(&open).order);

    let mut tables = IndexMap::new();
    let mut has_fixed = false;
    let rows = error::collect(variables.homes.iter().enumerate().map(|(index, &home)| {
        let is_fixed = redirect(home, index, &without_table, &mut tables);
        has_fixed |= is_fixed;
        variables.describe(home, index, is_fixed)
    }))?;
    let homes = Vec::from_iter(variables.homes.iter().map(|home| home.const_pointer_cast(module.pointer())));
    let [list, _] = [(LIST, rows), (HOMES, homes)].map(|(name, rows)| {
        let table = module.add_constant(name, rows[0].ty().const_array(&rows));
        table.set_linkage(Linkage::LLVMExternalLinkage);
        table
    });
    if has_fixed {
        list.set_global_attribute(HAS_FIXED, "true");
    }
    Ok(())
}

/// Has the functions that use a variable take its address from the table. Returns whether one could not.
fn redirect<'ir>(
    home: Value<'ir>,
    index: usize,
    without_table: &FxHashSet<Function<'ir>>,
    tables: &mut IndexMap<Function<'ir>, Value<'ir>>,
) -> bool {
    let (mut addresses, mut is_fixed) = (IndexMap::new(), false);
    for user in home.users().filter(|user| user.is_instruction()) {
        let function = user.function();
        // Assembly may need the symbol.
        if without_table.contains(&function) || user.operands().any(Value::is_assembly) {
            is_fixed = true;
            continue;
        }
        let table = *tables.entry(function).or_insert_with(|| {
            let builder = Builder::at_start(function);
            builder.cast(Opcode::LLVMIntToPtr, Id::Variables.read(&builder), builder.module.pointer())
        });
        let address = *addresses.entry(function).or_insert_with(|| {
            let builder = Builder::after(table);
            builder.load(home.ty(), builder.offset_by(table, 8 * index as u64))
        });
        user.replace_operand(home, address);
    }
    is_fixed
}

struct Variables<'ir> {
    module: Module<'ir>,
    homes: IndexSet<Value<'ir>>,
    /// The homes, and the constants that are made of them.
    dependent: FxHashSet<Value<'ir>>,
}

impl<'ir> Variables<'ir> {
    fn of(module: Module<'ir>) -> Variables<'ir> {
        let is_data = |global: &Value| {
            !global.is_declaration()
                && global.linkage() != Linkage::LLVMAppendingLinkage
                && !global.is_thread_local()
                && !address_space::is_local(*global)
        };
        let can_change =
            |global: &Value| !global.is_constant_global() || isolate::device_global_name(*global).is_some();
        let mut pending = Vec::from_iter(module.globals().filter(is_data).filter(can_change));
        let mut dependent = FxHashSet::from_iter(pending.iter().copied());
        while let Some(constant) = pending.pop() {
            let is_made_of = |user: &Value| user.is_constant() && user.as_function().is_none();
            pending.extend(constant.users().filter(is_made_of).filter(|&user| dependent.insert(user)));
        }
        let homes = module.globals().filter(|global| dependent.contains(global) && is_data(global)).collect();
        Variables { module, homes, dependent }
    }

    /// The variable's [`ncpu_abi::Variable`].
    fn describe(&self, home: Value<'ir>, index: usize, is_fixed: bool) -> Result<Value<'ir>> {
        let (module, layout) = (self.module, self.module.layout());
        let value = home.initializer().expect("a variable is defined");
        let mut pointers = Vec::new();
        self.find_pointers(value, 0, &mut pointers).ok_or_else(|| {
            let cause = format!("the first value of '{}' is computed from a variable's address", home.name());
            Error::new(ErrorKind::Unsupported, cause).also_at([home])
        })?;
        // The runtime writes the first value again when the home passes to another instance.
        home.set_constant_global(false);
        let name = isolate::device_global_name(home).map_or_else(|| home.name_bytes(), String::into_bytes);
        let name = if name.is_empty() { index.to_string().into_bytes() } else { name };
        let constant = |value: Option<Value<'ir>>| {
            value.map_or(module.pointer().zero(), |value| module.add_constant("ncpu.initial", value))
        };
        let fields = [
            module.add_string(&name),
            home.const_pointer_cast(module.pointer()),
            module.i64(layout.size(value.ty())),
            module.i64(home.alignment().max(layout.alignment(value.ty())).into()),
            constant(Some(value).filter(|value| !value.is_zero() && !value.is_undefined())),
            constant(pointers.first().map(|first| first.ty().const_array(&pointers))),
            module.i64(pointers.len() as u64),
            module.i64(is_fixed.into()),
        ];
        let row = module.const_struct(&fields, false);
        assert_eq!(layout.size(row.ty()), size_of::<ncpu_abi::Variable>() as u64);
        Ok(row)
    }

    /// Adds an [`ncpu_abi::VariablePointer`] for each address of a variable in a value that lies at `offset`.
    /// `None` if the value depends on such an address in any other way.
    fn find_pointers(&self, value: Value<'ir>, offset: u64, found: &mut Vec<Value<'ir>>) -> Option<()> {
        let (module, layout, ty) = (self.module, self.module.layout(), value.ty());
        if !self.dependent.contains(&value) {
            return Some(());
        }
        if ty.is_scalar() || ty.is_pointer() {
            let target = self.target_of(value).filter(|_| layout.size(ty) == 8)?;
            found.push(module.const_struct(&[module.i64(offset), module.i64(target as u64)], false));
            return Some(());
        }
        (0..).zip(value.operands()).try_for_each(|(index, member)| {
            let within = match ty.is_struct() {
                true => layout.field_offset(ty, index),
                false => u64::from(index) * layout.size(member.ty()),
            };
            self.find_pointers(member, offset + within, found)
        })
    }

    /// The index of the variable from which an address has a constant offset.
    fn target_of(&self, address: Value<'ir>) -> Option<usize> {
        use Opcode::*;
        self.homes.get_index_of(&address).or_else(|| {
            let opcode = address.as_constant_expression()?.constant_opcode();
            let is_offset = matches!(
                opcode,
                LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMPtrToInt | LLVMIntToPtr | LLVMAdd | LLVMSub
            );
            let is_linear = !address.operands().skip(1).any(|operand| self.dependent.contains(&operand));
            self.target_of(address.operand(0)).filter(|_| is_offset && is_linear)
        })
    }
}
