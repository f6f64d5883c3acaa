//! Follows copies and fills: the bits that they write, and whether they stay within their blocks.

use ncpu_journal::{Fault, FaultKind, Record};

use super::blocks;
use crate::journal;
use crate::transfer::Span;

/// For a command that was submitted at `time`, and is about to copy `source` to `target`, or to fill it.
pub fn follow(target: Span, source: Option<Span>, time: u64) {
    let block_of = |span: Span, verb| {
        let block = blocks::near(span.addresses().start).filter(|_| span.size() > 0)?;
        report_fault(&block, span, verb, time);
        Some(block)
    };
    let (from, to) = (source.and_then(|source| block_of(source, "reads")), block_of(target, "writes"));
    let Some(written) = to.as_ref().and_then(|block| block.written(target)) else { return };
    // SAFETY: each block has a byte of these for each of its own, and the spans have one size.
    unsafe {
        match from.as_ref().zip(source).and_then(|(block, source)| block.written(source)) {
            Some(source) => written.copy_from(source, target.size()),
            None => written.write_bytes(u8::MAX, target.size()),
        }
    }
}

fn report_fault(block: &blocks::Watched, span: Span, verb: &str, time: u64) {
    let offset = span.addresses().start.wrapping_sub(block.span.addresses().start) as i64;
    let (kind, flaw) = match block.was_freed_before(time) {
        true => (FaultKind::UseAfterFree, "has been freed".to_owned()),
        false if !block.holds(span) => (FaultKind::OutOfBounds, format!("has {} bytes", block.span.size())),
        false => return,
    };
    journal::write(&Record::Fault(Fault {
        kind,
        culprit: None,
        place: None,
        other_place: None,
        deed: format!("{verb} {} bytes at byte {offset} of an allocation, which {flaw}", span.size()),
        verb: verb.to_owned(),
        memory: Some("an allocation".to_owned()),
        argument: None,
        offset,
        memory_size: block.span.size() as u64,
        access_size: span.size() as u64,
    }));
}
