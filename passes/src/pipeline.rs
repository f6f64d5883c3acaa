//! The stages in their order. This is the table of contents of the crate.

use std::ops::RangeInclusive;

use crate::model::body::{self, Draft};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::stages::{
    arithmetic, builtins, canonicalize, checks, entries, optimize, regions, scalar, state, variables,
    vectorize,
};

/// A place at which a run of the pipeline can begin or end.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Step {
    Builtins,
    Canonicalize,
    Variables,
    State,
    /// This and the next two hand each other more than IR, so a run cannot begin between them.
    Regions,
    Vectorize,
    Entries,
    Optimize,
}

pub const ALL: RangeInclusive<Step> = Step::Builtins..=Step::Optimize;

/// Lowers a module that has been retargeted, for one processor.
pub fn run(context: &Context, steps: RangeInclusive<Step>) -> Result {
    let runs = |step| steps.contains(&step);
    if runs(Step::Builtins) {
        context.stage("builtins", builtins::run)?;
    }
    if runs(Step::Canonicalize) {
        let checks = checks::Mode::of(&context.options);
        canonicalize::describe(context);
        checks.protect_accesses(context);
        context.stage("inline", |context| canonicalize::inline(context, checks.inlining()))?;
        context.stage("checks", |context| checks.instrument(context))?;
        context.stage("canonicalize", canonicalize::simplify)?;
        checks.follow_allocations(context);
        context.stage("arithmetic", arithmetic::run)?;
        if !context.options.facts.is_empty() {
            context.stage("facts", canonicalize::use_facts)?;
        }
    }
    if runs(Step::Variables) {
        context.stage("variables", variables::run)?;
    }
    if runs(Step::State) {
        context.stage("state", state::run)?;
    }
    if runs(Step::Regions) {
        let kernels = context.stage("regions", regions::run)?;
        context.verify()?;
        if !runs(Step::Vectorize) {
            return Ok(());
        }
        if context.options.optimizes() {
            context.stage("simplify", regions::simplify)?;
        }
        let drafts = match context.options.vectorizes() {
            true => context.stage("vectorize", |context| vectorize::run(context, kernels))?,
            false => body::map_regions(kernels, |_, function| Ok(Draft::Scalar(function)))?,
        };
        let bodies = context.stage("scalar", |context| scalar::run(context, drafts))?;
        if runs(Step::Entries) {
            context.stage("entries", |context| entries::run(context, bodies))?;
        }
        context.verify()?;
    }
    if runs(Step::Optimize) {
        context.stage("optimize", optimize::run)?;
    } else if runs(Step::Entries) {
        optimize::finish_routines(context);
    }
    Ok(())
}
