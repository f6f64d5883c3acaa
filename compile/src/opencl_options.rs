//! The options for OpenCL C that mean the same to `ncpu-clc`, to the OpenCL driver and in `NCPU_OPTIONS`.

use ncpu_protocol::Check;
use ncpu_protocol::steps::Plan;

/// Options for which Clang has the same name. Linking accepts and ignores them.
const MATH_OPTIONS: [&str; 6] = [
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-mad-enable",
];
/// Options for which Clang has the same name, and that linking does not take.
const COMPILER_OPTIONS: [&str; 14] = [
    "-g",
    "-gline-tables-only",
    "-cl-single-precision-constant",
    "-cl-strict-aliasing",
    "-cl-uniform-work-group-size",
    "-cl-std=CL1.0",
    "-cl-std=CL1.1",
    "-cl-std=CL1.2",
    "-cl-std=CL2.0",
    "-cl-std=CL3.0",
    "-cl-std=CL3.1",
    "-cl-std=CLC++",
    "-cl-std=CLC++1.0",
    "-cl-std=CLC++2021",
];

#[derive(Debug, Default, PartialEq)]
pub struct OpenClOptions {
    /// The level of optimization, if one was asked for.
    pub level: Option<u8>,
    pub check: Option<Check>,
    pub flushes_subnormals: bool,
    pub lowering: Lowering,
    /// The words that go to Clang.
    pub for_clang: Vec<Vec<u8>>,
}

/// What options ask of the pass, beyond its level and its checked mode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lowering {
    pub parameters: String,
    pub remarks: Option<String>,
    pub missed_remarks: Option<String>,
}

/// The name of the pass, which is the pattern for all of its remarks.
const ALL_REMARKS: &str = "ncpu";

impl Lowering {
    pub fn all_remarks() -> Self {
        Self {
            remarks: Some(ALL_REMARKS.into()),
            missed_remarks: Some(ALL_REMARKS.into()),
            ..Self::default()
        }
    }

    pub fn wants_remarks(&self) -> bool {
        self.remarks.is_some() || self.missed_remarks.is_some()
    }

    /// These, overridden by `later`.
    pub fn then(self, later: &Self) -> Self {
        Self {
            parameters: self.parameters + &later.parameters,
            remarks: later.remarks.clone().or(self.remarks),
            missed_remarks: later.missed_remarks.clone().or(self.missed_remarks),
        }
    }

    pub fn apply(&self, plan: Plan) -> Result<Plan, String> {
        Ok(Plan {
            options: plan.options.with_parameters(&self.parameters)?,
            remarks: self.remarks.clone().or(plan.remarks),
            missed_remarks: self.missed_remarks.clone().or(plan.missed_remarks),
            ..plan
        })
    }

    fn take(&mut self, word: &str) -> bool {
        match word.split_once('=').unwrap_or((word, ALL_REMARKS)) {
            ("-Rpass", passes) => self.remarks = Some(passes.to_owned()),
            ("-Rpass-missed", passes) => self.missed_remarks = Some(passes.to_owned()),
            ("--ncpu", more) if word.contains('=') => self.parameters += &format!(";{more}"),
            _ if word == "-fno-vectorize" => self.parameters += ";no-vectorize",
            _ => return false,
        }
        true
    }
}

impl OpenClOptions {
    /// Whether a message may name a line of the source.
    pub fn wants_lines(&self) -> bool {
        self.check.is_some() || self.lowering.wants_remarks() || self.lowering.parameters.contains("check")
    }

    /// Takes `word` if it is one of the specification's options for arithmetic.
    pub fn take_for_arithmetic(&mut self, word: &[u8]) -> bool {
        self.pass_on(word, &MATH_OPTIONS)
    }

    /// Takes `word` if it is an option of the specification's, or for debugging, that Clang has too.
    pub fn take_for_clang(&mut self, word: &[u8]) -> bool {
        self.take_for_arithmetic(word) || self.pass_on(word, &COMPILER_OPTIONS)
    }

    fn pass_on(&mut self, word: &[u8], known: &[&str]) -> bool {
        let is_known = known.iter().any(|option| option.as_bytes() == word);
        self.for_clang.extend(is_known.then(|| word.to_vec()));
        is_known
    }

    /// Takes `word` if it is an option that decides how kernels are lowered.
    pub fn take_for_lowering(&mut self, word: &[u8]) -> bool {
        match word {
            b"-cl-opt-disable" => self.level = Some(0),
            b"-cl-denorms-are-zero" => self.flushes_subnormals = true,
            [b'-', b'O', digit @ b'0'..=b'3'] => self.level = Some(digit - b'0'),
            _ if str::from_utf8(word).is_ok_and(|word| self.lowering.take(word)) => {}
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

/// Words end at white space, unless it is in double quotes or after a backslash. These are not a shell's rules,
/// since programs also pass a bare `#` or `'c'`. So single quotes only group a word or a value that has a space.
pub fn split_options(mut text: &[u8]) -> Option<Vec<Vec<u8>>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<Vec<u8>>, false);
    while let [byte, rest @ ..] = text {
        text = rest;
        let may_group =
            !is_quoted && word.as_deref().is_none_or(|start| matches!(start, [.., b'='] | [b'-', _]));
        let group =
            (*byte == b'\'' && may_group).then(|| Some(&rest[..rest.iter().position(|&end| end == b'\'')?]));
        match (byte, rest, group.flatten().filter(|group| group.len() > 1 && group.contains(&b' '))) {
            (_, _, Some(group)) => {
                word.get_or_insert_default().extend(group);
                text = &rest[group.len() + 1..];
            }
            (b'\\', [next @ (b'"' | b' '), rest @ ..], _) => {
                word.get_or_insert_default().push(*next);
                text = rest;
            }
            (b'"', ..) => {
                word.get_or_insert_default();
                is_quoted = !is_quoted;
            }
            _ if byte.is_ascii_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(*byte),
        }
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}
