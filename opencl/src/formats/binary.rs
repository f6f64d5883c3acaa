//! Program binaries, which users store. They hold LLVM bitcode, and so suit any processor.
//! `docs/inside-compiling.md` gives the layout.

use ncpu_compile::Lowering;
use ncpu_protocol::Check;
use sha2::{Digest, Sha256};

const MAGIC: &[u8] = b"\x7fncpu\0cl";
const VERSION: u32 = 1;

/// The values are those of OpenCL's `cl_program_binary_type`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Object = 1,
    Library = 2,
    Executable = 4,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binary {
    pub form: Form,
    pub level: u8,
    /// These three pass from compiling to linking, but are not stored.
    pub check: Option<Check>,
    pub flushes_subnormals: bool,
    pub lowering: Lowering,
    pub bitcode: Vec<u8>,
}

impl Binary {
    pub fn write(&self) -> Vec<u8> {
        let contents = [&[self.form as u8, self.level], self.bitcode.as_slice()].concat();
        [MAGIC, &VERSION.to_le_bytes(), &Sha256::digest(&contents), &contents].concat()
    }

    pub fn read(bytes: &[u8]) -> Result<Self, &'static str> {
        const DAMAGED: &str = "the program binary is damaged or cut short";
        let rest = bytes.strip_prefix(MAGIC).ok_or("the program binary was not made by ncpu")?;
        let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
        if u32::from_le_bytes(*version) != VERSION {
            return Err("the program binary was made by a later release of ncpu");
        }
        let (checksum, contents) = rest.split_first_chunk::<32>().ok_or(DAMAGED)?;
        let &[form, level @ 0..=3, ref bitcode @ ..] = contents else { return Err(DAMAGED) };
        let form = [Form::Object, Form::Library, Form::Executable].into_iter().find(|&its| its as u8 == form);
        let form = form.filter(|_| Sha256::digest(contents)[..] == checksum[..]).ok_or(DAMAGED)?;
        Ok(Self {
            form,
            level,
            check: None,
            flushes_subnormals: false,
            lowering: Lowering::default(),
            bitcode: bitcode.to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example() -> Binary {
        Binary {
            form: Form::Library,
            level: 2,
            check: None,
            flushes_subnormals: false,
            lowering: Lowering::default(),
            bitcode: b"BC".to_vec(),
        }
    }

    #[test]
    fn version_1_stays_readable() {
        let checksum = Sha256::digest(b"\x02\x02BC");
        let stored = [b"\x7fncpu\0cl\x01\0\0\0", &checksum[..], b"\x02\x02BC"].concat();
        assert_eq!(Binary::read(&stored), Ok(example()));
    }

    #[test]
    fn any_cut_or_changed_byte_is_refused() {
        let bytes = example().write();
        assert_eq!(Binary::read(&bytes), Ok(example()));
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 1;
            assert!(Binary::read(&changed).is_err() && Binary::read(&bytes[..index]).is_err());
        }
    }
}
