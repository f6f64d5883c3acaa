//! The parameters of `ncpu<...>`.

use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// 0 to 3.
    pub level: u32,
    /// `None` is the host's.
    pub cpu: Option<String>,
    /// The work-items in one vector. `None` leaves it to the cost model; 1 is scalar code.
    pub width: Option<u32>,
    pub check: bool,
    pub sanitize_address: bool,
    pub flush_subnormals: bool,
    /// Whether a kernel that cannot be lowered fails at its launch, and not in the pass.
    pub defer_refusals: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            level: 2,
            cpu: None,
            width: None,
            check: false,
            sanitize_address: false,
            flush_subnormals: false,
            defer_refusals: false,
        }
    }
}

impl Options {
    pub fn optimizes(&self) -> bool {
        self.level > 0
    }

    /// The checking modes see each access of each work-item alone.
    pub fn vectorizes(&self) -> bool {
        self.optimizes() && self.width != Some(1) && !self.check && !self.sanitize_address
    }
}

/// The spellings of the first release.
#[doc(hidden)]
impl Options {
    pub fn optimises(&self) -> bool {
        self.optimizes()
    }

    pub fn vectorises(&self) -> bool {
        self.vectorizes()
    }
}

impl FromStr for Options {
    type Err = String;

    fn from_str(parameters: &str) -> Result<Options, String> {
        let mut options = Options::default();
        let mut no_vectorize = false;
        for parameter in parameters.split(';').map(str::trim).filter(|parameter| !parameter.is_empty()) {
            match (parameter, parameter.split_once('=')) {
                ("O0", _) => options.level = 0,
                ("O1", _) => options.level = 1,
                ("O2", _) => options.level = 2,
                ("O3", _) => options.level = 3,
                ("no-vectorize", _) => no_vectorize = true,
                ("flush-subnormals", _) => options.flush_subnormals = true,
                ("defer-refusals", _) => options.defer_refusals = true,
                ("check", _) => options.check = true,
                ("sanitize-address", _) => options.sanitize_address = true,
                (_, Some(("cpu", cpu))) if !cpu.is_empty() && !cpu.contains('\0') => {
                    options.cpu = Some(cpu.into())
                }
                (_, Some(("width", width))) => {
                    let valid =
                        width.parse().ok().filter(|&width: &u32| width.is_power_of_two() && width <= 64);
                    options.width =
                        Some(valid.ok_or(format!("width must be 1, 2, 4, 8, 16, 32 or 64, not '{width}'"))?);
                }
                _ => {
                    return Err(format!(
                        "unknown pass parameter '{parameter}': expected O0, O1, O2, O3, cpu=NAME, width=N, \
                         no-vectorize, flush-subnormals, defer-refusals, check or sanitize-address, \
                         separated by ';'"
                    ));
                }
            }
        }
        if no_vectorize {
            options.width = Some(1);
        }
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_parameter() {
        let expected = Options {
            level: 3,
            cpu: Some("znver4".into()),
            width: Some(8),
            check: true,
            sanitize_address: true,
            flush_subnormals: true,
            defer_refusals: true,
        };
        assert_eq!(
            "O3;cpu=znver4; width=8;check;sanitize-address;flush-subnormals;defer-refusals;".parse(),
            Ok(expected)
        );
    }

    #[test]
    fn no_vectorize_wins_over_a_width() {
        assert!(!"no-vectorize;width=8".parse::<Options>().unwrap().vectorizes());
    }

    #[test]
    fn names_what_is_wrong() {
        for (parameters, culprit) in
            [("O4", "'O4'"), ("width=3", "'3'"), ("width=0", "'0'"), ("cpu=", "'cpu='")]
        {
            assert!(parameters.parse::<Options>().unwrap_err().contains(culprit));
        }
    }
}
