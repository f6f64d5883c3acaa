//! The floating-point control register, which belongs to each thread.

use crate::abi::processor::FloatControl;

/// Holds the calling thread in a kernel's mode: rounding to nearest, no traps, and subnormals as the
/// kernel asks. Dropping it gives the thread its own mode back.
pub struct FloatMode {
    saved: Option<register::Bits>,
}

impl FloatMode {
    #[inline]
    pub fn enter(flush_denormals: bool) -> Self {
        let wanted = register::LAYOUT.mode(flush_denormals) as register::Bits;
        let current = register::read();
        // Writing the register stalls the pipeline, and most callers are in the right mode already.
        let differs = current & register::LAYOUT.control as register::Bits != wanted;
        if differs {
            register::write(wanted);
        }
        Self { saved: differs.then_some(current) }
    }
}

impl Drop for FloatMode {
    #[inline]
    fn drop(&mut self) {
        if let Some(saved) = self.saved {
            register::write(saved);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Bits = u32;
    pub const LAYOUT: super::FloatControl = super::FloatControl::X86_64;

    #[inline]
    pub fn read() -> Bits {
        let mut bits = 0;
        // SAFETY: it writes `bits` and nothing else.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub fn write(bits: Bits) {
        // SAFETY: the runtime does no floating-point arithmetic while a `FloatMode` lives.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Bits = u64;
    pub const LAYOUT: super::FloatControl = super::FloatControl::AARCH64;

    #[inline]
    pub fn read() -> Bits {
        let bits;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub fn write(bits: Bits) {
        // SAFETY: the runtime does no floating-point arithmetic while a `FloatMode` lives.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}
