//! The options for OpenCL C that mean the same to `ncpu-clc` and to the OpenCL driver.

use ncpu_protocol::Check;

#[derive(Debug, Default, PartialEq)]
pub struct OpenClOptions {
    /// The level of optimization, if one was asked for.
    pub level: Option<u8>,
    pub check: Option<Check>,
    pub flushes_subnormals: bool,
    /// The words that go to Clang.
    pub for_clang: Vec<Vec<u8>>,
}

impl OpenClOptions {
    /// Takes `word` if it is an option that decides how kernels are lowered.
    pub fn take_for_lowering(&mut self, word: &[u8]) -> bool {
        match word {
            b"-cl-opt-disable" => self.level = Some(0),
            b"-cl-denorms-are-zero" => self.flushes_subnormals = true,
            [b'-', b'O', digit @ b'0'..=b'3'] => self.level = Some(digit - b'0'),
            _ => {
                let Some(check) = str::from_utf8(word).ok().and_then(Check::of_option) else { return false };
                self.check = self.check.max(Some(check));
            }
        }
        true
    }

    /// Takes `word` if it is an option of the preprocessor or about warnings, and from `rest` a value that follows it.
    pub fn take_for_source(
        &mut self,
        word: &[u8],
        rest: &mut impl Iterator<Item = Vec<u8>>,
    ) -> Result<bool, String> {
        match word {
            [b'-', letter @ (b'D' | b'U' | b'I')] => {
                let value = rest.next().filter(|value| !value.is_empty());
                let value =
                    value.ok_or_else(|| format!("the option -{} needs a value", char::from(*letter)))?;
                self.for_clang.push([word, &value].concat());
            }
            // These three hand any option to another tool.
            [b'-', b'W', b'a' | b'l' | b'p', b',', ..] => return Ok(false),
            [b'-', b'D' | b'U' | b'I' | b'W', ..] | b"-w" => self.for_clang.push(word.to_vec()),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
