//! Names a result by all that it depends on.

use sha2::{Digest, Sha256};

#[derive(Clone, Default)]
pub struct Key(Sha256);

impl Key {
    pub(crate) const BYTES: usize = 32;

    /// A key that also depends on `part`. Its length is hashed too, so no two lists of parts run together.
    pub fn with(self, part: impl AsRef<[u8]>) -> Self {
        Self(self.0.chain_update((part.as_ref().len() as u64).to_le_bytes()).chain_update(part))
    }

    pub(crate) fn to_bytes(&self) -> [u8; Self::BYTES] {
        self.0.clone().finalize().into()
    }

    pub(crate) fn to_hex(&self) -> String {
        format!("{:x}", self.0.clone().finalize())
    }
}
