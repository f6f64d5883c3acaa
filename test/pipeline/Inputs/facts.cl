typedef struct {
  global int *out;
  global const int *in;
  int count;
} Captured;

// The facts settle the bounds check, the test of alignment and the loop, and one store is left.
// CHECK-LABEL: @captures(
// CHECK-NOT: {{store|br }}
// CHECK: store i32
// CHECK-NEXT: ret void
kernel void captures(Captured captured, constant int *settings) {
  int i = get_global_id(0);
  if (i < captured.count && (ulong)captured.out % 16 == 0)
    for (int j = 0; j < settings[1]; j++)
      captured.out[i] += captured.in[j];
}
