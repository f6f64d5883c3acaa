// Loops with several entries, in which one branch leads to two of them.
// RUN: %run-kernels %s

#define STEP(update) v = update; if (++n > 20) goto done;

// LAUNCH: falls_through global=256 uint[256]=iota
kernel void falls_through(global uint *data) {
  uint v = data[get_global_id(0)], n = 0;
  if (v & 3) goto c;
  if (v & 4) goto d;
a: STEP(v ^ v >> 5) if (v & 2) goto a;
b: STEP(v ^ v >> 5)
c: STEP(v + 77)
d: STEP(v * 3 + 1) if (v & 4) goto b;
  goto c;
done:
  data[get_global_id(0)] = v + n;
}

// LAUNCH: all_to_all global=256 uint[256]=iota
kernel void all_to_all(global uint *data) {
  uint v = data[get_global_id(0)], n = 0;
  if (v & 1) goto b;
  if (v & 2) goto c;
a: STEP(v * 3 + 1) if (v & 8) goto c;
b: STEP(v * 5 + n) if (v & 2) goto a;
c: STEP(v * 3 + 1) if (v & 4) goto a;
  goto b;
done:
  data[get_global_id(0)] = v + n;
}

// LAUNCH: three_entries global=256 uint[256]=iota
kernel void three_entries(global uint *data) {
  uint v = data[get_global_id(0)], n = 0;
  if (v & 1) goto b;
  if (v & 2) goto c;
a: STEP(v * 3 + 1)
b: v ^= v >> 5; if (v & 8) goto a;
c: STEP(v + 77) if (v & 4) goto b;
  goto a;
done:
  data[get_global_id(0)] = v + n;
}

// The whole group takes one path, so the cycle may hold a barrier.
// LAUNCH: around_barrier global=256 local=8 uint[256]
kernel void around_barrier(global uint *data) {
  uint v = get_group_id(0), n = 0, own = data[get_global_id(0)];
  if (v & 1) goto b;
  if (v & 2) goto c;
a: STEP(v * 3 + 1) own += v; if (v & 8) goto c;
b: barrier(CLK_GLOBAL_MEM_FENCE); STEP(v * 5 + n) own *= 3; if (v & 2) goto a;
c: STEP(v * 3 + 1) own ^= n; if (v & 4) goto a;
  goto b;
done:
  data[get_global_id(0)] = own + v;
}
