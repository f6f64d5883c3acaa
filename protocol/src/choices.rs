//! *Choices*: the ways in which the same kernel can become code that gives the same results.

use borsh::{BorshDeserialize, BorshSerialize};

/// What is left open is for the cost model to decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Choices {
    /// The work-items in one vector. 1 is scalar code.
    pub width: Option<u32>,
    pub lanes: Option<Lanes>,
    /// The vectors in each row of a tile, and its rows.
    pub tile: Option<[u32; 2]>,
    /// The work-items in x of each strip, for a kernel that cannot tell how its range is cut.
    pub cut: Option<u32>,
    /// Whether all work-items of a group or a strip do one iteration of a loop before any does the next.
    pub is_breadth_first: bool,
    pub avoids_gathers: bool,
    /// Whether each gather and scatter first tests if its addresses are consecutive after all.
    pub tests_gathers: bool,
    /// Whether every guard is a mask, and no stride is guessed through a clamp or the like.
    pub avoids_guesses: bool,
    pub avoids_streaming: bool,
    pub avoids_prefetching: bool,
}

/// What fills the lanes of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Lanes {
    X,
    Y,
    Z,
    /// Work-items by their linear id, from each row of the group into the next.
    Linear,
    /// The iterations of one work-item's loops, where LLVM can keep the order of their arithmetic.
    Loop,
}

const LANES: [(Lanes, &str); 5] =
    [(Lanes::X, "x"), (Lanes::Y, "y"), (Lanes::Z, "z"), (Lanes::Linear, "linear"), (Lanes::Loop, "loop")];
const MAX_TILE_SIDE: u32 = 16;
const MAX_CUT: u32 = 8192;

impl Choices {
    /// The parameters of the pass that give these again.
    pub fn parameters(&self) -> Vec<String> {
        let flag = |is_set: bool, name: &str| is_set.then(|| name.to_owned());
        let lanes = LANES.iter().find(|&&(lanes, _)| Some(lanes) == self.lanes);
        let parameters = [
            self.width.map(|width| format!("width={width}")),
            lanes.map(|(_, name)| format!("lanes={name}")),
            self.tile.map(|[columns, rows]| format!("tile={columns}x{rows}")),
            self.cut.map(|cut| format!("cut={cut}")),
            flag(self.is_breadth_first, "breadth-first"),
            flag(self.avoids_gathers, "no-gathers"),
            flag(self.tests_gathers, "test-gathers"),
            flag(self.avoids_guesses, "no-guesses"),
            flag(self.avoids_streaming, "no-streaming"),
            flag(self.avoids_prefetching, "no-prefetching"),
        ];
        parameters.into_iter().flatten().collect()
    }

    /// Returns whether the parameter is a choice.
    pub(crate) fn take(&mut self, parameter: &str) -> Result<bool, String> {
        let up_to = |text: &str, most| text.parse().ok().filter(|number| (1..=most).contains(number));
        match (parameter, parameter.split_once('=')) {
            ("breadth-first", _) => self.is_breadth_first = true,
            ("no-gathers", _) => self.avoids_gathers = true,
            ("test-gathers", _) => self.tests_gathers = true,
            ("no-guesses", _) => self.avoids_guesses = true,
            ("no-streaming", _) => self.avoids_streaming = true,
            ("no-prefetching", _) => self.avoids_prefetching = true,
            (_, Some(("width", width))) => self.width = Some(width.parse().map_err(|_| wrong_width(width))?),
            (_, Some(("lanes", name))) => {
                let wrong = || format!("lanes must be x, y, z, linear or loop, not '{name}'");
                self.lanes = Some(LANES.iter().find(|&&(_, own)| own == name).ok_or_else(wrong)?.0);
            }
            (_, Some(("tile", text))) => {
                let sides = text.split_once('x').and_then(|(columns, rows)| {
                    Some([up_to(columns, MAX_TILE_SIDE)?, up_to(rows, MAX_TILE_SIDE)?])
                });
                let wrong =
                    || format!("tile must be like 4x2, with sides up to {MAX_TILE_SIDE}, not '{text}'");
                self.tile = Some(sides.ok_or_else(wrong)?);
            }
            (_, Some(("cut", text))) => {
                let wrong = || format!("cut must be a number from 1 to {MAX_CUT}, not '{text}'");
                self.cut = Some(up_to(text, MAX_CUT).ok_or_else(wrong)?);
            }
            _ => return Ok(false),
        }
        self.validate().map(|()| true)
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        self.width
            .filter(|&width| !width.is_power_of_two() || width > 64)
            .map_or(Ok(()), |width| Err(wrong_width(width)))
    }
}

fn wrong_width(width: impl std::fmt::Display) -> String {
    format!("width must be 1, 2, 4, 8, 16, 32 or 64, not '{width}'")
}
