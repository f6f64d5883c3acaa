//! The *primitives*: the `ncpu.*` declarations to which every built-in that needs a work-item's context is
//! reduced, whichever front end it came from. They are id queries, barriers, collectives and a few others.
//!
//! They are ordinary declarations, so they survive in the IR when the passes are run one at a time. No other
//! Rust code reads or writes their names.

use rustc_hash::FxHashMap;

use crate::llvm::{Builder, Function, Module, Opcode, Type, Value};

/// An id or a size that a work-item can query. The index is the dimension, and 0 is x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(clippy::enum_variant_names, reason = "these are the specifications' names")]
pub enum Id {
    GlobalId(usize),
    GlobalSize(usize),
    LocalSize(usize),
    GroupId(usize),
    LocalId(usize),
    GroupCount(usize),
    GlobalOffset(usize),
    LocalLinearId,
    WorkDim,
    SubGroupCount,
    SubGroupId,
    SubGroupLocalId,
    SubGroupSize,
    MaxSubGroupSize,
    /// The address of the launch's table of variables, which reaches helpers as the ids do.
    Variables,
}

impl Id {
    pub const BY_AXIS: [fn(usize) -> Id; 7] = [
        Id::GlobalId,
        Id::GlobalSize,
        Id::LocalSize,
        Id::GroupId,
        Id::LocalId,
        Id::GroupCount,
        Id::GlobalOffset,
    ];

    pub fn all() -> impl Iterator<Item = Id> {
        use Id::*;
        let single = [
            LocalLinearId,
            WorkDim,
            SubGroupCount,
            SubGroupId,
            SubGroupLocalId,
            SubGroupSize,
            MaxSubGroupSize,
            Variables,
        ];
        Id::BY_AXIS.into_iter().flat_map(|id| (0..3).map(id)).chain(single)
    }

    pub fn name(self) -> String {
        let with = |name: &str, dimension: usize| format!("{name}.{}", ["x", "y", "z"][dimension]);
        match self {
            Id::GlobalId(dimension) => with("global_id", dimension),
            Id::GlobalSize(dimension) => with("global_size", dimension),
            Id::LocalSize(dimension) => with("local_size", dimension),
            Id::GroupId(dimension) => with("group_id", dimension),
            Id::LocalId(dimension) => with("local_id", dimension),
            Id::GroupCount(dimension) => with("group_count", dimension),
            Id::GlobalOffset(dimension) => with("global_offset", dimension),
            Id::LocalLinearId => "local_linear_id".into(),
            Id::WorkDim => "work_dim".into(),
            Id::SubGroupCount => "sub_group_count".into(),
            Id::SubGroupId => "sub_group_id".into(),
            Id::SubGroupLocalId => "sub_group_local_id".into(),
            Id::SubGroupSize => "sub_group_size".into(),
            Id::MaxSubGroupSize => "max_sub_group_size".into(),
            Id::Variables => "variables".into(),
        }
    }

    /// Reads the id, as an `i64`.
    pub fn read<'ir>(self, builder: &Builder<'ir>) -> Value<'ir> {
        let module = builder.module;
        let name = format!("ncpu.{}", self.name());
        let function = module.function(&name).unwrap_or_else(|| {
            let function = module.add_function(&name, module.int(64).function(&[], false));
            function.function_attributes().add_pure();
            function.function_attributes().add("speculatable");
            function
        });
        builder.call(function, &[])
    }

    /// Whether the value depends on how work-items are grouped.
    pub fn reveals_group(self) -> bool {
        !matches!(
            self,
            Id::GlobalId(_)
                | Id::GlobalSize(_)
                | Id::GlobalOffset(_)
                | Id::WorkDim
                | Id::MaxSubGroupSize
                | Id::Variables
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Group,
    SubGroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Mul,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    FAdd,
    FMul,
    FMin,
    FMax,
}

impl Operator {
    const NAMES: [(Operator, &str); 13] = [
        (Operator::Add, "add"),
        (Operator::Mul, "mul"),
        (Operator::And, "and"),
        (Operator::Or, "or"),
        (Operator::Xor, "xor"),
        (Operator::SMin, "smin"),
        (Operator::SMax, "smax"),
        (Operator::UMin, "umin"),
        (Operator::UMax, "umax"),
        (Operator::FAdd, "fadd"),
        (Operator::FMul, "fmul"),
        (Operator::FMin, "fmin"),
        (Operator::FMax, "fmax"),
    ];

    fn named(name: &str) -> Option<Operator> {
        Self::NAMES.into_iter().find_map(|(operator, own)| (own == name).then_some(operator))
    }

    fn name(self) -> &'static str {
        Self::NAMES.into_iter().find(|&(operator, _)| operator == self).expect("all are listed").1
    }
}

/// An operation that all work-items of a group or a sub-group perform together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    Barrier,
    Reduce(Operator),
    InclusiveScan(Operator),
    ExclusiveScan(Operator),
    /// Takes a value and a uniform linear id. Every work-item receives the value of the work-item with that
    /// id.
    Broadcast,
    /// Takes a value and a lane, which may vary. Each work-item receives the value of the lane that it names.
    Shuffle,
    Ballot,
}

impl Collective {
    /// So that [`Primitives`] knows it before the first call is made.
    pub fn declare_group_barrier(module: Module) {
        module.declare("ncpu.group.barrier", module.void().function(&[], false));
    }

    /// Emits a call to the collective. `ty` is the result type, which is void or a scalar number.
    pub fn call<'ir>(
        self,
        builder: &Builder<'ir>,
        scope: Scope,
        ty: Type<'ir>,
        arguments: &[Value<'ir>],
    ) -> Value<'ir> {
        let number =
            || format!("{}{}", if ty.is_float() { 'f' } else { 'i' }, builder.module.layout().bits(ty));
        let combining = |kind: &str, operator: Operator| format!("{kind}.{}.{}", operator.name(), number());
        let operation = match self {
            Collective::Barrier => "barrier".to_owned(),
            Collective::Reduce(operator) => combining("reduce", operator),
            Collective::InclusiveScan(operator) => combining("scan_inclusive", operator),
            Collective::ExclusiveScan(operator) => combining("scan_exclusive", operator),
            Collective::Broadcast => format!("broadcast.{}", number()),
            Collective::Shuffle => format!("shuffle.{}", number()),
            Collective::Ballot => "ballot".to_owned(),
        };
        let scope = if scope == Scope::Group { "group" } else { "sub_group" };
        let call = builder.call_named(&format!("ncpu.{scope}.{operation}"), ty, arguments);
        for attribute in ["convergent", "nounwind"] {
            call.called_value().function_attributes().add(attribute);
        }
        call
    }
}

/// The name of [`Primitive::RandomState`].
pub const RANDOM_STATE: &str = "ncpu.random_state";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Id(Id),
    Collective(Scope, Collective),
    /// Gives the address space of what a generic pointer points to.
    AddressSpace,
    /// Gives the address of the work-item's state for `rand`.
    RandomState,
}

impl Primitive {
    pub fn id(self) -> Option<Id> {
        match self {
            Primitive::Id(id) => Some(id),
            _ => None,
        }
    }

    fn parse(name: &str) -> Option<Primitive> {
        let name = name.strip_prefix("ncpu.")?;
        let words: Vec<&str> = name.split('.').collect();
        let scope = match words[0] {
            "address_space" => return Some(Primitive::AddressSpace),
            "random_state" => return Some(Primitive::RandomState),
            "group" => Scope::Group,
            "sub_group" => Scope::SubGroup,
            _ => return Id::all().find(|id| id.name() == name).map(Primitive::Id),
        };
        let collective = match (scope, &words[1..]) {
            (_, ["barrier"]) => Collective::Barrier,
            (_, ["reduce", operator, _]) => Collective::Reduce(Operator::named(operator)?),
            (_, ["scan_inclusive", operator, _]) => Collective::InclusiveScan(Operator::named(operator)?),
            (_, ["scan_exclusive", operator, _]) => Collective::ExclusiveScan(Operator::named(operator)?),
            (_, ["broadcast", _]) => Collective::Broadcast,
            (Scope::SubGroup, ["shuffle", _]) => Collective::Shuffle,
            (Scope::SubGroup, ["ballot"]) => Collective::Ballot,
            _ => return None,
        };
        Some(Primitive::Collective(scope, collective))
    }
}

/// The primitives that a module declares. Adding or removing a declaration invalidates it.
pub struct Primitives<'ir> {
    by_function: FxHashMap<Function<'ir>, Primitive>,
    in_order: Vec<(Function<'ir>, Primitive)>,
}

impl<'ir> Primitives<'ir> {
    pub fn of(module: Module<'ir>) -> Primitives<'ir> {
        let in_order: Vec<_> = module
            .functions()
            .filter(|function| function.is_declaration())
            .filter_map(|function| Some((function, Primitive::parse(&function.name())?)))
            .collect();
        Primitives { by_function: in_order.iter().copied().collect(), in_order }
    }

    pub fn declarations(&self) -> impl Iterator<Item = (Function<'ir>, Primitive)> {
        self.in_order.iter().copied()
    }

    pub fn called_by(&self, instruction: Value<'ir>) -> Option<Primitive> {
        self.by_function.get(&instruction.callee()?).copied()
    }

    /// Whether this calls a function that may write memory and is neither a primitive nor an intrinsic.
    pub fn is_foreign_effect(&self, instruction: Value<'ir>) -> bool {
        let is_plain_call = instruction.is(Opcode::LLVMCall) && instruction.intrinsic().is_none();
        is_plain_call && instruction.may_write() && self.called_by(instruction).is_none()
    }

    pub fn id(&self, instruction: Value<'ir>) -> Option<Id> {
        self.called_by(instruction)?.id()
    }

    pub fn collective(&self, instruction: Value<'ir>, scope: Scope) -> Option<Collective> {
        match self.called_by(instruction)? {
            Primitive::Collective(own, collective) if own == scope => Some(collective),
            _ => None,
        }
    }
}
