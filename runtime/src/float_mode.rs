//! The floating-point control register, which belongs to each thread.

/// Holds the calling thread in a kernel's mode: rounding to nearest, no traps, and subnormals as the
/// kernel asks. Dropping it gives the thread its own mode back.
pub struct FloatMode {
    saved: Option<register::Bits>,
}

impl FloatMode {
    #[inline]
    pub fn enter(flush_denormals: bool) -> Self {
        let wanted = register::DEFAULT | if flush_denormals { register::FLUSH } else { 0 };
        let current = register::read();
        // Writing the register stalls the pipeline, and most callers are in the right mode already.
        let differs = current & register::CONTROL != wanted;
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
    /// All of MXCSR but the exception flags.
    pub const CONTROL: Bits = !0x3f;
    pub const DEFAULT: Bits = 0x1f80;
    /// Flush to zero, and denormals are zero.
    pub const FLUSH: Bits = 0x8040;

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
    pub const CONTROL: Bits = !0;
    pub const DEFAULT: Bits = 0;
    /// FPCR.FZ.
    pub const FLUSH: Bits = 1 << 24;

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
