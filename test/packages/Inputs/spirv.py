"""Runs the kernel `answer` of a SPIR-V module."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
result = np.zeros(1, np.int32)
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, result.nbytes)
cl.Program(context, Path(sys.argv[1]).read_bytes()).build().answer(queue, (1,), None, buffer)
cl.enqueue_copy(queue, result, buffer)
print(context.devices[0].platform.name, result[0])
