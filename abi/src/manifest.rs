//! The *manifest* of an executable or shared library that `ncpu-cxx` has linked: a C string that says which device
//! code it offers to others, and which it has copied from them.
//!
//! The first line is `ncpu-manifest 1`, where 1 is the format's version. Each other is a [`Line`]. A *fingerprint*
//! is a word that changes whenever the device functions of one source do.

use core::fmt;

/// The section that holds the manifest, and nothing else.
pub const SECTION: &str = ".ncpu.manifest";
pub const HEADING: &str = "ncpu-manifest 1\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line<'text> {
    /// `offers FINGERPRINT SYMBOL...`: the device code of one source defines these symbols.
    Offers { fingerprint: &'text str, symbols: &'text str },
    /// `needs FINGERPRINT SYMBOL LIBRARY`: the code that defines the symbol was copied from the library. If that
    /// had no manifest, the fingerprint is `-`.
    Needs { fingerprint: Option<&'text str>, symbol: &'text str, library: &'text str },
}

/// `None` if the text is of another version.
pub fn parse(text: &str) -> Option<impl Iterator<Item = Line<'_>>> {
    Some(text.strip_prefix(HEADING)?.lines().filter_map(parse_line))
}

fn parse_line(line: &str) -> Option<Line<'_>> {
    let (kind, rest) = line.split_once(' ')?;
    let (fingerprint, rest) = rest.split_once(' ')?;
    match kind {
        "offers" => Some(Line::Offers { fingerprint, symbols: rest }),
        "needs" => {
            let (symbol, library) = rest.split_once(' ')?;
            Some(Line::Needs { fingerprint: Some(fingerprint).filter(|&word| word != "-"), symbol, library })
        }
        _ => None,
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Line::Offers { fingerprint, symbols } => writeln!(formatter, "offers {fingerprint} {symbols}"),
            Line::Needs { fingerprint, symbol, library } => {
                writeln!(formatter, "needs {} {symbol} {library}", fingerprint.unwrap_or("-"))
            }
        }
    }
}
