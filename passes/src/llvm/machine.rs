//! The target machine, and LLVM's own passes run for it.

use std::ffi::{CStr, c_char, c_void};

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, RelocMode, Target, TargetData, TargetMachine, TargetTriple};

use super::bridge::*;
use super::raw::{FromRaw, c_string};
use super::{Function, Layout, Module, Type, Value};

pub struct Machine {
    machine: TargetMachine,
    layout: TargetData,
}

impl Machine {
    pub fn new(triple: &str, cpu: &str, features: &str) -> Result<Machine, String> {
        let triple = TargetTriple::create(triple);
        let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
        let level = OptimizationLevel::Aggressive;
        // This machine only guides the optimizer. For position-independent code, LLVM 22 would turn tables of pointers
        // into tables of offsets, and lose the pointers' address space in doing so.
        let machine = target
            .create_target_machine(&triple, cpu, features, level, RelocMode::Static, CodeModel::Default)
            .ok_or("LLVM has no code generator for it")?;
        Ok(Machine { layout: machine.get_target_data(), machine })
    }

    pub(super) fn raw(&self) -> LLVMTargetMachineRef {
        self.machine.as_mut_ptr()
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout::from_raw(self.layout.as_mut_ptr())
    }

    pub fn knows_cpu(&self, cpu: &str) -> bool {
        // SAFETY: the machine is alive, and the name outlives the call.
        unsafe { ncpuIsCpuValid(self.machine.as_mut_ptr(), c_string(cpu).as_ptr()) }
    }

    /// Extensions and tuning flags, with all that they imply.
    pub fn enabled_features(&self) -> Vec<String> {
        unsafe extern "C" fn push(list: *mut c_void, name: *const c_char) {
            // SAFETY: `list` is the vector below, and `name` is a C string.
            unsafe { (*list.cast::<Vec<String>>()).push(CStr::from_ptr(name).to_string_lossy().into_owned()) }
        }
        let mut features: Vec<String> = Vec::new();
        // SAFETY: the machine is alive, and the vector outlives the call.
        unsafe { ncpuEnabledFeatures(self.machine.as_mut_ptr(), (&raw mut features).cast(), push) };
        features
    }

    /// What LLVM's cost model charges for a gather or a scatter of `vector`, on the processor of `function`.
    pub fn scattered_access_cost(&self, function: Function, vector: Type, is_store: bool) -> u32 {
        assert!(vector.is_vector());
        // SAFETY: the machine, the function and the type are alive.
        unsafe { ncpuScatteredAccessCost(self.machine.as_mut_ptr(), function.raw(), vector.raw(), is_store) }
    }

    /// Whether the code generator accepts a call to inline assembly.
    pub fn assembles(&self, call: Value) -> bool {
        assert!(call.is(super::Opcode::LLVMCall) && call.called_value().is_assembly());
        // SAFETY: the machine and the call are alive.
        unsafe { ncpuAssembles(self.machine.as_mut_ptr(), call.raw()) }
    }

    /// Runs a pipeline written as for `opt -passes`.
    pub fn run_passes(&self, module: Module, pipeline: &str) -> Result<(), String> {
        module
            .for_inkwell()
            .run_passes(pipeline, &self.machine, PassBuilderOptions::create())
            .map_err(|error| error.to_string())
    }
}
