//! A frame is a length of eight bytes, lowest first, and that many bytes.

use std::io::{self, Read};

pub fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u64).to_le_bytes(), bytes].concat()
}

pub fn read(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let (length, mut bytes) = (u64::from_le_bytes(length), Vec::new());
    let is_whole = stream.take(length).read_to_end(&mut bytes)? as u64 == length;
    if is_whole { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

pub fn read_all(mut bytes: &[u8]) -> io::Result<Vec<Vec<u8>>> {
    std::iter::from_fn(|| (!bytes.is_empty()).then(|| read(&mut bytes))).collect()
}
