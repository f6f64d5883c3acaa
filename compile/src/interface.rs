//! What a program offers its host. The plugin's `stages/pieces/interface.rs` gives the format.

use std::io;
use std::str::FromStr;

use crate::frames;

/// All of this is known before any kernel has been compiled.
#[derive(Debug, Default)]
pub struct Interface {
    pub kernels: Vec<KernelInterface>,
    pub variables: Vec<Variable>,
    /// The size of all variables in global memory.
    pub storage_bytes: u64,
    /// Whether any kernel may call `printf`.
    pub prints: bool,
}

#[derive(Debug)]
pub struct KernelInterface {
    pub name: Vec<u8>,
    pub required_group_size: Option<[u64; 3]>,
    pub hinted_group_size: Option<[u64; 3]>,
    pub required_sub_group_size: Option<u64>,
    /// The argument of `vec_type_hint`, or empty.
    pub hinted_type: String,
    pub parameters: Vec<Parameter>,
}

/// The texts are empty where the device code does not give them.
#[derive(Debug)]
pub struct Parameter {
    /// One of `ncpu_abi::argument_kind`.
    pub kind: u32,
    pub size: usize,
    /// SPIR's number for the memory that a pointer leads to.
    pub address_space: u32,
    pub type_name: String,
    /// Such as `const restrict`.
    pub qualifiers: String,
    pub name: String,
}

/// A SYCL `device_global`.
#[derive(Debug)]
pub struct Variable {
    pub name: Vec<u8>,
    /// A kernel whose piece has the copy that counts, or empty if no kernel uses the variable.
    pub user: Vec<u8>,
}

impl Interface {
    pub(crate) fn read(records: &[u8]) -> io::Result<Self> {
        let mut interface = Self::default();
        for record in frames::read_all(records)? {
            interface.add(&frames::read_all(&record)?).ok_or(io::ErrorKind::InvalidData)?;
        }
        Ok(interface)
    }

    fn add(&mut self, record: &[Vec<u8>]) -> Option<()> {
        let (tag, fields) = record.split_first()?;
        match (tag.as_slice(), fields) {
            (b"kernel", [name, required, hinted, sub_group, hinted_type]) => {
                self.kernels.push(KernelInterface {
                    name: name.clone(),
                    required_group_size: group_size(required),
                    hinted_group_size: group_size(hinted),
                    required_sub_group_size: number(sub_group),
                    hinted_type: text(hinted_type),
                    parameters: Vec::new(),
                });
            }
            (b"parameter", [kind, size, address_space, type_name, qualifiers, name]) => {
                self.kernels.last_mut()?.parameters.push(Parameter {
                    kind: number(kind)?,
                    size: number(size)?,
                    address_space: number(address_space)?,
                    type_name: text(type_name),
                    qualifiers: text(qualifiers),
                    name: text(name),
                });
            }
            (b"variable", [name, user]) => {
                self.variables.push(Variable { name: name.clone(), user: user.clone() });
            }
            (b"storage", [bytes]) => self.storage_bytes = number(bytes)?,
            (b"prints", []) => self.prints = true,
            _ => return None,
        }
        Some(())
    }
}

fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field).into_owned()
}

fn number<T: FromStr>(field: &[u8]) -> Option<T> {
    str::from_utf8(field).ok()?.parse().ok()
}

/// Sizes that are left out are 1.
fn group_size(field: &[u8]) -> Option<[u64; 3]> {
    let sizes: Vec<u64> = field.split(|&byte| byte == b',').map(number).collect::<Option<_>>()?;
    Some([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}
