//! The checked modes, as every front end spells them.

use borsh::{BorshDeserialize, BorshSerialize};

/// Each reports all that those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum Check {
    Plain,
    /// All data races but those between stores of the same value.
    Races,
    AllRaces,
}

impl Check {
    const ALL: [Check; 3] = [Check::Plain, Check::Races, Check::AllRaces];

    pub fn of_option(option: &str) -> Option<Check> {
        Self::ALL.into_iter().find(|check| check.option() == option)
    }

    pub fn of_parameter(parameter: &str) -> Option<Check> {
        Self::ALL.into_iter().find(|check| check.parameter() == parameter)
    }

    pub fn option(self) -> &'static str {
        match self {
            Check::Plain => "-fncpu-check",
            Check::Races => "-fncpu-check=races",
            Check::AllRaces => "-fncpu-check=all-races",
        }
    }

    /// The parameter of the pass `ncpu`.
    pub fn parameter(self) -> &'static str {
        match self {
            Check::Plain => "check",
            Check::Races => "check-races",
            Check::AllRaces => "check-all-races",
        }
    }
}
