; An event may be a member of a struct or an array that is handled as one value.
; RUN: %run-kernels %s --only default,O0

; LAUNCH: k global=1 {int=5 long=0} int[1]=0
; EXPECT: @0 12
target triple = "spir64"

%pending = type { i32, target("spirv.Event") }

define internal [2 x %pending] @pair(%pending %first) noinline cold {
  %both = insertvalue [2 x %pending] [%pending poison, %pending { i32 7, target("spirv.Event") zeroinitializer }], %pending %first, 0
  ret [2 x %pending] %both
}

define internal void @ignore(target("spirv.Queue") %queue) noinline cold {
  ret void
}

@function = internal global ptr @pair

define spir_kernel void @k(%pending %given, ptr addrspace(1) %out) {
  %event = extractvalue %pending %given, 1
  %again = insertvalue %pending %given, target("spirv.Event") %event, 1
  call void @ignore(target("spirv.Queue") zeroinitializer)
  %callee = load volatile ptr, ptr @function
  %both = call [2 x %pending] %callee(%pending %again)
  %first = extractvalue [2 x %pending] %both, 0, 0
  %second = extractvalue [2 x %pending] %both, 1, 0
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
