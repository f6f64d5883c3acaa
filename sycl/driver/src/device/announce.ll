; Linked into every executable and shared library. It hands the manifest to the adapter, which also makes ncpu the
; default device. The two functions are weak, because DPC++'s own adapter for native_cpu may stand in for ours.

declare extern_weak void @ncpu_sycl_loaded(ptr)
declare extern_weak void @ncpu_sycl_unloading(ptr)

; Priority 0 is ahead of any constructor of the user's, which may well make a queue.
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @on_load, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @on_unload, ptr null }]

define internal void @on_load() nounwind {
  call void @tell(ptr @ncpu_sycl_loaded)
  ret void
}

define internal void @on_unload() nounwind {
  call void @tell(ptr @ncpu_sycl_unloading)
  ret void
}

define internal void @tell(ptr %function) nounwind {
  %is_absent = icmp eq ptr %function, null
  br i1 %is_absent, label %done, label %call

call:
  call void %function(ptr @manifest)
  br label %done

done:
  ret void
}

