//! How kernels are lowered. Every front end fills in this one type, whose text form is the parameters of `ncpu<...>`.

use std::fmt;
use std::str::FromStr;

use borsh::{BorshDeserialize, BorshSerialize};
use ncpu_abi::fact::{self, Fact};

use crate::check::Check;
use crate::choices::Choices;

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
    pub choices: Choices,
    pub check: Option<Check>,
    pub sanitize_address: bool,
    pub flush_subnormals: bool,
    /// Whether a kernel that cannot be lowered fails at its launch, and not in the pass.
    pub defer_refusals: bool,
    /// What the caller promises of every launch of the module's kernels.
    pub facts: Vec<Fact>,
    /// The local size of launches whose last groups may be smaller.
    pub uneven_groups: Option<[u32; 3]>,
    /// The only kernel that is wanted. Its descriptor then suggests other choices. No parameter sets this.
    pub kernel: Option<Vec<u8>>,
    /// With this name for the compiler's build, descriptors lead to the module's bitcode. No parameter sets this.
    pub carrier: Option<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            level: 2,
            cpu: None,
            cpus: Vec::new(),
            extensions: String::new(),
            choices: Choices::default(),
            check: None,
            sanitize_address: false,
            flush_subnormals: false,
            defer_refusals: false,
            facts: Vec::new(),
            uneven_groups: None,
            kernel: None,
            carrier: None,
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
        self.optimizes() && self.choices.width != Some(1) && !self.checks() && !self.sanitize_address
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
            self.check.map(|check| check.parameter().to_owned()),
            flag(self.sanitize_address, "sanitize-address"),
            flag(self.flush_subnormals, "flush-subnormals"),
            self.uneven_groups.map(|[x, y, z]| format!("uneven-groups={x}x{y}x{z}")),
        ];
        let facts = self.facts.iter().map(Fact::to_string);
        let all = parameters.into_iter().flatten().chain(self.choices.parameters()).chain(facts);
        formatter.write_str(&Vec::from_iter(all).join(";"))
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
                (_, Some(("uneven-groups", sizes))) => {
                    let wrong = || format!("uneven-groups must be like 64 or 16x16, not '{sizes}'");
                    options.uneven_groups = Some(fact::sizes(sizes).ok_or_else(wrong)?);
                }
                _ if options.choices.take(parameter)? => {}
                _ => {
                    let unknown = || {
                        format!(
                            "unknown pass parameter '{parameter}': expected O0, O1, O2, O3, cpu=NAME, cpus=A+B, \
                             width=N, no-vectorize, flush-subnormals, defer-refusals, check, check-races, \
                             check-all-races, sanitize-address, a choice such as tile=4x2 or a fact such as \
                             local-size=16x16, separated by ';'"
                        )
                    };
                    let (name, text) = parameter.split_once('=').unwrap_or_default();
                    let wrong = |example| format!("{name} must be like {example}, not '{text}'");
                    options.facts.push(Fact::parse(parameter).ok_or_else(unknown)?.map_err(wrong)?);
                }
            }
        }
        if no_vectorize {
            options.choices.width = Some(1);
        }
        options.validated()
    }

    /// Fails if the pipeline could not obey them.
    pub fn validated(self) -> Result<Options, String> {
        self.choices.validate()?;
        if self.cpu.is_some() && !self.cpus.is_empty() {
            return Err("give either cpu= or cpus=, not both".into());
        }
        if self.uneven_groups.is_some() && self.facts.iter().any(|fact| matches!(fact, Fact::LocalSize(_))) {
            return Err("give either local-size= or uneven-groups=, not both".into());
        }
        // AddressSanitizer moves private variables to memory that the race detector would take for shared.
        if self.checks_races() && self.sanitize_address {
            return Err("races cannot be checked together with AddressSanitizer".into());
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use ncpu_abi::fact::Place;

    use super::*;

    #[test]
    fn reads_every_parameter() {
        let expected = Options {
            level: 3,
            cpu: Some("znver4".into()),
            choices: Choices { width: Some(8), tile: Some([4, 2]), ..Choices::default() },
            check: Some(Check::Plain),
            sanitize_address: true,
            flush_subnormals: true,
            defer_refusals: true,
            facts: vec![
                Fact::LocalSize([16, 4, 1]),
                Fact::DistinctBuffers,
                Fact::Value {
                    place: Place { argument: 0, offset: 8 },
                    within: Some(4),
                    bits: 16,
                    value: 0xffff,
                },
            ],
            ..Options::default()
        };
        assert_eq!(expected.to_string().parse(), Ok(expected.clone()));
        assert_eq!(
            "O3;cpu=znver4; width=8;check;sanitize-address;flush-subnormals;defer-refusals;local-size=16x4;distinct-buffers;tile=4x2;value=0+8/4:i16:-1".parse(),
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
            ("value=1:i8:256", "'1:i8:256'"),
            ("aligned=0:3", "'0:3'"),
            ("global-size=w:3", "'w:3'"),
            ("tile=0x1", "'0x1'"),
            ("lanes=w", "'w'"),
            ("cpu=", "'cpu='"),
            ("cpus=a+", "'cpus=a+'"),
            ("cpu=a;cpus=b", "not both"),
            ("check-races;sanitize-address", "AddressSanitizer"),
        ] {
            assert!(parameters.parse::<Options>().unwrap_err().contains(culprit));
        }
    }
}
