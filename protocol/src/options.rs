//! How kernels are lowered. Every front end fills in this one type, whose text form is the parameters of `ncpu<...>`.

use std::fmt;
use std::str::FromStr;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::check::Check;

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Options {
    /// 0 to 3.
    pub level: u8,
    /// `None` is the host's.
    pub cpu: Option<String>,
    /// Several processors to make code for, in place of `cpu`.
    pub cpus: Vec<String>,
    /// Changes to the extensions of `cpu`, such as `+avx2,-fma`. No parameter sets this.
    pub extensions: String,
    /// The work-items in one vector. `None` leaves it to the cost model; 1 is scalar code.
    pub width: Option<u32>,
    pub check: Option<Check>,
    pub sanitize_address: bool,
    pub flush_subnormals: bool,
    /// Whether a kernel that cannot be lowered fails at its launch, and not in the pass.
    pub defer_refusals: bool,
    pub facts: Facts,
}

/// What the caller promises of every launch of the module's kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Facts {
    pub local_size: Option<[u32; 3]>,
    /// Whether no two pointer arguments of a kernel lead to the same memory.
    pub has_distinct_buffers: bool,
}

/// Reads `X`, `XxY` or `XxYxZ`.
fn parse_local_size(text: &str) -> Option<[u32; 3]> {
    let sizes: Vec<u32> =
        text.split('x').map(|size| size.parse().ok().filter(|&size| size > 0)).collect::<Option<_>>()?;
    (sizes.len() <= 3).then(|| [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

impl Default for Options {
    fn default() -> Options {
        Options {
            level: 2,
            cpu: None,
            cpus: Vec::new(),
            extensions: String::new(),
            width: None,
            check: None,
            sanitize_address: false,
            flush_subnormals: false,
            defer_refusals: false,
            facts: Facts::default(),
        }
    }
}

impl Options {
    pub fn optimizes(&self) -> bool {
        self.level > 0
    }

    pub fn checks(&self) -> bool {
        self.check.is_some()
    }

    pub fn checks_races(&self) -> bool {
        self.check >= Some(Check::Races)
    }

    /// The checking modes see each access of each work-item alone.
    pub fn vectorizes(&self) -> bool {
        self.optimizes() && self.width != Some(1) && !self.checks() && !self.sanitize_address
    }
}

/// The parameters that give these options again.
impl fmt::Display for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let flag = |is_set: bool, name: &str| is_set.then(|| name.to_owned());
        let parameters = [
            Some(format!("O{}", self.level)),
            flag(self.defer_refusals, "defer-refusals"),
            self.cpu.as_ref().map(|cpu| format!("cpu={cpu}")),
            flag(!self.cpus.is_empty(), &format!("cpus={}", self.cpus.join("+"))),
            self.width.map(|width| format!("width={width}")),
            self.check.map(|check| check.parameter().to_owned()),
            flag(self.sanitize_address, "sanitize-address"),
            flag(self.flush_subnormals, "flush-subnormals"),
            self.facts.local_size.map(|[x, y, z]| format!("local-size={x}x{y}x{z}")),
            flag(self.facts.has_distinct_buffers, "distinct-buffers"),
        ];
        formatter.write_str(&Vec::from_iter(parameters.into_iter().flatten()).join(";"))
    }
}

impl FromStr for Options {
    type Err = String;

    fn from_str(parameters: &str) -> Result<Options, String> {
        Options::default().with_parameters(parameters)
    }
}

impl Options {
    /// These options, overridden by parameters of the pass.
    pub fn with_parameters(self, parameters: &str) -> Result<Options, String> {
        let mut options = self;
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
                _ if Check::of_parameter(parameter).is_some() => {
                    options.check = options.check.max(Check::of_parameter(parameter))
                }
                ("sanitize-address", _) => options.sanitize_address = true,
                (_, Some(("cpu", cpu))) if !cpu.is_empty() && !cpu.contains('\0') => {
                    options.cpu = Some(cpu.into())
                }
                (_, Some(("cpus", cpus))) if !cpus.split('+').any(str::is_empty) && !cpus.contains('\0') => {
                    options.cpus = cpus.split('+').map(str::to_owned).collect()
                }
                ("distinct-buffers", _) => options.facts.has_distinct_buffers = true,
                (_, Some(("local-size", sizes))) => {
                    let wrong = || format!("local-size must be like 64, 16x16 or 8x8x4, not '{sizes}'");
                    options.facts.local_size = Some(parse_local_size(sizes).ok_or_else(wrong)?);
                }
                (_, Some(("width", width))) => {
                    options.width = Some(width.parse().map_err(|_| wrong_width(width))?);
                    options = options.validated()?;
                }
                _ => {
                    return Err(format!(
                        "unknown pass parameter '{parameter}': expected O0, O1, O2, O3, cpu=NAME, cpus=A+B, \
                         width=N, no-vectorize, local-size=XxYxZ, distinct-buffers, flush-subnormals, \
                         defer-refusals, check, check-races, check-all-races or sanitize-address, separated by ';'"
                    ));
                }
            }
        }
        if no_vectorize {
            options.width = Some(1);
        }
        options.validated()
    }

    /// Fails if the pipeline could not obey them.
    pub fn validated(self) -> Result<Options, String> {
        if let Some(width) = self.width.filter(|&width| !width.is_power_of_two() || width > 64) {
            return Err(wrong_width(width));
        }
        if self.cpu.is_some() && !self.cpus.is_empty() {
            return Err("give either cpu= or cpus=, not both".into());
        }
        // AddressSanitizer moves private variables to memory that the race detector would take for shared.
        if self.checks_races() && self.sanitize_address {
            return Err("races cannot be checked together with AddressSanitizer".into());
        }
        Ok(self)
    }
}

fn wrong_width(width: impl fmt::Display) -> String {
    format!("width must be 1, 2, 4, 8, 16, 32 or 64, not '{width}'")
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
            check: Some(Check::Plain),
            sanitize_address: true,
            flush_subnormals: true,
            defer_refusals: true,
            facts: Facts { local_size: Some([16, 4, 1]), has_distinct_buffers: true },
            ..Options::default()
        };
        assert_eq!(expected.to_string().parse(), Ok(expected.clone()));
        assert_eq!(
            "O3;cpu=znver4; width=8;check;sanitize-address;flush-subnormals;defer-refusals;local-size=16x4;distinct-buffers".parse(),
            Ok(expected)
        );
    }

    #[test]
    fn checking_races_is_a_checked_mode() {
        let expected = Options { check: Some(Check::AllRaces), ..Options::default() };
        assert_eq!("check-all-races;check-races".parse(), Ok(expected));
    }

    #[test]
    fn no_vectorize_wins_over_a_width() {
        assert!(!"no-vectorize;width=8".parse::<Options>().unwrap().vectorizes());
    }

    #[test]
    fn names_what_is_wrong() {
        for (parameters, culprit) in [
            ("O4", "'O4'"),
            ("width=3", "'3'"),
            ("width=0", "'0'"),
            ("local-size=4x0", "'4x0'"),
            ("local-size=1x1x1x1", "'1x1x1x1'"),
            ("cpu=", "'cpu='"),
            ("cpus=a+", "'cpus=a+'"),
            ("cpu=a;cpus=b", "not both"),
            ("check-races;sanitize-address", "AddressSanitizer"),
        ] {
            assert!(parameters.parse::<Options>().unwrap_err().contains(culprit));
        }
    }
}
