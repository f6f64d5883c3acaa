//! The checked modes, as every front end spells them.

use borsh::{BorshDeserialize, BorshSerialize};

/// Each reports all that those before it do, but for the races between stores of the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum Check {
    Plain,
    /// All data races but those between stores of the same value.
    Races,
    AllRaces,
    /// For `ncpu check`: `Races`, and each access to memory. The kernel goes on after a fault, and needs ncpu's runtime.
    Memory,
    MemoryAndAllRaces,
}

impl Check {
    /// Those that users can ask for. `ncpu check` sets the others.
    const OFFERED: [Check; 3] = [Check::Plain, Check::Races, Check::AllRaces];

    pub fn watches_memory(self) -> bool {
        self >= Check::Memory
    }

    pub fn reports_same_values(self) -> bool {
        matches!(self, Check::AllRaces | Check::MemoryAndAllRaces)
    }

    pub fn of_option(option: &str) -> Option<Check> {
        Self::OFFERED.into_iter().find(|check| check.option() == option)
    }

    pub fn of_parameter(parameter: &str) -> Option<Check> {
        let mut all = Self::OFFERED.into_iter().chain([Check::Memory, Check::MemoryAndAllRaces]);
        all.find(|check| check.parameter() == parameter)
    }

    /// The option that gives this mode, or as much of it as an option can.
    pub fn option(self) -> &'static str {
        match self {
            Check::Plain => "-fncpu-check",
            Check::Races | Check::Memory => "-fncpu-check=races",
            Check::AllRaces | Check::MemoryAndAllRaces => "-fncpu-check=all-races",
        }
    }

    /// The parameter of the pass `ncpu`.
    pub fn parameter(self) -> &'static str {
        match self {
            Check::Plain => "check",
            Check::Races => "check-races",
            Check::AllRaces => "check-all-races",
            Check::Memory => "check-memory",
            Check::MemoryAndAllRaces => "check-memory-all-races",
        }
    }
}
