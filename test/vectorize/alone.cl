// A kernel's machine code is the same alone and beside others.
// RUN: clang --target=spir64 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o - | %ncpu-opt -passes=ncpu | llc -function-sections -filetype=obj -o %t.alone.o
// RUN: clang --target=spir64 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o - -DOTHERS | %ncpu-opt -passes=ncpu | llc -function-sections -filetype=obj -o %t.company.o
// RUN: llvm-objcopy --dump-section .text.subject.range=%t.alone %t.alone.o
// RUN: llvm-objcopy --dump-section .text.subject.range=%t.company %t.company.o
// RUN: test -s %t.alone && cmp %t.alone %t.company

kernel void subject(global float4 *out, global const float *in, int count) {
  int i = get_global_id(0);
  float4 sum = 0;
  for (int j = 0; j < count; j++)
    if (in[j] > 0)
      sum += out[i] * exp(in[i + j]);
  out[i] = sum;
}

#ifdef OTHERS
kernel void with_choices(global float *data) {
  float x = data[get_global_id(0)];
  data[get_global_id(0)] = x < 0 ? 0 : x > 6 ? x * x * x + 1 : x > 3 ? exp(x) : x - 1;
}

kernel void with_rows(global float *out, global const float *in, local float *tile, int count) {
  float sum = 0;
  for (int j = 0; j < count; j++)
    sum += in[get_global_id(0) * count + j];
  tile[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[0];
}
#endif
