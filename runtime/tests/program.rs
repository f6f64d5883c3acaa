//! Finding kernels, and refusing those that cannot run.

use std::ffi::{CStr, c_void};
use std::ptr;

use ncpu_runtime::abi::{self, Descriptor, GroupRange, ImageEntry, Launch, Prefix, Subhandler};
use ncpu_runtime::{ErrorKind, Program};

extern "C" fn entry(_: *const *mut c_void, _: *const Launch, _: *const GroupRange, _: *mut u8) {}

/// A prefix, the place of a subhandler's code, and a descriptor. The runtime never calls a subhandler.
#[repr(C)]
struct Lowered(Prefix, u64, Descriptor);

fn lowered(name: &'static CStr, magic: u64, version: u32, features: &'static CStr) -> ImageEntry {
    let descriptor = Descriptor {
        version,
        flags: 0,
        name: name.as_ptr(),
        entry,
        arguments: ptr::null(),
        argument_count: 0,
        scratch_fixed: 0,
        scratch_per_item: 0,
        local_bytes: 0,
        required_local_size: [0; 3],
        tile: [1, 1],
        sub_group_size: 8,
        required_sub_group_size: 0,
        cycles_per_64_items: 0,
        cpu_features: features.as_ptr(),
        device_globals: ptr::null(),
        device_global_count: 0,
    };
    let lowered = Box::into_raw(Box::new(Lowered(Prefix { magic, descriptor_offset: 8 }, 0, descriptor)));
    // SAFETY: the address is not null, and is never called.
    let code =
        unsafe { std::mem::transmute::<*mut Lowered, Subhandler>(lowered.byte_add(size_of::<Prefix>())) };
    ImageEntry { name: name.as_ptr(), subhandler: Some(code) }
}

fn good(name: &'static CStr) -> ImageEntry {
    lowered(name, abi::PREFIX_MAGIC, 1, c"")
}

fn program(image: &[ImageEntry]) -> Program {
    let image = image.as_ptr_range();
    // SAFETY: the entries' names and code are static or leaked.
    unsafe { Program::from_image(image.start, image.end) }
}

fn assert_refused(entry: ImageEntry, kind: ErrorKind, text: &str) {
    let program = program(&[entry, good(c"other")]);
    let error = program.find(c"bad").unwrap_err();
    assert_eq!(error.kind(), kind);
    assert!(error.to_string().contains("\"bad\"") && error.to_string().contains(text), "{error}");
    assert!(program.find(c"other").is_ok());
}

#[test]
fn an_image_ends_at_a_null_subhandler_and_lists_each_kernel_once() {
    let terminator = ImageEntry { name: ptr::null(), subhandler: None };
    let program = program(&[good(c"b"), good(c"a"), good(c"b"), terminator, good(c"c")]);
    assert_eq!(Vec::from_iter(program.names()), [c"b", c"a"]);
    assert_eq!(program.find(c"a").unwrap().name(), "a");
    assert_eq!(program.find(c"c").unwrap_err().kind(), ErrorKind::KernelNotFound);
}

#[test]
fn a_subhandler_without_a_prefix_is_refused() {
    assert_refused(lowered(c"bad", 0, 1, c""), ErrorKind::KernelFormat, "`-passes=ncpu`");
}

#[test]
fn a_newer_descriptor_is_refused() {
    assert_refused(lowered(c"bad", abi::PREFIX_MAGIC, 99, c""), ErrorKind::KernelFormat, "version 99");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_kernel_for_another_processor_is_refused() {
    // No processor has both.
    let missing = if is_x86_feature_detected!("tbm") { "avx512f" } else { "tbm" };
    let entry = lowered(c"bad", abi::PREFIX_MAGIC, 1, c"sse3,tbm,avx512f");
    assert_refused(entry, ErrorKind::CpuFeatures, &format!("lacks ({missing}"));
}

#[test]
fn a_feature_that_this_release_does_not_know_is_refused() {
    let entry = lowered(c"bad", abi::PREFIX_MAGIC, 1, c"a-feature-of-the-future");
    assert_refused(entry, ErrorKind::CpuFeatures, "(a-feature-of-the-future)");
}

#[test]
fn a_library_may_be_missing_or_have_no_kernels() {
    // SAFETY: the one library that exists is the C library's.
    let load = |path: &str| unsafe { Program::load(path.as_ref()) };
    let error = load("/no/such/library.so").err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Library);
    assert!(error.to_string().contains("/no/such/library.so"));
    assert_eq!(load("libm.so.6").unwrap().names().len(), 0);
}
