"""Smooths a signal and resamples it, with a mistake for `ncpu check` and a slow access for `ncpu profile` to find."""

import numpy as np
import pyopencl as cl

SOURCE = """\
kernel void smooth(global const float *signal, global float *out) {
  size_t i = get_global_id(0);
  out[i] = (signal[i] + signal[i + 1]) / 2;
}

kernel void resample(global const float *signal, global const int *places, global float *out) {
  size_t i = get_global_id(0);
  out[i] = sin(signal[places[i]]);
}
"""
COUNT = 1 << 18

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build()
smooth, resample = cl.Kernel(program, "smooth"), cl.Kernel(program, "resample")

signal, smoothed, places, out = (cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * COUNT) for _ in range(4))
cl.enqueue_copy(queue, signal, np.linspace(0, 1, COUNT, dtype=np.float32))
cl.enqueue_copy(queue, places, np.random.default_rng(0).permutation(COUNT).astype(np.int32))
for _ in range(10):
    smooth(queue, (COUNT,), None, signal, smoothed)
    resample(queue, (COUNT,), None, smoothed, places, out)
queue.finish()
