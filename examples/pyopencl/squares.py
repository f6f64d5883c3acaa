"""Squares some numbers with a kernel, and sums them with one of PyOpenCL's reductions."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array

SOURCE = "kernel void square(global long *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
numbers = cl_array.to_device(queue, np.arange(1000, dtype=np.int64))
cl.Program(context, SOURCE).build().square(queue, numbers.shape, None, numbers.data)
print(f"{queue.device.platform.name}: the squares sum to {cl_array.sum(numbers).get()}")
