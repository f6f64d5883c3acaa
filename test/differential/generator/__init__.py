"""Writes a random OpenCL C kernel, with its LAUNCH line, from a seed.

Every kernel is deterministic by construction, and stays so under each step of reduction:

- Arithmetic is unsigned or guarded, and each index is within a buffer that was sized for it.
- A work-item writes only cells that it owns. Atomics on shared cells commute, and so does
  what is done under a lock. A work-item waits only for earlier ones, and they all publish.
- Local memory is written only between two barriers, or by the one work-item that reads it.
- Each expression and each point of control has a `Level`. A barrier or collective appears only
  where all who must take part arrive together.
"""
