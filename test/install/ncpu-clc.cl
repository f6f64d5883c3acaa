// ncpu-clc takes OpenCL C to an object, from wherever it is moved or linked.
// RUN: rm -rf %t && mkdir %t && cp -r %stage "%t/moved to café" && cd %t && ln -s "moved to café/bin/ncpu-clc" clc
// RUN: ./clc %S/../../examples/opencl/reduce.cl 2>&1 | count 0
// RUN: clang %ncpu-cflags %S/../../examples/opencl/reduce.c reduce.o %ncpu-libs -o reduce
// RUN: ./reduce | grep 'all sums correct'

// RUN: cp %s 'two words.cl'
// RUN: ./clc -O3 -march=%if x86_64 %{x86-64-v3%} %else %{neoverse-n1%} -D NAME=named 'two words.cl' && llvm-objdump -d 'two words.o' > vector.s
// RUN: grep named.SYCLNCPU vector.s && grep %if x86_64 %{ymm%} %else %{'\.4s'%} vector.s && not grep zmm vector.s
// RUN: ./clc -O1 --ncpu=no-vectorize -cl-std=CL1.2 -o scalar.o %s && llvm-nm scalar.o | grep NAME.SYCLNCPU
// RUN: ./clc -x cl -iquote . -MMD %s -o rule.o && grep '^rule.o:' rule.d
// RUN: ./clc -MD %s -o rule.o && make -f rule.d rule.o
// RUN: mkdir system && echo '#error hidden' > both.h && touch system/both.h && sed '1i #include <both.h>' %s > includes.cl
// RUN: ./clc -isystem system -MD -include stdint.h includes.cl && grep system/both.h includes.d && make -f includes.d includes.o
// RUN: ./clc %s -ftime-report -o - 2> report | llvm-nm - | grep NAME.SYCLNCPU
// RUN: touch empty.cl && not ./clc empty.cl 2>&1 | grep 'has no kernel'
// RUN: ./clc -Rpass=ncpu %s 2>&1 | grep 'remark: .*ncpu-clc.cl:.*vectorised'
// RUN: env -i TMPDIR=/gone ./clc -O0 %s && llvm-nm --undefined-only ncpu-clc.o | not grep increment
// RUN: not ./clc -fno-such-option %s 2>&1 | grep 'unknown argument'
// RUN: not ./clc --target=aarch64-linux-gnu %s 2>&1 | grep 'is not supported'
// RUN: not ./clc --ncpu=width=3 %s 2>&1 | grep 'width must be'

// RUN: not ./clc 'two words.cl' -o './two words.cl' 2>&1 | grep 'would be overwritten'
// RUN: cmp %s 'two words.cl'
// RUN: not ./clc missing.cl 2>&1 | grep 'missing.cl: no such file'
// RUN: not ./clc %S/../errors/sub-group-size.cl -DSIZE=24 2>&1 | grep 'sub-group-size.cl:.*sub-group size 24'
// RUN: not ls sub-group-size.o

#if defined(__opencl_c_pipes) || defined(__opencl_c_device_enqueue) || defined(cl_khr_mipmap_image) || defined(cl_amd_media_ops)
#error "claims a feature that ncpu lacks"
#endif
#if __OPENCL_VERSION__ != 310 || !defined(__IMAGE_SUPPORT__) || !defined(cl_khr_fp64) || !defined(__ENDIAN_LITTLE__)
#error "hides a feature that ncpu has"
#endif

inline float increment(float x) { return x + 1; }
kernel void NAME(global float *out) { out[get_global_id(0)] = increment(out[get_global_id(0)]); }
#ifdef cl_intel_subgroups
kernel void shuffles(global int *out) { out[get_global_id(0)] = intel_sub_group_shuffle(out[get_global_id(0)], 0u); }
#endif
