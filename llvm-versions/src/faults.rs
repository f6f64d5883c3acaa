//! LLVM's faults, each with the releases that have it. The code that asks for one describes it and works around it.
//!
//! A release is left out only where a small input shows that it lacks the fault. A kernel that passes shows too little.

use crate::MAJOR;

const fn in_releases(first: u32, last: u32) -> bool {
    first <= MAJOR && MAJOR <= last
}

// The optimizer.
pub const FIX_IRREDUCIBLE_DROPS_PHI_VALUES: bool = in_releases(20, 22);

// The code generator.
pub const CANONICALIZE_IS_NOT_SELECTED: bool = in_releases(19, 19);

// The code generator for x86-64.
pub const BYTE_SHUFFLE_HANGS: bool = in_releases(19, 22);
pub const CANONICALIZE_OF_VECTORS_CRASHES: bool = in_releases(20, 22);
pub const HALF_NAN_SATURATES_TO_LEAST: bool = in_releases(19, 22);
pub const ONE_LANE_STORE_IS_TOO_WIDE: bool = in_releases(22, 22);
pub const PADDED_MASK_IS_SPILLED_UNPADDED: bool = in_releases(19, 22);
pub const REPEATED_LANE_RECURSES: bool = in_releases(19, 22);
