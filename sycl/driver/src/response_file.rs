//! `@FILE` arguments, in the syntax that GCC and Clang share.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_NESTING: usize = 32;

/// Replaces each `@FILE` with the words of that file.
pub fn expand(words: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for word in words {
        expand_into(word, 0, &mut expanded)?;
    }
    Ok(expanded)
}

fn expand_into(word: OsString, nesting: usize, expanded: &mut Vec<OsString>) -> Result<()> {
    // Where there is no such file the word stands for itself, as in `-MT @target`.
    let file = word.as_bytes().strip_prefix(b"@").map(|name| Path::new(OsStr::from_bytes(name)));
    let Some(file) = file.filter(|file| file.exists()) else {
        expanded.push(word);
        return Ok(());
    };
    let name = file.display();
    ensure!(nesting < MAX_NESTING, "the response file {name} includes itself");
    let text = read(file).with_context(|| format!("cannot read the response file {name}"))?;
    split(&text).into_iter().try_for_each(|word| expand_into(word, nesting + 1, expanded))
}

/// Bytes that are not UTF-8 stay as they are, since a path may have any.
fn read(file: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(File::open(file)?)
        .read_to_end(&mut text)?;
    Ok(text)
}

/// Unlike a shell's, this syntax has no comments, and a backslash escapes within any quotes.
fn split(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.iter().copied();
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut open_quote = None;
    while let Some(byte) = bytes.next() {
        if open_quote.is_none() && byte.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match byte {
            b'\\' => word.extend(bytes.next()),
            b'"' | b'\'' if open_quote.is_none() => open_quote = Some(byte),
            _ if open_quote == Some(byte) => open_quote = None,
            _ => word.push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}

/// The text of a response file that holds `words`.
pub fn join(words: &[OsString]) -> Vec<u8> {
    let mut text = Vec::new();
    for word in words {
        text.push(b'"');
        for &byte in word.as_bytes() {
            text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_clang_does() {
        let text = "-c 'a b.cpp'\r\n-DX=\"it's\" c\\ d #e \"\"\r\n";
        assert_eq!(split(text.as_bytes()), ["-c", "a b.cpp", "-DX=it's", "c d", "#e", ""]);
    }

    #[test]
    fn reads_files_as_editors_save_them() {
        let words_of = |bytes: &[u8]| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            expand([OsString::from_iter(["@".as_ref(), file.path().as_os_str()])]).unwrap()
        };
        let text = "\u{feff}-c é.cpp\r\n";
        assert_eq!(words_of(text.as_bytes()), ["-c", "é.cpp"]);
        assert_eq!(
            words_of(&Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))),
            ["-c", "é.cpp"]
        );
        assert_eq!(words_of(b"\xe9.cpp"), [OsStr::from_bytes(b"\xe9.cpp")]);
    }

    #[test]
    fn reads_back_what_it_writes() {
        let words = ["a b", "\"", "\\", "", "é\n'"].map(OsString::from);
        assert_eq!(split(&join(&words)), words);
    }
}
