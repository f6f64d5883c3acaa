//! Emits the thread setup that ncpu's runtime normally does, for a subhandler that is called without that
//! runtime. It sets the floating-point mode that the kernel was built for, and afterwards restores the
//! caller's mode and `errno`.

use ncpu_abi::processor::FloatControl;

use crate::llvm::{Builder, Predicate, Value};
use crate::model::target::VectorIsa;

pub fn preserve(builder: &Builder, isa: VectorIsa, flushes_subnormals: bool, run_kernel: impl FnOnce()) {
    let module = builder.module;
    let errno = builder.call_named("__errno_location", module.pointer(), &[]);
    let callers_errno = builder.load(module.int(32), errno);

    let register = ControlRegister { builder, isa };
    let layout = if isa == VectorIsa::Neon { FloatControl::AARCH64 } else { FloatControl::X86_64 };
    let callers_mode = register.read();
    let [control, wanted] =
        [layout.control, layout.mode(flushes_subnormals)].map(|bits| callers_mode.ty().int(bits as i64));
    // Writing the control register stalls the pipeline, so write it only if the mode differs.
    let differs = builder.compare(Predicate::LLVMIntNE, builder.and(callers_mode, control), wanted);
    builder.when(differs, || register.write(wanted));
    run_kernel();
    builder.when(differs, || register.write(callers_mode));
    builder.store(callers_errno, errno);
}

struct ControlRegister<'a, 'ir> {
    builder: &'a Builder<'ir>,
    isa: VectorIsa,
}

impl<'ir> ControlRegister<'_, 'ir> {
    fn read(&self) -> Value<'ir> {
        let (builder, module) = (self.builder, self.builder.module);
        if self.isa == VectorIsa::Neon {
            return builder.intrinsic("llvm.aarch64.get.fpcr", module.int(64), &[]);
        }
        let slot = builder.stack_slot(module.int(32));
        builder.intrinsic("llvm.x86.sse.stmxcsr", module.void(), &[slot]);
        builder.load(module.int(32), slot)
    }

    fn write(&self, bits: Value<'ir>) {
        let (builder, module) = (self.builder, self.builder.module);
        if self.isa == VectorIsa::Neon {
            builder.intrinsic("llvm.aarch64.set.fpcr", module.void(), &[bits]);
        } else {
            let slot = builder.stack_slot(bits.ty());
            builder.store(bits, slot);
            builder.intrinsic("llvm.x86.sse.ldmxcsr", module.void(), &[slot]);
        }
    }
}
