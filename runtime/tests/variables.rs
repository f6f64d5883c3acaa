//! Kernels that were compiled apart share an instance of their variables.

mod common;

use std::ptr;
use std::sync::Arc;

use ncpu_runtime::abi::kernel_flag::USES_VARIABLES;
use ncpu_runtime::abi::{
    self, Descriptor, DescriptorV2, DescriptorV3, ImageEntry, Prefix, Subhandler, Variable,
};
use ncpu_runtime::{BoundKernel, Program, Range, Variables};

/// A prefix, the place of a subhandler's code, and a descriptor.
#[repr(C)]
struct Lowered(Prefix, u64, DescriptorV3);

/// A program with the kernel `add`, and a home of its own for a variable that starts at 5.
fn compile(size: u64) -> Arc<Program> {
    let home: *mut u8 = Box::into_raw(Box::new(5u64)).cast();
    let variable = Variable {
        name: c"total".as_ptr(),
        home,
        size,
        alignment: 8,
        first_value: ptr::from_ref(&5u64).cast(),
        pointers: ptr::null(),
        pointer_count: 0,
        is_fixed: 0,
    };
    let descriptor = DescriptorV3 {
        earlier: DescriptorV2 {
            common: Descriptor { version: 3, ..common::descriptor(USES_VARIABLES, &[]) },
            better: ptr::null(),
        },
        variables: Box::leak(Box::new(variable)),
        variable_count: 1,
        addresses: Box::leak(Box::new(home)),
    };
    let prefix = Prefix { magic: abi::PREFIX_MAGIC, descriptor_offset: 8 };
    let code = Box::into_raw(Box::new(Lowered(prefix, 0, descriptor))).wrapping_byte_add(size_of::<Prefix>());
    // SAFETY: the subhandler is never called, and all that the entry leads to is leaked.
    unsafe {
        let subhandler = Some(std::mem::transmute::<*mut Lowered, Subhandler>(code));
        let image = [ImageEntry { name: c"add".as_ptr(), subhandler }];
        Arc::new(Program::from_image(image.as_ptr_range().start, image.as_ptr_range().end))
    }
}

/// Adds to the variable in a launch, and reads it as the host does.
fn add(bound: &BoundKernel, more: u64) -> u64 {
    // SAFETY: the launch's table leads to the variable, and nothing else runs.
    let body = |call: &common::Call| unsafe { *(*call.launch.variables).cast::<u64>() += more };
    common::launch(bound.kernel(), &[], Range::new(&[1]), body).unwrap();
    // SAFETY: the launch has finished.
    unsafe { *bound.variable(c"total").unwrap().address().cast() }
}

#[test]
fn a_kernel_that_was_compiled_apart_joins_an_instance() {
    common::device();
    let (original, apart) = (compile(8), compile(8));
    let [first, second] = [(); 2].map(|()| Variables::default().bind(&original, c"add").unwrap());
    let [like_first, like_second] = [&first, &second].map(|bound| bound.bind_alike(&apart, c"add").unwrap());
    assert_eq!([add(&first, 1), add(&like_first, 1), add(&first, 1)], [6, 7, 8]);
    assert_eq!([add(&like_second, 10), add(&second, 10)], [15, 25]);
    drop(second);
    assert_eq!(add(&like_second, 10), 35);
    assert!(first.bind_alike(&compile(4), c"add").is_err());
}
