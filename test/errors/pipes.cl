// RUN: %refuses %s | FileCheck %s

// CHECK: pipes.cl:{{.*}} in kernel 'drain': unsupported: {{.*}}pipe
kernel void drain(read_only pipe int source, global int *out) {
  read_pipe(source, out + get_global_id(0));
}
