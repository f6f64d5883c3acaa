//! The functions that a kernel calls under `ncpu check`. `passes/checker/watch.h` has the same layouts, and explains them.
//!
//! Such a kernel runs on one thread, so a variable of that thread says which launch it is.

use std::cell::Cell;
use std::collections::HashMap;
use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::Arc;

use ncpu_journal::{FaultKind, Place, Record};

use super::blocks::{self, Watched};
use crate::abi::ArgumentKind;
use crate::kernel::array;
use crate::transfer::Span;
use crate::{Argument, Kernel, journal};

/// The variable of a kernel's library that must hold the address of [`MONITOR`].
pub const SYMBOL: &CStr = c"__ncpu_check_monitor";

const READ_ONLY: u64 = 1;
const FREED: u64 = 2;
const HAS_PATTERN: u64 = 4;
const KINDS: [FaultKind; 6] = [
    FaultKind::OutOfBounds,
    FaultKind::UseAfterFree,
    FaultKind::WriteToReadOnly,
    FaultKind::Unwritten,
    FaultKind::DataRace,
    FaultKind::DivergentBarrier,
];

#[repr(C)]
struct Object {
    start: *mut u8,
    size: u64,
    written: *mut u8,
    name: *const c_char,
    space: u64,
    flags: u64,
    argument: i64,
    tainted_by: u64,
}

#[repr(C)]
struct Fault {
    kind: u64,
    position: *const c_char,
    other_position: *const c_char,
    item: [u64; 3],
    deed: *const c_char,
    verb: *const c_char,
    memory: *const c_char,
    argument: i64,
    offset: i64,
    memory_size: u64,
    access_size: u64,
}

#[repr(C)]
pub struct Monitor {
    begin: extern "C" fn(),
    argument: extern "C" fn(u64) -> *mut Object,
    find: extern "C" fn(usize) -> *mut Object,
    holder: extern "C" fn(*const u8) -> i64,
    report: unsafe extern "C" fn(&Fault),
}

pub static MONITOR: Monitor = Monitor { begin, argument, find, holder, report };

struct Running<'launch> {
    kernel: Kernel<'launch>,
    arguments: &'launch [Argument],
    submitted: u64,
    is_checked: bool,
    /// All that the kernel has been given, each with the block that owns its `written`.
    objects: Vec<(*mut Object, Option<Arc<Watched>>)>,
    /// The objects of whole blocks, by their starts.
    found: HashMap<usize, *mut Object>,
}

thread_local! {
    static RUNNING: Cell<*mut Running<'static>> = const { Cell::new(ptr::null_mut()) };
}

/// Calls `run`, which runs a launch that was `submitted` at that time. Also gives whether the kernel checked itself.
pub fn around<T>(
    kernel: Kernel,
    arguments: &[Argument],
    submitted: u64,
    run: impl FnOnce() -> T,
) -> (T, bool) {
    let mut running = Running {
        kernel,
        arguments,
        submitted,
        is_checked: false,
        objects: Vec::new(),
        found: HashMap::new(),
    };
    let outer = RUNNING.replace((&raw mut running).cast());
    let result = run();
    RUNNING.set(outer);
    // SAFETY: each came from a box, and the kernel has returned.
    running.objects.into_iter().for_each(|(object, _)| drop(unsafe { Box::from_raw(object) }));
    (result, running.is_checked)
}

fn with_running<T>(work: impl FnOnce(&mut Running) -> Option<T>) -> Option<T> {
    // SAFETY: `around` is on this thread's stack, and uses it only once the kernel has returned.
    unsafe { RUNNING.get().as_mut() }.and_then(work)
}

extern "C" fn begin() {
    with_running(|running| Some(std::mem::replace(&mut running.is_checked, true)));
}

extern "C" fn argument(index: u64) -> *mut Object {
    let object = with_running(|running| {
        let argument = running.arguments.get(index as usize)?;
        match argument.buffer_span() {
            Some(span) => Some(running.add(span, argument.is_read_only(), Some(index as usize))),
            None => {
                let block = blocks::near(argument.address.addr())?;
                Some(running.add(block.span, false, Some(index as usize)))
            }
        }
    });
    object.unwrap_or(ptr::null_mut())
}

extern "C" fn find(address: usize) -> *mut Object {
    let object = with_running(|running| {
        // A buffer over the host's memory is in no block.
        let buffers = running.arguments.iter().filter_map(Argument::buffer_span);
        let holders = buffers.filter(|span| span.addresses().contains(&address));
        let span = blocks::near(address)
            .map(|block| block.span)
            .or_else(|| holders.max_by_key(|span| span.size()))?;
        let start = span.addresses().start;
        if let Some(&object) = running.found.get(&start) {
            return Some(object);
        }
        let index = running.arguments.iter().position(|argument| leads_to(argument, span));
        let object = running.add(span, false, index);
        running.found.insert(start, object);
        Some(object)
    });
    object.unwrap_or(ptr::null_mut())
}

extern "C" fn holder(address: *const u8) -> i64 {
    let span = Span::new(address, 1).ok();
    let index = with_running(|running| {
        running.arguments.iter().position(|argument| span.is_some_and(|span| leads_to(argument, span)))
    });
    index.map_or(-1, |index| index as i64)
}

/// Each aligned word of a value is taken for a pointer.
fn leads_to(argument: &Argument, span: Span) -> bool {
    if !argument.is(ArgumentKind::Value) {
        return span.addresses().contains(&argument.address.addr());
    }
    // SAFETY: the values of a launch are readable while it runs.
    let (words, _) = unsafe { array::<u8>(argument.address.cast(), argument.size as u64) }.as_chunks();
    words.iter().any(|&word| span.addresses().contains(&usize::from_ne_bytes(word)))
}

impl Running<'_> {
    fn add(&mut self, span: Span, is_read_only: bool, argument: Option<usize>) -> *mut Object {
        let block = blocks::near(span.addresses().start);
        let has = |test: &dyn Fn(&Watched) -> bool| block.as_deref().is_some_and(test);
        let flag = |is_set, flag| if is_set { flag } else { 0 };
        let is_freed = has(&|block| block.was_freed_before(self.submitted));
        let object = Box::into_raw(Box::new(Object {
            start: span.at(0),
            size: span.size() as u64,
            written: block.as_ref().and_then(|block| block.written(span)).unwrap_or(ptr::null_mut()),
            name: ptr::null(),
            space: 0,
            flags: HAS_PATTERN
                | flag(is_freed, FREED)
                | flag(is_read_only || has(&Watched::is_read_only), READ_ONLY),
            argument: argument.map_or(-1, |index| index as i64),
            tainted_by: 0,
        }));
        self.objects.push((object, block));
        object
    }
}

/// # Safety
/// The fault's strings are as `watch.h` says.
unsafe extern "C" fn report(fault: &Fault) {
    // SAFETY: the caller's promise.
    let string = |start: *const c_char| unsafe { start.as_ref().map(|start| CStr::from_ptr(start)) };
    let text = |start| string(start).map(|text| text.to_string_lossy().into_owned());
    let next =
        |start: *const c_char| start.wrapping_add(string(start).map_or(0, |text| text.count_bytes() + 1));
    let place = |start| {
        let position = text(start).filter(|position| !position.is_empty())?;
        Some(Place { position, folder: text(next(start))?, text: text(next(next(start)))? })
    };
    let Some(&kind) = KINDS.get(fault.kind as usize) else { return };
    let symbol = with_running(|running| Some(journal::symbol_of(running.kernel).to_vec()));
    journal::write(&Record::Fault(ncpu_journal::Fault {
        kind,
        culprit: Some((symbol.unwrap_or_default(), fault.item)),
        place: place(fault.position),
        other_place: place(fault.other_position),
        deed: text(fault.deed).unwrap_or_default(),
        verb: text(fault.verb).unwrap_or_default(),
        memory: text(fault.memory),
        argument: fault.argument.try_into().ok(),
        offset: fault.offset,
        memory_size: fault.memory_size,
        access_size: fault.access_size,
    }));
}
