// Each kernel has a fault.
kernel void first(global int *p) { p[get_global_id(0) + 1] = "é\"%s"[0]; }
// LAUNCH: first global=4 int[4]
// LAUNCH: second global=4 int[4]
kernel void second(global int *p) { p[get_global_id(0) + 2] = 0; }
